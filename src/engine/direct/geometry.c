/* The rows' values and Jacobians, as the bodies move through the stage. */
#include "engine/direct/direct.h"
#include "engine/direct/real.h"
#include "engine/kernels/joints/types.h"

/* Of a row that pushes b along a direction, and a against it. */
static inline Gradient gradient_of(Jacobian row, double unit) {
    Vec push = vec_scale(row.direction, unit);
    return (Gradient){{-push.x, -push.y, -row.a * unit, 0}, {push.x, push.y, row.b * unit, 0}};
}

KERNEL JointPose loaded_pose(const DirectJoint *joint) {
    return (JointPose){joint->arm_a, joint->arm_b, joint->gap,
                       joint->angle, joint->axis,  joint->length};
}

void describe_coordinates(const DirectJoint *joint, Gradient gradients[4]) {
    JointPose pose = loaded_pose(joint);
    JointGeometry geometry = geometry_of(joint->kind, &pose);
    gradients[FIRST_LOCK] = gradient_of(geometry.lock[0].row, 1);
    gradients[SECOND_LOCK] = gradient_of(geometry.lock[1].row, 1);
    gradients[TRAVEL] = gradient_of(geometry.travel.row, 1);
    gradients[MOTOR] = gradient_of(geometry.motor, 1);
}

KERNEL void set_row(Coordinate coordinate, const Law *laws, int32_t row, Configuration *at) {
    double unit = laws[row].unit, offset = laws[row].offset;
    at->gradients.items[row] = gradient_of(coordinate.row, unit);
    at->values.items[row] = unit * (coordinate.value - offset);
}

KERNEL JointGeometry moved_geometry(const DirectJoint *joint, int kind, const Travel *travel) {
    const Travel *a = &travel[joint->a], *b = &travel[joint->b];
    JointPose pose = moved_pose(loaded_pose(joint), vec_sub(b->shift, a->shift), b->turn - a->turn,
                                a->chord, b->chord);
    return geometry_of(kind, &pose);
}

static void linearise_joint(const DirectJoint *joint, const Law *laws, Configuration *at) {
    JointGeometry geometry = moved_geometry(joint, joint->kind, at->travel.items);
    for (int32_t i = joint->rows.first; i < joint->rows.first + joint->rows.count; i++) {
        switch (laws[i].coordinate) {
        case FIRST_LOCK: set_row(geometry.lock[0], laws, i, at); break;
        case SECOND_LOCK: set_row(geometry.lock[1], laws, i, at); break;
        case TRAVEL: set_row(geometry.travel, laws, i, at); break;
        default: set_row((Coordinate){geometry.motor, 0}, laws, i, at);
        }
    }
}

/* Most joints are hinges: two locks, and any other rows on the angle. */
KERNEL void linearise_hinge(const DirectJoint *joint, const Law *laws, Configuration *at) {
    JointGeometry geometry = moved_geometry(joint, PHYS2D_REVOLUTE, at->travel.items);
    Gradient *gradients = &at->gradients.items[joint->rows.first];
    double *values = &at->values.items[joint->rows.first];
    gradients[0] = gradient_of(geometry.lock[0].row, 1), values[0] = geometry.lock[0].value;
    gradients[1] = gradient_of(geometry.lock[1].row, 1), values[1] = geometry.lock[1].value;
    for (int32_t i = 2; i < joint->rows.count; i++)
        set_row(geometry.travel, laws, joint->rows.first + i, at);
}

/* The two centres of curvature, from their centres of mass, and what lies between them. */
typedef struct {
    Vec a, b, normal;
    double gap, arm_a, arm_b;
} Meeting;

/* A contact that was found for a later moment keeps its plane and its arms. */
static Meeting fixed_meeting(const DirectContact *contact, int point, const Travel *a,
                             const Travel *b) {
    Vec normal = contact->normal;
    double arm_a = vec_cross(contact->center_a[point], normal),
           arm_b = vec_cross(contact->center_b[point], normal);
    double opened =
        vec_dot(normal, vec_sub(b->shift, a->shift)) + (arm_b * b->turn - arm_a * a->turn);
    return (Meeting){contact->center_a[point],
                     contact->center_b[point],
                     normal,
                     contact->gap[point] + opened,
                     arm_a,
                     arm_b};
}

/* With d from a's centre of curvature to b's, the gap is n . d less both radii. The normal n turns
 * with a face, and between two corners or circles it is along d. */
static Meeting meeting_of(const DirectContact *contact, int point, const Travel *a,
                          const Travel *b) {
    if (contact->face == FIXED_PLANE) return fixed_meeting(contact, point, a, b);
    Vec swing_a = vec_rotate(contact->center_a[point], a->chord),
        swing_b = vec_rotate(contact->center_b[point], b->chord);
    double radii = contact->radius_a + contact->radius_b;
    Vec between = vec_add(vec_scale(contact->normal, contact->gap[point] + radii),
                          vec_add(vec_sub(b->shift, a->shift), vec_sub(swing_b, swing_a)));
    Vec normal = contact->face == NO_FACE
                     ? vec_unit(between)
                     : vec_add(contact->normal,
                               vec_rotate(contact->normal,
                                          contact->face == FACE_OF_A ? a->chord : b->chord));
    Meeting meeting = {vec_add(contact->center_a[point], swing_a),
                       vec_add(contact->center_b[point], swing_b),
                       normal,
                       vec_dot(normal, between) - radii,
                       0,
                       0};
    double slid = vec_cross(between, normal);
    meeting.arm_a = vec_cross(meeting.a, normal) + (contact->face == FACE_OF_A ? slid : 0);
    meeting.arm_b = vec_cross(meeting.b, normal) - (contact->face == FACE_OF_B ? slid : 0);
    return meeting;
}

static void linearise_contact(const DirectContact *contact, const Law *laws, Configuration *at) {
    const Travel *a = &at->travel.items[contact->a], *b = &at->travel.items[contact->b];
    int32_t row = contact->rows.first;
    Jacobian friction = {0};
    double deepest = INFINITY;
    for (int point = 0; point < contact->points; point++, row++) {
        Meeting meeting = meeting_of(contact, point, a, b);
        at->gradients.items[row] =
            gradient_of((Jacobian){meeting.normal, meeting.arm_a, meeting.arm_b}, 1);
        at->values.items[row] = meeting.gap;
        if (meeting.gap >= deepest) continue;
        deepest = meeting.gap;
        friction = (Jacobian){vec_right(meeting.normal),
                              -vec_dot(meeting.a, meeting.normal) - contact->radius_a,
                              contact->radius_b - vec_dot(meeting.b, meeting.normal)};
    }
    if (contact->has_friction) at->gradients.items[row++] = gradient_of(friction, 1);
    if (contact->has_rolling)
        at->gradients.items[row] = gradient_of((Jacobian){{0, 0}, 1, 1}, laws[row].unit);
}

void linearise(const Direct *direct, Configuration *configuration) {
    for (size_t i = 0; i < direct->joints.count; i++) {
        const DirectJoint *joint = &direct->joints.items[i];
        if (joint->kind == FREE_HINGE ||
            (joint->kind == PHYS2D_REVOLUTE && joint->geared == PHYS2D_NONE))
            linearise_hinge(joint, direct->laws.items, configuration);
        else
            linearise_joint(joint, direct->laws.items, configuration);
    }
    if (direct->has_couplings) linearise_couplings(direct, configuration);
    for (size_t i = 0; i < direct->contacts.count; i++)
        linearise_contact(&direct->contacts.items[i], direct->laws.items, configuration);
}

/* (cos - 1, sin), to full precision however small the turn. */
static Vec chord_of(double turn) {
    double square = turn * turn;
    if (square > 1e-3) {
        Vec half = phys2d_direction(turn / 2);
        return (Vec){-2 * half.y * half.y, 2 * half.y * half.x};
    }
    return (Vec){square * (-1.0 / 2 + square * (1.0 / 24 - square * (1.0 / 720))),
                 turn + turn * square * (-1.0 / 6 + square * (1.0 / 120 - square * (1.0 / 5040)))};
}

void look_ahead(Direct *direct, const Twist *motion, double factor) {
    const Travel *now = direct->now.travel.items;
    for (Travel *next = direct->next.travel.items, *end = next + direct->system.body_count;
         next < end; next++, now++, motion++) {
        next->shift = vec_add_scaled(now->shift, (Vec){motion->x, motion->y}, factor);
        next->turn = now->turn + motion->angle * factor;
        next->chord = chord_of(next->turn);
    }
    linearise(direct, &direct->next);
    direct->system.work += 4.0 * (direct->system.row_count + direct->system.unknown_count);
}

void move_to_next(Direct *direct) {
    Configuration past = direct->now;
    direct->now = direct->next;
    direct->next = past;
    direct->system.gradients = direct->now.gradients.items;
}
