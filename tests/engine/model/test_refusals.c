#include "engine/rig.h"

static void begin_sound_scene(void) {
    begin_scene(PHYS2D_SUBSTEP);
    add_ground();
    phys2d_body *ball = add_ball(0, 1, 0.5), *box = add_box(2, 1, 0.5, 0.5);
    add_joint(PHYS2D_REVOLUTE, NULL, ball, 0, 1);
    add_joint(PHYS2D_PRISMATIC, ball, box, 1, 1)->has_limit = true;
    add_action(PHYS2D_APPLY_IMPULSE, 9, box);
    add_action(PHYS2D_REMOVE_JOINT, 3, NULL)->joint = 0;
    start_scene();
}

static void expect_refusal(const char *field, int body, int shape, int joint, int action) {
    phys2d_error error;
    ck_assert_msg(!phys2d_compile(&rig.scene, &error), "a bad %s was accepted", field);
    HOLDS(!phys2d_compile(&rig.scene, NULL));
    HOLDS(error.status == PHYS2D_INVALID && error.cause[0]);
    ck_assert_pstr_eq(error.field, field);
    ck_assert_msg(error.body == body && error.shape == shape && error.joint == joint &&
                      error.action == action,
                  "a bad %s was placed at body %d, shape %d, joint %d, action %d", field,
                  error.body, error.shape, error.joint, error.action);
}

#define REFUSED(fault, ...) (begin_sound_scene(), (fault), expect_refusal(__VA_ARGS__))

START_TEST(bad_numbers_are_refused_with_their_place) {
    REFUSED(rig.scene.dt = 0, "dt", -1, -1, -1, -1);
    REFUSED(rig.scene.dt = NAN, "dt", -1, -1, -1, -1);
    REFUSED(rig.scene.iterations = PHYS2D_MAX_ITERATIONS + 1, "iterations", -1, -1, -1, -1);
    REFUSED(rig.scene.body_count = PHYS2D_MAX_BODIES + 1, "bodies", -1, -1, -1, -1);
    REFUSED(rig.scene.joints = NULL, "joints", -1, -1, -1, -1);
    REFUSED(rig.bodies[2].position.y = INFINITY, "position", 2, -1, -1, -1);
    REFUSED(rig.bodies[1].velocity.x = 2 * PHYS2D_MAX_SPEED, "velocity", 1, -1, -1, -1);
    REFUSED(rig.bodies[1].mass = -1, "mass", 1, -1, -1, -1);
    REFUSED(rig.shapes[1].radius = 0, "radius", 1, 0, -1, -1);
    REFUSED(rig.shapes[2].half_size.y = -1, "half_size", 2, 0, -1, -1);
    REFUSED(rig.shapes[0].material.friction = NAN, "friction", 0, 0, -1, -1);
}
END_TEST

START_TEST(bad_joints_and_actions_are_refused_with_their_place) {
    REFUSED(rig.joints[1].b = 3, "b", -1, -1, 1, -1);
    REFUSED(rig.joints[1].a = 2, "b", -1, -1, 1, -1);
    REFUSED(rig.joints[0].a = -2, "a", -1, -1, 0, -1);
    REFUSED(rig.joints[1].lower = 1, "lower", -1, -1, 1, -1);
    REFUSED(rig.joints[1].axis.x = 0, "axis", -1, -1, 1, -1);
    REFUSED(rig.actions[0].body = 3, "body", -1, -1, -1, 0);
    REFUSED(rig.actions[1].joint = 2, "joint", -1, -1, -1, 1);
    REFUSED(rig.actions[1].frame = -1, "frame", -1, -1, -1, 1);
}
END_TEST

START_TEST(bad_outlines_are_refused_with_their_place) {
    static const Vec crossed[] = {{0, 0}, {3, 2}, {3, 0}, {0, 1}},
                     flat[] = {{0, 0}, {1, 1}, {2, 2}};
    static const Vec star[] = {{0, 10}, {6, -8}, {-10, 3}, {10, 3}, {-6, -8}};
    REFUSED(add_outline(PHYS2D_POLYGON, crossed, 4), "vertices", 3, 0, -1, -1);
    HOLDS(!phys2d_check_shape(&rig.shapes[3], NULL));
    REFUSED(add_outline(PHYS2D_POLYGON, star, 5), "vertices", 3, 0, -1, -1);
    REFUSED(add_outline(PHYS2D_POLYGON, flat, 3), "vertices", 3, 0, -1, -1);
    REFUSED(add_outline(PHYS2D_CHAIN, flat, 1), "vertices", 3, 0, -1, -1);
}
END_TEST

START_TEST(bad_options_are_refused) {
    begin_sound_scene();
    phys2d_error error;
    rig.options.watch = 3;
    HOLDS(!phys2d_world_create(rig.model, &rig.options, &error));
    ck_assert_str_eq(error.field, "watch");
    rig.options.threads = PHYS2D_MAX_THREADS + 1;
    HOLDS(!phys2d_world_copy(rig.world, &rig.options, &error));
    ck_assert_str_eq(error.field, "threads");
}
END_TEST

START_TEST(too_many_pairs_stop_the_world) {
    FOR_EACH_SOLVER(solver) {
        begin_scene(solver);
        for (int i = 0; i < RIG_BODIES; i++) add_ball(0, 0, 1);
        start_scene();
        for (int attempt = 0; attempt < 2; attempt++) {
            phys2d_error error;
            HOLDS(!phys2d_step(rig.world, &error) && error.status == PHYS2D_TOO_MANY_PAIRS);
        }
    }
}
END_TEST

START_TEST(empty_and_degenerate_scenes_stay_finite) {
    FOR_EACH_SOLVER(solver) {
        begin_scene(solver);
        run_frames(3);
        NEAR(phys2d_frame(rig.world), 3, 0);
        add_ground();
        for (int i = 0; i < 3; i++) {
            add_ball(0, 1, 0.5);
            add_box(0, 1, 0.5, 0.5);
        }
        phys2d_body *bare = add_ball(5, 0, 1), *pinned = add_ball(9, 2, 0.5);
        bare->shape_count = 0;
        add_joint(PHYS2D_DISTANCE, NULL, pinned, 9, 2);
        add_joint(PHYS2D_WELD, NULL, &rig.bodies[0], 0, 0);
        start_scene();
        BETWEEN(run_for_worst_shift(60), 4.8, 10);
        BETWEEN(shift_of(pinned), 0, 0.02);
    }
}
END_TEST

SUITE(engine_refusals, bad_numbers_are_refused_with_their_place,
      bad_joints_and_actions_are_refused_with_their_place,
      bad_outlines_are_refused_with_their_place, bad_options_are_refused,
      too_many_pairs_stop_the_world, empty_and_degenerate_scenes_stay_finite)
