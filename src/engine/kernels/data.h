/* What the kernels read and write. Structs are laid out in Rows, so that lanes can gather them. */
#ifndef ENGINE_KERNELS_DATA_H
#define ENGINE_KERNELS_DATA_H

#include "engine/model/model.h"

#include <string.h>

enum { MAX_WIDTH = 8, LANES_AHEAD = 32 };

/* As a size: no body's tolerance. As a gap: no such point. */
#define UNBOUNDED 1e18F

/* ---- Collision ---- */

/* The most that one stage is trusted with, as a share of a size. */
#define STAGE_TRAVEL 0.5F
/* A blow is soon over, so it counts for this share of a load that stays. */
#define BLOW_WEIGHT 0.0625F

typedef struct {
    float min_x, min_y, max_x, max_y;
} Bounds;

/* Four floats in one register, on any processor that has such. */
typedef float Packed __attribute__((vector_size(sizeof(Row))));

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
    const PieceRows *rows;
    const int32_t *pieces;
    const Forecast *forecasts; /* one for each of `pieces` */
    Placement *placements;
    Bounds *bounds;
    float lookahead, margin; /* the margin as a share of the size */
} Placing;

/* What a contact carried when it was last solved. */
typedef struct {
    float normal[2]; /* by place along the tangent; the second is negative if there was one point */
    float friction, rolling;
} ContactForces;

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

/* A plane between two bodies, which they may not cross in this stage. The tangent is the normal
 * turned clockwise. Arms are the moment arms of the normal force, and levers those of friction. */
typedef struct {
    float normal_x, normal_y, gap[2]; /* the second gap is UNBOUNDED if there is one point */
    struct {
        float a, b;
    } arm[2];
    float lever_a, lever_b, size;
    float haste;        /* how many stages its motion asks for; negative if it is not to be kept */
    float strain;       /* its load as an acceleration, over its size; negative if only foreseen */
    int32_t a, b, pair; /* a and b: bodies, though pieces until the contact is kept */
} Contact;

static inline int point_count(const Contact *contact) {
    return contact->gap[1] < UNBOUNDED ? 2 : 1;
}

/* A contact or a joint as the graph of bodies sees it. */
typedef struct {
    int32_t item, a, b;
    int32_t group;       /* its kind, plus KINDS_PER_COLOUR for each colour before its own */
    float haste, strain; /* a contact's */
} Link;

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
    const bool *stirring; /* by piece; a pair with neither is left as it is. NULL: all are */
    Pair *pairs, *pairs_end;
    Chunk *chunks;
    Contact *contacts;
    Link *links; /* for the contacts that count */
    float duration, gravity;
} NarrowPhase;

/* ---- Solving ---- */

/* One Row a body, as (x, y, angular, unused). A body that cannot be pushed has a Row of its own in
 * each constraint, so that it never ties two constraints together. */
typedef struct {
    Row *velocity;
    Row *travel;  /* since the stage began */
    Row *kick;    /* what forces and contacts added to the velocity in the last half step */
    Row *mark;    /* the velocity before the present pass over the contacts */
    Row *inverse; /* (1 / mass, 1 / inertia) */
    Row *push;    /* what forces alone add in half a step */
    Row *decay;   /* what damping leaves after half a step; NULL if there is none */
} BodyRows;

/* What a joint carried when it was last solved. */
typedef struct {
    float lock[2], limit, spring;
} JointForces;

/* A joint's travel is counted from where its spring rests. */
typedef struct {
    /* At the start of the stage: */
    float offset_x, offset_y; /* of b's centre of mass from a's */
    float angle_a, angle_b;
    float angle, size, length;
    float spring_mass; /* that gave the spring its stiffness, when it was first solved */
    /* In the bodies' frames: */
    float anchor_a_x, anchor_a_y, anchor_b_x, anchor_b_y;
    /* When it was last solved: */
    JointForces forces;
    float motor_force, linear_load, angular_load, arm_spin;
    /* Over this frame: */
    float impulse_x, impulse_y, angular_impulse_a, angular_impulse_b;
    /* What a free hinge does without: */
    float axis_x, axis_y, lower, upper;
    float frequency, damping_ratio, motor_speed, motor_most;
} JointState;

typedef struct {
    BodyRows rows;
    float step, inverse_step;
    float span;       /* the time for which one pass's impulses act */
    float carry;      /* the time for which stored forces warm-start a pass */
    float correction; /* the share of an error that a step removes */
    float compliance; /* the give for each unit of speed that an impulse makes */
    float recovery,
        joint_recovery; /* the most of an error that a second may remove, however small the steps */
    float jamming;      /* a load of one size in this time is the most that an error calls up */
    bool along_chords;  /* joints aim at where the drift leads, and not along their tangents */
    bool tally;         /* joints add this pass to their impulses */
    const Model *model;
    const Contact *contacts;
    Pair *pairs;
    Row *totals; /* by contact: both normal impulses, friction and rolling */
    JointState *joints;
} Solver;

/* A direction in which two bodies push each other, and its moment arms about their centres. */
typedef struct {
    Vec direction;
    double arm_a, arm_b;
} Direction;

typedef enum { ONE_POINT, TWO_POINTS, SPECIAL_SURFACE } ContactKind;
/* A joint's kind is its phys2d_joint_type, or this: a revolute joint with nothing on its angle. */
enum { FREE_HINGE = PHYS2D_WHEEL + 1 };

/* Constraints of one kind that share no body, in batches as wide as the kernels. The last batch is
 * filled by repeating a lane. */
typedef struct {
    const Solver *solver;
    int colour, kind, zone;
    int32_t lane_count; /* without the repeats */
    size_t batch_count;
    const int32_t *items, *a, *b; /* by lane: the contact or joint, and its two Rows' offsets */
    void *batches;
} Group;

static inline int group_number(const Group *group) {
    return group->colour * KINDS_PER_COLOUR + group->kind;
}

/* Offsets count 8 bytes, half a Row: the largest step that an x86 address takes unaided. */
enum { OFFSETS_PER_ROW = 2 };

static inline int32_t row_a(const Group *group, int32_t lane) {
    return group->a[lane] / OFFSETS_PER_ROW;
}
static inline int32_t row_b(const Group *group, int32_t lane) {
    return group->b[lane] / OFFSETS_PER_ROW;
}

#endif
