/* Motor, pulley and gear joints, as rows. The sweep has none of them: its rows push two bodies
 * along one line, and each has a bound of its own. */
#include "engine/direct/direct.h"

/* A motor closes this share of its error in a frame. From afar it comes no faster than this share
 * of its force could stop it. */
#define MOTOR_CLOSING 0.3
#define MOTOR_BRAKING 0.5
/* Of a motor's greatest force: by how much its aim may be wrong. */
#define AIM_TOLERANCE 1e-3
/* The radius of a pulley's sheave, as a share of the joint's size. */
#define SHEAVE 0.1

static const Joint *source_of_joint(const Direct *direct, const DirectJoint *joint) {
    return &direct->problem->model->joints.items[joint->item];
}

/* ---- Loading ---- */

/* A gear's row couples each body of one joint with each of the other. */
bool list_gear_edges(const Model *model, const Members *members, Ordering *ordering) {
    for (int32_t i = 0; i < members->joint_count; i++) {
        const Joint *gear = &model->joints.items[members->joints[i].item];
        for (int pair = 0; gear->type == PHYS2D_GEAR && pair < 4; pair++) {
            const Joint *first = &model->joints.items[gear->geared[0]],
                        *second = &model->joints.items[gear->geared[1]];
            int32_t a = pair & 1 ? first->b : first->a, b = pair & 2 ? second->b : second->a;
            if (a != b && is_dynamic(model, higher_of(a, b)) &&
                !array_push(&ordering->edges,
                            (GraphEdge){members->slot_of[a], members->slot_of[b]}))
                return false;
        }
    }
    return true;
}

/* Three drags: along x and y, and on the angle. */
static void load_motor(Direct *direct, DirectJoint *joint, const Joint *source,
                       const JointCache *cache) {
    for (JointCoordinate lock = FIRST_LOCK; lock <= SECOND_LOCK; lock++)
        add_law(direct, joint, lock, ROW_DRAG, 1, cache->lock[lock])->drag.most_force =
            source->max_force;
    add_law(direct, joint, TRAVEL, ROW_DRAG, source->size, cache->limit)->drag.most_force =
        source->max_torque / source->size;
}

/* One stop, on the rope that is to spare. */
static void load_pulley(Direct *direct, DirectJoint *joint, const Joint *source,
                        const JointCache *cache) {
    const Problem *problem = direct->problem;
    Vec a = motion_at(problem->model, problem->motion, source->a, problem->stage->start).position;
    Vec b = motion_at(problem->model, problem->motion, source->b, problem->stage->start).position;
    joint->gap = vec_add(vec_sub(a, source->ground_a), joint->arm_a);
    joint->axis = vec_add(vec_sub(b, source->ground_b), joint->arm_b);
    joint->ratio = source->ratio;
    add_law(direct, joint, TRAVEL, ROW_STOP, 1, cache->limit);
}

/* One lock on travel a + ratio travel b, as twin rows. The second keeps the warm start. */
static void load_gear(Direct *direct, const Members *members, int32_t item) {
    const Joint *joints = direct->problem->model->joints.items, *gear = &joints[item];
    double unit = joints[gear->geared[0]].type == PHYS2D_REVOLUTE ? gear->size : 1;
    for (int side = 0; side < 2; side++) {
        int32_t geared = gear->geared[side];
        DirectJoint *half = place_joint(direct, members, geared, (int32_t)joints[geared].type);
        half->item = item;
        half->geared = geared;
        half->load_impulse = 0;
        double share = side ? gear->ratio : 1;
        add_law(direct, half, TRAVEL, ROW_LOCK, unit * share,
                direct->problem->joint_cache[item].limit * share / gear->ratio)
            ->offset = side ? 0 : gear->length;
        direct->rows.items[half->rows.first].twin = side ? -1 : 1;
    }
}

void load_coupling(Direct *direct, const Members *members, int32_t item) {
    const Joint *source = &direct->problem->model->joints.items[item];
    direct->has_couplings = true;
    if (source->type == PHYS2D_GEAR) {
        load_gear(direct, members, item);
        return;
    }
    DirectJoint *joint = place_joint(direct, members, item, COUPLING);
    (source->type == PHYS2D_MOTOR ? load_motor : load_pulley)(direct, joint, source,
                                                              &direct->problem->joint_cache[item]);
}

/* Twins must be alike. One whose bodies cannot be pushed has no firmness of its own. */
void finish_gear_rows(Direct *direct) {
    for (int32_t i = 0; i < direct->system.row_count; i++) {
        Row *row = &direct->rows.items[i];
        if (row->twin <= 0) continue;
        bool both = row[0].firmness > 0 && row[1].firmness > 0;
        row[0].firmness = row[1].firmness =
            (both ? lesser : greater)(row[0].firmness, row[1].firmness);
        direct->laws.items[i].force = direct->laws.items[i + 1].force;
    }
}

/* ---- Geometry ---- */

/* The rows of a hinge, but that a is pushed where b's anchor is, so that the pair has no moment. */
static void linearise_motor(const DirectJoint *joint, Configuration *at) {
    const double *gap = &at->values.items[joint->rows.first];
    Gradient *gradients = &at->gradients.items[joint->rows.first];
    gradients[0].a.angle += gap[1];
    gradients[1].a.angle -= gap[0];
}

/* Returns the rope's length, and how that shrinks as its body moves, both times `share`. Within the
 * sheave the length is rounded off, as (d^2 + r^2) / 2 r, since at its centre a rope has no
 * direction. */
static double follow_rope(Vec rope, Vec arm, const Travel *travel, double sheave, double share,
                          Twist *gradient) {
    Vec swing = vec_rotate(arm, travel->chord);
    rope = vec_add(rope, vec_add(travel->shift, swing));
    double length = vec_length(rope);
    Vec pull = vec_scale(rope, -share / greater(length, sheave));
    *gradient = (Twist){pull.x, pull.y, vec_cross(vec_add(arm, swing), pull), 0};
    return share * (length < sheave ? (length * length / sheave + sheave) / 2 : length);
}

static void linearise_pulley(const DirectJoint *joint, double sheave, Configuration *at) {
    Gradient *gradient = &at->gradients.items[joint->rows.first];
    const Travel *travel = at->travel.items;
    at->values.items[joint->rows.first] =
        joint->length -
        follow_rope(joint->gap, joint->arm_a, &travel[joint->a], sheave, 1, &gradient->a) -
        follow_rope(joint->axis, joint->arm_b, &travel[joint->b], sheave, joint->ratio,
                    &gradient->b);
}

void linearise_couplings(const Direct *direct, Configuration *at) {
    for (size_t i = 0; i < direct->joints.count; i++) {
        const DirectJoint *joint = &direct->joints.items[i];
        phys2d_joint_type type = source_of_joint(direct, joint)->type;
        if (type == PHYS2D_MOTOR) linearise_motor(joint, at);
        if (type == PHYS2D_PULLEY)
            linearise_pulley(joint, SHEAVE * source_of_joint(direct, joint)->size, at);
        if (type != PHYS2D_GEAR || direct->rows.items[joint->rows.first].twin < 0) continue;
        double *values = &at->values.items[joint->rows.first];
        values[0] = values[1] = values[0] + values[1];
    }
}

/* ---- Motors ---- */

/* The speed toward the target, for each unit of the distance: v = min(c e / dt, sqrt(2 a e)). */
static double closing_rate(const Direct *direct, double error, double acceleration) {
    double rate = MOTOR_CLOSING / direct->problem->model->dt;
    return error > 0 ? lesser(rate, sqrt(2 * MOTOR_BRAKING * acceleration / error)) : 0;
}

static double response_of(const Direct *direct, const DirectJoint *joint, int row) {
    const Gradient *gradient = &direct->now.gradients.items[joint->rows.first + row];
    return coupling_of(direct, joint->a, joint->b, gradient, gradient);
}

/* The impulse is bounded by a circle. The rows' bounds are a box, with a corner on that circle
 * toward the impulse that is wanted. */
static void bound_toward(Row rows[2], Vec wanted, double most) {
    Vec corner = vec_scale(vec_unit(wanted), most);
    rows[0].lower = -(rows[0].upper = fabs(corner.x));
    rows[1].lower = -(rows[1].upper = fabs(corner.y));
}

static void pose_motor(Direct *direct, DirectJoint *joint, bool hold) {
    int32_t first = joint->rows.first;
    Row *rows = &direct->rows.items[first];
    const Law *laws = &direct->laws.items[first];
    const double *error = &direct->now.values.items[first];
    double response = greater(response_of(direct, joint, 0), response_of(direct, joint, 1));
    if (hold) {
        double inverse_mass = direct->inverse_mass[joint->a].x + direct->inverse_mass[joint->b].x;
        double rate = closing_rate(direct, vec_length((Vec){error[0], error[1]}),
                                   laws->drag.most_force * inverse_mass);
        rows[0].bias = rate * error[0];
        rows[1].bias = rate * error[1];
        rows[2].bias =
            error[2] * closing_rate(direct, fabs(error[2]),
                                    laws[2].drag.most_force * response_of(direct, joint, 2));
    }
    Vec slip = {speed_along_row(direct, first, direct->free) + rows[0].bias,
                speed_along_row(direct, first + 1, direct->free) + rows[1].bias};
    joint->most_impulse = rows->upper;
    if (vec_length(slip) > response * joint->most_impulse)
        bound_toward(rows, slip, joint->most_impulse);
}

void pose_motors(Direct *direct) {
    for (size_t i = 0; i < direct->joints.count; i++) {
        DirectJoint *joint = &direct->joints.items[i];
        const Joint *source = source_of_joint(direct, joint);
        if (source->type == PHYS2D_MOTOR) pose_motor(direct, joint, source->hold);
    }
}

/* It is right if its impulse is the nearest point of the circle to the one that would end its slip.
 */
static bool aim_motor(Direct *direct, const DirectJoint *joint) {
    Row *rows = &direct->rows.items[joint->rows.first];
    double response = greater(rows[0].response, rows[1].response), most = joint->most_impulse;
    Vec impulse = {rows[0].impulse, rows[1].impulse};
    Vec wanted = vec_add_scaled(
        impulse, (Vec){rows[0].speed + rows[0].bias, rows[1].speed + rows[1].bias}, -1 / response);
    Vec right = vec_length(wanted) > most ? vec_scale(vec_unit(wanted), most) : wanted;
    if (!(vec_distance(right, impulse) > AIM_TOLERANCE * most) || most == 0) return false;
    bound_toward(rows, wanted, most);
    return true;
}

bool aim_motors(Direct *direct) {
    bool any = false;
    for (size_t i = 0; i < direct->joints.count; i++) {
        const DirectJoint *joint = &direct->joints.items[i];
        if (source_of_joint(direct, joint)->type == PHYS2D_MOTOR) any |= aim_motor(direct, joint);
    }
    return any;
}
