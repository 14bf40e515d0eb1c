/* The lists that follow from who is alive and who is awake. */
#include "engine/collide/collide.h"
#include "engine/dynamics/dynamics.h"

static bool list_bodies(World *world, Stage *top) {
    const Model *model = world->model;
    top->bodies.count = world->kinematics.count = world->sleeper_count = 0;
    for (int32_t body = 0; body < model->moving_count; body++) {
        if (!world->status[body].alive) continue;
        bool dynamic = is_dynamic(model, body), asleep = world->status[body].asleep;
        Span solids = model->bodies.items[body].solids;
        for (int32_t i = solids.first; i < solids.first + solids.count; i++) {
            world->stirring[i] = dynamic ? !asleep : is_moving(&world->motion[body]);
        }
        IndexArray *list = dynamic ? &top->bodies : &world->kinematics;
        world->sleeper_count += asleep;
        if (asleep) place_still_body(world, body);
        if (!asleep && !array_push(list, body)) return false;
    }
    return true;
}

static bool list_joints(World *world, Stage *top) {
    top->joints.count = 0;
    for (int32_t i = 0; i < (int32_t)world->model->joints.count; i++) {
        const Joint *joint = &world->model->joints.items[i];
        JointStatus *status = &world->joints[i];
        status->report.active = joint_is_active(world, joint, status);
        bool needed = is_awake(world, joint->a) || is_awake(world, joint->b);
        if (status->report.active && needed && !array_push(&top->joints, i)) return false;
    }
    return true;
}

bool update_roster(World *world) {
    if (!world->roster_stale) return true;
    Stage *top = &world->stages[0];
    if (world->statics_stale && !place_statics(world)) return false;
    if (!list_bodies(world, top) || !list_joints(world, top)) return false;
    top->near.stale = true;
    top->near.padded.count = 0;
    for (int32_t body = 0; body < world->model->moving_count; body++) {
        if (world->status[body].alive && !cover_body(world, &top->near, body)) return false;
    }
    world->roster_stale = world->statics_stale = false;
    return true;
}
