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

START_TEST(a_kinematic_body_wakes_what_it_meets_or_drops) {
    FOR_EACH_SOLVER(solver) {
        for (int meets = 0; meets < 2; meets++) {
            begin_sleepy(solver);
            phys2d_body *floor = add_ground(), *box = add_box(0, 0.3, 0.5, 0.3);
            phys2d_body *mover = meets ? add_box(-1.5, 0.3, 0.5, 0.2) : floor;
            mover->type = PHYS2D_KINEMATIC;
            add_action(PHYS2D_SET_VELOCITY, 90, mover)->vector = meets ? (Vec){1, 0} : (Vec){0, -1};
            run_frames(90);
            HOLDS(state_of(box).sleeping);
            run_frames(120);
            NEAR(shift_of(box), meets ? 1.5 : 2, 0.03);
        }
    }
}
END_TEST

START_TEST(a_shot_strikes_a_sleeper_as_it_would_a_waking_body) {
    double speeds[2][3];
    for (int asleep = 0; asleep < 2; asleep++) {
        begin_sleepy(PHYS2D_SUBSTEP);
        rig.scene.gravity.y = 0;
        rig.scene.solver.sleep = asleep;
        add_ball(-2.3, 0, 0.1)->velocity.x = 300;
        add_ball(0, 0, 0.1)->asleep = asleep;
        add_ball(1, 0, 0.1)->asleep = asleep;
        coat_all(0, 1);
        run_frames(3);
        for (int i = 0; i < 3; i++) speeds[asleep][i] = state_of(&rig.bodies[i]).vx;
    }
    for (int i = 0; i < 6; i++) NEAR(speeds[i / 3][i % 3], i % 3 == 2 ? 300 : 0, 3);
}
END_TEST

START_TEST(a_slow_motor_keeps_its_body_awake) {
    FOR_EACH_SOLVER(solver) {
        begin_sleepy(solver);
        phys2d_body *wheel = add_ball(0, 0, 0.5);
        add_joint(PHYS2D_REVOLUTE, NULL, wheel, 0, 0);
        phys2d_action *start = add_action(PHYS2D_SET_MOTOR, 60, NULL);
        start->joint = 0;
        start->motor = (phys2d_motor){0.01, 100};
        run_frames(60);
        HOLDS(state_of(wheel).sleeping);
        run_frames(240);
        CLOSE(state_of(wheel).angle, 0.04, 0.02);
    }
}
END_TEST

START_TEST(a_body_at_rest_on_a_spring_sleeps) {
    FOR_EACH_SOLVER(solver) {
        begin_sleepy(solver);
        phys2d_body *bob = add_ball(0, -1, 0.2);
        phys2d_joint *spring = add_joint(PHYS2D_DISTANCE, NULL, bob, 0, 0);
        spring->hertz = 2;
        spring->damping_ratio = 1;
        run_frames(240);
        HOLDS(state_of(bob).sleeping);
    }
}
END_TEST

SUITE(engine_sleep, a_pile_sleeps_as_one, a_sleeper_takes_its_share_of_a_hit,
      losing_a_support_wakes_what_lay_on_it, sleep_off_means_off, a_slow_drifter_stays_awake,
      a_slow_lift_keeps_its_rider, a_slow_roll_turns_back, a_body_put_to_sleep_waits_for_an_action,
      a_kinematic_body_wakes_what_it_meets_or_drops,
      a_shot_strikes_a_sleeper_as_it_would_a_waking_body, a_slow_motor_keeps_its_body_awake,
      a_body_at_rest_on_a_spring_sleeps)
