/* Moves joints between the world and the kernels, and breaks the overloaded. */
#include "engine/dynamics/solver.h"
#include "engine/report/report.h"

enum { JOINT_GRAIN = 300 };

static int kind_of(const Joint *joint, const JointStatus *status) {
    bool free = !joint->has_limit && joint->hertz == 0 && status->motor.max_effort == 0;
    return joint->type == PHYS2D_REVOLUTE && free ? FREE_HINGE : (int)joint->type;
}

static void set_limits(const Joint *joint, JointWork *work) {
    double rest = joint->type == PHYS2D_DISTANCE ? joint->length : 0;
    bool rigid =
        joint->hertz == 0 && (joint->type == PHYS2D_DISTANCE || joint->type == PHYS2D_WELD);
    work->upper = rigid ? 0 : UNBOUNDED;
    work->lower = -work->upper;
    if (!joint->has_limit) return;
    work->lower = (float)(joint->lower - rest);
    work->upper = (float)(joint->upper - rest);
}

static void pose_joint(const World *world, int32_t index, double time, JointWork *work) {
    const Joint *joint = &world->model->joints.items[index];
    Motion a = motion_at(world, joint->a, time), b = motion_at(world, joint->b, time);
    Vec arm_a = vec_rotate(joint->anchor_a, world->rotation[joint->a]);
    Vec arm_b = vec_rotate(joint->anchor_b, world->rotation[joint->b]);
    Vec gap = vec_add(vec_sub(b.position, a.position), vec_sub(arm_b, arm_a));
    Vec axis = vec_rotate(joint->axis, world->rotation[joint->a]);
    work->arm_a_x = (float)arm_a.x, work->arm_a_y = (float)arm_a.y;
    work->arm_b_x = (float)arm_b.x, work->arm_b_y = (float)arm_b.y;
    work->gap_x = (float)gap.x, work->gap_y = (float)gap.y;
    work->axis_x = (float)axis.x, work->axis_y = (float)axis.y;
    work->angle = (float)(b.angle - a.angle - joint->reference_angle);
    work->size = joint->size;
    work->length = (float)joint->length;
}

typedef struct {
    World *world;
    double time;
    bool warm;
} Loading;

static void copy_in(void *context, size_t begin, size_t end) {
    const Loading *loading = context;
    const World *world = loading->world;
    for (size_t i = begin; i < end; i++) {
        int32_t index = world->solved_joints.items[i];
        const Joint *joint = &world->model->joints.items[index];
        const JointStatus *status = &world->joints[index];
        JointForces forces = loading->warm ? status->forces : (JointForces){0};
        JointWork *work = &world->joint_work.items[i];
        pose_joint(world, index, loading->time, work);
        work->lock_force[0] = forces.lock[0], work->lock_force[1] = forces.lock[1];
        work->limit_force = forces.limit;
        work->spring_force = forces.spring, work->motor_force = forces.motor;
        if (kind_of(joint, status) == FREE_HINGE) continue;
        set_limits(joint, work);
        work->frequency = (float)(2 * PI * joint->hertz);
        work->damping_ratio = (float)joint->damping_ratio;
        work->motor_speed = (float)status->motor.speed;
        work->motor_most = (float)status->motor.max_effort;
    }
}

bool load_joints(World *world, const Stage *stage, int plan, Solver *solver, bool warm) {
    Schedule *schedule = &world->joint_schedule;
    size_t most = stage->joints.count, count = 0;
    schedule->links.count = world->solved_joints.count = 0;
    if (!array_reserve(&schedule->links, most) || !array_reserve(&world->solved_joints, most) ||
        !array_reserve(&world->joint_work, most)) {
        return false;
    }
    for (size_t i = 0; i < most; i++) {
        int32_t index = stage->joints.items[i];
        const Joint *joint = &world->model->joints.items[index];
        if (world->plan[lower_of(joint->a, joint->b)] != plan) continue;
        int32_t a = row_for(world, &solver->rows, joint->a);
        int32_t b = row_for(world, &solver->rows, joint->b);
        schedule->links.items[count] =
            (Link){(int32_t)count, a, b, kind_of(joint, &world->joints[index])};
        world->solved_joints.items[count++] = index;
    }
    schedule->links.count = world->solved_joints.count = count;
    /* The impulse solver has already moved the bodies. */
    bool moved = world->model->solver.kind == PHYS2D_IMPULSE;
    Loading loading = {world, stage->start + (moved ? stage->duration : 0), warm};
    pool_run(world->pool, copy_in, &loading, count, JOINT_GRAIN);
    solver->joints = world->joint_work.items;
    if (!arrange_schedule(world, schedule, solver, JOINT_KINDS)) return false;
    run_schedule(world, schedule, schedule->kernels->prepare);
    return true;
}

static void copy_out(void *context, size_t begin, size_t end) {
    World *world = context;
    for (size_t i = begin; i < end; i++) {
        const JointWork *work = &world->joint_work.items[i];
        JointStatus *status = &world->joints[world->solved_joints.items[i]];
        status->forces = (JointForces){{work->lock_force[0], work->lock_force[1]},
                                       work->limit_force,
                                       work->spring_force,
                                       work->motor_force};
        status->report.impulse.x += work->impulse_x;
        status->report.impulse.y += work->impulse_y;
        status->report.angular_impulse_a += work->angular_impulse_a;
        status->report.angular_impulse_b += work->angular_impulse_b;
    }
}

void store_joints(World *world) {
    run_schedule(world, &world->joint_schedule, world->joint_schedule.kernels->store);
    pool_run(world->pool, copy_out, world, world->solved_joints.count, JOINT_GRAIN);
}

void begin_joint_reports(World *world) {
    for (size_t i = 0; i < world->model->joints.count; i++) {
        phys2d_joint_state *report = &world->joints[i].report;
        *report = (phys2d_joint_state){.active = report->active, .broken = report->broken};
    }
}

/* By the mean force over the frame, so that breaking does not depend on how the frame was cut. */
bool break_joints(World *world) {
    const Model *model = world->model;
    const IndexArray *joints = &world->stages[0].joints;
    for (size_t i = 0; model->has_breakables && i < joints->count; i++) {
        const Joint *joint = &model->joints.items[joints->items[i]];
        phys2d_joint_state *report = &world->joints[joints->items[i]].report;
        double impulse = vec_length(report->impulse);
        if (joint->break_force == 0 || impulse <= joint->break_force * model->dt) continue;
        report->broken = world->roster_stale = true;
        report->active = false;
        mark_to_wake(world, joint->a);
        mark_to_wake(world, joint->b);
        if (!report_break(world, joint, impulse)) return false;
    }
    return true;
}
