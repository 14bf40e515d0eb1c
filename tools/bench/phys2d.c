/* Our own engine, timed as the others are. */
#include "driver.h"

static phys2d_world *world;

bool driver_load(const Scenario *scenario, int32_t threads, Failure *failure) {
    phys2d_options options = phys2d_default_options();
    options.threads = threads;
    phys2d_error error;
    world = phys2d_world_create(scenario->model, &options, &error);
    return world || fail(failure, "%s", error.cause);
}

bool driver_step(const phys2d_scene *scene, Failure *failure) {
    (void)scene;
    phys2d_error error;
    return phys2d_step(world, &error) || fail(failure, "%s", error.cause);
}

phys2d_vec driver_position(int32_t body) {
    phys2d_body_state state = phys2d_get_body(world, body);
    return (phys2d_vec){state.x, state.y};
}
