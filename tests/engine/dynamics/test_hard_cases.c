/* Ordinary scenes on which iterative solvers are known to go wrong, each with its answer. */
#include "engine/rig.h"

static phys2d_body *hang_weight(const phys2d_body *from, double x, double y, double mass) {
    phys2d_body *weight = add_box(x, y - 0.6, 0.1, 0.1);
    weight->mass = mass;
    add_joint(PHYS2D_REVOLUTE, from, weight, x, y);
    return weight;
}

START_TEST(weights_on_a_balanced_bar_hang_still) {
    FOR_EACH_SEED(round, 20) {
        uint64_t seed = round;
        begin_scene(PHYS2D_SUBSTEP);
        rig.scene.iterations = 1 + random_below(&seed, 40);
        phys2d_body *bar = add_box(0, 0, 3, 0.05);
        bar->mass = 1;
        add_joint(PHYS2D_REVOLUTE, NULL, bar, 0, 0.5);
        for (int pair = random_below(&seed, 8); pair >= 0; pair--) {
            double mass = random_between(&seed, 0.5, 30);
            hang_weight(bar, 0.3 + 0.35 * pair, 0, mass);
            hang_weight(bar, -0.3 - 0.35 * pair, 0, mass);
        }
        BETWEEN(run_for_worst_shift(300), 0, 2e-3);
    }
}
END_TEST

START_TEST(boxes_on_a_light_shelf_do_not_creep) {
    FOR_EACH_SEED(round, 10) {
        uint64_t seed = round;
        begin_scene(PHYS2D_SUBSTEP);
        add_wall(-2.8, -0.6, 0.2, 0.5);
        add_wall(2.8, -0.6, 0.2, 0.5);
        add_box(0, -0.05, 3, 0.05)->mass = 1;
        for (int i = 0; i < 9; i++)
            add_box(0.6 * (i - 4), 0.25, 0.25, 0.25)->mass = random_between(&seed, 0.5, 20);
        BETWEEN(run_for_worst_shift(3600), 0, 1e-3);
    }
}
END_TEST

START_TEST(a_heavy_box_lands_dead_on_a_light_one) {
    FOR_EACH_SEED(round, 30) {
        uint64_t seed = round;
        begin_scene(PHYS2D_SUBSTEP);
        add_ground();
        add_box(0, 0.4, 0.4, 0.4)->mass = 1;
        phys2d_body *heavy = add_box(0, 1.2 + random_between(&seed, 0.2, 3), 0.4, 0.4);
        heavy->mass = random_between(&seed, 2, 200);
        double lowest = INFINITY;
        for (int frame = 0; frame < 120; frame++) {
            run_frames(1);
            lowest = lesser(lowest, state_of(heavy).y);
            BETWEEN(state_of(heavy).y - lowest, 0, 0.01);
        }
        NEAR(state_of(heavy).y, 1.2, 0.005);
    }
}
END_TEST

START_TEST(capsules_bounce_off_each_other_from_any_side) {
    FOR_EACH_SEED(round, 200) {
        uint64_t seed = round;
        begin_weightless(PHYS2D_SUBSTEP);
        rig.scene.solver.restitution_threshold = 0;
        Vec way = phys2d_direction(random_between(&seed, -PI, PI));
        for (int moves = 0; moves < 2; moves++) {
            phys2d_body *body = add_body(PHYS2D_CAPSULE, 1.3 * moves * way.x, 1.3 * moves * way.y);
            shape_in(body)->a = (Vec){-0.3, 0};
            shape_in(body)->b = (Vec){0.3, 0};
            shape_in(body)->radius = 0.2;
            body->type = moves ? PHYS2D_DYNAMIC : PHYS2D_STATIC;
            body->angle = random_between(&seed, -PI, PI);
            body->velocity = vec_scale(way, -moves);
        }
        coat_all(0, 1);
        start_scene();
        double energy = scene_totals().energy;
        run_frames(90);
        CLOSE(scene_totals().energy, energy, 0.01);
        BETWEEN(phys2d_get_statistics(rig.world).worst_error_length, 0, 2e-3);
    }
}
END_TEST

START_TEST(a_weighted_disc_rocks_no_further_than_it_began) {
    FOR_EACH_SEED(round, 10) {
        uint64_t seed = round;
        begin_scene(PHYS2D_SUBSTEP);
        add_ground();
        double tilt = random_between(&seed, 0.02, 0.5);
        phys2d_body *disc = add_ball(0, 0.5, 0.5);
        disc->has_center_of_mass = true;
        disc->center_of_mass.y = -random_between(&seed, 0.1, 0.4);
        disc->angle = tilt;
        for (int frame = 0; frame < 1200; frame++) {
            run_frames(1);
            NEAR(state_of(disc).angle, 0, 1.002 * tilt);
        }
    }
}
END_TEST

START_TEST(a_tower_stands_whatever_lies_beside_it) {
    for (int neighbours = 0; neighbours < 1000; neighbours = 3 * neighbours + 10) {
        begin_scene(PHYS2D_SUBSTEP);
        add_wall(0, -1, 1000, 1);
        for (int i = 0; i < neighbours; i++) add_box(1 + i, 0.5, 0.5, 0.5);
        for (int i = 0; i < 20; i++) add_box(i % 2 ? 0.02 : 0, 0.5 + i, 0.5, 0.5);
        BETWEEN(run_for_worst_shift(300), 0, 0.02);
    }
}
END_TEST

/* It stops after v^2 / (2 mu g). */
START_TEST(friction_survives_the_finest_steps) {
    for (int iterations = 1; iterations <= 1000; iterations *= 10) {
        begin_scene(PHYS2D_SUBSTEP);
        rig.scene.iterations = iterations;
        rig.scene.dt = 1e-3;
        add_ground();
        phys2d_body *box = add_box(0, 0.5, 0.5, 0.5);
        box->velocity.x = 2;
        coat_all(0.5, 0);
        run_frames(450);
        CLOSE(state_of(box).x, 4 / GRAVITY, 0.002);
    }
}
END_TEST

static void add_taut_bridge(int planks, double width, double opening) {
    phys2d_body *last = NULL;
    for (int i = 0; i <= planks; i++) {
        double x = width * (i - planks / 2.0);
        phys2d_body *plank = i < planks ? add_box(x + width / 2, 0, width / 2, 0.07) : NULL;
        if (plank)
            add_joint(PHYS2D_REVOLUTE, last, plank, x, 0)->anchor_b.x += opening;
        else
            add_joint(PHYS2D_REVOLUTE, NULL, last, x, 0);
        last = plank;
    }
}

START_TEST(hinges_that_were_saved_open_throw_nothing) {
    FOR_EACH_SEED(round, 10) {
        uint64_t seed = round;
        begin_scene(PHYS2D_SUBSTEP);
        add_taut_bridge(6 + 2 * random_below(&seed, 6), 0.5, random_between(&seed, -0.005, 0.005));
        phys2d_body *crate = add_box(0.25, 0.27, 0.2, 0.2);
        for (int frame = 0; frame < 120; frame++) {
            run_frames(1);
            BETWEEN(state_of(crate).y, -1, 0.27 + 0.02);
        }
    }
}
END_TEST

/* The tension is thousands of times the crate's weight, and the steps shrink and grow under it. */
START_TEST(a_taut_bridge_throws_a_crate_no_higher_than_it_fell_from) {
    FOR_EACH_SEED(round, 20) {
        uint64_t seed = round;
        begin_scene(PHYS2D_SUBSTEP);
        add_taut_bridge(10 + random_below(&seed, 20), random_between(&seed, 0.4, 1), 0);
        phys2d_body *crate = add_box(random_between(&seed, -1, 1), 1.5, 0.4, 0.4);
        crate->mass = random_between(&seed, 5, 200);
        for (int frame = 0; frame < 120; frame++) {
            run_frames(1);
            BETWEEN(state_of(crate).y, -INFINITY, 1.5);
        }
    }
}
END_TEST

static Vec end_of_plank(int plank, double along) {
    const phys2d_body *body = &rig.bodies[plank];
    return vec_add_scaled(place_of(body), phys2d_direction(state_of(body).angle), along);
}

static double widest_hinge_under_a_hail(uint64_t seed) {
    begin_scene(PHYS2D_SUBSTEP);
    add_taut_bridge(14, 1, 0);
    for (int i = 0; i < 5; i++) {
        phys2d_body *weight = add_box(random_between(&seed, -3, 3), 1 + 1.3 * i, 0.4, 0.4);
        weight->angle = random_between(&seed, 0, 1);
        weight->mass = 300;
    }
    double widest = 0;
    for (int frame = 0; frame < 150; frame++) {
        run_frames(1);
        for (int i = 1; i < 14; i++)
            widest = greater(widest, vec_distance(end_of_plank(i - 1, 0.5), end_of_plank(i, -0.5)));
    }
    return widest;
}

/* At 2,000 times a plank's mass, many a stage fails its audit. A few fail twice and are swept,
 * which opens the hinges. */
START_TEST(a_bridge_seldom_opens_under_a_hail_of_weights) {
    int drops = 0, opened = 0;
    FOR_EACH_SEED(seed, 40) {
        drops++;
        opened += widest_hinge_under_a_hail(seed) > 0.005;
    }
    BETWEEN(opened, 0, drops / 8.0);
}
END_TEST

START_TEST(a_ball_stays_in_its_corner_of_a_turning_drum) {
    begin_weightless(PHYS2D_SUBSTEP);
    static const Vec corners[] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    phys2d_body *drum = add_outline(PHYS2D_CHAIN, corners, 4), *ball = add_ball(0.75, 0.75, 0.25);
    shape_in(drum)->loop = true;
    drum->type = PHYS2D_KINEMATIC;
    drum->angular_velocity = ball->angular_velocity = 7;
    ball->velocity = (Vec){-7 * 0.75, 7 * 0.75};
    for (int frame = 0; frame < 120; frame++) {
        run_frames(1);
        Vec corner = vec_rotate((Vec){0.75, 0.75}, phys2d_direction(state_of(drum).angle));
        BETWEEN(vec_distance(place_of(ball), corner), 0, 0.005);
    }
}
END_TEST

START_TEST(a_box_that_lands_flat_across_a_seam_stays_flat) {
    FOR_EACH_SEED(round, 40) {
        uint64_t seed = round;
        begin_scene(PHYS2D_SUBSTEP);
        for (int i = -3; i <= 3; i++) add_wall(0.5 * i, -0.25, 0.25, 0.25);
        phys2d_body *box = add_box(random_between(&seed, -0.5, 0.5), 1, 0.2, 0.2);
        coat_all(0, 1);
        run_frames(60);
        NEAR(state_of(box).omega, 0, 1e-3);
    }
}
END_TEST

/* Housner's law: rolling onto its next corner, a regular polygon keeps (I + m r^2 cos a) / (I + m
 * r^2) of its spin, for a turn a between sides. */
START_TEST(a_rolling_polygon_loses_what_its_corners_take) {
    enum { SIDES = 8 };
    const double turn = 2 * PI / SIDES;
    Vec corners[SIDES];
    for (int i = 0; i < SIDES; i++) corners[i] = phys2d_direction(turn * i);
    begin_scene(PHYS2D_SUBSTEP);
    rig.scene.iterations = 128;
    add_ground();
    phys2d_body *body = add_outline(PHYS2D_POLYGON, corners, SIDES);
    body->position.y = body->mass = 1;
    body->inertia = 0.5;
    body->velocity.x = 2;
    body->angular_velocity = -2;
    coat_all(2, 0);
    start_scene();
    while (state_of(body).angle > -turn) run_frames(1);
    double fall = GRAVITY * (1 - cos(turn / 2)), kept = (0.5 + cos(turn)) / 1.5;
    CLOSE(scene_totals().energy - GRAVITY, (0.75 * 4 + fall) * kept * kept - fall, 0.02);
}
END_TEST

/* Far slower than anything that an equilibrium would be noticed by. */
START_TEST(the_faintest_motion_is_not_taken_for_rest) {
    for (int drifts = 0; drifts < 2; drifts++) {
        begin_scene(PHYS2D_SUBSTEP);
        add_ground();
        phys2d_body *low = add_box(0, 0.5, 0.5, 0.5), *high = add_box(0, 1.5, 0.5, 0.5);
        coat_all(0, 0);
        low->velocity.x = high->velocity.x = drifts ? 2e-5 : 0;
        rig.scene.gravity.x = drifts ? 0 : 4e-4;
        run_frames(600);
        CLOSE(state_of(high).x, drifts ? 2e-5 * 10 : 4e-4 * 50, 0.02);
    }
}
END_TEST

SUITE(engine_hard_cases, the_faintest_motion_is_not_taken_for_rest,
      a_box_that_lands_flat_across_a_seam_stays_flat, a_rolling_polygon_loses_what_its_corners_take,
      weights_on_a_balanced_bar_hang_still, boxes_on_a_light_shelf_do_not_creep,
      a_heavy_box_lands_dead_on_a_light_one, capsules_bounce_off_each_other_from_any_side,
      a_weighted_disc_rocks_no_further_than_it_began, a_tower_stands_whatever_lies_beside_it,
      friction_survives_the_finest_steps, hinges_that_were_saved_open_throw_nothing,
      a_taut_bridge_throws_a_crate_no_higher_than_it_fell_from,
      a_bridge_seldom_opens_under_a_hail_of_weights, a_ball_stays_in_its_corner_of_a_turning_drum)
