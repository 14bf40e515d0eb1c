#include "engine/rig.h"

static void begin_recorded(int solver, bool weightless) {
    begin_scene(solver);
    if (weightless) rig.scene.gravity.y = 0;
    rig.options.record = true;
}

static phys2d_body *add_trigger(double x, double half_width) {
    phys2d_body *body = add_wall(x, 0, half_width, 2);
    shape_in(body)->trigger = true;
    return body;
}

START_TEST(a_box_at_rest_reports_its_weight_at_any_iteration_count) {
    static const int counts[] = {1, 2, 3, 4, 10, 50};
    FOR_EACH_SOLVER(solver) {
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            begin_recorded(solver, false);
            rig.scene.iterations = counts[i];
            add_ground();
            add_box(0, 0.5, 0.5, 0.5)->mass = 2;
            run_frames(180);
            size_t count;
            const phys2d_contact *contacts = phys2d_contacts(rig.world, &count);
            NEAR(count, 2, 0);
            NEAR((contacts[0].normal_impulse + contacts[1].normal_impulse) / DT, 19.62, 0.005);
            NEAR(rig.events[PHYS2D_CONTACT_BEGIN], 1, 0);
        }
    }
}
END_TEST

START_TEST(a_sliding_box_reports_its_friction) {
    FOR_EACH_SOLVER(solver) {
        begin_recorded(solver, false);
        add_ground();
        phys2d_body *box = add_box(0, 0.2, 1, 0.2);
        box->mass = 5;
        box->velocity.x = 9;
        coat_all(0.3, 0);
        run_frames(60);
        size_t count;
        const phys2d_contact *contacts = phys2d_contacts(rig.world, &count);
        NEAR(count, 2, 0);
        CLOSE((contacts[0].friction_impulse + contacts[1].friction_impulse) / DT, -1.5 * GRAVITY,
              0.005);
        HOLDS(contacts[0].sliding && !contacts[0].bounced);
    }
}
END_TEST

START_TEST(a_bounce_begins_and_ends_one_contact) {
    FOR_EACH_SOLVER(solver) {
        for (int speed = 2; speed <= (solver == PHYS2D_SUBSTEP ? 200 : 20); speed *= 10) {
            begin_recorded(solver, true);
            add_ground();
            phys2d_body *ball = add_ball(3, 1.13, 0.5);
            ball->mass = 2;
            ball->velocity.y = -speed;
            coat_all(0, 0.5);
            do run_frames(1);
            while (state_of(ball).vy < 0 && phys2d_frame(rig.world) < 60);
            size_t count;
            const phys2d_event *events = phys2d_events(rig.world, &count);
            HOLDS(count >= 1 && events[0].type == PHYS2D_CONTACT_BEGIN);
            HOLDS(events[0].a == 0 && events[0].b == 1);
            CLOSE(events[0].impulse, 3 * speed, 0.001);
            NEAR(events[0].point.x, 3, 1e-4);
            run_frames(30);
            NEAR(rig.events[PHYS2D_CONTACT_BEGIN], 1, 0);
            NEAR(rig.events[PHYS2D_CONTACT_END], 1, 0);
        }
    }
}
END_TEST

START_TEST(a_trigger_notices_a_crossing_within_one_frame) {
    FOR_EACH_SOLVER(solver) {
        for (int speed = 6; speed <= 600; speed *= 10) {
            begin_recorded(solver, true);
            add_trigger(0, 0.02);
            phys2d_body *ball = add_ball(-2.55, 0, 0.05);
            ball->velocity.x = speed;
            run_frames(40);
            NEAR(rig.events[PHYS2D_TRIGGER_ENTER], 1, 0);
            NEAR(rig.events[PHYS2D_TRIGGER_EXIT], 1, 0);
            NEAR(rig.events[PHYS2D_CONTACT_BEGIN], 0, 0);
            NEAR(state_of(ball).vx, speed, 0);
        }
    }
}
END_TEST

START_TEST(a_trigger_sees_the_path_and_not_the_chord) {
    for (int behind = 0; behind < 2; behind++) {
        for (int bouncy = 0; bouncy < 2; bouncy++) {
            begin_recorded(PHYS2D_SUBSTEP, true);
            add_wall(0, 0, 0.01, 2);
            add_trigger(behind ? 0.1 : -1, 0.05);
            add_ball(-3, 0, 0.05)->velocity.x = 400;
            coat_all(0, bouncy);
            run_frames(5);
            BETWEEN(rig.events[PHYS2D_TRIGGER_ENTER], !behind, behind ? 0 : 1 + bouncy);
            NEAR(rig.events[PHYS2D_TRIGGER_EXIT], rig.events[PHYS2D_TRIGGER_ENTER], 0);
        }
    }
}
END_TEST

START_TEST(every_enter_has_its_exit_however_the_visit_ends) {
    FOR_EACH_SOLVER(solver) {
        for (int way = 0; way < 4; way++) {
            begin_recorded(solver, false);
            rig.scene.solver.sleep = true;
            add_ground();
            phys2d_body *trigger = add_trigger(0, 1), *ball = add_ball(0, 0.3, 0.3);
            add_action(way % 2 ? PHYS2D_REMOVE_BODY : PHYS2D_SET_POSITION, 90,
                       way / 2 ? trigger : ball)
                ->vector = (Vec){9, 0.3};
            run_frames(90);
            HOLDS(state_of(ball).sleeping);
            HOLDS(rig.events[PHYS2D_TRIGGER_ENTER] == 1 && rig.events[PHYS2D_TRIGGER_EXIT] == 0);
            run_frames(2);
            HOLDS(rig.events[PHYS2D_TRIGGER_ENTER] == 1 && rig.events[PHYS2D_TRIGGER_EXIT] == 1);
        }
    }
}
END_TEST

START_TEST(a_body_that_is_set_down_elsewhere_crosses_no_trigger) {
    FOR_EACH_SOLVER(solver) {
        begin_recorded(solver, true);
        add_trigger(0, 1);
        add_action(PHYS2D_SET_POSITION, 3, add_ball(-5, 0, 0.3))->vector.x = 5;
        run_frames(6);
        NEAR(rig.events[PHYS2D_TRIGGER_ENTER], 0, 0);
    }
}
END_TEST

START_TEST(a_moving_trigger_notices_a_sleeper) {
    FOR_EACH_SOLVER(solver) {
        begin_recorded(solver, true);
        rig.scene.solver.sleep = true;
        phys2d_body *trigger = add_trigger(-4, 0.05), *ball = add_ball(0, 0, 0.1);
        trigger->type = PHYS2D_KINEMATIC;
        trigger->velocity.x = 100;
        ball->asleep = true;
        run_frames(6);
        NEAR(rig.events[PHYS2D_TRIGGER_ENTER], 1, 0);
        NEAR(rig.events[PHYS2D_TRIGGER_EXIT], 1, 0);
        HOLDS(state_of(ball).sleeping);
    }
}
END_TEST

START_TEST(begins_and_ends_alternate_for_every_pair) {
    FOR_EACH_SOLVER(solver) {
        uint64_t seed = 4;
        bool open[2][32][32] = {0};
        begin_recorded(solver, false);
        rig.scene.solver.sleep = true;
        add_room(3, 1);
        add_trigger(0, 0.4);
        for (int i = 0; i < 25; i++) {
            int row = i / 5;
            phys2d_body *body = add_random_body(&seed, i % 5 - 2, row - 2, 0.49);
            body->velocity.x = random_between(&seed, -30, 30);
            if (i % 4 == 0) add_action(PHYS2D_REMOVE_BODY, 10 * i, body);
        }
        coat_all(0.5, 0.4);
        for (int frame = 0; frame < 300; frame++) {
            run_frames(1);
            size_t count;
            const phys2d_event *events = phys2d_events(rig.world, &count);
            for (size_t i = 0; i < count; i++) {
                if (events[i].type > PHYS2D_TRIGGER_EXIT) continue;
                bool *is_open = &open[events[i].type / 2][events[i].a][events[i].b];
                HOLDS(*is_open == (events[i].type % 2 == 1));
                *is_open = !*is_open;
            }
        }
        HOLDS(rig.events[PHYS2D_CONTACT_END] > 20 && rig.events[PHYS2D_TRIGGER_EXIT] > 3);
    }
}
END_TEST

SUITE(engine_reports, a_box_at_rest_reports_its_weight_at_any_iteration_count,
      a_sliding_box_reports_its_friction, a_bounce_begins_and_ends_one_contact,
      a_trigger_notices_a_crossing_within_one_frame, a_trigger_sees_the_path_and_not_the_chord,
      every_enter_has_its_exit_however_the_visit_ends,
      a_body_that_is_set_down_elsewhere_crosses_no_trigger, a_moving_trigger_notices_a_sleeper,
      begins_and_ends_alternate_for_every_pair)
