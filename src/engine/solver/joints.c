#include "engine/solver/joints.h"
#include "engine/support/arithmetic.h"

enum { JOINT_GRAIN = 300 };

static void set_limits(const Joint *joint, JointInput *input) {
    double rest = joint->type == PHYS2D_DISTANCE ? joint->length : 0;
    bool rigid =
        joint->hertz == 0 && (joint->type == PHYS2D_DISTANCE || joint->type == PHYS2D_WELD);
    input->upper = rigid ? 0 : UNBOUNDED;
    input->lower = -input->upper;
    if (!joint->has_limit) return;
    input->lower = (float)(joint->lower - rest);
    input->upper = (float)(joint->upper - rest);
}

void describe_joints(const Model *model, const JointStatus *status, JointInput *joints) {
    for (size_t i = 0; i < model->joints.count; i++) {
        const Joint *joint = &model->joints.items[i];
        joints[i] = (JointInput){.size = joint->size,
                                 .length = (float)joint->length,
                                 .anchor_a_x = (float)joint->anchor_a.x,
                                 .anchor_a_y = (float)joint->anchor_a.y,
                                 .anchor_b_x = (float)joint->anchor_b.x,
                                 .anchor_b_y = (float)joint->anchor_b.y,
                                 .axis_x = (float)joint->axis.x,
                                 .axis_y = (float)joint->axis.y,
                                 .frequency = (float)(2 * PI * joint->hertz),
                                 .damping_ratio = (float)joint->damping_ratio,
                                 .motor_speed = (float)status[i].motor.speed,
                                 .motor_most = (float)status[i].motor.max_effort};
        set_limits(joint, &joints[i]);
    }
}

typedef struct {
    const Model *model;
    const Link *links;
    const uint8_t *plan;
    const Motion *dynamic, *others;
    double time;
    JointInput *joints; /* written */
} Posing;

static inline Motion motion_of(const Posing *posing, int32_t body) {
    return is_dynamic(posing->model, body)
               ? posing->dynamic[body]
               : motion_at(posing->model, posing->others, body, posing->time);
}

static void pose_range(void *context, size_t begin, size_t end) {
    const Posing posing = *(const Posing *)context;
    for (size_t i = begin; i < end; i++) {
        const Link *link = &posing.links[i];
        if (!takes_link(posing.plan, link)) continue;
        Motion a = motion_of(&posing, link->a), b = motion_of(&posing, link->b);
        JointInput *input = &posing.joints[link->item];
        input->offset_x = (float)(b.position.x - a.position.x);
        input->offset_y = (float)(b.position.y - a.position.y);
        input->angle_a = wrapped_angle(a.angle);
        input->angle_b = wrapped_angle(b.angle);
        if (link->group % KINDS_PER_COLOUR == FREE_HINGE) continue;
        input->angle =
            (float)(b.angle - a.angle - posing.model->joints.items[link->item].reference_angle);
    }
}

void pose_joints(const Problem *problem, const Schedule *schedule, const Motion *motions,
                 double time) {
    Posing posing = {problem->model, schedule->links, schedule->plan, motions, problem->motion,
                     time,           problem->joints};
    pool_run(problem->env->pool, pose_range, &posing, schedule->link_count, JOINT_GRAIN);
}
