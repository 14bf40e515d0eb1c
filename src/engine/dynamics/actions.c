/* Scripted input: actions before a step, and spawning after one. */
#include "engine/dynamics/dynamics.h"

static void set_velocity(World *world, int32_t body, Vec velocity, double spin) {
    Motion *motion = &world->motion[body];
    if (is_static(world->model, body)) return;
    if (world->model->details.items[body].fixed_rotation) spin = 0;
    if (body == world->watched) {
        account(world, &world->ledger.actions, vec_sub(velocity, motion->velocity),
                spin - motion->spin);
    }
    motion->velocity = velocity;
    motion->spin = spin;
    mark_to_wake(world, body);
    if (is_dynamic(world->model, body)) return;
    mark_neighbours(world, body);
    world->roster_stale = true;
}

static Vec arm_of(const World *world, const phys2d_action *action) {
    return action->has_point ? vec_sub(action->point, world->motion[action->body].position)
                             : (Vec){0, 0};
}

static void apply_impulse(World *world, int32_t body, Vec impulse, Vec arm) {
    const phys2d_mass *mass = &world->model->details.items[body].mass;
    const Motion *motion = &world->motion[body];
    if (mass->mass == 0) return;
    double spin = mass->inertia > 0 ? vec_cross(arm, impulse) / mass->inertia : 0;
    set_velocity(world, body, vec_add_scaled(motion->velocity, impulse, 1 / mass->mass),
                 motion->spin + spin);
}

static void explode(World *world, const phys2d_action *action) {
    for (int32_t body = 0; body < world->model->dynamic_count; body++) {
        Vec away = vec_sub(world->motion[body].position, action->point);
        double strength = 1 - vec_length(away) / action->radius;
        if (!world->status[body].alive || strength <= 0) continue;
        apply_impulse(world, body, vec_scale(vec_unit(away), action->scalar * strength),
                      (Vec){0, 0});
    }
}

/* For a body that is about to vanish from its place, or has just appeared in one. */
static void disturb(World *world, int32_t body) {
    mark_to_wake(world, body);
    mark_neighbours(world, body);
    note_change_of_cast(world);
    if (is_static(world->model, body)) world->statics_stale = true;
}

static void move_body(World *world, int32_t body, const phys2d_action *action) {
    Motion *motion = &world->motion[body];
    Vec center = world->model->details.items[body].mass.center;
    Vec origin = vec_sub(motion->position, vec_rotate(center, phys2d_direction(motion->angle)));
    disturb(world, body);
    if (action->type == PHYS2D_SET_POSITION) origin = action->vector;
    if (action->type == PHYS2D_SET_ANGLE) motion->angle = action->scalar;
    motion->position = vec_add(origin, vec_rotate(center, phys2d_direction(motion->angle)));
    disturb(world, body);
}

static bool hold_force(World *world, const phys2d_action *action) {
    if (!is_dynamic(world->model, action->body)) return true;
    Vec rotation = phys2d_direction(world->motion[action->body].angle);
    HeldForce held = {(int32_t)(action - world->model->actions.items),
                      vec_unrotate(arm_of(world, action), rotation)};
    return array_push(&world->held, held);
}

static void act_on_body(World *world, const phys2d_action *action) {
    int32_t body = action->body;
    const Motion *motion = &world->motion[body];
    if (action->type == PHYS2D_APPLY_IMPULSE) {
        apply_impulse(world, body, action->vector, arm_of(world, action));
    } else if (action->type == PHYS2D_SET_VELOCITY) {
        set_velocity(world, body, action->vector, motion->spin);
    } else if (action->type == PHYS2D_SET_ANGULAR_VELOCITY) {
        set_velocity(world, body, motion->velocity, action->scalar);
    } else if (action->type == PHYS2D_REMOVE_BODY) {
        disturb(world, body);
        world->status[body].alive = false;
    } else {
        move_body(world, body, action);
    }
}

static void act_on_joint(World *world, const phys2d_action *action) {
    const Joint *joint = &world->model->joints.items[action->joint];
    mark_to_wake(world, joint->a);
    mark_to_wake(world, joint->b);
    if (action->type == PHYS2D_SET_MOTOR) {
        set_motor(world, action->joint, action->motor);
        world->accelerations_stale = world->roster_stale = true;
    } else {
        world->joint_status[action->joint].removed = true;
        note_change_of_cast(world);
    }
}

static void set_gravity(World *world, Vec gravity) {
    world->gravity = gravity;
    world->accelerations_stale = true;
    for (int32_t body = 0; body < world->model->dynamic_count; body++) mark_to_wake(world, body);
}

static bool act(World *world, const phys2d_action *action) {
    switch (action->type) {
    case PHYS2D_APPLY_FORCE:
    case PHYS2D_APPLY_TORQUE: return hold_force(world, action);
    case PHYS2D_SET_MOTOR:
    case PHYS2D_REMOVE_JOINT: act_on_joint(world, action); return true;
    case PHYS2D_EXPLODE: explode(world, action); return true;
    case PHYS2D_SET_GRAVITY: set_gravity(world, action->vector); return true;
    default:
        if (world->status[action->body].alive) act_on_body(world, action);
        return true;
    }
}

static void release_spent_forces(World *world) {
    size_t count = 0;
    for (size_t i = 0; i < world->held.count; i++) {
        const phys2d_action *action = &world->model->actions.items[world->held.items[i].action];
        if (action->frame < world->frame && action->until <= world->frame) continue;
        world->held.items[count++] = world->held.items[i];
        mark_to_wake(world, action->body);
    }
    world->accelerations_stale |= world->held.count > 0;
    world->held.count = count;
}

bool apply_actions(World *world) {
    const Model *model = world->model;
    for (; world->next_action < model->actions.count; world->next_action++) {
        const phys2d_action *action = &model->actions.items[world->next_action];
        if (action->frame > world->frame) break;
        if (!act(world, action)) return false;
    }
    release_spent_forces(world);
    return true;
}

void spawn_bodies(World *world) {
    const KeyedArray *spawns = &world->model->spawns;
    for (; world->next_spawn < spawns->count; world->next_spawn++) {
        Keyed spawn = spawns->items[world->next_spawn];
        if (spawn.key > (uint64_t)world->frame) break;
        /* One that is awake wakes what it touches, as any body does. */
        if (!is_dynamic(world->model, spawn.value)) disturb(world, spawn.value);
        note_change_of_cast(world);
        world->status[spawn.value].alive = true;
    }
}
