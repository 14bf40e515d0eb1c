/* A world: the state that decides the next step, and scratch memory that decides nothing.
 *
 * Throughout the engine, a step's function that returns false has run out of memory, unless it has
 * set the world's error. */
#ifndef ENGINE_WORLD_H
#define ENGINE_WORLD_H

#include "engine/collide/index.h"
#include "engine/kernels/kernels.h"

/* A frame is halved at most this many times. */
enum { MAX_DEPTH = 12 };

typedef struct {
    bool alive, asleep;
    uint8_t stiffening; /* how many times its small steps were last doubled */
    int32_t island;     /* while asleep: shared with those that must wake with it */
    float demand;       /* the stiffening that its island has lately wanted, squared */
    float rest_time;    /* for how long its velocity has stayed near `resting` */
    float resting_x, resting_y, resting_spin;
} BodyStatus;

typedef struct {
    float lock[2], limit, spring, motor;
} JointForces;

typedef struct {
    phys2d_joint_state report;
    bool removed;
    phys2d_motor motor;
    JointForces forces;
} JointStatus;

typedef struct {
    int32_t action;
    Vec arm; /* in the body's frame */
} HeldForce;

typedef ARRAY(Pair) PairArray;

/* The pairs whose padded bounds overlap, in order of key. It is searched again only for the pieces
 * that leave their padding, which changes the cost and never the contacts. */
typedef struct {
    PairArray pairs;
    EntryArray padded; /* the moving pieces that it covers */
    Index index;
    bool stale; /* all must be searched again */
} PairList;

/* Some bodies over some of a frame. Depth 0 is all that are awake, over all of it. */
typedef struct {
    int depth;
    double start, duration;
    IndexArray bodies, joints; /* ascending; the bodies are dynamic */
    PairList near;
    PairArray lent_pairs; /* forces as they were when the stage above handed them down */
    ARRAY(JointForces) lent_joints;
} Stage;

/* What a stage does with a body: 0 to MAX_STIFFENING is solve it, with that stiffening. */
enum { MAX_STIFFENING = 8, PLAN_FLY, PLAN_DEFER };

/* Each body gathers its own constraints here, and the first of an island gathers them all. */
typedef struct {
    int32_t bodies, constraints;
    float haste, strain, foreseen_strain;
    float load;   /* the largest, as an acceleration */
    float demand; /* of joints: the square of the stiffening that they ask for */
    float past_demand;
    uint8_t stiffening, plan;
    bool pressed;    /* this body itself is fast or deep against something that cannot be pushed */
    uint8_t verdict; /* on whether it may sleep */
} Island;

typedef struct {
    int32_t item, a, b, group;
} Link;

typedef struct {
    uint32_t taken; /* a bit for each colour */
    int32_t overflow;
} Colours;

/* Constraints sorted into groups that can each be solved all at once. */
typedef struct {
    const ConstraintKernels *kernels;
    ARRAY(Link) links;
    ARRAY(Colours) colours;
    IndexArray places, items, a, b;
    ARRAY(Group) groups;
    ARRAY(unsigned char) batches;
} Schedule;

/* A contact as the one-at-a-time solvers need it. */
typedef struct {
    const Contact *contact;
    int32_t a, b; /* Rows */
    double friction, restitution, threshold, belt_speed, rolling_arm;
    double held[4], target[2]; /* the impulse solver's */
    int32_t seen;
} LoneContact;

typedef struct {
    Vec linear;
    double angular;
    double lurch; /* the speed that a motor, newly set, may give some part of it in this frame */
} Acceleration;

typedef struct {
    int32_t body;
    double time, angle;
    Vec position;
} Waypoint;

typedef struct {
    uint64_t point_key;
    phys2d_contact contact;
    bool touching; /* otherwise only near enough to go on counting as a touch */
} Touch;

/* The last step's account, kept only if the options ask for it. */
typedef struct {
    ARRAY(Row) totals; /* by contact, in this stage */
    ARRAY(bool) bounced;
    ARRAY(Touch) touches;
    ARRAY(Waypoint) waypoints, paths;
    ARRAY(Span) path_of;
    ARRAY(phys2d_contact) contacts;
    ARRAY(phys2d_event) events, unsorted_events;
    KeyedArray touching, inside; /* pairs of the description's bodies; these two are state */
    KeyedArray found;
    Index visitors;
} Record;

struct phys2d_world {
    const Model *model;
    phys2d_options options;
    const Kernels *kernels;
    Pool *pool;
    phys2d_error error;

    /* State, with the forces in stages[0]'s pairs. */
    int32_t frame;
    Vec gravity;
    Motion *motion;
    BodyStatus *status;
    JointStatus *joints;
    ARRAY(HeldForce) held;
    size_t next_action, next_spawn;
    phys2d_statistics statistics;

    /* Worked out from the state when the flags say so. */
    bool roster_stale, statics_stale, accelerations_stale;
    IndexArray kinematics;
    size_t sleeper_count;
    Index statics;
    Acceleration *acceleration;
    bool *stirring;

    /* Scratch, by body. */
    Vec *rotation;
    Motion *before;
    Island *islands;
    int32_t *island_of, *party_of, *row_of;
    uint8_t *plan;
    bool *flagged, *waking; /* all false between uses */
    bool any_waking;
    /* By piece. */
    Placement *placements;
    Bounds *bounds;
    bool *marked;
    /* The rest. */
    Stage stages[MAX_DEPTH + 1];
    ARRAY(Contact) contacts;
    IndexArray kept; /* the contacts that count, ascending */
    ARRAY(Chunk) chunks;
    PairArray spare_pairs;
    KeyedArray keys, spare_keys;
    EntryArray entries;
    IndexArray hits, solved, solved_joints, row_changed;
    ARRAY(Row) rows;
    size_t row_count;
    Schedule contact_schedule, joint_schedule;
    ARRAY(JointWork) joint_work;
    ARRAY(LoneContact) lone;
    void *block; /* holds every array whose length the model fixes */

    Record record;
    int32_t watched;
    phys2d_ledger ledger;
};

typedef struct phys2d_world World;

static inline void end_phase(const World *world, phys2d_phase phase) {
    if (world->options.phase_done) world->options.phase_done(world->options.context, phase);
}

static inline bool is_awake(const World *world, int32_t body) {
    return is_dynamic(world->model, body) && world->status[body].alive &&
           !world->status[body].asleep;
}

static inline bool joint_is_active(const World *world, const Joint *joint,
                                   const JointStatus *status) {
    return !status->removed && !status->report.broken && world->status[joint->a].alive &&
           world->status[joint->b].alive;
}

static inline bool is_moving(const Motion *motion) {
    return motion->velocity.x != 0 || motion->velocity.y != 0 || motion->spin != 0;
}

/* A kinematic body is stored as at the start of the frame, and moves only when the frame ends. */
static inline Motion motion_at(const World *world, int32_t body, double time) {
    Motion motion = world->motion[body];
    if (!is_dynamic(world->model, body)) {
        motion.position = vec_add_scaled(motion.position, motion.velocity, time);
        motion.angle += motion.spin * time;
    }
    return motion;
}

/* Dynamic bodies come first, so the lower of a constraint's two is one. */
static inline int32_t lower_of(int32_t a, int32_t b) { return a < b ? a : b; }
static inline int32_t higher_of(int32_t a, int32_t b) { return a < b ? b : a; }

static inline float normal_force(const ContactForces *forces) {
    return forces->normal[0] + greater_float(forces->normal[1], 0);
}

#endif
