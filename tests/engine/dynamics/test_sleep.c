#include "engine/rig.h"

static void begin_sleepy(int solver) {
    begin_scene(solver);
    rig.scene.solver.sleep = true;
    rig.options.record = true;
}

START_TEST(a_pile_sleeps_as_one) {
    begin_sleepy(PHYS2D_SUBSTEP);
    add_ground();
    add_pyramid(8, 0, 0, 0.7);
    for (int frame = 0; frame < 150; frame++) {
        BETWEEN(run_for_worst_shift(1), 0, 0.02);
        HOLDS(rig.events[PHYS2D_SLEEP] % 36 == 0);
    }
    NEAR(rig.events[PHYS2D_SLEEP], 36, 0);
    NEAR(rig.events[PHYS2D_WAKE] + rig.events[PHYS2D_CONTACT_END], 0, 0);
}
END_TEST

START_TEST(a_sleeper_takes_its_share_of_a_hit) {
    FOR_EACH_SOLVER(solver) {
        begin_sleepy(solver);
        add_ground();
        phys2d_body *box = add_box(0, 0.4, 0.4, 0.4), *ball = add_ball(-6.8, 0.4, 0.4);
        box->mass = 2;
        ball->mass = 1;
        ball->velocity.x = 3;
        coat_all(0, 0);
        run_frames(100);
        HOLDS(state_of(box).sleeping);
        run_frames(60);
        CLOSE(state_of(box).vx, 1, 0.02);
        NEAR(rig.events[PHYS2D_WAKE], 1, 0);
    }
}
END_TEST

START_TEST(losing_a_support_wakes_what_lay_on_it) {
    static const phys2d_action_type ways[] = {PHYS2D_REMOVE_BODY, PHYS2D_SET_POSITION};
    FOR_EACH_SOLVER(solver) {
        for (int i = 0; i < 4; i++) {
            begin_sleepy(solver);
            add_ground();
            phys2d_body *shelf = add_box(0, 0.5, 1, 0.5);
            shelf->type = i / 2 ? PHYS2D_STATIC : PHYS2D_DYNAMIC;
            add_box(0, 1.3, 0.6, 0.3)->fixed_rotation = true;
            phys2d_body *top = add_box(0, 1.9, 0.6, 0.3);
            top->fixed_rotation = shelf->fixed_rotation = true;
            add_action(ways[i % 2], 150, shelf)->vector = (Vec){20, 0.5};
            run_frames(150);
            HOLDS(state_of(top).sleeping);
            run_frames(120);
            /* The textbook solver sinks by its slop and more at each of the two contacts. */
            NEAR(state_of(top).y, 0.9, solver == PHYS2D_SUBSTEP ? 0.005 : 0.05);
        }
    }
}
END_TEST

START_TEST(sleep_off_means_off) {
    begin_scene(PHYS2D_SUBSTEP);
    add_ground();
    phys2d_body *ball = add_ball(0, 0.25, 0.25);
    ball->velocity.x = 0.008;
    ball->angular_velocity = -0.032;
    run_frames(300);
    CLOSE(state_of(ball).x, 0.04, 0.02);
}
END_TEST

START_TEST(a_slow_drifter_stays_awake) {
    FOR_EACH_SOLVER(solver) {
        begin_sleepy(solver);
        rig.scene.gravity.y = 0;
        phys2d_body *ball = add_ball(0, 0, 0.3);
        ball->velocity.y = 0.004;
        run_frames(300);
        CLOSE(state_of(ball).y, 0.02, 0.001);
    }
}
END_TEST

START_TEST(a_slow_lift_keeps_its_rider) {
    FOR_EACH_SOLVER(solver) {
        begin_sleepy(solver);
        phys2d_body *lift = add_ground(), *box = add_box(0, 0.3, 0.5, 0.3);
        lift->type = PHYS2D_KINEMATIC;
        lift->velocity = (Vec){-0.02, -0.025};
        run_frames(600);
        NEAR(state_of(box).x, -0.2, 0.01);
        NEAR(state_of(box).y, 0.05, 0.015);
    }
}
END_TEST

START_TEST(a_slow_roll_turns_back) {
    double angle = 0.011;
    begin_sleepy(PHYS2D_SUBSTEP);
    add_slope(angle);
    phys2d_body *disc = add_ball(-0.3 * sin(angle), 0.3 * cos(angle), 0.3);
    disc->velocity = (Vec){0.18 * cos(angle), 0.18 * sin(angle)};
    disc->angular_velocity = -0.6;
    run_frames((int)lround(3 * 0.18 / (GRAVITY * sin(angle)) / DT));
    BETWEEN(shift_of(disc), 0, 0.02);
}
END_TEST

START_TEST(a_body_put_to_sleep_waits_for_an_action) {
    FOR_EACH_SOLVER(solver) {
        begin_sleepy(solver);
        phys2d_body *ball = add_ball(0, 0, 0.3);
        ball->asleep = true;
        add_action(PHYS2D_SET_VELOCITY, 20, ball)->vector.x = 1;
        NEAR(run_for_worst_shift(20), 0, 0);
        run_frames(30);
        CLOSE(state_of(ball).vy, -GRAVITY / 2, 1e-5);
    }
}
END_TEST

SUITE(engine_sleep, a_pile_sleeps_as_one, a_sleeper_takes_its_share_of_a_hit,
      losing_a_support_wakes_what_lay_on_it, sleep_off_means_off, a_slow_drifter_stays_awake,
      a_slow_lift_keeps_its_rider, a_slow_roll_turns_back, a_body_put_to_sleep_waits_for_an_action)
