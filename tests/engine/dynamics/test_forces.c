#include "engine/rig.h"

START_TEST(a_projectile_follows_its_solvers_parabola) {
    FOR_EACH_SOLVER(solver) {
        begin_scene(solver);
        phys2d_body *ball = add_ball(1, 2, 0.3);
        ball->velocity = (Vec){-4, 6};
        ball->gravity_scale = 0.5;
        run_frames(150);
        /* Semi-implicit Euler falls g t (t + dt) / 2. */
        double drop = 0.5 * GRAVITY * 2.5 * (2.5 + (solver == PHYS2D_IMPULSE ? DT : 0)) / 2;
        NEAR(state_of(ball).x, -9, 1e-6);
        NEAR(state_of(ball).y, 17 - drop, drop * (solver == PHYS2D_IMPULSE ? 1e-6 : 0.002));
        NEAR(state_of(ball).vy, 6 - 0.5 * GRAVITY * 2.5, 1e-5);
    }
}
END_TEST

START_TEST(nothing_caps_speed_or_spin) {
    FOR_EACH_SOLVER(solver) {
        begin_weightless(solver);
        phys2d_body *box = add_box(0, 0, 0.3, 0.1);
        box->velocity.y = 5000;
        box->angular_velocity = -330;
        run_frames(60);
        CLOSE(state_of(box).y, 5000, 1e-6);
        CLOSE(state_of(box).angle, -330, 1e-6);
    }
}
END_TEST

START_TEST(max_speed_caps_and_is_counted) {
    FOR_EACH_SOLVER(solver) {
        begin_scene(solver);
        rig.scene.solver.max_speed = 5;
        phys2d_body *ball = add_ball(0, 0, 0.3);
        run_frames(30);
        HOLDS(phys2d_get_statistics(rig.world).speed_caps == 0);
        run_frames(30);
        CLOSE(speed_of(ball), 5, 1e-6);
        HOLDS(phys2d_get_statistics(rig.world).speed_caps >= 29);
        double before = state_of(ball).y;
        run_frames(60);
        CLOSE(before - state_of(ball).y, 5, 0.02);
    }
}
END_TEST

START_TEST(damping_is_exponential) {
    FOR_EACH_SOLVER(solver) {
        begin_weightless(solver);
        phys2d_body *ball = add_ball(0, 0, 0.3);
        ball->velocity.x = 6;
        ball->angular_velocity = -4;
        ball->linear_damping = 0.7;
        ball->angular_damping = 1.9;
        run_frames(120);
        CLOSE(state_of(ball).vx, 6 * exp(-1.4), 1e-4);
        CLOSE(state_of(ball).omega, -4 * exp(-3.8), 1e-4);
        CLOSE(state_of(ball).x, 6 / 0.7 * (1 - exp(-1.4)), 0.7 * DT);
    }
}
END_TEST

START_TEST(a_damped_fall_reaches_g_over_damping) {
    FOR_EACH_SOLVER(solver) {
        begin_scene(solver);
        phys2d_body *ball = add_ball(0, 0, 0.3);
        ball->linear_damping = 2;
        run_frames(400);
        CLOSE(state_of(ball).vy, -GRAVITY / 2, 2 * DT);
    }
}
END_TEST

START_TEST(an_impulse_acts_about_the_centre_of_mass) {
    FOR_EACH_SOLVER(solver) {
        begin_weightless(solver);
        phys2d_body *box = add_box(3, 1, 1, 0.5);
        box->mass = 4;
        box->inertia = 2;
        box->has_center_of_mass = true;
        box->center_of_mass.x = 0.25;
        phys2d_action *blow = add_action(PHYS2D_APPLY_IMPULSE, 10, box);
        blow->vector = (Vec){0, 8};
        blow->has_point = true;
        blow->point = (Vec){4, 1};
        NEAR(run_for_worst_shift(10), 0, 1e-12);
        run_frames(60);
        CLOSE(state_of(box).omega, 3, 1e-6);
        NEAR(state_of(box).x, 3.25 - 0.25 * cos(3), 1e-5);
        NEAR(state_of(box).y, 3 - 0.25 * sin(3), 1e-5);
    }
}
END_TEST

START_TEST(forces_and_torques_are_held_for_their_frames) {
    FOR_EACH_SOLVER(solver) {
        begin_weightless(solver);
        phys2d_body *ball = add_ball(0, 0, 0.5);
        ball->mass = 2;
        phys2d_action *push = add_action(PHYS2D_APPLY_FORCE, 5, ball);
        push->vector.x = 12;
        push->until = 35;
        phys2d_action *twist = add_action(PHYS2D_APPLY_TORQUE, 20, ball);
        twist->scalar = -1;
        twist->until = 35;
        add_action(PHYS2D_APPLY_FORCE, 0, ball)->vector.y = 120;
        run_frames(50);
        CLOSE(state_of(ball).vx, 3, 1e-5);
        CLOSE(state_of(ball).vy, 1, 1e-5);
        CLOSE(state_of(ball).omega, -1, 1e-5);
    }
}
END_TEST

START_TEST(a_held_force_follows_its_point_round) {
    FOR_EACH_SOLVER(solver) {
        begin_weightless(solver);
        phys2d_body *ball = add_ball(0, 0, 1);
        ball->inertia = 1;
        phys2d_action *pull = add_action(PHYS2D_APPLY_FORCE, 0, ball);
        pull->vector.y = 0.5;
        pull->has_point = true;
        pull->point = (Vec){1, 0};
        pull->until = 999;
        run_frames(180);
        /* The work done in turning it is F r sin(angle). */
        CLOSE(pow(state_of(ball).omega, 2) / 2, 0.5 * sin(state_of(ball).angle), 0.03);
        HOLDS(state_of(ball).angle > 1.5);
    }
}
END_TEST

START_TEST(an_explosion_fades_to_nothing_at_its_radius) {
    FOR_EACH_SOLVER(solver) {
        begin_weightless(solver);
        phys2d_body *near = add_ball(2.6, 1.8, 0.1), *far = add_ball(-1, 1, 0.1);
        phys2d_body *outside = add_ball(2, -3.2, 0.1), *centre = add_ball(2, 1, 0.1);
        near->mass = far->mass = 2;
        phys2d_action *blast = add_action(PHYS2D_EXPLODE, 0, NULL);
        blast->point = (Vec){2, 1};
        blast->radius = 4;
        blast->scalar = 16;
        run_frames(1);
        CLOSE(state_of(near).vx, 3.6, 1e-6);
        CLOSE(state_of(near).vy, 4.8, 1e-6);
        CLOSE(state_of(far).vx, -2, 1e-6);
        NEAR(speed_of(outside), 0, 0);
        HOLDS(isfinite(speed_of(centre)));
    }
}
END_TEST

START_TEST(actions_set_state_in_the_order_given) {
    FOR_EACH_SOLVER(solver) {
        begin_weightless(solver);
        phys2d_body *ball = add_ball(0, 0, 0.5);
        ball->mass = 1;
        add_action(PHYS2D_SET_GRAVITY, 40, NULL)->vector.y = 4;
        add_action(PHYS2D_SET_VELOCITY, 10, ball)->vector.x = 2;
        add_action(PHYS2D_APPLY_IMPULSE, 10, ball)->vector.x = 1;
        add_action(PHYS2D_SET_POSITION, 10, ball)->vector.x = -7;
        add_action(PHYS2D_SET_ANGLE, 10, ball)->scalar = 9;
        add_action(PHYS2D_SET_ANGULAR_VELOCITY, 10, ball)->scalar = -2;
        run_frames(70);
        NEAR(state_of(ball).x, -4, 1e-5);
        NEAR(state_of(ball).angle, 7, 1e-5);
        NEAR(state_of(ball).vy, 2, 1e-5);
    }
}
END_TEST

START_TEST(a_body_is_nowhere_until_it_spawns) {
    FOR_EACH_SOLVER(solver) {
        begin_scene(solver);
        phys2d_body *early = add_ball(0, 1.5, 0.3), *late = add_ball(0, 0, 0.3);
        phys2d_body *shelf = add_wall(0, -2, 2, 0.5);
        late->spawn = shelf->spawn = 70;
        run_frames(69);
        HOLDS(!state_of(late).alive);
        CLOSE(state_of(early).vy, -GRAVITY * 69 * DT, 1e-5);
        run_frames(1);
        HOLDS(state_of(late).alive && shift_of(late) == 0);
        run_frames(90);
        NEAR(state_of(late).y, -1.2, 0.015);
    }
}
END_TEST

SUITE(engine_forces, a_projectile_follows_its_solvers_parabola, nothing_caps_speed_or_spin,
      max_speed_caps_and_is_counted, damping_is_exponential, a_damped_fall_reaches_g_over_damping,
      an_impulse_acts_about_the_centre_of_mass, forces_and_torques_are_held_for_their_frames,
      a_held_force_follows_its_point_round, an_explosion_fades_to_nothing_at_its_radius,
      actions_set_state_in_the_order_given, a_body_is_nowhere_until_it_spawns)
