#include "engine/rig.h"

/* The worst sway or sag, in boxes. */
static double tower_shift(int height, double size, double gravity) {
    begin_scene(PHYS2D_SUBSTEP);
    rig.scene.gravity.y = -gravity;
    add_wall(0, -size, 30 * size, size);
    for (int i = 0; i < height; i++) {
        add_box(size * (i % 2 ? 0.015 : -0.015), size * (i + 0.5), size / 2, size / 2);
    }
    return run_for_worst_shift(720) / size;
}

START_TEST(a_tower_stands) { BETWEEN(tower_shift(11, 0.9, GRAVITY), 0, 0.03); }
END_TEST

START_TEST(a_tall_tower_stands) { BETWEEN(tower_shift(22, 0.9, GRAVITY), 0, 0.1); }
END_TEST

START_TEST(a_tower_in_pixels_stands) { BETWEEN(tower_shift(9, 64, 64 * GRAVITY), 0, 0.03); }
END_TEST

START_TEST(a_tower_of_dice_stands) { BETWEEN(tower_shift(5, 0.016, GRAVITY), 0, 0.1); }
END_TEST

START_TEST(a_wall_of_boxes_neither_sinks_nor_drifts) {
    begin_scene(PHYS2D_SUBSTEP);
    add_ground();
    for (int row = 0; row < 6; row++) {
        for (int column = 0; column < 4; column++)
            add_box(0.83 * column, 0.4 + 0.8 * row, 0.4, 0.4);
    }
    BETWEEN(run_for_worst_shift(900), 0, 0.005);
}
END_TEST

static double pyramid_sag(int rows, double far, int iterations) {
    begin_scene(PHYS2D_SUBSTEP);
    rig.scene.iterations = iterations;
    add_wall(far, far - 1, 60, 1);
    add_pyramid(rows, far + 0.021, far, 0.8);
    run_frames(180);
    double worst = 0;
    for (int i = 0; i < rig.scene.body_count; i++) worst = greater(worst, shift_of(&rig.bodies[i]));
    return worst;
}

START_TEST(pyramids_stand_near_and_far) {
    BETWEEN(pyramid_sag(18, 0, 4), 0, 0.02);
    BETWEEN(pyramid_sag(12, -3e6, 4), 0, 0.02);
    BETWEEN(pyramid_sag(50, 0, 4), 0, 0.2);
}
END_TEST

START_TEST(more_iterations_never_sag_more) {
    double last = INFINITY, at_four = pyramid_sag(13, 0, 4);
    for (int iterations = 1; iterations <= 16; iterations += iterations < 6 ? 1 : 5) {
        double sag = pyramid_sag(13, 0, iterations);
        BETWEEN(sag, 0, greater(last, 1e-4));
        last = sag;
    }
    BETWEEN(last, 0, greater(at_four / 4, 1e-4));
}
END_TEST

START_TEST(a_large_pyramid_is_still_at_any_iterations) {
    for (int iterations = 2; iterations <= 32; iterations += iterations / 2)
        BETWEEN(pyramid_sag(60, 0, iterations), 0, 1e-4);
}
END_TEST

START_TEST(light_boxes_bear_a_heavy_one) {
    static const double ratios[] = {70, 900, 8000};
    for (size_t i = 0; i < COUNT_OF(ratios); i++) {
        begin_scene(PHYS2D_SUBSTEP);
        add_ground();
        add_box(0, 0.4, 0.45, 0.4)->mass = 2;
        add_box(0, 1.2, 0.45, 0.4)->mass = 2;
        add_box(-0.08, 2.5, 0.9, 0.9)->mass = 2 * ratios[i];
        BETWEEN(run_for_worst_shift(300), 0, 0.01);
    }
}
END_TEST

/* The longest path of any body. */
static double run_for_travel(int frames) {
    double paths[64] = {0}, longest = 0;
    for (int frame = 0; frame < frames; frame++) {
        Vec before[64] = {0};
        for (int i = 0; i < rig.scene.body_count; i++) before[i] = place_of(&rig.bodies[i]);
        run_frames(1);
        for (int i = 0; i < rig.scene.body_count; i++) {
            paths[i] += vec_distance(before[i], place_of(&rig.bodies[i]));
            longest = greater(longest, paths[i]);
        }
    }
    return longest;
}

START_TEST(a_box_rests_on_an_edge_and_falls_past_it) {
    for (int past = 0; past < 2; past++) {
        begin_scene(PHYS2D_SUBSTEP);
        add_ground();
        add_box(0, 0.4, 0.4, 0.4)->type = past ? PHYS2D_STATIC : PHYS2D_DYNAMIC;
        phys2d_body *top = add_box(past ? -0.43 : -0.37, 1.21, 0.4, 0.4);
        run_frames(480);
        NEAR(state_of(top).y, past ? 0.4 : 1.2, 0.01);
        BETWEEN(run_for_travel(300), 0, 1e-4);
    }
}
END_TEST

START_TEST(balls_come_to_rest_in_a_groove) {
    uint64_t seed = 3;
    begin_scene(PHYS2D_SUBSTEP);
    add_slope(0.85);
    add_slope(-0.85);
    for (int i = 0; i < 24; i++) {
        int row = i / 4;
        double x = i % 4 - 1.5 + random_between(&seed, -0.04, 0.04);
        add_ball(x, 4 + row, random_between(&seed, 0.2, 0.45));
    }
    run_frames(3000);
    BETWEEN(run_for_travel(600), 0, 0.001);
}
END_TEST

START_TEST(overlapping_bodies_part_gently) {
    begin_weightless(PHYS2D_SUBSTEP);
    phys2d_body *left = add_box(0, 0, 0.4, 0.6), *right = add_box(0.35, 0, 0.4, 0.6);
    run_frames(120);
    BETWEEN(vec_distance(place_of(left), place_of(right)), 0.78, 1.6);
    BETWEEN(greater(speed_of(left), speed_of(right)), 0, 0.5);
}
END_TEST

START_TEST(an_off_centre_mass_tips_a_box_off_a_ledge) {
    FOR_EACH_SOLVER(solver) {
        for (int side = -1; side <= 1; side += 2) {
            begin_scene(solver);
            add_wall(-2, -1, 2, 1);
            phys2d_body *plank = add_box(0, 0.1, 1, 0.1);
            plank->has_center_of_mass = true;
            plank->center_of_mass.x = 0.4 * side;
            run_frames(120);
            HOLDS(side > 0 ? state_of(plank).y < -1 : shift_of(plank) < 0.02);
        }
    }
}
END_TEST

/* With gaps, so that it lands unevenly. */
static void add_dropped_pyramid(uint64_t seed) {
    begin_scene(PHYS2D_SUBSTEP);
    rig.scene.solver.sleep = false;
    add_ground();
    int rows = 5 + random_below(&seed, 6);
    double pitch = random_between(&seed, 1.05, 1.3);
    for (int row = 0; row < rows; row++) {
        for (int i = 0; i < rows - row; i++)
            add_box(pitch * (i + row / 2.0), pitch * (row + 1) - 0.5, 0.5, 0.5);
    }
}

START_TEST(a_dropped_pyramid_comes_exactly_to_rest) {
    FOR_EACH_SEED(seed, 20) {
        add_dropped_pyramid(seed);
        run_frames(600);
        for (int i = 0; i < rig.scene.body_count; i++) HOLDS(speed_of(&rig.bodies[i]) == 0);
    }
}
END_TEST

/* Slow enough to pass for the solver's noise, were that judged by speed alone. */
START_TEST(a_creeping_puck_is_not_taken_for_rest) {
    begin_scene(PHYS2D_SUBSTEP);
    rig.scene.solver.sleep = false;
    add_ground();
    for (int i = 0; i < 4; i++) add_box(0, 0.5 + i, 0.5, 0.5);
    phys2d_body *puck = add_box(0, 4.1, 0.2, 0.1);
    shape_in(puck)->material.friction = 0;
    puck->velocity.x = 1e-4;
    run_frames(600);
    CLOSE(state_of(puck).x, 1e-3, 0.01);
}
END_TEST

SUITE(engine_stacks, a_dropped_pyramid_comes_exactly_to_rest, a_creeping_puck_is_not_taken_for_rest,
      a_tower_stands, a_tall_tower_stands, a_tower_in_pixels_stands, a_tower_of_dice_stands,
      a_wall_of_boxes_neither_sinks_nor_drifts, pyramids_stand_near_and_far,
      more_iterations_never_sag_more, a_large_pyramid_is_still_at_any_iterations,
      light_boxes_bear_a_heavy_one, a_box_rests_on_an_edge_and_falls_past_it,
      balls_come_to_rest_in_a_groove, overlapping_bodies_part_gently,
      an_off_centre_mass_tips_a_box_off_a_ledge)
