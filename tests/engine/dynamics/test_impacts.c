#include "engine/rig.h"

/* The highest point of the next flight. */
static double next_apex(const phys2d_body *body) {
    do run_frames(1);
    while (state_of(body).vy <= 0 && phys2d_frame(rig.world) < 4000);
    State rising = state_of(body);
    while (state_of(body).vy > 0) run_frames(1);
    return rising.y + rising.vy * rising.vy / (2 * GRAVITY);
}

START_TEST(a_bounce_keeps_e_squared_of_the_height) {
    for (int i = 0; i < 12; i++) {
        double height = 1.7 + 0.83 * i, restitution = 0.4 + 0.15 * (i % 4);
        begin_scene(PHYS2D_SUBSTEP);
        add_ground();
        phys2d_body *ball = add_ball(0, height + 0.3, 0.3);
        coat_all(0, restitution);
        CLOSE(next_apex(ball) - 0.3, restitution * restitution * height, 0.02);
    }
}
END_TEST

START_TEST(an_elastic_ball_bounces_for_ever) {
    begin_scene(PHYS2D_SUBSTEP);
    add_ground();
    phys2d_body *ball = add_ball(0, 3.4, 0.2);
    coat_all(0, 1);
    for (int bounce = 0; bounce < 35; bounce++) CLOSE(next_apex(ball) - 0.2, 3.2, 0.01);
}
END_TEST

START_TEST(a_flat_landing_stays_flat) {
    begin_scene(PHYS2D_SUBSTEP);
    add_ground();
    phys2d_body *crate = add_box(0.37, 3.3, 0.7, 0.3);
    coat_all(0.4, 0.7);
    CLOSE(next_apex(crate) - 0.3, 0.49 * 3, 0.02);
    for (int frame = 0; frame < 300; frame++) {
        run_frames(1);
        NEAR(state_of(crate).angle, 0, 0.01);
    }
}
END_TEST

START_TEST(a_head_on_hit_follows_newtons_law) {
    FOR_EACH_SOLVER(solver) {
        for (int i = 0; i <= 2; i++) {
            double restitution = i / 2.0;
            begin_weightless(solver);
            phys2d_body *light = add_ball(-1.3, 0, 0.4), *heavy = add_ball(1, 0, 0.6);
            light->mass = 2;
            heavy->mass = 5;
            light->velocity.x = 7;
            coat_all(0, restitution);
            run_frames(40);
            NEAR(state_of(light).vx, 2 - 5 * restitution, 0.002);
            NEAR(state_of(heavy).vx, 2 + 2 * restitution, 0.002);
        }
    }
}
END_TEST

START_TEST(a_cradle_passes_the_blow_on) {
    begin_weightless(PHYS2D_SUBSTEP);
    for (int i = 0; i < 7; i++) add_ball(i ? 0.6005 * i : -0.77, 0, 0.3);
    rig.bodies[0].velocity.x = 2.7;
    coat_all(0, 1);
    run_frames(90);
    for (int i = 0; i < 7; i++) NEAR(state_of(&rig.bodies[i]).vx, i == 6 ? 2.7 : 0, 0.05);
}
END_TEST

START_TEST(an_elastic_gas_keeps_its_energy) {
    uint64_t seed = 5;
    begin_weightless(PHYS2D_SUBSTEP);
    add_room(4, 1);
    for (int i = 0; i < 81; i++) {
        int row = i / 9;
        phys2d_body *ball = add_ball(0.8 * (i % 9 - 4), 0.8 * (row - 4), 0.17);
        ball->velocity.x = random_between(&seed, -6, 6);
        ball->velocity.y = random_between(&seed, -6, 6);
    }
    coat_all(0, 1);
    start_scene();
    double energy = scene_totals().energy;
    run_frames(600);
    CLOSE(scene_totals().energy, energy, 0.01);
    HOLDS(phys2d_get_statistics(rig.world).bounces > 500);
}
END_TEST

START_TEST(a_glancing_bounce_is_mirrored) {
    begin_weightless(PHYS2D_SUBSTEP);
    add_ground();
    phys2d_body *ball = add_ball(0, 0.3, 0.04);
    ball->velocity = (Vec){5, -0.3};
    coat_all(0, 1);
    run_frames(120);
    CLOSE(state_of(ball).vy, 0.3, 0.01);
    CLOSE(state_of(ball).vx, 5, 1e-4);
}
END_TEST

START_TEST(an_off_centre_hit_shares_the_impulse) {
    for (int capsule = 0; capsule < 2; capsule++) {
        begin_weightless(PHYS2D_SUBSTEP);
        phys2d_body *target = capsule ? add_body(PHYS2D_CAPSULE, 0, 0) : add_box(0, 0, 0.2, 1.1);
        shape_in(target)->a.y = -1;
        shape_in(target)->b.y = 1;
        shape_in(target)->radius = capsule ? 0.2 : 0;
        phys2d_body *ball = add_ball(-0.83, 0.55, 0.12);
        ball->velocity.x = 4;
        ball->mass = 0.25;
        coat_all(0, 1);
        run_frames(20);
        phys2d_mass mass = phys2d_body_mass(rig.model, 0);
        double impulse = 2 * 4 / (1 / 0.25 + 1 / mass.mass + 0.55 * 0.55 / mass.inertia);
        CLOSE(state_of(target).vx, impulse / mass.mass, 0.01);
        CLOSE(state_of(target).omega, -0.55 * impulse / mass.inertia, 0.01);
        NEAR(state_of(ball).vx, 4 - impulse / 0.25, 0.04);
    }
}
END_TEST

START_TEST(impacts_under_the_threshold_do_not_bounce) {
    FOR_EACH_SOLVER(solver) {
        for (int speed = 1; speed <= 3; speed += 2) {
            begin_weightless(solver);
            rig.scene.solver.restitution_threshold = 2;
            add_ground();
            phys2d_body *ball = add_ball(0, 0.71, 0.5);
            ball->velocity.y = -speed;
            coat_all(0, 1);
            run_frames(30);
            NEAR(state_of(ball).vy, speed > 2 ? speed : 0, 0.02);
        }
    }
}
END_TEST

START_TEST(the_textbook_solver_sends_a_buried_ball_out_by_the_nearest_face) {
    static const Vec faces[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    for (size_t i = 0; i < COUNT_OF(faces); i++) {
        begin_weightless(PHYS2D_IMPULSE);
        add_wall(0, 0, 2, 2);
        Vec aside = vec_scale(vec_left(faces[i]), 0.9);
        phys2d_body *ball = add_ball(1.7 * faces[i].x + aside.x, 1.7 * faces[i].y + aside.y, 0.2);
        run_frames(30);
        NEAR(vec_distance(place_of(ball), vec_add_scaled(aside, faces[i], 2.2)), 0, 0.011);
    }
}
END_TEST

START_TEST(the_textbook_solver_takes_box_normals_from_faces) {
    begin_weightless(PHYS2D_IMPULSE);
    phys2d_body *striker = add_box(-2, 0.7, 0.5, 0.5), *target = add_box(0, 0, 0.5, 0.5);
    shape_in(striker)->type = shape_in(target)->type = PHYS2D_AABB;
    striker->velocity.x = 3;
    coat_all(0, 1);
    run_frames(40);
    NEAR(state_of(target).vx, 3, 1e-4);
    NEAR(state_of(target).vy, 0, 1e-6);
    NEAR(state_of(target).angle, 0, 0);
}
END_TEST

START_TEST(the_textbook_solver_corrects_a_share_of_the_depth_beyond_the_slop) {
    begin_weightless(PHYS2D_IMPULSE);
    phys2d_body *light = add_ball(0, 0, 0.5), *heavy = add_ball(0.79, 0, 0.5);
    light->mass = 1;
    heavy->mass = 3;
    run_frames(1);
    NEAR(state_of(light).x, -0.75 * 0.8 * 0.2, 1e-5);
    NEAR(state_of(heavy).x, 0.79 + 0.25 * 0.8 * 0.2, 1e-5);
    NEAR(speed_of(light), 0, 1e-6);
}
END_TEST

START_TEST(a_slight_overlap_bounces_and_a_deep_one_is_only_parted) {
    for (int deep = 0; deep < 2; deep++) {
        begin_weightless(PHYS2D_SUBSTEP);
        add_ground();
        phys2d_body *ball = add_ball(0, deep ? 0.1 : 0.45, 0.5);
        ball->velocity.y = -3;
        coat_all(0, 1);
        run_frames(120);
        NEAR(state_of(ball).vy, deep ? 0 : 3, 1e-3);
        BETWEEN(state_of(ball).y, 0.49, INFINITY);
    }
}
END_TEST

START_TEST(a_jammed_heap_does_not_rattle_without_end) {
    begin_scene(PHYS2D_SUBSTEP);
    add_room(2.7, 0.1);
    for (int i = 0; i < 60; i++) {
        int row = i / 15;
        add_ball(0.24 * (i % 15 - 7), 0.3 * row, 5);
    }
    coat_all(0, 0.1);
    run_frames(3);
    phys2d_statistics work = phys2d_get_statistics(rig.world);
    BETWEEN((double)work.bounces, 0, (double)work.contacts);
}
END_TEST

SUITE(engine_impacts, a_slight_overlap_bounces_and_a_deep_one_is_only_parted,
      a_jammed_heap_does_not_rattle_without_end, a_bounce_keeps_e_squared_of_the_height,
      an_elastic_ball_bounces_for_ever, a_flat_landing_stays_flat,
      a_head_on_hit_follows_newtons_law, a_cradle_passes_the_blow_on,
      an_elastic_gas_keeps_its_energy, a_glancing_bounce_is_mirrored,
      an_off_centre_hit_shares_the_impulse, impacts_under_the_threshold_do_not_bounce,
      the_textbook_solver_sends_a_buried_ball_out_by_the_nearest_face,
      the_textbook_solver_takes_box_normals_from_faces,
      the_textbook_solver_corrects_a_share_of_the_depth_beyond_the_slop)
