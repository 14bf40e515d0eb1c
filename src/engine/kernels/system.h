/* The problem that the direct solver solves in each step; docs/method.md derives it.
 *
 * Every joint, limit, motor, spring and contact is one or more rows. Row i has a Jacobian J_i and
 * gives an impulse within bounds. The velocities u are those for which
 *
 *     M (u - free) = sum J_i' impulse_i,
 *     impulse_i = clamp(center_i - stiffness_i (J_i u + bias_i), lower_i, upper_i).
 *
 * A spring is such a row as it stands. A rigid row is made exact by moving its center to its
 * impulse after each iteration: the method of multipliers. */
#ifndef ENGINE_KERNELS_SYSTEM_H
#define ENGINE_KERNELS_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A number for each of a body's three freedoms: a velocity, an impulse or a mass. */
typedef struct {
    double x, y, angle, unused;
} Twist;

/* A row's Jacobian: its speed is a . u_a + b . u_b. */
typedef struct {
    Twist a, b;
} Gradient;

/* Only a row that is within its bounds stiffens the matrix. */
typedef enum { WITHIN_BOUNDS, AT_LOWER, AT_UPPER } RowState;

typedef struct {
    double center, stiffness, bias, lower, upper;
    double response; /* J M^-1 J': the speed that a unit impulse makes */
    double impulse, speed;
    double firmness; /* the most stiffness that a rigid row is given */
    /* Coulomb's law: if `normal_count` > 0, the bounds are this times the impulses of those rows.
     */
    double friction;
    int32_t first_normal;
    int32_t a, b;  /* bodies */
    int32_t block; /* of the matrix, where they couple */
    uint8_t normal_count, state;
    /* A row of four bodies is two, side by side and alike but for their gradients. Each has the
     * speed of both, and this is the way to the other: 1, -1, or 0 for a plain row. */
    int16_t twin;

    bool
        rigid; /* otherwise its stiffness and center stay as they are given, and it has no bounds */
} Row;

/* Three columns. */
typedef struct {
    Twist column[3];
} Block;

/* L D L' of M + sum stiffness J' J, in 3 by 3 blocks. Bodies are numbered in elimination order. */
typedef struct {
    const int32_t *column_start; /* by body, and one more: its first block */
    const int32_t *block_body;   /* by block: its row, rising within a column */
    Block *blocks;               /* and a spare one, for rows with a fixed body and for scratch */
    Block *diagonal;             /* by body, straight after those */
    Block *elastic;              /* room for a copy of both, if any row is not rigid */
    size_t block_count, update_count;
} Factor;

/* How wrong the worst rigid row is, as speeds: in its own speed, and in its impulse's being out of
 * bounds. */
typedef struct {
    double speed, impulse;
} Residual;

/* Of a System's scale: an impulse that is further out of bounds than this must not be left so. */
#define DOUBTFUL 0.01
/* Each iteration costs as much as the first and gains less, so each loosens the tolerances by this.
 */
#define LOOSENING 2.5
/* A System's `joining`, unless it has reason to be softer. */
#define JOINING 10.0
/* A row that was loaded starts with a stiffness of so many times the mass that it held up. */
#define LEAST_CONFIDENCE 10.0
#define MOST_CONFIDENCE 1e6

typedef struct {
    /* Bodies from `unknown_count` on cannot be pushed, and keep their velocities. */
    int32_t unknown_count, body_count, row_count;
    const Twist *mass, *inverse_mass, *free;
    Twist *velocity, *step;
    const Gradient *gradients;
    Row *rows;
    int32_t *rigid, rigid_count; /* room in which `begin` lists the rows that are rigid */
    Factor factor;
    bool from_rest; /* for the next `begin`: there is no warm start, and the bodies probably stay
                       put */
    bool factored;  /* for the rows' present states */
    int32_t iterations, factorisations; /* since it began */
    double confidence;                  /* for rows that were loaded */
    double joining; /* the stiffness with which any other row joins, in its effective masses */
    double scale;   /* the largest speed that a row has to undo */
    Residual residual;
    double work, most_work; /* in units of about one multiplication of two blocks */
} System;

typedef struct {
    Residual tolerance;   /* at first */
    double loosest_speed; /* that the tolerance may grow to */
    int most_iterations;
    bool polish;  /* go on past the tolerance, for as long as that needs no new factor */
    bool passive; /* if it fails, give an answer that at least adds no energy */
} Accuracy;

typedef struct {
    /* Give each row its response; its speed at the present velocities. */
    void (*measure_responses)(const System *system);
    void (*measure_speeds)(const System *system);
    /* Starts from the rows' centers and the present velocities. */
    void (*begin)(System *system);
    /* Iterates at least once. Returns whether every speed ended within the loosest tolerance. */
    bool (*refine)(System *system, const Accuracy *accuracy);
} SystemKernels;

_Static_assert(sizeof(Twist) == 4 * sizeof(double), "one load takes a Twist");

#endif
