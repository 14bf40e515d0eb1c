/* The compiled scene: constant, and in an order that owes nothing to the description's.
 *
 * Bodies run dynamic, kinematic, static, and within each along a space-filling curve. The last one
 * is the world, for joints to hold. A body's pieces are consecutive. */
#ifndef ENGINE_MODEL_MODEL_H
#define ENGINE_MODEL_MODEL_H

#include "engine/geometry/convex.h"
#include "engine/support/sort.h"

enum { DEFAULT_ITERATIONS = 4 };
#define DEFAULT_DT (1.0 / 60)

/* Four floats: what one SIMD load takes from one body, piece or contact. */
typedef struct {
    float x, y, z, w;
} Float4;

/* Of the centre of mass. */
typedef struct {
    Vec position;
    double angle;
    Vec velocity;
    double spin;
} Motion;

typedef struct {
    int32_t first, count;
} Span;

typedef struct {
    Span solids;
    float inverse_mass, inverse_inertia;
    float size;   /* the least width of its pieces, which its tolerances follow */
    float radius; /* the farthest that it reaches from its centre of mass */
    bool damped;
    bool rocks; /* its mass is inside a circle or capsule, but off its centre */
} Body;

/* What a step seldom reads. */
typedef struct {
    phys2d_mass mass;
    Vec force;
    double gravity_scale, linear_damping, angular_damping;
    Span triggers;
    int32_t source; /* its index in the description */
    int32_t spawn;
    bool asleep, fixed_rotation;
} BodyDetail;

/* A convex core about its own middle. */
typedef struct {
    Vec vertices[MAX_VERTICES];
    int64_t count;
} Hull;

/* A hull for the kernels: each Float4 is a vertex and the normal of the edge from it, repeated
 * round to fill them all. */
enum { HULL_EDGES = MAX_VERTICES + 1 };

typedef struct {
    phys2d_material material;
    uint32_t category, mask;
    int64_t group;
    Vec one_way; /* a unit vector, or zero */
} Surface;

typedef struct {
    Vec center; /* from the body's centre of mass, in the body's frame */
    double radius;
    int32_t body, shape, hull, surface;
    int32_t vertex_count;
    float size;           /* its width, or more if it is a sliver */
    float half_x, half_y; /* of a box about `center` that holds the core */
    float extent;         /* the farthest that the core reaches from `center` */
    float reach;          /* and from the body's centre of mass */
} Piece;

/* A solid piece as the kernels gather it. */
typedef struct {
    float center_x, center_y, radius, size;
    float half_x, half_y, reach, inverse_mass;
} PieceData;

/* What the broad and narrow phases look up most often, packed small. */
typedef struct {
    int32_t first_edge; /* of its hull */
    uint8_t vertex_count;
    bool is_box; /* a rectangle that lies square in its body's frame */
    uint8_t layer;
} PieceCore;

/* Moving pieces are filed by layer, and search only the layers that they could collide with. */
enum { COMMON_LAYER, KINEMATIC_LAYER, FIRST_CROWD_LAYER, MAX_LAYERS = 8 };

/* A box in a body's frame, around one piece or around the nodes that follow it. */
typedef struct {
    Vec low, high;
    int32_t piece; /* or PHYS2D_NONE */
    int32_t next;  /* the first node that is not below it */
} TreeNode;

#define LAST_JOINT_TYPE PHYS2D_GEAR

/* The joints that only the direct solver can step. */
static inline bool is_coupling(phys2d_joint_type type) {
    return type == PHYS2D_MOTOR || type == PHYS2D_PULLEY || type == PHYS2D_GEAR;
}

/* Anchors are from the centres of mass, in the bodies' frames. */
typedef struct {
    phys2d_joint_type type;
    int32_t a, b, source;
    float size; /* the length that its tolerances follow */
    bool collide, has_limit, hold;
    Vec anchor_a, anchor_b, axis;
    double lever_a, lever_b; /* the anchors' lengths; not a gear's */
    double length, reference_angle, lower, upper;
    double hertz, damping_ratio, break_force, break_torque;
    double max_force, max_torque, ratio;
    Vec ground_a, ground_b;
    int32_t geared[2]; /* a gear keeps the sum of their travels in `length` */
    phys2d_motor motor;
} Joint;

/* Its lists are in `cue_members`, and hold the description's indices, as events do. */
typedef struct {
    phys2d_event_type type;
    bool once;
    Span a, b, joints, actions;
} Cue;

/* Of the description, so that a snapshot can tell its own scene. No release may change it. */
typedef struct {
    uint64_t bodies, joints, settings, cues;
} SceneDigest;

struct phys2d_model {
    Vec gravity;
    double dt;
    int32_t iterations;
    phys2d_combine combine_friction, combine_restitution;
    phys2d_solver solver;

    int32_t dynamic_count, moving_count; /* moving: dynamic and kinematic */
    ARRAY(Body) bodies;
    ARRAY(BodyDetail) details;
    ARRAY(Motion) start;
    IndexArray body_of_source;
    bool has_damping, has_rockers, has_sleepers;
    bool has_offset_masses; /* some centre of mass is not its body's origin */
    KeyedArray spawns;      /* frame, body */

    ARRAY(Piece) solids, triggers;
    IndexArray body_of_solid;
    ARRAY(PieceData) solid_data;
    ARRAY(PieceCore) solid_cores;
    int32_t dynamic_solid_count, moving_solid_count;
    unsigned layers_met[MAX_LAYERS], searched_layers; /* a bit for each: by layer, and by any */
    ARRAY(TreeNode) tree_nodes;
    KeyedArray tree_roots; /* body, node */
    Hull *hulls;
    ARRAY(Float4) hull_edges;
    Surface *surfaces;
    bool has_compounds; /* dynamic bodies of several pieces */
    bool has_one_ways;
    bool has_restitution, has_special_surfaces; /* special: rolling resistance or a conveyor */

    ARRAY(Joint) joints;
    bool has_breakables, has_gears;
    IndexArray joint_of_source;
    KeyedArray joints_by_bodies; /* key_of the bodies, joint: once each way round */
    IndexArray first_joints;     /* by body, if there are any: where its own begin in that list */
    KeyedArray joint_spawns;     /* the frame in which its later body spawns, joint */

    ARRAY(phys2d_action) actions; /* by cue, then by frame, with the model's indices */
    IndexArray source_of_action, action_of_source;
    int32_t scheduled_count; /* those with no cue, which come first */
    ARRAY(Cue) cues;
    IndexArray cue_members;
    KeyedArray cues_by_bodies; /* cue_key of the one body that each side names, cue */

    SceneDigest digest;
};

typedef struct phys2d_model Model;

static inline bool is_dynamic(const Model *model, int32_t body) {
    return body < model->dynamic_count;
}

static inline bool is_static(const Model *model, int32_t body) {
    return body >= model->moving_count;
}

/* Dynamic bodies come first, so the lower of a constraint's two is one. */
static inline int32_t lower_of(int32_t a, int32_t b) { return a < b ? a : b; }
static inline int32_t higher_of(int32_t a, int32_t b) { return a < b ? b : a; }

/* PHYS2D_NONE stands for a side that names several bodies, or none. */
static inline uint64_t cue_key(int32_t a, int32_t b) { return key_of(a + 1, b + 1); }

/* A body's index in the description. */
static inline int32_t source_of(const Model *model, int32_t body) {
    return model->details.items[body].source;
}

static inline const phys2d_material *material_of(const Model *model, const Piece *piece) {
    return &model->surfaces[piece->surface].material;
}

static inline Vec one_way_of(const Model *model, const Piece *piece) {
    return model->surfaces[piece->surface].one_way;
}

static inline bool is_one_way(const Model *model, const Piece *piece) {
    return model->has_one_ways &&
           (one_way_of(model, piece).x != 0 || one_way_of(model, piece).y != 0);
}

static inline bool filters_collide(const Surface *a, const Surface *b) {
    if (a->group != 0 && a->group == b->group) return a->group > 0;
    return (a->category & b->mask) != 0 && (b->category & a->mask) != 0;
}

static inline bool pieces_collide(const Model *model, const Piece *a, const Piece *b) {
    return filters_collide(&model->surfaces[a->surface], &model->surfaces[b->surface]);
}

/* The body's part of `joints_by_bodies`, to be read only. */
static inline KeyedArray joints_of(const Model *model, int32_t body) {
    if (model->joints.count == 0) return (KeyedArray){0};
    const int32_t *first = &model->first_joints.items[body];
    return (KeyedArray){model->joints_by_bodies.items + first[0], (size_t)(first[1] - first[0]), 0};
}

static inline unsigned layers_met_by(const Model *model, int32_t piece) {
    return model->layers_met[model->solid_cores.items[piece].layer];
}

/* Up to this many pieces are quicker to scan than to search. */
enum { FEW_PIECES = 24 };

static inline bool has_piece_tree(const Model *model, int32_t moving_body) {
    return model->bodies.items[moving_body].solids.count > FEW_PIECES;
}

/* Of a body with a tree: appends at least the pieces within `distance` of a point in its frame. */
bool find_pieces_near(const Model *model, int32_t body, Vec point, double distance,
                      IndexArray *pieces);

/* The piece, for a body with this rotation and its centre of mass at `position`. */
Rounded posed_piece(const Model *model, const Piece *piece, Vec position, Vec rotation);
/* Of a point in the piece's own frame, which has its origin at the piece's centre. */
Separation separation_from(const Model *model, const Piece *piece, Vec point);

#endif
