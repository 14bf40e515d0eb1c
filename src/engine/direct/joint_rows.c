/* Turns an island's joints into rows. */
#include "engine/direct/direct.h"

/* The effective mass of the joint's travel while its locks hold, by eliminating each in turn. */
static double mass_of_travel(const Direct *direct, const DirectJoint *joint,
                             const Gradient *gradients) {
    double matrix[3][3];
    for (int i = 0; i < 9; i++)
        matrix[i / 3][i % 3] =
            coupling_of(direct, joint->a, joint->b, &gradients[i / 3], &gradients[i % 3]);
    double unlocked = matrix[TRAVEL][TRAVEL];
    for (int lock = 0; lock < TRAVEL; lock++) {
        for (int i = lock + 1; i < 3 && matrix[lock][lock] > 0; i++) {
            for (int k = lock + 1; k < 3; k++)
                matrix[i][k] -= matrix[i][lock] * matrix[lock][k] / matrix[lock][lock];
        }
    }
    return unlocked > 0 ? 1 / greater(matrix[TRAVEL][TRAVEL], 1e-12 * unlocked) : 0;
}

/* `sign` is -1 for an upper limit. */
static Law *add_joint_row(Direct *direct, DirectJoint *joint, const Gradient *gradients,
                          JointCoordinate coordinate, RowKind kind, double sign, double force) {
    double size = direct->problem->model->joints.items[joint->item].size;
    double unit = is_angular(&gradients[coordinate]) ? sign * size : sign;
    return add_law(direct, joint, coordinate, kind, unit, force);
}

static void add_spring(Direct *direct, DirectJoint *joint, const Gradient *gradients) {
    const Problem *problem = direct->problem;
    const Joint *source = &problem->model->joints.items[joint->item];
    /* A stiffness that followed the pose would not keep the spring's energy. */
    float *stored = &problem->spring_mass[joint->item];
    if (!(*stored > 0)) *stored = (float)mass_of_travel(direct, joint, gradients);
    Law *law = add_joint_row(direct, joint, gradients, TRAVEL, ROW_SPRING, 1,
                             problem->joint_cache[joint->item].spring);
    double mass = *stored / (law->unit * law->unit), frequency = 2 * PI * source->hertz;
    direct->has_springs = true;
    law->spring.mass = mass;
    law->spring.stiffness = mass * frequency * frequency;
    law->spring.damping = 2 * mass * frequency * source->damping_ratio;
}

static void add_joint_rows(Direct *direct, DirectJoint *joint) {
    const Problem *problem = direct->problem;
    const Joint *source = &problem->model->joints.items[joint->item];
    const JointInput *input = &problem->joints[joint->item];
    const JointCache *cache = &problem->joint_cache[joint->item];
    Gradient gradients[4];
    describe_coordinates(joint, gradients);
    for (JointCoordinate lock = FIRST_LOCK; lock <= SECOND_LOCK; lock++) {
        if (is_angular(&gradients[lock]) && gradients[lock].b.angle == 0) continue;
        add_joint_row(direct, joint, gradients, lock, ROW_LOCK, 1, cache->lock[lock])->owed =
            cache->owed[lock];
    }
    if (input->lower > -UNBOUNDED)
        add_joint_row(direct, joint, gradients, TRAVEL,
                      input->lower == input->upper ? ROW_LOCK : ROW_STOP, 1, cache->limit)
            ->offset = input->lower;
    if (input->upper < UNBOUNDED && input->lower != input->upper)
        add_joint_row(direct, joint, gradients, TRAVEL, ROW_STOP, -1, cache->limit)->offset =
            input->upper;
    if (source->hertz > 0) add_spring(direct, joint, gradients);
    if (input->motor_most > 0) {
        Law *law = add_joint_row(direct, joint, gradients, MOTOR, ROW_DRAG, 1, cache->motor);
        law->drag.speed = input->motor_speed * law->unit;
        law->drag.most_force = input->motor_most / law->unit;
        /* To meet its full force at once, a stop must be as firm as for the mass that its impulse
         * would bring to ten times its speed. */
        if (law->drag.speed != 0)
            direct->total_mass +=
                law->drag.most_force * problem->stage->duration / (10 * fabs(law->drag.speed));
    }
}

/* A joint's body, as the stage begins. */
typedef struct {
    Vec position, rotation;
    double angle;
} Stance;

static Stance stance_of_support(const Problem *problem, int32_t body) {
    Motion motion = motion_at(problem->model, problem->motion, body, problem->stage->start);
    return (Stance){motion.position, phys2d_direction(motion.angle), motion.angle};
}

static inline Stance stance_of(const Direct *direct, int32_t body, int32_t slot) {
    if (slot >= direct->system.unknown_count) return stance_of_support(direct->problem, body);
    const Motion *motion = &direct->problem->motion[body];
    return (Stance){motion->position, direct->bodies.items[slot].rotation, motion->angle};
}

DirectJoint *place_joint(Direct *direct, const Members *members, int32_t item, int32_t kind) {
    const Joint *source = &direct->problem->model->joints.items[item];
    DirectJoint *joint = &direct->joints.items[direct->joints.count++];
    joint->item = item, joint->kind = kind, joint->geared = PHYS2D_NONE;
    joint->a = slot_in_island(direct, members, source->a);
    joint->b = slot_in_island(direct, members, source->b);
    joint->rows = (Span){direct->system.row_count, 0};
    Stance a = stance_of(direct, source->a, joint->a), b = stance_of(direct, source->b, joint->b);
    Vec arm_a = vec_rotate(source->anchor_a, a.rotation),
        arm_b = vec_rotate(source->anchor_b, b.rotation);
    joint->arm_a = arm_a, joint->arm_b = arm_b;
    joint->gap = vec_add(vec_sub(b.position, a.position), vec_sub(arm_b, arm_a));
    joint->axis = vec_rotate(source->axis, a.rotation);
    joint->angle = b.angle - a.angle - source->reference_angle;
    joint->length = source->length;
    joint->load_impulse = direct->problem->joint_cache[item].load_impulse;
    joint->lever_a = source->lever_a, joint->lever_b = source->lever_b;
    joint->on_a = joint->on_b = (Twist){0};
    DirectBody *bodies = direct->bodies.items;
    bodies[joint->a].lever = greater(bodies[joint->a].lever, joint->lever_a);
    bodies[joint->b].lever = greater(bodies[joint->b].lever, joint->lever_b);
    return joint;
}

/* Two locks in metres, which need no look at the geometry. */
static void add_pin(Direct *direct, DirectJoint *joint) {
    const JointCache *cache = &direct->problem->joint_cache[joint->item];
    for (JointCoordinate lock = FIRST_LOCK; lock <= SECOND_LOCK; lock++)
        add_law(direct, joint, lock, ROW_LOCK, 1, cache->lock[lock])->owed = cache->owed[lock];
}

static void load_joint(Direct *direct, const Members *members, const Link *link) {
    int32_t kind = link->group % KINDS_PER_COLOUR;
    if (kind == COUPLING)
        load_coupling(direct, members, link->item);
    else if (kind == FREE_HINGE)
        add_pin(direct, place_joint(direct, members, link->item, kind));
    else
        add_joint_rows(direct, place_joint(direct, members, link->item, kind));
}

void load_island_joints(Direct *direct, const Members *members) {
    for (int32_t i = 0; i < members->joint_count; i++)
        load_joint(direct, members, &members->joints[i]);
}
