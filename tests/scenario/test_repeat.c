#include "scenario/loading.h"

#include <math.h>

#define REPEATED(repeat)                                                                           \
    "{'bodies': [{'id': 'b', 'position': [10, 20], " CIRCLE ", 'repeat': {" repeat "}}]}"

START_TEST(a_grid_fills_row_by_row) {
    const Scenario *scenario = load(REPEATED("'count': 5, 'columns': 2, 'step': [2, 3]"));
    const phys2d_body *bodies = scenario->scene.bodies;
    assert_vector(bodies[1].position, 12, 20);
    assert_vector(bodies[4].position, 10, 26);
    ck_assert_str_eq(scenario->body_ids[4], "b_4");
    ck_assert_ptr_eq(bodies[0].shapes, bodies[4].shapes);
    assert_vector(load(REPEATED("'count': 5, 'step': [2, 3]"))->scene.bodies[4].position, 18, 20);
    ck_assert_int_eq(load(REPEATED("'count': 0"))->scene.body_count, 0);
}
END_TEST

START_TEST(a_pyramid_narrows) {
    const phys2d_body *bodies =
        load(REPEATED("'count': 6, 'layout': 'pyramid', 'step': [2, 1]"))->scene.bodies;
    assert_vector(bodies[2].position, 14, 20);
    assert_vector(bodies[3].position, 11, 21);
    assert_vector(bodies[5].position, 12, 22);
}
END_TEST

static const char cloud[] =
    REPEATED("'count': 4000, 'spread': {'position': [1, 0], 'velocity': 2, 'size': 0.5}");

START_TEST(spread_is_uniform_and_uncorrelated) {
    const phys2d_scene *scene = &load(cloud)->scene;
    double sum = 0, squares = 0, products = 0;
    for (int32_t i = 0; i < scene->body_count; i++) {
        const phys2d_body *body = &scene->bodies[i];
        double x = body->position.x - 10;
        ck_assert(fabs(x) <= 1 && body->position.y == 20 && fabs(body->velocity.y) <= 2 &&
                  fabs(body->shapes->radius - 0.5) <= 0.25);
        sum += x;
        squares += x * x;
        products += x * (body->shapes->radius - 0.5) / 0.25;
    }
    /* Four standard errors each. */
    ck_assert_double_eq_tol(sum / scene->body_count, 0, 0.037);
    ck_assert_double_eq_tol(squares / scene->body_count, 1.0 / 3, 0.019);
    ck_assert_double_eq_tol(products / scene->body_count, 0, 0.021);
}
END_TEST

static double ninth_x(const char *settings) {
    return load_with(cloud, settings)->scene.bodies[9].position.x;
}

START_TEST(draws_depend_only_on_the_seeds_and_the_index) {
    double x = ninth_x(NULL);
    ck_assert(ninth_x("bodies.b.repeat.count=10 bodies.b.repeat.spread.size=0 bodies.b.id=c") == x);
    ck_assert(ninth_x("seed=2") != x);
    ck_assert(ninth_x("bodies.b.repeat.seed=1") != x);
    ck_assert(ninth_x("seed=0 bodies.b.repeat.seed=1") != x);
}
END_TEST

SUITE(scenario_repeat, a_grid_fills_row_by_row, a_pyramid_narrows,
      spread_is_uniform_and_uncorrelated, draws_depend_only_on_the_seeds_and_the_index)
