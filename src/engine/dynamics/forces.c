#include "engine/dynamics/forces.h"

enum { FLIGHT_GRAIN = 400 };

static void add_held_force(const Model *model, const State *state, HeldForce held,
                           Acceleration *acceleration) {
    const phys2d_mass *mass = &model->details.items[held.body].mass;
    Acceleration *sum = &acceleration[held.body];
    double torque = held.torque;
    if (!held.is_torque) {
        /* The arm as it will be halfway through the frame. */
        const Motion *motion = &state->motion[held.body];
        Vec rotation = phys2d_direction(motion->angle + motion->spin * (model->dt / 2));
        torque = vec_cross(vec_rotate(held.arm, rotation), held.force);
        sum->linear = vec_add_scaled(sum->linear, held.force, 1 / mass->mass);
    }
    if (mass->inertia > 0) sum->angular += torque / mass->inertia;
}

/* Contacts look ahead along velocities, which say nothing yet of what a new motor will do. */
static void add_motor(const Model *model, const State *state, int32_t index,
                      Acceleration *acceleration, Stale *stale) {
    const Joint *joint = &model->joints.items[index];
    phys2d_motor motor = state->joint_status[index].motor;
    bool turns = joint->type == PHYS2D_REVOLUTE || joint->type == PHYS2D_WHEEL;
    for (int side = 0; side < 2 && motor.max_effort > 0; side++) {
        int32_t end = side ? joint->b : joint->a;
        if (!is_dynamic(model, end)) continue;
        const Body *body = &model->bodies.items[end];
        double inverse = turns ? body->inverse_inertia : body->inverse_mass;
        double change = lesser(fabs(motor.speed), motor.max_effort * inverse * model->dt);
        double arm = side ? joint->lever_b : joint->lever_a, reach = 0;
        for (int32_t i = 0; i < body->solids.count; i++) {
            reach = greater(reach, model->solids.items[body->solids.first + i].reach);
        }
        acceleration[end].motor_delta_v += turns ? change * (arm + reach) : change;
        stale->accelerations = true; /* it holds for this frame only */
    }
}

static void add_new_motors(const Model *model, const State *state, const Agenda *agenda,
                           Acceleration *acceleration, Stale *stale) {
    for (int32_t i = 0; state->frame == 0 && i < (int32_t)model->joints.count; i++) {
        add_motor(model, state, i, acceleration, stale);
    }
    for (size_t i = agenda->due.count; state->frame > 0 && i-- > 0;) {
        const phys2d_action *action = due_action(model, state, agenda->due.items[i]);
        if (action->type == PHYS2D_SET_MOTOR)
            add_motor(model, state, action->joint, acceleration, stale);
    }
}

void update_accelerations(const Model *model, const State *state, const Agenda *agenda,
                          const IndexArray *live, Acceleration *acceleration, Stale *stale) {
    if (!stale->accelerations) return;
    for (size_t i = 0; i < live->count && is_dynamic(model, live->items[i]); i++) {
        int32_t body = live->items[i];
        const BodyDetail *detail = &model->details.items[body];
        Vec gravity = vec_scale(state->gravity, detail->gravity_scale);
        acceleration[body] =
            (Acceleration){vec_add_scaled(gravity, detail->force, 1 / detail->mass.mass), 0, 0};
    }
    for (size_t i = 0; i < state->held.count; i++)
        add_held_force(model, state, state->held.items[i], acceleration);
    stale->accelerations = false;
    add_new_motors(model, state, agenda, acceleration, stale);
}

void cap_speed(const Model *model, int32_t body, Motion *motions, phys2d_statistics *statistics,
               Ledger *ledger) {
    Vec *velocity = &motions[body].velocity;
    double cap = model->solver.max_speed;
    /* A speed just capped may round to a hair above the cap. */
    if (cap == 0 || vec_dot(*velocity, *velocity) <= cap * cap * (1 + 1e-12)) return;
    Vec capped = vec_scale(*velocity, cap / vec_length(*velocity));
    note_change(ledger, body, BY_SPEED_CAP, vec_sub(capped, *velocity), 0);
    *velocity = capped;
    statistics->speed_caps++;
}

/* The solution of v' = a - c v over a time t: v = v0 decay + a carry and x = v0 carry + a sag,
 * where decay = exp(-c t), carry = (1 - decay) / c and sag = (t - carry) / c. Small c t takes the
 * series. */
typedef struct {
    double decay, carry, sag;
} Glide;

static Glide glide_for(double damping, double time) {
    double x = damping * time;
    if (x > 1e-3) {
        double decay = phys2d_exp(-x), carry = (1 - decay) / damping;
        return (Glide){decay, carry, (time - carry) / damping};
    }
    double sag = 0.5 - x * (1.0 / 6 - x * (1.0 / 24 - x / 120)), carry = 1 - x * sag;
    return (Glide){1 - x * carry, time * carry, time * time * sag};
}

typedef struct {
    const Model *model;
    const Stage *stage;
    const uint8_t *plan;
    const Acceleration *acceleration;
    /* Written: */
    Motion *motion;
    Moves *moves;
    Ledger *ledger;
} Flight;

static inline __attribute__((always_inline)) void
glide(const Flight *flight, int32_t body, Glide linear, Glide angular, double farthest) {
    Motion *motion = &flight->motion[body];
    flight->moves->before[body] = *motion;
    const Acceleration *push = &flight->acceleration[body];
    Vec travel =
        vec_add_scaled(vec_scale(motion->velocity, linear.carry), push->linear, linear.sag);
    if (farthest > 0 && vec_length(travel) > farthest)
        travel = vec_scale(vec_unit(travel), farthest);
    *motion = (Motion){
        vec_add(motion->position, travel),
        motion->angle + (motion->spin * angular.carry + push->angular * angular.sag),
        vec_add_scaled(vec_scale(motion->velocity, linear.decay), push->linear, linear.carry),
        motion->spin * angular.decay + push->angular * angular.carry};
    note_if_not_finite(flight->moves, motion);
}

static void glide_damped(const Flight *flight, int32_t body, double duration, double farthest) {
    Glide linear = glide_for(flight->model->details.items[body].linear_damping, duration);
    Glide angular = glide_for(flight->model->details.items[body].angular_damping, duration);
    if (is_watched(flight->ledger, body)) {
        const Motion *motion = &flight->motion[body];
        Acceleration push = flight->acceleration[body];
        enter_change(flight->ledger, BY_DAMPING,
                     vec_add_scaled(vec_scale(motion->velocity, linear.decay - 1), push.linear,
                                    linear.carry - duration),
                     motion->spin * (angular.decay - 1) +
                         push.angular * (angular.carry - duration));
    }
    glide(flight, body, linear, angular, farthest);
}

static void fly_range(void *context, size_t begin, size_t end) {
    const Flight own = *(const Flight *)context, *flight = &own;
    double time = flight->stage->duration, farthest = flight->model->solver.max_speed * time;
    Glide undamped = {1, time, time * time / 2};
    for (size_t i = begin; i < end; i++) {
        int32_t body = flight->stage->bodies.items[i];
        if (flight->plan[body] != PLAN_FLY) continue;
        if (flight->model->has_damping && flight->model->bodies.items[body].damped) {
            glide_damped(flight, body, time, farthest);
        } else {
            glide(flight, body, undamped, undamped, farthest);
        }
    }
}

void fly_bodies(const Env *env, const Stage *stage, const uint8_t *plan,
                const Acceleration *acceleration, Motion *motion, Moves *moves, Ledger *ledger) {
    Flight flight = {env->model, stage, plan, acceleration, motion, moves, ledger};
    pool_run(env->pool, fly_range, &flight, stage->bodies.count, FLIGHT_GRAIN);
}
