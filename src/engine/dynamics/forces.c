/* Gravity, applied forces, damping and the speed cap: what moves a body that touches nothing. */
#include "engine/dynamics/dynamics.h"

enum { FLIGHT_GRAIN = 400 };

static void add_held_force(World *world, HeldForce held) {
    const phys2d_action *action = &world->model->actions.items[held.action];
    const phys2d_mass *mass = &world->model->details.items[action->body].mass;
    Acceleration *sum = &world->acceleration[action->body];
    double torque = action->scalar;
    if (action->type == PHYS2D_APPLY_FORCE) {
        /* The arm as it will be halfway through the frame. */
        const Motion *motion = &world->motion[action->body];
        Vec rotation = phys2d_direction(motion->angle + motion->spin * (world->model->dt / 2));
        torque = vec_cross(vec_rotate(held.arm, rotation), action->vector);
        sum->linear = vec_add_scaled(sum->linear, action->vector, 1 / mass->mass);
    }
    if (mass->inertia > 0) sum->angular += torque / mass->inertia;
}

/* Contacts look ahead along velocities, which say nothing yet of what a new motor will do. */
static void add_lurch(World *world, int32_t index) {
    const Model *model = world->model;
    const Joint *joint = &model->joints.items[index];
    phys2d_motor motor = world->joint_status[index].motor;
    bool turns = joint->type == PHYS2D_REVOLUTE || joint->type == PHYS2D_WHEEL;
    for (int side = 0; side < 2 && motor.max_effort > 0; side++) {
        int32_t end = side ? joint->b : joint->a;
        if (!is_dynamic(model, end)) continue;
        const Body *body = &model->bodies.items[end];
        double inverse = turns ? body->inverse_inertia : body->inverse_mass;
        double change = lesser(fabs(motor.speed), motor.max_effort * inverse * model->dt);
        double arm = vec_length(side ? joint->anchor_b : joint->anchor_a), reach = 0;
        for (int32_t i = 0; i < body->solids.count; i++) {
            reach = greater(reach, model->solids.items[body->solids.first + i].reach);
        }
        world->acceleration[end].lurch += turns ? change * (arm + reach) : change;
        world->accelerations_stale = true;
    }
}

static void add_lurches(World *world) {
    const Model *model = world->model;
    for (int32_t i = 0; world->frame == 0 && i < (int32_t)model->joints.count; i++) {
        add_lurch(world, i);
    }
    for (size_t i = world->next_action; world->frame > 0 && i-- > 0;) {
        const phys2d_action *action = &model->actions.items[i];
        if (action->frame < world->frame) return;
        if (action->type == PHYS2D_SET_MOTOR) add_lurch(world, action->joint);
    }
}

void update_accelerations(World *world) {
    if (!world->accelerations_stale) return;
    for (int32_t body = 0; body < world->model->dynamic_count; body++) {
        const BodyDetail *detail = &world->model->details.items[body];
        Vec gravity = vec_scale(world->gravity, detail->gravity_scale);
        world->acceleration[body] =
            (Acceleration){vec_add_scaled(gravity, detail->force, 1 / detail->mass.mass), 0, 0};
    }
    for (size_t i = 0; i < world->held.count; i++) add_held_force(world, world->held.items[i]);
    world->accelerations_stale = false;
    add_lurches(world);
}

void account_forces(World *world, const Stage *stage) {
    int32_t body = world->watched;
    if (body < 0) return;
    for (size_t i = 0; i < stage->bodies.count; i++) {
        if (stage->bodies.items[i] != body || world->plan[body] == PLAN_DEFER) continue;
        Acceleration push = world->acceleration[body];
        Vec gravity = vec_scale(world->gravity, world->model->details.items[body].gravity_scale);
        account(world, &world->ledger.gravity, vec_scale(gravity, stage->duration), 0);
        account(world, &world->ledger.force,
                vec_scale(vec_sub(push.linear, gravity), stage->duration),
                push.angular * stage->duration);
        world->ledger.stages++;
    }
}

void cap_speed(World *world, int32_t body) {
    Vec *velocity = &world->motion[body].velocity;
    double cap = world->model->solver.max_speed;
    /* A speed just capped may round to a hair above the cap. */
    if (cap == 0 || vec_dot(*velocity, *velocity) <= cap * cap * (1 + 1e-12)) return;
    Vec capped = vec_scale(*velocity, cap / vec_length(*velocity));
    if (body == world->watched) {
        account(world, &world->ledger.speed_cap, vec_sub(capped, *velocity), 0);
    }
    *velocity = capped;
    world->statistics.speed_caps++;
}

/* Over a time under damping: speed gained = push * carry, distance = speed * carry + push * sag. */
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

static inline __attribute__((always_inline)) void glide(World *world, int32_t body, Glide linear,
                                                        Glide angular, double farthest) {
    Motion *motion = &world->motion[body];
    world->before[body] = *motion;
    const Acceleration *push = &world->acceleration[body];
    Vec travel =
        vec_add_scaled(vec_scale(motion->velocity, linear.carry), push->linear, linear.sag);
    if (farthest > 0 && vec_length(travel) > farthest)
        travel = vec_scale(vec_unit(travel), farthest);
    *motion = (Motion){
        vec_add(motion->position, travel),
        motion->angle + (motion->spin * angular.carry + push->angular * angular.sag),
        vec_add_scaled(vec_scale(motion->velocity, linear.decay), push->linear, linear.carry),
        motion->spin * angular.decay + push->angular * angular.carry};
    note_if_not_finite(world, motion);
}

static void glide_damped(World *world, int32_t body, double duration, double farthest) {
    Glide linear = glide_for(world->model->details.items[body].linear_damping, duration);
    Glide angular = glide_for(world->model->details.items[body].angular_damping, duration);
    if (body == world->watched) {
        const Motion *motion = &world->motion[body];
        Acceleration push = world->acceleration[body];
        account(world, &world->ledger.damping,
                vec_add_scaled(vec_scale(motion->velocity, linear.decay - 1), push.linear,
                               linear.carry - duration),
                motion->spin * (angular.decay - 1) + push.angular * (angular.carry - duration));
    }
    glide(world, body, linear, angular, farthest);
}

typedef struct {
    World *world;
    const Stage *stage;
} Flight;

static void fly_range(void *context, size_t begin, size_t end) {
    const Flight flight = *(const Flight *)context;
    World *world = flight.world;
    double time = flight.stage->duration, farthest = world->model->solver.max_speed * time;
    Glide undamped = {1, time, time * time / 2};
    for (size_t i = begin; i < end; i++) {
        int32_t body = flight.stage->bodies.items[i];
        if (world->plan[body] != PLAN_FLY) continue;
        if (world->model->has_damping && world->model->bodies.items[body].damped) {
            glide_damped(world, body, time, farthest);
        } else {
            glide(world, body, undamped, undamped, farthest);
        }
    }
}

void fly_bodies(World *world, const Stage *stage) {
    pool_run(world->pool, fly_range, &(Flight){world, stage}, stage->bodies.count, FLIGHT_GRAIN);
}
