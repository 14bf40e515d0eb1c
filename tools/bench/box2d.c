/* Box2D at its defaults, with the scene's `iterations` as its substeps. This is the API of version
 * 3.2, which brings its own threads. */
#include "driver.h"

#include <box2d/box2d.h>
#include <stdlib.h>

static b2WorldId world;
static b2BodyId *bodies;

static b2Vec2 convert(phys2d_vec vector) { return (b2Vec2){(float)vector.x, (float)vector.y}; }

static void add_piece(b2BodyId body, const phys2d_piece *piece, const phys2d_shape *source) {
    b2ShapeDef shape = b2DefaultShapeDef();
    shape.density = (float)source->material.density;
    shape.material.friction = (float)source->material.friction;
    shape.material.restitution = (float)source->material.restitution;
    shape.filter.groupIndex = source->filter.group;

    b2Vec2 points[PHYS2D_MAX_PIECE_VERTICES];
    for (int i = 0; i < PHYS2D_MAX_PIECE_VERTICES; i++) points[i] = convert(piece->vertices[i]);
    float radius = (float)piece->radius;
    if (piece->vertex_count == 1) {
        b2CreateCircleShape(body, &shape, &(b2Circle){points[0], radius});
    } else if (piece->vertex_count == 2) {
        b2CreateCapsuleShape(body, &shape, &(b2Capsule){points[0], points[1], radius});
    } else {
        b2Hull hull = b2ComputeHull(points, piece->vertex_count);
        b2Polygon polygon = b2MakePolygon(&hull, radius);
        b2CreatePolygonShape(body, &shape, &polygon);
    }
}

static b2BodyId add_body(const Scenario *scenario, int32_t index) {
    static const b2BodyType types[] = {[PHYS2D_DYNAMIC] = b2_dynamicBody,
                                       [PHYS2D_STATIC] = b2_staticBody,
                                       [PHYS2D_KINEMATIC] = b2_kinematicBody};
    const phys2d_body *source = &scenario->scene.bodies[index];
    b2Vec2 position = convert(source->position);
    b2Vec2 direction = convert(phys2d_direction(source->angle));
    b2BodyDef definition = b2DefaultBodyDef();
    definition.type = types[source->type];
    definition.position = (b2Pos){position.x, position.y};
    definition.rotation = (b2Rot){direction.x, direction.y};
    definition.linearVelocity = convert(source->velocity);
    definition.angularVelocity = (float)source->angular_velocity;
    b2BodyId body = b2CreateBody(world, &definition);
    for (int32_t i = 0; i < phys2d_piece_count(scenario->model, index); i++) {
        phys2d_piece piece = phys2d_get_piece(scenario->model, index, i);
        add_piece(body, &piece, &source->shapes[piece.shape]);
    }
    return body;
}

static void add_hinge(phys2d_joint joint) {
    b2RevoluteJointDef hinge = b2DefaultRevoluteJointDef();
    hinge.base.bodyIdA = bodies[joint.a];
    hinge.base.bodyIdB = bodies[joint.b];
    hinge.base.localFrameA.p = convert(joint.anchor_a);
    hinge.base.localFrameB.p = convert(joint.anchor_b);
    hinge.base.collideConnected = joint.collide;
    b2CreateRevoluteJoint(world, &hinge);
}

bool driver_load(const Scenario *scenario, int32_t threads, Failure *failure) {
    const phys2d_scene *scene = &scenario->scene;
    bodies = calloc((size_t)scene->body_count, sizeof *bodies);
    if (!bodies) return fail_out_of_memory(failure);
    b2WorldDef definition = b2DefaultWorldDef();
    definition.gravity = convert(scene->gravity);
    definition.enableSleep = scene->solver.sleep;
    definition.workerCount = threads;
    if (scene->solver.restitution_threshold >= 0)
        definition.restitutionThreshold = (float)scene->solver.restitution_threshold;
    world = b2CreateWorld(&definition);
    for (int32_t i = 0; i < scene->body_count; i++) bodies[i] = add_body(scenario, i);
    for (int32_t i = 0; i < scene->joint_count; i++)
        add_hinge(phys2d_get_joint(scenario->model, i));
    return true;
}

bool driver_step(const phys2d_scene *scene, Failure *failure) {
    (void)failure;
    b2World_Step(world, (float)scene->dt, scene->iterations);
    return true;
}

phys2d_vec driver_position(int32_t body) {
    b2Pos position = b2Body_GetPosition(bodies[body]);
    return (phys2d_vec){position.x, position.y};
}
