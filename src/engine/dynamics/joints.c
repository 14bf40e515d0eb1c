/* The joints' state, between the world and the kernels; and the breaking of the overloaded. */
#include "engine/dynamics/solver.h"
#include "engine/report/report.h"
#include "engine/support/arithmetic.h"

enum { JOINT_GRAIN = 300 };

static void set_limits(const Joint *joint, JointState *state) {
    double rest = joint->type == PHYS2D_DISTANCE ? joint->length : 0;
    bool rigid =
        joint->hertz == 0 && (joint->type == PHYS2D_DISTANCE || joint->type == PHYS2D_WELD);
    state->upper = rigid ? 0 : UNBOUNDED;
    state->lower = -state->upper;
    if (!joint->has_limit) return;
    state->lower = (float)(joint->lower - rest);
    state->upper = (float)(joint->upper - rest);
}

void set_motor(World *world, int32_t index, phys2d_motor motor) {
    world->joint_status[index].motor = motor;
    world->joints[index].motor_speed = (float)motor.speed;
    world->joints[index].motor_most = (float)motor.max_effort;
}

void set_up_joint(World *world, int32_t index) {
    const Model *model = world->model;
    const Joint *joint = &model->joints.items[index];
    JointState *state = &world->joints[index];
    *state = (JointState){.size = joint->size,
                          .length = (float)joint->length,
                          .anchor_a_x = (float)joint->anchor_a.x,
                          .anchor_a_y = (float)joint->anchor_a.y,
                          .anchor_b_x = (float)joint->anchor_b.x,
                          .anchor_b_y = (float)joint->anchor_b.y,
                          .axis_x = (float)joint->axis.x,
                          .axis_y = (float)joint->axis.y,
                          .frequency = (float)(2 * PI * joint->hertz),
                          .damping_ratio = (float)joint->damping_ratio};
    set_limits(joint, state);
    set_motor(world, index, joint->motor);
    /* Until it has carried anything, the weight of its heavier body stands in. */
    float a = model->bodies.items[joint->a].inverse_mass,
          b = model->bodies.items[joint->b].inverse_mass;
    if (a > 0 && b > 0)
        state->linear_load = (float)vec_length(model->gravity) * (a + b) / lesser_float(a, b);
}

Link link_of_joint(const World *world, int32_t index) {
    const Joint *joint = &world->model->joints.items[index];
    /* A rod of no length has no direction, and is a hinge. */
    bool pin = joint->type == PHYS2D_DISTANCE && joint->length < 1e-4 * joint->size;
    bool free = (joint->type == PHYS2D_REVOLUTE || pin) && !joint->has_limit && joint->hertz == 0 &&
                world->joints[index].motor_most == 0;
    return (Link){
        .item = index, .a = joint->a, .b = joint->b, .group = free ? FREE_HINGE : (int)joint->type};
}

typedef struct {
    World *world;
    const Motion *motions;
    double time;
} Posing;

static Motion motion_of(const Posing *posing, int32_t body) {
    return is_dynamic(posing->world->model, body) ? posing->motions[body]
                                                  : motion_at(posing->world, body, posing->time);
}

static void pose_range(void *context, size_t begin, size_t end) {
    const Posing posing = *(const Posing *)context;
    const World *world = posing.world;
    for (size_t i = begin; i < end; i++) {
        const Link *link = &world->joint_schedule.links[i];
        Motion a = motion_of(&posing, link->a), b = motion_of(&posing, link->b);
        JointState *state = &world->joints[link->item];
        state->offset_x = (float)(b.position.x - a.position.x);
        state->offset_y = (float)(b.position.y - a.position.y);
        state->angle_a = wrapped_angle(a.angle);
        state->angle_b = wrapped_angle(b.angle);
        if (link->group % KINDS_PER_COLOUR == FREE_HINGE) continue;
        state->angle =
            (float)(b.angle - a.angle - world->model->joints.items[link->item].reference_angle);
    }
}

void pose_joints(World *world, const Motion *motions, double time) {
    Posing posing = {world, motions, time};
    pool_run(world->pool, pose_range, &posing, world->joint_schedule.link_count, JOINT_GRAIN);
}

static void clear_impulses(void *context, size_t begin, size_t end) {
    JointState *joints = context;
    for (size_t i = begin; i < end; i++) {
        joints[i].impulse_x = joints[i].impulse_y = 0;
        joints[i].angular_impulse_a = joints[i].angular_impulse_b = 0;
    }
}

void begin_joint_reports(World *world) {
    if (world->joints_solved)
        pool_run(world->pool, clear_impulses, world->joints, world->model->joints.count,
                 JOINT_GRAIN);
    world->joints_solved = false;
}

/* By the mean force over the frame, so that breaking does not depend on how the frame was cut.
 * A joint that was not solved has no impulse. */
bool break_joints(World *world) {
    const Model *model = world->model;
    world->joints_solved = world->stages[0].joints.count > 0;
    if (!world->joints_solved || !model->has_breakables) return true;
    for (size_t index = 0; index < model->joints.count; index++) {
        const Joint *joint = &model->joints.items[index];
        double impulse =
            vec_length((Vec){world->joints[index].impulse_x, world->joints[index].impulse_y});
        if (joint->break_force == 0 || impulse <= joint->break_force * model->dt) continue;
        world->joint_status[index].broken = true;
        note_change_of_cast(world);
        mark_to_wake(world, joint->a);
        mark_to_wake(world, joint->b);
        if (!report_break(world, joint, impulse)) return false;
    }
    return true;
}
