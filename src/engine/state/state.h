/* All that a checkpoint needs: with the model, it decides every later step and report. Arrays with
 * no count of their own are as long as the model says. Every member is in member_list.h. */
#ifndef ENGINE_STATE_STATE_H
#define ENGINE_STATE_STATE_H

#include "engine/kernels/solver_data.h"

typedef struct {
    bool alive, asleep;
    int32_t island;  /* while asleep: the lowest of the bodies that must wake with it */
    float rest_time; /* for how long its velocity has stayed near `resting` */
    float resting_x, resting_y, resting_spin;
} BodyStatus;

typedef struct {
    bool broken, removed;
    phys2d_motor motor;
} JointStatus;

typedef struct {
    int32_t action; /* the description's, or PHYS2D_NONE if it came from phys2d_act */
    int32_t body, frame, until;
    bool is_torque;
    Vec force, arm; /* the arm is in the body's frame */
    double torque;
} HeldForce;

/* A cue that has fired, and has actions still to come. */
typedef struct {
    int32_t cue, frame, next_action;
} Reaction;

/* How a body's island was last solved. */
typedef struct {
    float error;      /* what the sweep left, or would have, as a share of a size at the default
                         `iterations` */
    float confidence; /* the direct solver's, in its warm start */
    float excused;    /* of a size: the error that it was placed with, and has had ever since */
    float debt;       /* for each body: the direct solver's work beyond its allowance */
    float give;       /* the direct solver's: how soft its joints were */
    int32_t balanced; /* how many constraints it had, if it was found in equilibrium; otherwise 0 */
    int32_t disturbed; /* the last frame whose step began with an action on this body */
    uint8_t patience;  /* stages until its positions are next corrected */
    uint8_t quiet; /* stages, since it was last faster, in which only the solver's noise moved it */
    bool solved, direct; /* by either method; by the direct solver, which is to go on */
} Effort;

/* What the solver remembers. Without it the scene is the same, but its future differs a little. */
typedef struct {
    PairArray pairs;    /* by key. Only the keys and forces of those that carry any are needed */
    JointCache *joints; /* by joint */
    Effort *effort;     /* by body */
} SolverCache;

/* What the reports remember. No body's motion depends on it, but through cues. */
typedef struct {
    KeyedArray touching, inside;  /* pairs of the description's bodies: in contact; in a trigger */
    JointImpulse *joint_impulses; /* by joint, over the last frame */
    bool has_joint_impulses;      /* otherwise all are zero */
    phys2d_statistics statistics;
} History;

typedef struct {
    /* The physical state. */
    int32_t frame;
    Vec gravity;
    Motion *motion;            /* by body */
    BodyStatus *status;        /* by body */
    JointStatus *joint_status; /* by joint */
    float *spring_mass; /* by joint: the effective mass that set its stiffness; 0 until solved */
    ARRAY(phys2d_action) pending; /* from phys2d_act, as given: the next step compiles them */
    ARRAY(HeldForce) held;
    ARRAY(Reaction) reactions;
    int32_t *cue_frames; /* by cue: the last in which it fired, or 0 */
    size_t next_action, next_spawn;
    bool *waking; /* by BodyStatus.island: it wakes before anything else moves */
    bool any_waking, has_slept;
    phys2d_error error; /* once set, the world steps no further */

    SolverCache cache;
    History history;
} State;

/* Frame 0. The arrays must have been allocated, and be zero. */
void start_state(const Model *model, State *state);

/* Otherwise a step has failed, and `error`, which may be NULL, says why. */
static inline bool is_sound(const State *state, phys2d_error *error) {
    if (state->error.status != PHYS2D_OK && error) *error = state->error;
    return state->error.status == PHYS2D_OK;
}

static inline bool is_awake(const Model *model, const BodyStatus *status, int32_t body) {
    return is_dynamic(model, body) && status[body].alive && !status[body].asleep;
}

static inline bool joint_is_active(const Model *model, const State *state, int32_t index) {
    const Joint *joint = &model->joints.items[index];
    const JointStatus *status = &state->joint_status[index];
    if (joint->type == PHYS2D_GEAR && !(joint_is_active(model, state, joint->geared[0]) &&
                                        joint_is_active(model, state, joint->geared[1])))
        return false;
    return !status->removed && !status->broken && state->status[joint->a].alive &&
           state->status[joint->b].alive;
}

static inline bool is_running(phys2d_motor motor) {
    return motor.speed != 0 && motor.max_effort > 0;
}

static inline bool is_moving(const Motion *motion) {
    return motion->velocity.x != 0 || motion->velocity.y != 0 || motion->spin != 0;
}

/* A kinematic body is stored as at the start of the frame, and moves only when the frame ends. */
static inline Motion motion_at(const Model *model, const Motion *motions, int32_t body,
                               double time) {
    Motion motion = motions[body];
    if (!is_dynamic(model, body)) {
        motion.position = vec_add_scaled(motion.position, motion.velocity, time);
        motion.angle += motion.spin * time;
    }
    return motion;
}

#endif
