/* What the collision kernels read and write. Floats lie in fours, so that lanes can gather them;
 * GATHER and SCATTER in wide.h check the order when they are compiled. */
#ifndef ENGINE_KERNELS_COLLISION_DATA_H
#define ENGINE_KERNELS_COLLISION_DATA_H

#include "engine/model/model.h"

#include <float.h>
#include <string.h>

enum { MAX_WIDTH = 8, LANES_AHEAD = 32 };

/* As a size: no body's tolerance. As a gap: no such point. */
#define UNBOUNDED 1e18F

static inline float lesser_float(float a, float b) { return a < b ? a : b; }
static inline float greater_float(float a, float b) { return a > b ? a : b; }

/* The most that one stage is trusted with, as a share of a size. */
#define STAGE_TRAVEL 0.5F
#define STAGE_TURN 0.25F /* the same, in radians */
/* The speculative margin: contacts are kept across a gap of this share of a piece's size. */
#define MARGIN 0.02F

typedef struct {
    float min_x, min_y, max_x, max_y;
} Bounds;

/* Four floats in one register, on any processor that has such. */
typedef float Packed __attribute__((vector_size(sizeof(Float4))));

/* Four of the eight floats in `a` and `b`. */
#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
typedef int32_t Picks __attribute__((vector_size(sizeof(Packed))));
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (Picks){__VA_ARGS__})
#endif

static inline Packed packed_bounds(const Bounds *bounds) {
    Packed packed;
    memcpy(&packed, bounds, sizeof packed);
    return packed;
}

static inline bool none_exceeds(Packed low, Packed high) {
    typedef uint64_t Halves __attribute__((vector_size(sizeof(Packed))));
    Halves within = (Halves)(low <= high);
    return (within[0] & within[1]) == UINT64_MAX;
}

static inline bool bounds_overlap(const Bounds *one, const Bounds *other) {
    Packed a = packed_bounds(one), b = packed_bounds(other);
    return none_exceeds(SHUFFLE(a, b, 0, 1, 4, 5), SHUFFLE(b, a, 2, 3, 6, 7));
}

typedef struct {
    Bounds bounds;
    int32_t piece;
} Entry;

enum { MOST_RUNS = 8 };

/* Runs of up to MAX_WIDTH entries, to be tested against a box. Reading past a run must be safe. */
typedef struct {
    Bounds box;
    const Entry *entries;
    Span runs[MOST_RUNS];
    int run_count;
} Scan;

/* A piece at the start of a stage. Its centre is the sum of two floats, so that the offset between
 * two pieces is as exact far from the origin as near it. */
typedef struct {
    float x, y, x_rest, y_rest;
    float velocity_x, velocity_y, spin, radius; /* the body's mean velocity, if nothing meets it */
    float cosine, sine, offset_x, offset_y;     /* offset: from the body's centre of mass */
    float size, reach, margin, inverse_mass;
} Placement;

/* A piece as the engine leaves it for the kernel to finish: its body's motion, in single precision.
 */
typedef struct {
    float x, y, x_rest, y_rest;
    float velocity_x, velocity_y, spin, angle;
    float fall; /* how far forces can move it from rest */
} Forecast;

typedef struct {
    const PieceData *data;
    const int32_t *pieces;
    const Forecast *forecasts; /* one for each of `pieces` */
    Placement *placements;
    Bounds *bounds;
    float lookahead, margin; /* the margin as a share of the size */
} Placing;

/* What a contact carried when it was last solved. */
typedef struct {
    float normal[2]; /* by place along the tangent; the second is NO_FORCE if there was one point */
    float friction, rolling;
} ContactForces;

#define NO_FORCE FLT_MAX

static inline float second_force(const ContactForces *forces) {
    return forces->normal[1] == NO_FORCE ? 0 : greater_float(forces->normal[1], 0);
}

static inline float normal_force(const ContactForces *forces) {
    return forces->normal[0] + second_force(forces);
}

/* A polygon is small if it has up to this many vertices. A batch pays for its largest on each
 * side, so small and large are classed apart even where one kernel serves both. */
enum { FEW_VERTICES = 4 };

typedef enum {
    CIRCLE_CIRCLE,
    POLYGON_CIRCLE,
    BOX_BOX,
    SMALL_SMALL,
    SMALL_LARGE,
    LARGE_SMALL,
    LARGE_LARGE,
} PairClass;

/* Two pieces that are near each other. The key is class, first piece, second piece, special. */
typedef struct {
    ContactForces forces;
    uint64_t key;
    float friction, restitution;
} Pair;

typedef ARRAY(Pair) PairArray;

static inline uint64_t pair_key(PairClass shapes, int32_t a, int32_t b, bool special) {
    return (uint64_t)shapes << 61 | key_of(a, 2 * b + special);
}
static inline PairClass pair_class(uint64_t key) { return (PairClass)(key >> 61); }
static inline int32_t pair_a(uint64_t key) { return (int32_t)(key >> 32 & 0x1FFFFFFF); }
static inline int32_t pair_b(uint64_t key) { return key_low(key) >> 1; }
static inline bool pair_is_special(uint64_t key) { return key & 1; }

/* How fast the surfaces of a special pair slide past each other when neither body moves. */
static inline double belt_speed(const Model *model, uint64_t key) {
    return material_of(model, &model->solids.items[pair_a(key)])->surface_speed +
           material_of(model, &model->solids.items[pair_b(key)])->surface_speed;
}

/* The torque against rolling for each unit of normal force. */
static inline double rolling_arm(const Model *model, uint64_t key) {
    const Piece *a = &model->solids.items[pair_a(key)], *b = &model->solids.items[pair_b(key)];
    double radius = greater(is_dynamic(model, a->body) ? a->radius : 0,
                            is_dynamic(model, b->body) ? b->radius : 0);
    return radius * greater(material_of(model, a)->rolling_resistance,
                            material_of(model, b)->rolling_resistance);
}

/* What a contact's normal turns with. A plane that was found for a later moment stays as it is. */
typedef enum { NO_FACE, FACE_OF_A, FACE_OF_B, FIXED_PLANE } Face;

/* A speculative contact: a plane that two bodies may not cross in this stage, made while there is
 * still a gap. The normal n points from a to b, and the tangent t is n turned clockwise. With r
 * from a centre of mass to a point, an arm is r x n and a lever is r x t. */
typedef struct {
    float normal_x, normal_y, gap[2]; /* a gap is UNBOUNDED if there is no such point */
    struct {
        float a, b;
    } arm[2];
    float lever_a, lever_b, size;
    float courant;      /* Courant number: its motion in the stage, over the most that is trusted */
    int32_t face;       /* a Face */
    int32_t a, b, pair; /* a and b: bodies, though pieces until the contact is kept */
} Contact;

static inline int point_count(const Contact *contact) {
    return contact->gap[1] < UNBOUNDED ? 2 : 1;
}

/* A contact or a joint as an edge of the constraint graph. */
typedef struct {
    int32_t item, a, b;
    int32_t group; /* its kind, plus KINDS_PER_COLOUR for each colour before its own */
    float courant; /* a contact's */
    bool springy;  /* a contact that can bounce */
    bool near;     /* a contact whose own motion could close it; the rest are only precautions */
} Link;

typedef ARRAY(Link) LinkArray;

enum { KINDS_PER_COLOUR = 8 };

enum { CHUNK_PAIRS = 256 };

/* A run of pairs of one class. Chunks taken together write their results end to end. */
typedef struct {
    PairClass shapes;
    int32_t first, count;
    int32_t tested, first_kept, kept;
} Chunk;

typedef struct {
    const Model *model;
    const Placement *placements;
    const Bounds *bounds;
    const bool *active; /* by piece; a pair with neither is left as it is. NULL: all are */
    Pair *pairs, *pairs_end;
    Chunk *chunks;
    Contact *contacts;
    Link *links;     /* for the contacts that count */
    int32_t written; /* where the contacts of the classes before these chunks end */
    float duration;
} CollideJob;

_Static_assert(sizeof(Float4) == 4 * sizeof(float) && sizeof(Bounds) == sizeof(Packed),
               "one load takes each");
_Static_assert(sizeof(Placement) == 64 && sizeof(Contact) == 64, "each fills one cache line");
_Static_assert(sizeof(Pair) == 32, "two pairs fill a cache line");
_Static_assert(LARGE_LARGE < 8, "a pair's key has three bits for its class");
_Static_assert(MOST_RUNS *MAX_WIDTH <= 64, "a scan keeps a bit for each entry");

#endif
