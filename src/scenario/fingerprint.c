/* A hash of what a scenario means. Goldens store it, so it is taken over values, one by one and in
 * a fixed byte order, and never over structs. */
#include "base/array.h"
#include "scenario/scenario.h"

#include <string.h>
#include <xxhash.h>

enum { MOST_VALUES = 32 };

static void add_values(uint64_t *hash, const double *values, size_t count) {
    unsigned char bytes[MOST_VALUES * sizeof(uint64_t)], *byte = bytes;
    for (size_t i = 0; i < count; i++) {
        double value = values[i] + 0.0;
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        for (int shift = 0; shift < 64; shift += 8) *byte++ = (unsigned char)(bits >> shift);
    }
    *hash = XXH3_64bits_withSeed(bytes, count * sizeof(uint64_t), *hash);
}

#define ADD(hash, ...)                                                                             \
    do {                                                                                           \
        const double values[] = {__VA_ARGS__};                                                     \
        _Static_assert(COUNT_OF(values) <= MOST_VALUES, "too many values at once");                \
        add_values(hash, values, COUNT_OF(values));                                                \
    } while (0)
#define XY(vector) (vector).x, (vector).y

static void add_shape(uint64_t *hash, const phys2d_shape *shape) {
    const phys2d_material *material = &shape->material;
    ADD(hash, shape->type, shape->trigger, shape->loop, XY(shape->offset), shape->angle,
        shape->radius, XY(shape->half_size), XY(shape->a), XY(shape->b), shape->vertex_count,
        shape->filter.category, shape->filter.mask, shape->filter.group, material->density,
        material->friction, material->restitution, material->rolling_resistance,
        material->surface_speed);
    for (int32_t i = 0; i < shape->vertex_count; i++) ADD(hash, XY(shape->vertices[i]));
}

static void add_body(uint64_t *hash, const phys2d_body *body, const char *id) {
    *hash = XXH3_64bits_withSeed(id, strlen(id), *hash);
    ADD(hash, body->type, body->fixed_rotation, body->asleep, body->has_center_of_mass,
        XY(body->position), body->angle, XY(body->velocity), body->angular_velocity, body->mass,
        body->inertia, XY(body->center_of_mass), body->linear_damping, body->angular_damping,
        body->gravity_scale, XY(body->force), body->shape_count, body->spawn);
    for (int32_t i = 0; i < body->shape_count; i++) add_shape(hash, &body->shapes[i]);
}

static void add_joint(uint64_t *hash, const phys2d_joint *joint) {
    ADD(hash, joint->type, joint->a, joint->b, joint->collide, joint->local, joint->has_limit,
        joint->has_length, joint->has_reference_angle, XY(joint->anchor_a), XY(joint->anchor_b),
        XY(joint->axis), joint->length, joint->reference_angle, joint->lower, joint->upper,
        joint->hertz, joint->damping_ratio, joint->motor.speed, joint->motor.max_effort,
        joint->break_force);
}

static void add_action(uint64_t *hash, const phys2d_action *action) {
    ADD(hash, action->type, action->frame, action->until, action->body, action->joint,
        action->has_point, XY(action->point), XY(action->vector), action->scalar, action->radius,
        action->motor.speed, action->motor.max_effort);
}

/* The broad phase is left out, since it changes no result. */
uint64_t scenario_fingerprint(const Scenario *scenario) {
    const phys2d_scene *scene = &scenario->scene;
    const phys2d_solver *solver = &scene->solver;
    uint64_t hash = 0;
    ADD(&hash, scenario->frames, XY(scene->gravity), scene->dt, scene->iterations,
        scene->combine_friction, scene->combine_restitution, scene->body_count, scene->joint_count,
        scene->action_count, solver->kind, solver->sleep, solver->continuous, solver->sleep_speed,
        solver->sleep_time, solver->max_speed, solver->restitution_threshold, solver->correction,
        solver->slop, solver->sort_contacts, solver->warm_start);
    for (int32_t i = 0; i < scene->body_count; i++)
        add_body(&hash, &scene->bodies[i], scenario->body_ids[i]);
    for (int32_t i = 0; i < scene->joint_count; i++) add_joint(&hash, &scene->joints[i]);
    for (int32_t i = 0; i < scene->action_count; i++) add_action(&hash, &scene->actions[i]);
    return hash;
}
