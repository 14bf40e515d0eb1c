/* The Newton method, its ordering and its factor, against a method too slow to be clever. */
#include "engine/direct/ordering.h"
#include "engine/kernels/kernels.h"
#include "engine/rig.h"

enum { BODIES = 10, ROWS = 24, FIXED = BODIES };

typedef struct {
    Twist mass[BODIES + 1], inverse_mass[BODIES + 1], free[BODIES + 1];
    Twist velocity[BODIES + 1], step[BODIES + 1];
    Row rows[ROWS];
    int32_t rigid[ROWS], row_count;
    Gradient gradients[ROWS];
    Block blocks[BODIES * BODIES], elastic[BODIES * BODIES];
} Arrays;

static Twist random_twist(uint64_t *seed) {
    Twist twist = {0};
    twist.x = random_between(seed, -1, 1);
    twist.y = random_between(seed, -1, 1);
    twist.angle = random_between(seed, -1, 1);
    return twist;
}

static void free_ordering(Ordering *ordering) {
    array_free(&ordering->edges);
    array_free(&ordering->place);
    array_free(&ordering->column_start);
    array_free(&ordering->block_body);
    array_free(&ordering->twigs);
    array_free(&ordering->vertices);
    array_free(&ordering->waiting);
    array_free(&ordering->queues);
    array_free(&ordering->pool);
}

/* Springs, stops and brakes in turn. Standing still breaks none, so there is an answer. */
static Row random_row(uint64_t *seed, int kind) {
    Row row = {.lower = -INFINITY, .upper = INFINITY, .firmness = 1e7, .rigid = kind > 0};
    row.a = random_below(seed, BODIES);
    row.b = (row.a + 1 + random_below(seed, BODIES)) % (BODIES + 1);
    row.stiffness = row.rigid ? row.firmness : random_between(seed, 0.1, 10);
    if (kind < 2) row.bias = random_between(seed, 0, 0.2);
    if (kind == 1) row.lower = 0;
    if (kind == 2) row.lower = -(row.upper = random_between(seed, 0.1, 2));
    return row;
}

/* From forests to graphs with many loops, and from any first guess. */
static void invent_problem(uint64_t seed, Arrays *arrays, Ordering *ordering) {
    arrays->row_count = ROWS - random_below(&seed, ROWS);
    for (int i = 0; i < BODIES; i++) {
        double mass = random_between(&seed, 0.2, 5), inertia = random_between(&seed, 0.2, 5);
        arrays->mass[i] = (Twist){mass, mass, inertia, 0};
        arrays->inverse_mass[i] = (Twist){1 / mass, 1 / mass, 1 / inertia, 0};
        arrays->free[i] = random_twist(&seed);
        arrays->velocity[i] = random_twist(&seed);
    }
    for (int i = 0; i < arrays->row_count; i++) {
        Row row = arrays->rows[i] = random_row(&seed, i % 3);
        arrays->gradients[i].a = random_twist(&seed);
        arrays->gradients[i].b = random_twist(&seed);
        if (row.b != FIXED) HOLDS(array_push(&ordering->edges, (GraphEdge){row.a, row.b}));
    }
    HOLDS(order_by_minimum_degree(ordering, INFINITY));
    for (Row *row = arrays->rows; row < arrays->rows + arrays->row_count; row++) {
        row->a = ordering->place.items[row->a];
        if (row->b != FIXED) row->b = ordering->place.items[row->b];
        row->block = block_between(ordering, row->a, row->b);
    }
}

static double dot(Twist a, Twist b) { return a.x * b.x + a.y * b.y + a.angle * b.angle; }

static Twist pushed(Twist velocity, Twist push, Twist inverse_mass, double impulse) {
    return (Twist){velocity.x + impulse * push.x * inverse_mass.x,
                   velocity.y + impulse * push.y * inverse_mass.y,
                   velocity.angle + impulse * push.angle * inverse_mass.angle, 0};
}

/* Projected Gauss-Seidel, until nothing changes. */
static void solve_slowly(const Arrays *arrays, Twist velocity[BODIES + 1]) {
    double impulses[ROWS] = {0};
    for (int i = 0; i <= BODIES; i++) velocity[i] = arrays->free[i];
    for (double moved = 1; moved > 1e-11;) {
        moved = 0;
        for (int i = 0; i < arrays->row_count; i++) {
            const Row *row = &arrays->rows[i];
            Twist a = arrays->gradients[i].a, b = arrays->gradients[i].b, still = {0};
            Twist of_a = arrays->inverse_mass[row->a], of_b = arrays->inverse_mass[row->b];
            double give = row->rigid ? 0 : 1 / row->stiffness;
            double response = dot(a, pushed(still, a, of_a, 1)) + dot(b, pushed(still, b, of_b, 1));
            double error = dot(a, velocity[row->a]) + dot(b, velocity[row->b]) + row->bias +
                           give * impulses[i];
            double change = clamp(impulses[i] - error / (response + give), row->lower, row->upper) -
                            impulses[i];
            impulses[i] += change;
            velocity[row->a] = pushed(velocity[row->a], a, of_a, change);
            velocity[row->b] = pushed(velocity[row->b], b, of_b, change);
            moved = greater(moved, fabs(change));
        }
    }
}

static bool solve_by_newton(Arrays *arrays, const Ordering *ordering) {
    System system = {.unknown_count = BODIES,
                     .body_count = BODIES + 1,
                     .row_count = arrays->row_count,
                     .mass = arrays->mass,
                     .inverse_mass = arrays->inverse_mass,
                     .free = arrays->free,
                     .velocity = arrays->velocity,
                     .step = arrays->step,
                     .gradients = arrays->gradients,
                     .rows = arrays->rows,
                     .rigid = arrays->rigid,
                     .factor = {ordering->column_start.items, ordering->block_body.items,
                                arrays->blocks, arrays->blocks + ordering->block_body.count + 1,
                                arrays->elastic, ordering->block_body.count,
                                ordering->update_count},
                     .confidence = LEAST_CONFIDENCE,
                     .joining = JOINING,
                     .most_work = INFINITY};
    const Accuracy accuracy = {{1e-7, 1e-12}, 1e-7, 50, false, false};
    kernels_scalar.system->begin(&system);
    return kernels_scalar.system->refine(&system, &accuracy);
}

START_TEST(random_problems_get_the_slow_methods_answer) {
    FOR_EACH_SEED(seed, 1000) {
        Arrays arrays = {0};
        Ordering ordering = {.count = BODIES};
        invent_problem(seed, &arrays, &ordering);
        Twist right[BODIES + 1];
        solve_slowly(&arrays, right);
        HOLDS(solve_by_newton(&arrays, &ordering));
        for (int i = 0; i < BODIES; i++) {
            NEAR(arrays.velocity[i].x, right[i].x, 1e-4);
            NEAR(arrays.velocity[i].y, right[i].y, 1e-4);
            NEAR(arrays.velocity[i].angle, right[i].angle, 1e-4);
        }
        free_ordering(&ordering);
    }
}
END_TEST

START_TEST(a_tree_factorises_with_a_block_for_each_edge) {
    FOR_EACH_SEED(round, 20) {
        uint64_t seed = round;
        Ordering ordering = {.count = 500};
        for (int i = 1; i < ordering.count; i++)
            HOLDS(array_push(&ordering.edges, (GraphEdge){i, random_below(&seed, i)}));
        HOLDS(order_by_minimum_degree(&ordering, INFINITY));
        HOLDS(ordering.block_body.count == ordering.edges.count);
        free_ordering(&ordering);
    }
}
END_TEST

SUITE(engine_newton, random_problems_get_the_slow_methods_answer,
      a_tree_factorises_with_a_block_for_each_edge)
