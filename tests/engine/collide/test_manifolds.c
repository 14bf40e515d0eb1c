#include "engine/rig.h"

/* Without correction, the textbook solver reports the overlap of bodies just as placed. */
static void begin_still(void) {
    begin_weightless(PHYS2D_IMPULSE);
    rig.scene.solver.correction = 0;
    rig.options.record = true;
}

static const phys2d_contact *contacts_as_placed(size_t *count) {
    run_frames(1);
    return phys2d_contacts(rig.world, count);
}

START_TEST(two_circles_touch_on_the_line_of_centres) {
    begin_still();
    add_ball(1, 1, 0.7);
    add_ball(1.6, 0.2, 0.4);
    size_t count;
    const phys2d_contact *contact = contacts_as_placed(&count);
    NEAR(count, 1, 0);
    NEAR(contact->depth, 0.1, 1e-6);
    NEAR(vec_distance(contact->normal, (Vec){0.6, -0.8}), 0, 1e-6);
    NEAR(vec_distance(contact->point, (Vec){1.39, 0.48}), 0, 0.0501);
}
END_TEST

START_TEST(two_faces_touch_at_the_ends_of_what_they_share) {
    begin_still();
    add_box(0.7, 0.98, 0.5, 0.5);
    add_box(0, 0, 1, 0.5);
    size_t count;
    const phys2d_contact *contacts = contacts_as_placed(&count);
    NEAR(count, 2, 0);
    NEAR(lesser(contacts[0].point.x, contacts[1].point.x), 0.2, 1e-5);
    NEAR(greater(contacts[0].point.x, contacts[1].point.x), 1, 1e-5);
    for (int i = 0; i < 2; i++) {
        NEAR(contacts[i].depth, 0.02, 1e-6);
        NEAR(contacts[i].normal.y, -1, 1e-6);
    }
}
END_TEST

static phys2d_piece placed_piece(const phys2d_body *body) {
    phys2d_piece piece = phys2d_get_piece(rig.model, number_of(body), 0);
    Vec rotation = {cos(body->angle), sin(body->angle)};
    for (int i = 0; i < piece.vertex_count; i++) {
        piece.vertices[i] = vec_add(body->position, vec_rotate(piece.vertices[i], rotation));
    }
    return piece;
}

static double overlap_along(const phys2d_piece *a, const phys2d_piece *b, Vec direction) {
    double front = -INFINITY, back = INFINITY;
    for (int i = 0; i < a->vertex_count; i++)
        front = greater(front, vec_dot(a->vertices[i], direction));
    for (int i = 0; i < b->vertex_count; i++)
        back = lesser(back, vec_dot(b->vertices[i], direction));
    return front - back + a->radius + b->radius;
}

/* By trying every direction, to within 1 mm. A negative depth is a distance. */
static double true_depth(const phys2d_piece *a, const phys2d_piece *b) {
    enum { DIRECTIONS = 4000 };
    Vec direction = {1, 0}, turn = {cos(2 * PI / DIRECTIONS), sin(2 * PI / DIRECTIONS)};
    double least = INFINITY;
    for (int i = 0; i < DIRECTIONS; i++, direction = vec_rotate(direction, turn)) {
        least = lesser(least, overlap_along(a, b, direction));
    }
    return least;
}

START_TEST(random_pairs_overlap_as_deeply_as_a_search_finds) {
    uint64_t seed = 11;
    int touching = 0;
    for (int round = 0; round < 2500; round++) {
        begin_still();
        phys2d_body *a = add_random_body(&seed, 0, 0, 0.5);
        phys2d_body *b = add_random_body(&seed, random_between(&seed, 0.25, 0.65), 0, 0.5);
        if (round % 3 == 0 && shape_in(a)->radius == 0) shape_in(a)->radius = 0.06;
        size_t count;
        const phys2d_contact *contacts = contacts_as_placed(&count);
        phys2d_piece first = placed_piece(a), second = placed_piece(b);
        double right = true_depth(&first, &second), deepest = 0;
        if (right > 0.04) continue;
        for (size_t i = 0; i < count; i++) {
            deepest = greater(deepest, contacts[i].depth);
            NEAR(vec_length(contacts[i].normal), 1, 1e-5);
            NEAR(overlap_along(&first, &second, contacts[i].normal), right, 0.006);
        }
        NEAR(deepest, greater(right, 0), 0.006);
        touching += right > 0.006;
    }
    HOLDS(touching > 150);
}
END_TEST

START_TEST(a_segment_bears_a_body_on_either_side) {
    FOR_EACH_SOLVER(solver) {
        for (int side = -1; side <= 1; side += 2) {
            begin_scene(solver);
            rig.scene.gravity.y *= side;
            phys2d_body *line = add_body(PHYS2D_SEGMENT, 0, 0),
                        *box = add_box(0, 0.7 * side, 0.4, 0.2);
            line->type = PHYS2D_STATIC;
            shape_in(line)->a.x = -2;
            shape_in(line)->b.x = 2;
            shape_in(box)->radius = 0.1;
            run_frames(90);
            NEAR(state_of(box).y, 0.3 * side, solver == PHYS2D_SUBSTEP ? 0.002 : 0.015);
        }
    }
}
END_TEST

START_TEST(a_loop_and_a_concave_cup_keep_a_shot_in) {
    static const Vec loop[] = {{-2, -2}, {2, -2}, {2, 2}, {-2, 2}};
    static const Vec cup[] = {{-2.1, 9}, {-2.1, -2.1}, {2.1, -2.1}, {2.1, 9},
                              {2, 9},    {2, -2},      {-2, -2},    {-2, 9}};
    for (int i = 0; i < 24; i++) {
        begin_scene(PHYS2D_SUBSTEP);
        phys2d_body *vessel = i % 2 ? add_outline(PHYS2D_CHAIN, loop, COUNT_OF(loop))
                                    : add_outline(PHYS2D_POLYGON, cup, COUNT_OF(cup));
        vessel->type = PHYS2D_STATIC;
        shape_in(vessel)->loop = true;
        phys2d_body *shot = i % 4 < 2 ? add_ball(0, 0, 0.05) : add_box(0, 0, 0.1, 0.03);
        int aim = i / 4;
        shot->velocity = (Vec){80.0 * (aim - 2), -160};
        run_frames(6);
        NEAR(state_of(shot).x, 0, 2);
        BETWEEN(state_of(shot).y, -2, 9);
    }
}
END_TEST

SUITE(engine_manifolds, two_circles_touch_on_the_line_of_centres,
      two_faces_touch_at_the_ends_of_what_they_share,
      random_pairs_overlap_as_deeply_as_a_search_finds, a_segment_bears_a_body_on_either_side,
      a_loop_and_a_concave_cup_keep_a_shot_in)
