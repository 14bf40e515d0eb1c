/* Chipmunk2D at its defaults: ten iterations of one step a frame, on its bounding-box tree. */
#include "driver.h"

#include <chipmunk/chipmunk.h>
#include <chipmunk/cpHastySpace.h>

static cpSpace *space;
static cpBody **bodies;
static void (*step_space)(cpSpace *space, cpFloat dt);

static cpVect convert(phys2d_vec vector) { return cpv(vector.x, vector.y); }

static cpShape *new_shape(cpBody *body, const phys2d_piece *piece) {
    cpVect points[PHYS2D_MAX_PIECE_VERTICES];
    for (int i = 0; i < PHYS2D_MAX_PIECE_VERTICES; i++) points[i] = convert(piece->vertices[i]);
    switch (piece->vertex_count) {
    case 1: return cpCircleShapeNew(body, piece->radius, points[0]);
    case 2: return cpSegmentShapeNew(body, points[0], points[1], piece->radius);
    default: return cpPolyShapeNewRaw(body, piece->vertex_count, points, piece->radius);
    }
}

static void add_piece(cpBody *body, const phys2d_piece *piece, const phys2d_shape *source) {
    cpShape *shape = new_shape(body, piece);
    /* Chipmunk multiplies the two shapes' values. */
    cpShapeSetFriction(shape, cpfsqrt(source->material.friction));
    cpShapeSetElasticity(shape, cpfsqrt(source->material.restitution));
    cpGroup group = source->filter.group < 0 ? (cpGroup)-source->filter.group : CP_NO_GROUP;
    cpShapeSetFilter(shape, cpShapeFilterNew(group, source->filter.category, source->filter.mask));
    cpSpaceAddShape(space, shape);
}

static cpBody *add_body(const Scenario *scenario, int32_t index) {
    const phys2d_body *source = &scenario->scene.bodies[index];
    phys2d_mass mass = phys2d_body_mass(scenario->model, index);
    cpBody *body = source->type == PHYS2D_STATIC      ? cpBodyNewStatic()
                   : source->type == PHYS2D_KINEMATIC ? cpBodyNewKinematic()
                                                      : cpBodyNew(mass.mass, mass.inertia);
    cpBodySetCenterOfGravity(body, convert(mass.center));
    cpBodySetAngle(body, source->angle);
    cpBodySetPosition(body, convert(source->position));
    cpBodySetVelocity(body, convert(source->velocity));
    cpBodySetAngularVelocity(body, source->angular_velocity);
    cpSpaceAddBody(space, body);
    for (int32_t i = 0; i < phys2d_piece_count(scenario->model, index); i++) {
        phys2d_piece piece = phys2d_get_piece(scenario->model, index, i);
        add_piece(body, &piece, &source->shapes[piece.shape]);
    }
    return body;
}

static void add_hinge(phys2d_joint joint) {
    cpConstraint *pivot = cpPivotJointNew2(bodies[joint.a], bodies[joint.b],
                                           convert(joint.anchor_a), convert(joint.anchor_b));
    cpConstraintSetCollideBodies(pivot, joint.collide);
    cpSpaceAddConstraint(space, pivot);
}

bool driver_load(const Scenario *scenario, int32_t threads, Failure *failure) {
    const phys2d_scene *scene = &scenario->scene;
    bodies = calloc((size_t)scene->body_count, sizeof *bodies);
    if (!bodies) return fail_out_of_memory(failure);
    space = threads > 1 ? cpHastySpaceNew() : cpSpaceNew();
    step_space = threads > 1 ? cpHastySpaceStep : cpSpaceStep;
    if (threads > 1) cpHastySpaceSetThreads(space, (unsigned long)threads);
    cpSpaceSetGravity(space, convert(scene->gravity));
    /* Its default, 0.1, is meant for pixels. */
    cpSpaceSetCollisionSlop(space, 0.005);
    if (scene->solver.sleep) {
        cpSpaceSetSleepTimeThreshold(space, scene->solver.sleep_time);
        cpSpaceSetIdleSpeedThreshold(space, scene->solver.sleep_speed);
    }
    for (int32_t i = 0; i < scene->body_count; i++) bodies[i] = add_body(scenario, i);
    for (int32_t i = 0; i < scene->joint_count; i++)
        add_hinge(phys2d_get_joint(scenario->model, i));
    return true;
}

bool driver_step(const phys2d_scene *scene, Failure *failure) {
    (void)failure;
    step_space(space, scene->dt);
    return true;
}

phys2d_vec driver_position(int32_t body) {
    cpVect position = cpBodyGetPosition(bodies[body]);
    return (phys2d_vec){position.x, position.y};
}
