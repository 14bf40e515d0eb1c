#include "engine/rig.h"

static double x_of(const phys2d_body *body) { return state_of(body).x; }
static double angle_of(const phys2d_body *body) { return state_of(body).angle; }

/* From the times at which a reading rises through zero. */
static double run_for_period(const phys2d_body *body, double (*read)(const phys2d_body *),
                             int frames) {
    double first = 0, last = 0;
    int rises = 0;
    start_scene();
    for (int frame = 0; frame < frames; frame++) {
        double before = read(body);
        run_frames(1);
        if (before >= 0 || read(body) < 0) continue;
        last = frame + before / (before - read(body));
        if (rises++ == 0) first = last;
    }
    HOLDS(rises >= 3);
    return (last - first) / (rises - 1) * DT;
}

static void limit(phys2d_joint *joint, double lower, double upper) {
    joint->has_limit = true;
    joint->lower = lower;
    joint->upper = upper;
}

START_TEST(a_pendulum_keeps_time_on_a_hinge_or_a_rod) {
    FOR_EACH_SOLVER(solver) {
        for (int rod = 0; rod < 2; rod++) {
            begin_scene(solver);
            phys2d_body *bob = add_ball(1.3 * sin(0.08), -1.3 * cos(0.08), 0.3);
            add_joint(rod ? PHYS2D_DISTANCE : PHYS2D_REVOLUTE, NULL, bob, 0, 0);
            double length = rod ? 1.3 : 1.3 + 0.3 * 0.3 / 2 / 1.3;
            CLOSE(run_for_period(bob, x_of, 600), 2 * PI * sqrt(length / GRAVITY), 0.005);
        }
    }
}
END_TEST

START_TEST(a_wide_swing_keeps_its_energy) {
    begin_scene(PHYS2D_SUBSTEP);
    phys2d_body *bob = add_ball(-2.6, 0, 0.07);
    bob->mass = 1;
    add_joint(PHYS2D_REVOLUTE, NULL, bob, 0, 0);
    BETWEEN(run_for_worst_shift(1500), 5, 5.21);
    NEAR(scene_totals().energy, 0, 0.05 * GRAVITY * 2.6);
}
END_TEST

START_TEST(every_spring_has_its_stated_period) {
    FOR_EACH_SOLVER(solver) {
        for (int type = 0; type <= PHYS2D_WHEEL; type++) {
            bool turns = type == PHYS2D_REVOLUTE || type == PHYS2D_WELD;
            begin_weightless(solver);
            phys2d_body *body = add_box(0, 0, 0.4, 0.2);
            body->mass = 7;
            body->velocity.x = turns ? 0 : 1;
            body->angular_velocity = turns ? 1 : 0;
            phys2d_joint *joint =
                add_joint((phys2d_joint_type)type, NULL, body, type == PHYS2D_DISTANCE ? -2 : 0, 0);
            joint->axis = (Vec){1, 0};
            joint->hertz = 0.8;
            CLOSE(run_for_period(body, turns ? angle_of : x_of, 320), 1.25, 0.01);
            double energy = turns ? phys2d_body_mass(rig.model, 0).inertia / 2 : 3.5, most = 0;
            for (int frame = 0; frame < 40; frame++) {
                run_frames(1);
                most = greater(most, scene_totals().energy / energy);
            }
            BETWEEN(most, solver == PHYS2D_SUBSTEP ? 0.25 : 0, 1.01);
        }
    }
}
END_TEST

START_TEST(a_loaded_spring_rests_at_its_length_plus_g_over_omega_squared) {
    FOR_EACH_SOLVER(solver) {
        begin_scene(solver);
        phys2d_body *bob = add_ball(0, -1, 0.2);
        phys2d_joint *joint = add_joint(PHYS2D_DISTANCE, NULL, bob, 0, 0);
        joint->has_length = true;
        joint->length = 1.5;
        joint->hertz = 1.5;
        joint->damping_ratio = 1;
        run_frames(240);
        NEAR(state_of(bob).y, -1.5 - GRAVITY / (9 * PI * PI), 0.003);
    }
}
END_TEST

START_TEST(a_hinge_stops_at_either_limit) {
    FOR_EACH_SOLVER(solver) {
        for (int side = -1; side <= 1; side += 2) {
            begin_scene(solver);
            phys2d_body *arm = add_box(0.8 * side, 0, 0.8, 0.1);
            limit(add_joint(PHYS2D_REVOLUTE, NULL, arm, 0, 0), -0.7, 0.3);
            run_frames(150);
            NEAR(state_of(arm).angle, side > 0 ? -0.7 : 0.3, 0.01);
        }
    }
}
END_TEST

START_TEST(sliders_and_wheels_stop_at_either_end_of_the_rail) {
    FOR_EACH_SOLVER(solver) {
        for (int i = 0; i < 4; i++) {
            begin_scene(solver);
            phys2d_body *body = add_box(0, 0, 0.3, 0.3);
            body->angular_velocity = 2;
            phys2d_joint *joint =
                add_joint(i / 2 ? PHYS2D_WHEEL : PHYS2D_PRISMATIC, NULL, body, 0, 0);
            joint->axis = i % 2 ? (Vec){4, -3} : (Vec){-4, 3};
            limit(joint, -1, 3);
            run_frames(180);
            NEAR(vec_distance(place_of(body), vec_scale((Vec){0.8, -0.6}, i % 2 ? 3 : 1)), 0,
                 solver == PHYS2D_SUBSTEP ? 0.002 : 0.011);
            NEAR(state_of(body).angle, i / 2 ? 6 : 0, 0.01);
        }
    }
}
END_TEST

START_TEST(a_rope_is_slack_until_it_is_taut) {
    FOR_EACH_SOLVER(solver) {
        begin_scene(solver);
        phys2d_body *bob = add_ball(0, -0.5, 0.1);
        limit(add_joint(PHYS2D_DISTANCE, NULL, bob, 0, 0), 0, 2.5);
        run_frames(30);
        CLOSE(state_of(bob).vy, -GRAVITY / 2, 1e-4);
        run_frames(90);
        NEAR(state_of(bob).y, -2.5, 0.011);
    }
}
END_TEST

START_TEST(a_motor_pulls_with_its_effort_up_to_its_speed) {
    static const phys2d_joint_type types[] = {PHYS2D_REVOLUTE, PHYS2D_WHEEL, PHYS2D_PRISMATIC};
    FOR_EACH_SOLVER(solver) {
        for (int i = 0; i < 3; i++) {
            begin_weightless(solver);
            phys2d_body *body = add_ball(0, 0, 0.5);
            body->mass = body->inertia = 2.5;
            add_joint(types[i], NULL, body, 0, 0)->motor = (phys2d_motor){-3, 5};
            phys2d_action *change = add_action(PHYS2D_SET_MOTOR, 120, NULL);
            change->joint = 0;
            change->motor = (phys2d_motor){9, 10};
            static const double expected[] = {-2, -3, 1};
            for (int second = 0; second < 3; second++) {
                run_frames(60);
                CLOSE(i == 2 ? state_of(body).vx : state_of(body).omega, expected[second], 0.005);
            }
        }
    }
}
END_TEST

START_TEST(a_joint_reports_its_load_and_breaks_just_above_it) {
    FOR_EACH_SOLVER(solver) {
        for (int i = 0; i < 2 * (PHYS2D_WHEEL + 1); i++) {
            bool breaks = i % 2;
            begin_scene(solver);
            rig.options.record = true;
            phys2d_body *load = add_ball(0, -1, 0.2);
            load->mass = 3;
            phys2d_joint *joint = add_joint((phys2d_joint_type)(i / 2), NULL, load, 0, 0);
            joint->axis = (Vec){1, 0};
            joint->break_force = 3 * GRAVITY * (breaks ? 0.9 : 1.25);
            run_frames(60);
            phys2d_joint_state state = phys2d_get_joint_state(rig.world, 0);
            HOLDS(state.broken == breaks && state.active != breaks);
            HOLDS((state_of(load).y < -3) == breaks);
            NEAR(rig.events[PHYS2D_JOINT_BREAK], breaks, 0);
            CLOSE(state.impulse.y / DT, breaks ? 0 : 3 * GRAVITY, 0.002);
        }
    }
}
END_TEST

START_TEST(a_removed_joint_lets_a_sleeper_go) {
    FOR_EACH_SOLVER(solver) {
        begin_scene(solver);
        rig.scene.solver.sleep = true;
        phys2d_body *load = add_ball(0, -1, 0.2);
        add_joint(PHYS2D_REVOLUTE, NULL, load, 0, 0);
        add_action(PHYS2D_REMOVE_JOINT, 90, NULL)->joint = 0;
        run_frames(90);
        HOLDS(state_of(load).sleeping);
        run_frames(30);
        CLOSE(state_of(load).vy, -GRAVITY / 2, 1e-4);
    }
}
END_TEST

START_TEST(joined_bodies_collide_only_if_asked) {
    FOR_EACH_SOLVER(solver) {
        for (int collide = 0; collide < 2; collide++) {
            begin_scene(solver);
            phys2d_body *floor = add_ground(), *box = add_box(0, 0.5, 0.5, 0.5);
            phys2d_joint *joint = add_joint(PHYS2D_PRISMATIC, floor, box, 0, 0.5);
            joint->axis = (Vec){0, 1};
            joint->collide = collide;
            HOLDS((run_for_worst_shift(60) < 0.02) == collide);
        }
    }
}
END_TEST

static Vec in_world(int32_t body, Vec point) {
    if (body == PHYS2D_NONE) return point;
    State state = phys2d_get_body(rig.world, body);
    return vec_add((Vec){state.x, state.y}, vec_rotate(point, phys2d_direction(state.angle)));
}

/* A level row of 0.4 m links from the origin; gives the last. */
static phys2d_body *add_links(phys2d_joint_type type, int count) {
    phys2d_body *last = NULL;
    for (int i = 0; i < count; i++) {
        phys2d_body *link = add_box(0.4 * i + 0.2, 0, 0.2, 0.06);
        link->mass = 1;
        shape_in(link)->filter.group = -1;
        add_joint(type, last, link, 0.4 * i, 0);
        last = link;
    }
    return last;
}

static void swing_chain(int links, double end_mass) {
    begin_scene(PHYS2D_SUBSTEP);
    phys2d_body *last = add_links(PHYS2D_REVOLUTE, links),
                *ball = add_ball(0.4 * links + 0.4, 0, 0.4);
    ball->mass = end_mass;
    shape_in(ball)->filter.group = -1;
    add_joint(PHYS2D_REVOLUTE, last, ball, 0.4 * links, 0);
    double widest = 0, leftmost = 0;
    for (int frame = 0; frame < 360; frame++) {
        run_frames(1);
        leftmost = lesser(leftmost, state_of(ball).x);
        for (int i = 0; i <= links; i++) {
            phys2d_joint joint = phys2d_get_joint(rig.model, i);
            widest = greater(widest, vec_distance(in_world(joint.a, joint.anchor_a),
                                                  in_world(joint.b, joint.anchor_b)));
        }
    }
    BETWEEN(widest, 0, 0.01);
    HOLDS(leftmost < -0.25 * links);
}

START_TEST(a_long_chain_holds) { swing_chain(26, 1); }
END_TEST

START_TEST(a_chain_holds_a_wrecking_ball) { swing_chain(16, 300); }
END_TEST

START_TEST(a_welded_beam_stays_level) {
    begin_scene(PHYS2D_SUBSTEP);
    phys2d_body *tip = add_links(PHYS2D_WELD, 9);
    run_frames(240);
    for (int frame = 0; frame < 120; frame++) {
        run_frames(1);
        NEAR(state_of(tip).y, 0, 0.03);
    }
}
END_TEST

START_TEST(a_hanging_bridge_gains_no_energy) {
    begin_scene(PHYS2D_SUBSTEP);
    add_joint(PHYS2D_REVOLUTE, NULL, add_links(PHYS2D_REVOLUTE, 14), 0.4 * 14, 0);
    for (int frame = 0; frame < 300; frame++) {
        run_frames(1);
        /* It starts with none; the limit would lift it by 2 mm. */
        BETWEEN(scene_totals().energy, -INFINITY, 14 * GRAVITY * 0.002);
    }
}
END_TEST

START_TEST(a_car_drives_at_wheel_speed_times_radius) {
    FOR_EACH_SOLVER(solver) {
        begin_scene(solver);
        add_ground();
        phys2d_body *car = add_box(0, 0.7, 1.3, 0.2);
        for (int side = -1; side <= 1; side += 2) {
            phys2d_joint *axle = add_joint(PHYS2D_WHEEL, car, add_ball(side, 0.3, 0.3), side, 0.3);
            axle->hertz = 4;
            axle->damping_ratio = 0.8;
            axle->motor = (phys2d_motor){12, 0.6};
        }
        coat_all(0.9, 0);
        run_frames(300);
        CLOSE(state_of(car).vx, -3.6, solver == PHYS2D_SUBSTEP ? 0.01 : 0.03);
    }
}
END_TEST

START_TEST(a_motor_holds_a_load_only_within_its_torque) {
    FOR_EACH_SOLVER(solver) {
        for (int strong = 0; strong < 2; strong++) {
            begin_scene(solver);
            phys2d_body *arm = add_box(1, 0, 1, 0.1);
            arm->mass = 2;
            add_joint(PHYS2D_REVOLUTE, NULL, arm, 0, 0)->motor.max_effort =
                2 * GRAVITY * (strong ? 1.1 : 0.9);
            run_frames(180);
            /* A weak one stops it no sooner than where the weight's torque has fallen to its own.
             */
            BETWEEN(-state_of(arm).angle, strong ? -0.01 : acos(0.9), strong ? 0.01 : PI / 2);
        }
    }
}
END_TEST

START_TEST(a_kinematic_body_carries_what_is_joined_to_it) {
    FOR_EACH_SOLVER(solver) {
        begin_scene(solver);
        phys2d_body *hub = add_ball(0, 0, 0.2), *arm = add_box(1, 0, 0.5, 0.1);
        hub->type = PHYS2D_KINEMATIC;
        hub->velocity.x = 1;
        hub->angular_velocity = 2;
        add_joint(PHYS2D_WELD, hub, arm, 0.5, 0);
        run_frames(120);
        NEAR(vec_distance(place_of(arm), (Vec){2 + cos(4), sin(4)}), 0,
             solver == PHYS2D_SUBSTEP ? 0.005 : 0.02);
    }
}
END_TEST

START_TEST(local_anchors_and_a_reference_angle_place_a_body) {
    FOR_EACH_SOLVER(solver) {
        begin_weightless(solver);
        phys2d_body *post = add_wall(5, 5, 0.1, 0.1), *box = add_box(5.1, 6.9, 0.3, 0.3);
        post->angle = PI / 2;
        box->angle = 1.8;
        phys2d_joint *weld = add_joint(PHYS2D_WELD, post, box, 2, 0);
        weld->local = weld->has_reference_angle = true;
        weld->anchor_b = (Vec){0, 0};
        weld->reference_angle = 0.4;
        run_frames(120);
        NEAR(vec_distance(place_of(box), (Vec){5, 7}), 0, 0.002);
        NEAR(state_of(box).angle, PI / 2 + 0.4, 0.002);
    }
}
END_TEST

SUITE(engine_joints, a_pendulum_keeps_time_on_a_hinge_or_a_rod, a_wide_swing_keeps_its_energy,
      every_spring_has_its_stated_period,
      a_loaded_spring_rests_at_its_length_plus_g_over_omega_squared, a_hinge_stops_at_either_limit,
      sliders_and_wheels_stop_at_either_end_of_the_rail, a_rope_is_slack_until_it_is_taut,
      a_motor_pulls_with_its_effort_up_to_its_speed,
      a_joint_reports_its_load_and_breaks_just_above_it, a_removed_joint_lets_a_sleeper_go,
      joined_bodies_collide_only_if_asked, a_long_chain_holds, a_chain_holds_a_wrecking_ball,
      a_welded_beam_stays_level, a_hanging_bridge_gains_no_energy,
      a_car_drives_at_wheel_speed_times_radius, a_motor_holds_a_load_only_within_its_torque,
      a_kinematic_body_carries_what_is_joined_to_it,
      local_anchors_and_a_reference_angle_place_a_body)
