/* The linker sends the test program's allocations here: see --wrap in tools/make/test.mk. */
#include "engine/rig.h"

static _Thread_local long allocations, doomed = -1;

static bool granted(void) { return allocations++ != doomed; }

void *real_malloc(size_t size) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_aligned_alloc(size_t alignment, size_t size) __asm__("__real_aligned_alloc");
void *real_realloc(void *old, size_t size) __asm__("__real_realloc");
void *counted_realloc(void *old, size_t size) __asm__("__wrap_realloc");
void *counted_malloc(size_t size) __asm__("__wrap_malloc");
void *counted_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *counted_aligned_alloc(size_t alignment, size_t size) __asm__("__wrap_aligned_alloc");

void *counted_malloc(size_t size) { return granted() ? real_malloc(size) : NULL; }
void *counted_realloc(void *old, size_t size) { return granted() ? real_realloc(old, size) : NULL; }
void *counted_calloc(size_t count, size_t size) {
    return granted() ? real_calloc(count, size) : NULL;
}
void *counted_aligned_alloc(size_t alignment, size_t size) {
    return granted() ? real_aligned_alloc(alignment, size) : NULL;
}

static void begin_settled_scene(int solver) {
    static const Vec notch[] = {{20, 0}, {22, 0}, {22, 1}, {21, 0.5}, {20, 1}};
    begin_scene(solver);
    rig.scene.iterations = 8;
    rig.options.record = true;
    add_ground();
    for (int i = 0; i < 30; i++) add_box(-1.5 * i, 0.3, 0.5, 0.3);
    add_outline(PHYS2D_POLYGON, notch, COUNT_OF(notch));
    shape_in(add_wall(0, 0, 2, 2))->trigger = true;
    add_joint(PHYS2D_REVOLUTE, NULL, add_ball(11, 5, 0.2), 10, 5);
}

START_TEST(a_steady_step_allocates_nothing) {
    FOR_EACH_SOLVER(solver) {
        begin_settled_scene(solver);
        run_frames(120);
        long before = allocations;
        run_frames(240);
        HOLDS(before > 0);
        NEAR(allocations, before, 0);
    }
}
END_TEST

/* Compiles, steps, copies and steps on. Gives the sum of the heights, unless it fails. */
static bool live(double *heights, phys2d_error *error) {
    phys2d_model *model = phys2d_compile(&rig.scene, error);
    phys2d_world *world = model ? phys2d_world_create(model, &rig.options, error) : NULL;
    bool sound = world;
    for (int frame = 0; sound && frame < 6; frame++) sound = phys2d_step(world, error);
    phys2d_world *copy = sound ? phys2d_world_copy(world, NULL, error) : NULL;
    sound = copy && phys2d_step(copy, error);
    *heights = 0;
    for (int i = 0; sound && i < rig.scene.body_count; i++) *heights += phys2d_get_body(copy, i).y;
    phys2d_world_free(copy);
    phys2d_world_free(world);
    phys2d_model_free(model);
    return sound;
}

START_TEST(any_failed_allocation_is_an_error_or_harmless) {
    FOR_EACH_SOLVER(solver) {
        begin_settled_scene(solver);
        rig.scene.solver.sleep = rig.scene.solver.continuous = true;
        rig.scene.solver.sleep_time = 0.03;
        rig.scene.solver.broadphase = solver ? PHYS2D_BROADPHASE_QUADTREE : PHYS2D_BROADPHASE_HASH;
        phys2d_body *shot = add_ball(0, 9, 0.1);
        shot->velocity.y = -150;
        shape_in(shot)->material.restitution = 0.5;
        add_action(PHYS2D_APPLY_TORQUE, 1, shot)->until = 9;
        add_action(PHYS2D_REMOVE_BODY, 4, &rig.bodies[5]);
        double right, heights;
        phys2d_error error;
        allocations = 0;
        HOLDS(live(&right, &error));
        for (long total = allocations, i = 0; i < total; i++) {
            allocations = 0;
            doomed = i;
            error.status = PHYS2D_OK;
            bool sound = live(&heights, &error);
            doomed = -1;
            HOLDS(sound ? heights == right : error.status == PHYS2D_OUT_OF_MEMORY);
        }
    }
}
END_TEST

SUITE(engine_memory, a_steady_step_allocates_nothing, any_failed_allocation_is_an_error_or_harmless)
