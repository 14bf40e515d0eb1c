/* The linear problem that a System is while no row changes state: its matrix, its right side and
 * the step that solves it.
 *
 * Hot loops read a copy of the System, `own`, which no store of a vector can alias. */
#ifndef ENGINE_KERNELS_LINEAR_H
#define ENGINE_KERNELS_LINEAR_H

#include "engine/kernels/cholesky.h"

KERNEL double speed_along(const Gradient *gradient, const Row *row, const Twist *velocity) {
    Double4 terms =
        READ(gradient->a) * READ(velocity[row->a]) + READ(gradient->b) * READ(velocity[row->b]);
    if (__builtin_expect(row->twin != 0, 0)) {
        gradient += row->twin, row += row->twin;
        terms +=
            READ(gradient->a) * READ(velocity[row->a]) + READ(gradient->b) * READ(velocity[row->b]);
    }
    return SUM(terms);
}

KERNEL void add_impulse(const Gradient *gradient, const Row *row, double impulse, Twist *sums) {
    Twist *a = &sums[row->a], *b = &sums[row->b];
    VECTOR(*a) += READ(gradient->a) * impulse;
    VECTOR(*b) += READ(gradient->b) * impulse;
}

KERNEL double unclamped(const Row *row, double speed) {
    return row->center - row->stiffness * (speed + row->bias);
}

KERNEL double impulse_in_state(const Row *row, double speed) {
    if (row->state == WITHIN_BOUNDS) return unclamped(row, speed);
    return row->state == AT_LOWER ? row->lower : row->upper;
}

/* block += left right'. */
KERNEL void add_outer(Block *block, const Double4 *left, const Twist *right) {
    VECTOR(block->column[0]) += *left * right->x;
    VECTOR(block->column[1]) += *left * right->y;
    VECTOR(block->column[2]) += *left * right->angle;
}

/* The terms between a row's bodies and its twin's. */
static void add_twins(const System *system, const Row rows[2], const Gradient gradients[2]) {
    const Factor *factor = &system->factor;
    for (int pair = 0; pair < 8; pair++) {
        int own = pair & 1, other = !own;
        int32_t body = pair & 2 ? rows[own].b : rows[own].a,
                column = pair & 4 ? rows[other].b : rows[other].a;
        if (body < column || body >= system->unknown_count) continue;
        int32_t block = factor->column_start[column];
        while (body != column && factor->block_body[block] != body) block++;
        Double4 left = READ(*(pair & 2 ? &gradients[own].b : &gradients[own].a)) * rows->stiffness;
        add_outer(body == column ? &factor->diagonal[body] : &factor->blocks[block], &left,
                  pair & 4 ? &gradients[other].b : &gradients[other].a);
    }
}

/* `early` is the body that is eliminated first. */
KERNEL void add_terms(const Factor *factor, const Row *row, int32_t early, int32_t late,
                      const Twist *of_early, const Twist *of_late) {
    Block *first = &factor->diagonal[early], *between = &factor->blocks[row->block],
          *second = &factor->diagonal[late];
    Double4 stiff_early = READ(*of_early) * row->stiffness,
            stiff_late = READ(*of_late) * row->stiffness;
    const Twist by = *of_early;
    add_outer(first, &stiff_early, &by);
    add_outer(between, &stiff_late, &by);
    add_outer(second, &stiff_late, of_late);
}

/* Adds stiffness J' J. */
KERNEL void add_to_matrix(const System *system, const Factor *factor, const Row *row,
                          const Gradient *gradient) {
    if (__builtin_expect(row->twin > 0, 0)) add_twins(system, row, gradient);
    if (row->a < row->b)
        add_terms(factor, row, row->a, row->b, &gradient->a, &gradient->b);
    else
        add_terms(factor, row, row->b, row->a, &gradient->b, &gradient->a);
}

static void assemble_elastic(const System *system) {
    const System own = *system;
    Block *diagonal = own.factor.diagonal;
    memset(own.factor.blocks, 0, (own.factor.block_count + 1) * sizeof(Block));
    for (ptrdiff_t body = 0; body < own.body_count; body++) {
        Double4 mass = READ(own.mass[body]);
        VECTOR(diagonal[body].column[0]) = mass * (Double4){1, 0, 0, 0};
        VECTOR(diagonal[body].column[1]) = mass * (Double4){0, 1, 0, 0};
        VECTOR(diagonal[body].column[2]) = mass * (Double4){0, 0, 1, 0};
    }
    if (own.rigid_count == own.row_count) return;
    const Gradient *gradient = own.gradients;
    for (const Row *row = own.rows; row < own.rows + own.row_count; row++, gradient++) {
        if (!row->rigid) add_to_matrix(system, &own.factor, row, gradient);
    }
}

/* The elastic rows never change, so their part is kept if the rigid ones may. */
static void assemble(const System *system) {
    const System own = *system;
    size_t size = (own.factor.block_count + 1 + (size_t)own.body_count) * sizeof(Block);
    bool kept = own.rigid_count > 0 && own.rigid_count < own.row_count;
    if (kept && own.factorisations > 0) {
        memcpy(own.factor.blocks, own.factor.elastic, size);
    } else {
        assemble_elastic(system);
        if (kept) memcpy(own.factor.elastic, own.factor.blocks, size);
    }
    for (const int32_t *index = own.rigid; index < own.rigid + own.rigid_count; index++) {
        if (own.rows[*index].state == WITHIN_BOUNDS)
            add_to_matrix(system, &own.factor, &own.rows[*index], &own.gradients[*index]);
    }
}

/* Substitutes forward as it goes, which fills the waits for its divisions. */
static void factorise(System *system) {
    assemble(system);
    const Factor factor = system->factor;
    const Twist *mass = system->mass;
    Twist *step = system->step;
    for (ptrdiff_t body = 0, count = system->unknown_count; body < count; body++) {
        const Pivot pivot = factor_pivot(&factor.diagonal[body], &mass[body]);
        eliminate(&factor, body, pivot);
        substitute_forward(&factor, body, pivot, step);
    }
    system->factored = true;
    system->factorisations++;
    system->work += (double)factor.update_count + system->row_count + 8.0 * system->unknown_count;
}

/* Leaves in `step` the impulse on each body that its velocity does not yet show. */
static void sum_imbalance(const System *system) {
    const System own = *system;
    for (ptrdiff_t body = 0; body < own.body_count; body++) {
        VECTOR(own.step[body]) =
            READ(own.mass[body]) * (READ(own.free[body]) - READ(own.velocity[body]));
    }
    const Gradient *gradient = own.gradients;
    for (const Row *row = own.rows; row < own.rows + own.row_count; row++, gradient++)
        add_impulse(gradient, row, impulse_in_state(row, speed_along(gradient, row, own.velocity)),
                    own.step);
}

/* After a step all is in balance, until a rigid row's center, state or stiffness changes. */
static void renew_imbalance(const System *system) {
    const System own = *system;
    memset(own.step, 0, (size_t)own.body_count * sizeof(Twist));
    for (const int32_t *index = own.rigid; index < own.rigid + own.rigid_count; index++) {
        const Row *row = &own.rows[*index];
        add_impulse(&own.gradients[*index], row, impulse_in_state(row, row->speed) - row->impulse,
                    own.step);
    }
}

/* Changes the velocities so as to solve the problem, if no row changes state. */
static void take_step(System *system) {
    const System own = *system;
    for (ptrdiff_t body = 0; own.factored && body < own.unknown_count; body++)
        substitute_forward(&own.factor, body, pivot_at(&own.factor, body), own.step);
    if (!own.factored) factorise(system);
    substitute_back(&own.factor, own.unknown_count, own.step, own.velocity);
    system->work +=
        2.0 * ((double)own.factor.block_count + own.row_count + 2.0 * own.unknown_count);
}

static void measure_speeds(const System *system) {
    const System own = *system;
    const Gradient *gradient = own.gradients;
    for (Row *row = own.rows; row < own.rows + own.row_count; row++, gradient++)
        row->speed = speed_along(gradient, row, own.velocity);
}

static void update_elastic_rows(const System *system) {
    const System own = *system;
    const Gradient *gradient = own.gradients;
    for (Row *row = own.rows; row < own.rows + own.row_count; row++, gradient++) {
        if (row->rigid) continue;
        row->speed = speed_along(gradient, row, own.velocity);
        row->impulse = unclamped(row, row->speed);
    }
}

KERNEL double response_of(const Gradient *gradient, const Row *row, const Twist *inverse_mass) {
    Double4 terms = READ(gradient->a) * READ(gradient->a) * READ(inverse_mass[row->a]) +
                    READ(gradient->b) * READ(gradient->b) * READ(inverse_mass[row->b]);
    return SUM(terms);
}

static void measure_responses(const System *system) {
    const System own = *system;
    const Gradient *gradient = own.gradients;
    for (Row *row = own.rows; row < own.rows + own.row_count; row++, gradient++)
        row->response = response_of(gradient, row, own.inverse_mass);
}

#endif
