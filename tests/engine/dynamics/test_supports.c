/* Bodies that are held by something while something else happens to them. */
#include "engine/rig.h"

static double highest_after_rising(const phys2d_body *body, int frames) {
    double highest = -INFINITY;
    bool rose = false;
    for (int frame = 0; frame < frames; frame++) {
        run_frames(1);
        rose |= state_of(body).vy > 0;
        if (rose) highest = greater(highest, state_of(body).y);
    }
    return highest;
}

START_TEST(a_ball_bounces_off_a_resting_crate_as_off_the_ground) {
    for (int power = -1; power <= 2; power++) {
        begin_scene(PHYS2D_SUBSTEP);
        add_ground();
        add_box(0, 0.5, 0.5, 0.5)->mass = pow(10, power);
        phys2d_body *ball = add_ball(0, 3.2, 0.2);
        ball->mass = 1;
        shape_in(ball)->material.restitution = 0.8;
        CLOSE(highest_after_rising(ball, 90) - 1.2, 0.64 * 2, 0.01);
    }
}
END_TEST

START_TEST(a_hinged_bar_takes_an_elastic_blow_with_its_whole_inertia) {
    begin_weightless(PHYS2D_SUBSTEP);
    phys2d_body *bar = add_box(1, 0, 1, 0.05), *ball = add_ball(1.5, 0.5, 0.1);
    add_joint(PHYS2D_REVOLUTE, NULL, bar, 0, 0);
    bar->mass = ball->mass = 1;
    ball->velocity.y = -5;
    coat_all(0, 1);
    run_frames(8);
    double mass = (1 + (4 + 0.01) / 12) / (1.5 * 1.5);
    NEAR(state_of(ball).vy, -5 * (1 - mass) / (1 + mass), 0.02);
}
END_TEST

START_TEST(a_tiny_bob_on_a_long_arm_keeps_its_energy) {
    begin_scene(PHYS2D_SUBSTEP);
    phys2d_body *bob = add_ball(2, 0, 0.01);
    bob->mass = 1;
    add_joint(PHYS2D_REVOLUTE, NULL, bob, 0, 0);
    for (int frame = 0; frame < 300; frame++) {
        run_frames(1);
        NEAR(scene_totals().energy, 0, 0.01 * 2 * GRAVITY);
    }
}
END_TEST

START_TEST(a_small_body_fixed_far_from_its_anchor_rests) {
    for (int slides = 0; slides < 2; slides++) {
        begin_scene(PHYS2D_SUBSTEP);
        add_ground();
        phys2d_body *base = add_box(0, 0.25, 0.5, 0.25), *knob = add_ball(2, 0.75, 0.1);
        base->mass = 20;
        add_joint(slides ? PHYS2D_PRISMATIC : PHYS2D_WELD, base, knob, 0, 0.25);
        BETWEEN(run_for_worst_shift(200), 0, 0.01);
    }
}
END_TEST

START_TEST(a_rod_of_no_length_is_a_hinge) {
    begin_scene(PHYS2D_SUBSTEP);
    phys2d_body *bob = add_ball(1, 0, 0.2);
    add_joint(PHYS2D_DISTANCE, NULL, bob, 0, 0)->anchor_b = (Vec){0, 0};
    for (int frame = 0; frame < 200; frame++) {
        run_frames(1);
        NEAR(vec_length(place_of(bob)), 1, 0.002);
    }
}
END_TEST

START_TEST(a_joint_that_starts_wide_open_closes) {
    begin_scene(PHYS2D_SUBSTEP);
    phys2d_body *bob = add_box(3, 0, 0.1, 0.05);
    bob->linear_damping = bob->angular_damping = 2;
    phys2d_joint *joint = add_joint(PHYS2D_REVOLUTE, NULL, bob, 0, 0);
    joint->anchor_b = (Vec){2, 0};
    run_frames(600);
    NEAR(vec_distance(place_of(bob), (Vec){0, -1}), 0, 0.01);
}
END_TEST

START_TEST(a_box_slides_from_a_floor_onto_a_lift) {
    begin_scene(PHYS2D_SUBSTEP);
    add_wall(-2, -0.5, 2, 0.5);
    add_box(2, -0.5, 2, 0.5)->type = PHYS2D_KINEMATIC;
    phys2d_body *box = add_box(-2, 0.5, 0.5, 0.5);
    box->velocity.x = 2;
    coat_all(0, 0);
    run_frames(120);
    NEAR(state_of(box).x, 2, 1e-3);
}
END_TEST

START_TEST(a_sharp_corner_rests_in_the_corner_of_a_room) {
    static const Vec wedge[] = {{0, 0}, {0.4, 0.1}, {0, 0.5}};
    begin_scene(PHYS2D_SUBSTEP);
    add_room(2, 0.3);
    phys2d_body *body = add_outline(PHYS2D_POLYGON, wedge, COUNT_OF(wedge));
    body->position = (Vec){-2, -2};
    body->fixed_rotation = true;
    rig.scene.gravity.x = -3;
    BETWEEN(run_for_worst_shift(120), 0, 1e-3);
}
END_TEST

START_TEST(a_door_jointed_to_its_frame_stands_on_the_floor) {
    begin_scene(PHYS2D_SUBSTEP);
    add_ground();
    phys2d_body *frame = add_wall(0, 1, 0.6, 1), *door = add_box(0, 1, 0.5, 1);
    add_joint(PHYS2D_PRISMATIC, frame, door, 0, 1)->axis = (Vec){0, 1};
    BETWEEN(run_for_worst_shift(120), 0, 1e-3);
}
END_TEST

START_TEST(a_segment_slides_along_the_floor) {
    begin_scene(PHYS2D_SUBSTEP);
    add_ground();
    phys2d_body *stick = add_body(PHYS2D_SEGMENT, 0, 0.001);
    shape_in(stick)->a = (Vec){-0.3, 0};
    shape_in(stick)->b = (Vec){0.3, 0};
    stick->velocity.x = 3;
    coat_all(0, 0);
    run_frames(60);
    NEAR(state_of(stick).x, 3, 1e-3);
}
END_TEST

START_TEST(a_shot_at_the_vertex_of_a_chain_is_stopped) {
    static const Vec line[] = {{-0.5, 0}, {-0.25, 0}, {0, 0}, {0.25, 0}, {0.5, 0}};
    uint64_t seed = 1;
    for (int shot = 0; shot < 300; shot++) {
        begin_weightless(PHYS2D_SUBSTEP);
        add_outline(PHYS2D_CHAIN, line, COUNT_OF(line))->type = PHYS2D_STATIC;
        Vec velocity = {random_between(&seed, -10, 10), -50};
        Vec landing = {random_between(&seed, -0.003, 0.003), 0.1};
        Vec start = vec_add_scaled(landing, velocity, -random_between(&seed, 0.001, 0.016));
        phys2d_body *ball = add_ball(start.x, start.y, 0.1);
        ball->velocity = velocity;
        run_frames(1);
        BETWEEN(state_of(ball).y, 0.09, INFINITY);
    }
}
END_TEST

START_TEST(a_body_that_starts_asleep_is_woken_by_what_drives_it) {
    begin_scene(PHYS2D_SUBSTEP);
    rig.scene.solver.sleep = true;
    phys2d_body *lift = add_box(0, -0.5, 3, 0.5), *rider = add_box(0, 0.5, 0.5, 0.5);
    phys2d_body *wheel = add_ball(10, 0, 0.5);
    lift->type = PHYS2D_KINEMATIC;
    lift->velocity.y = -1;
    rider->asleep = wheel->asleep = true;
    add_joint(PHYS2D_REVOLUTE, NULL, wheel, 10, 0)->motor = (phys2d_motor){3, 100};
    run_frames(120);
    NEAR(state_of(rider).y, -1.5, 0.005);
    NEAR(state_of(wheel).omega, 3, 1e-3);
}
END_TEST

START_TEST(a_spinning_trigger_stays_awake) {
    begin_scene(PHYS2D_SUBSTEP);
    rig.scene.solver.sleep = true;
    phys2d_body *wheel = add_ball(0, 0, 0.5);
    shape_in(wheel)->trigger = true;
    wheel->angular_velocity = 5;
    add_joint(PHYS2D_REVOLUTE, NULL, wheel, 0, 0);
    run_frames(120);
    NEAR(state_of(wheel).angle, 10, 1e-3);
}
END_TEST

START_TEST(a_hollow_body_that_appears_far_around_a_sleeper_lets_it_lie) {
    static const Vec ring[] = {{-500, -500}, {500, -500}, {500, 500}, {-500, 500}};
    begin_scene(PHYS2D_SUBSTEP);
    rig.scene.solver.sleep = true;
    add_ground();
    phys2d_body *box = add_box(0, 0.5, 0.5, 0.5);
    phys2d_body *fence = add_outline(PHYS2D_CHAIN, ring, COUNT_OF(ring));
    fence->type = PHYS2D_STATIC;
    fence->spawn = 100;
    run_frames(105);
    HOLDS(state_of(box).sleeping);
}
END_TEST

START_TEST(a_heap_of_overlapping_bodies_parts_without_exploding) {
    begin_scene(PHYS2D_SUBSTEP);
    uint64_t seed = 1;
    add_room(2.7, 1);
    for (int i = 0; i < 40; i++)
        add_ball(random_between(&seed, -1.5, 1.5), random_between(&seed, -0.5, 0.5), 1);
    for (int frame = 0; frame < 10; frame++) {
        run_frames(1);
        /* A jam may throw a body its own size in half a frame. */
        for (int i = 4; i < rig.scene.body_count; i++)
            BETWEEN(speed_of(&rig.bodies[i]), 0, 2 * 2 / DT);
    }
}
END_TEST

SUITE(engine_supports, a_heap_of_overlapping_bodies_parts_without_exploding,
      a_ball_bounces_off_a_resting_crate_as_off_the_ground,
      a_hinged_bar_takes_an_elastic_blow_with_its_whole_inertia,
      a_tiny_bob_on_a_long_arm_keeps_its_energy, a_small_body_fixed_far_from_its_anchor_rests,
      a_rod_of_no_length_is_a_hinge, a_joint_that_starts_wide_open_closes,
      a_box_slides_from_a_floor_onto_a_lift, a_sharp_corner_rests_in_the_corner_of_a_room,
      a_door_jointed_to_its_frame_stands_on_the_floor, a_segment_slides_along_the_floor,
      a_shot_at_the_vertex_of_a_chain_is_stopped,
      a_body_that_starts_asleep_is_woken_by_what_drives_it, a_spinning_trigger_stays_awake,
      a_hollow_body_that_appears_far_around_a_sleeper_lets_it_lie)
