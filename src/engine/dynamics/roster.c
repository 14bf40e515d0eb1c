/* The lists that follow from who is alive and who is awake. */
#include "engine/collide/collide.h"
#include "engine/dynamics/dynamics.h"

static bool list_bodies(World *world, Stage *top) {
    const Model *model = world->model;
    top->bodies.count = top->pieces.count = world->kinematics.count = world->sleeper_count = 0;
    for (int32_t body = 0; body < model->moving_count; body++) {
        if (!world->status[body].alive) continue;
        bool dynamic = is_dynamic(model, body), asleep = world->status[body].asleep;
        Span solids = model->bodies.items[body].solids;
        for (int32_t i = solids.first; i < solids.first + solids.count; i++) {
            world->stirring[i] = dynamic ? !asleep : is_moving(&world->motion[body]);
        }
        IndexArray *list = dynamic ? &top->bodies : &world->kinematics;
        world->sleeper_count += asleep;
        if (!asleep && !(array_push(list, body) && list_pieces(model, body, &top->pieces)))
            return false;
    }
    return true;
}

static bool list_joints(World *world, Stage *top) {
    top->joints.count = 0;
    for (int32_t i = 0; i < (int32_t)world->model->joints.count; i++) {
        const Joint *joint = &world->model->joints.items[i];
        JointStatus *status = &world->joint_status[i];
        status->active = joint_is_active(world, joint, status);
        if (!status->active) continue;
        bool awake = is_awake(world, joint->a) || is_awake(world, joint->b);
        if (awake || is_running(status->motor) ||
            is_moving(&world->motion[higher_of(joint->a, joint->b)])) {
            mark_to_wake(world, joint->a);
            mark_to_wake(world, joint->b);
        }
        if (awake && !array_push(&top->joints, link_of_joint(world, i))) return false;
    }
    return true;
}

/* Sleepers are placed here and as they fall asleep, and then left alone. */
static bool list_covered(World *world) {
    IndexArray *covered = &world->covered;
    covered->count = 0;
    for (int32_t body = 0; body < world->model->moving_count; body++) {
        if (world->status[body].alive && !list_pieces(world->model, body, covered)) return false;
    }
    if (world->sleeper_count > 0) place_sleepers(world, covered);
    return true;
}

bool update_roster(World *world) {
    Stage *top = &world->stages[0];
    if (!wake_marked(world)) return false;
    if (!world->roster_stale) return true;
    do {
        if (!wake_marked(world) || !list_bodies(world, top) || !list_joints(world, top))
            return false;
    } while (world->any_waking);
    colour_links(world, top, &top->joints);
    if (world->statics_stale && !place_statics(world)) return false;
    world->roster_stale = world->statics_stale = false;
    return !top->near.stale || list_covered(world);
}
