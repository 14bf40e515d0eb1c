/* Compiles joints into their bodies' frames. */
#include "engine/model/compile.h"

static Vec local_anchor(const Model *model, int32_t body, Vec anchor, bool local) {
    if (local) return vec_sub(anchor, model->details.items[body].mass.center);
    const Motion *start = &model->start.items[body];
    return vec_unrotate(vec_sub(anchor, start->position), phys2d_direction(start->angle));
}

static Vec world_anchor(const Motion *motion, Vec anchor) {
    return vec_add(motion->position, vec_rotate(anchor, phys2d_direction(motion->angle)));
}

/* The span of the smaller of the bodies that the joint can move. */
static float joint_size(const Model *model, const Joint *joint) {
    double size = INFINITY;
    for (int end = 0; end < 2; end++) {
        int32_t body = end ? joint->b : joint->a;
        double arm = vec_length(end ? joint->anchor_b : joint->anchor_a);
        double span = 2 * greater(model->bodies.items[body].radius, arm);
        if (is_dynamic(model, body) && span > 0) size = lesser(size, span);
    }
    if (size == INFINITY) size = 1;
    return (float)(joint->type == PHYS2D_DISTANCE ? greater(size, joint->length) : size);
}

static Joint compile_joint(const Model *model, const phys2d_joint *source) {
    bool plain = !is_coupling(source->type), has_motor = plain && source->type != PHYS2D_WELD;
    Joint joint = {.type = source->type,
                   .a = model_body(model, source->a),
                   .b = model_body(model, source->b),
                   .collide = source->collide,
                   .has_limit = source->has_limit && has_motor,
                   .hold = source->hold,
                   .axis = vec_unit(source->axis),
                   .length = source->length,
                   .reference_angle = source->reference_angle,
                   .lower = source->lower,
                   .upper = source->upper,
                   .hertz = plain ? source->hertz : 0,
                   .damping_ratio = source->damping_ratio,
                   .break_force = source->break_force,
                   .break_torque = source->break_torque,
                   .max_force = source->max_force,
                   .max_torque = source->max_torque,
                   .ratio = source->ratio,
                   .ground_a = source->ground_a,
                   .ground_b = source->ground_b,
                   .motor = has_motor ? source->motor : (phys2d_motor){0, 0}};
    const Motion *a = &model->start.items[joint.a], *b = &model->start.items[joint.b];
    joint.anchor_a = local_anchor(model, joint.a, source->anchor_a, source->local);
    joint.anchor_b = local_anchor(model, joint.b, source->anchor_b, source->local);
    joint.lever_a = vec_length(joint.anchor_a);
    joint.lever_b = vec_length(joint.anchor_b);
    if (!source->local) joint.axis = vec_unrotate(joint.axis, phys2d_direction(a->angle));
    if (!source->has_reference_angle) joint.reference_angle = b->angle - a->angle;
    if (!source->has_length && joint.type == PHYS2D_DISTANCE) {
        joint.length =
            vec_distance(world_anchor(a, joint.anchor_a), world_anchor(b, joint.anchor_b));
    }
    if (!source->has_length && joint.type == PHYS2D_PULLEY) {
        joint.length = vec_distance(world_anchor(a, joint.anchor_a), joint.ground_a) +
                       joint.ratio * vec_distance(world_anchor(b, joint.anchor_b), joint.ground_b);
    }
    joint.size = joint_size(model, &joint);
    return joint;
}

static double first_travel(const Model *model, const Joint *joint) {
    const Motion *a = &model->start.items[joint->a], *b = &model->start.items[joint->b];
    if (joint->type == PHYS2D_REVOLUTE) return b->angle - a->angle - joint->reference_angle;
    return vec_dot(vec_sub(world_anchor(b, joint->anchor_b), world_anchor(a, joint->anchor_a)),
                   vec_rotate(joint->axis, phys2d_direction(a->angle)));
}

/* Whether a joint's b is the end that a gear turns: it is, unless a is more free to move. */
static bool turns_b(const Model *model, const Joint *joint) {
    return is_dynamic(model, joint->b) || is_static(model, joint->a) ||
           (!is_static(model, joint->b) && !is_dynamic(model, joint->a));
}

/* A gear is a link between one body of each of its joints, which makes one island of them all. */
static void mesh_gear(const Model *model, const phys2d_joint *source, Joint *gear) {
    gear->geared[0] = model->joint_of_source.items[source->joint_a];
    gear->geared[1] = model->joint_of_source.items[source->joint_b];
    const Joint *first = &model->joints.items[gear->geared[0]],
                *second = &model->joints.items[gear->geared[1]];
    bool on_b = turns_b(model, second);
    gear->b = on_b ? second->b : second->a;
    gear->anchor_b = on_b ? second->anchor_b : second->anchor_a;
    on_b = turns_b(model, first) ? first->b != gear->b : first->a == gear->b;
    gear->a = on_b ? first->b : first->a;
    gear->anchor_a = on_b ? first->anchor_b : first->anchor_a;
    gear->size = first->size < second->size ? first->size : second->size;
    gear->length = first_travel(model, first) + gear->ratio * first_travel(model, second);
}

static bool index_joints(Model *model, KeyedArray *spare) {
    KeyedArray *list = &model->joints_by_bodies;
    for (int32_t i = 0; i < (int32_t)model->joints.count; i++) {
        const Joint *joint = &model->joints.items[i];
        if (!array_push(list, (Keyed){key_of(joint->a, joint->b), i}) ||
            !array_push(list, (Keyed){key_of(joint->b, joint->a), i}))
            return false;
    }
    if (!sort_keyed(list, spare)) return false;
    for (size_t body = 0, at = 0; list->count > 0 && body <= model->bodies.count; body++) {
        while (at < list->count && (size_t)key_high(list->items[at].key) < body) at++;
        if (!array_push(&model->first_joints, (int32_t)at)) return false;
    }
    return true;
}

bool compile_joints(const phys2d_scene *scene, Model *model, phys2d_error *error) {
    KeyedArray order = {0};
    bool done = order_joints(scene, model, &order) && array_resize(&model->joints, order.count) &&
                array_resize(&model->joint_of_source, order.count);
    for (int32_t i = 0; done && i < scene->joint_count; i++) {
        int32_t source = order.items[i].value;
        Joint *joint = &model->joints.items[i];
        phys2d_joint described = scene->joints[source];
        if (described.type == PHYS2D_GEAR) described.a = described.b = PHYS2D_NONE;
        *joint = compile_joint(model, &described);
        joint->source = source;
        model->has_breakables |= joint->break_force > 0 || joint->break_torque > 0;
        model->has_gears |= joint->type == PHYS2D_GEAR;
        model->joint_of_source.items[source] = i;
    }
    for (int32_t i = 0; done && i < scene->joint_count; i++) {
        Joint *joint = &model->joints.items[i];
        if (joint->type == PHYS2D_GEAR) mesh_gear(model, &scene->joints[joint->source], joint);
    }
    done = done && index_joints(model, &order);
    array_free(&order);
    return done || refuse_for_memory(error);
}

phys2d_joint phys2d_get_joint(const phys2d_model *model, int32_t joint) {
    const Joint *own = &model->joints.items[model->joint_of_source.items[joint]];
    const BodyDetail *a = &model->details.items[own->a], *b = &model->details.items[own->b];
    bool gear = own->type == PHYS2D_GEAR;
    return (phys2d_joint){
        .type = own->type,
        .a = a->source,
        .b = b->source,
        .collide = own->collide,
        .local = true,
        .has_limit = own->has_limit,
        .has_length = true,
        .has_reference_angle = true,
        .anchor_a = vec_add(own->anchor_a, a->mass.center),
        .anchor_b = vec_add(own->anchor_b, b->mass.center),
        .axis = own->axis,
        .length = own->length,
        .reference_angle = own->reference_angle,
        .lower = own->lower,
        .upper = own->upper,
        .hertz = own->hertz,
        .damping_ratio = own->damping_ratio,
        .motor = own->motor,
        .break_force = own->break_force,
        .break_torque = own->break_torque,
        .max_force = own->max_force,
        .max_torque = own->max_torque,
        .ratio = own->ratio,
        .ground_a = own->ground_a,
        .ground_b = own->ground_b,
        .joint_a = gear ? model->joints.items[own->geared[0]].source : PHYS2D_NONE,
        .joint_b = gear ? model->joints.items[own->geared[1]].source : PHYS2D_NONE,
        .hold = own->hold};
}
