/* A sparse L D L' factorisation in 3 by 3 blocks. A column of a block is one vector of four
 * doubles, and every sum has a written order, so all instruction sets give the same bits. */
#ifndef ENGINE_KERNELS_CHOLESKY_H
#define ENGINE_KERNELS_CHOLESKY_H

#include "engine/kernels/system.h"
#include "engine/kernels/wide.h"

typedef double Double4
    __attribute__((vector_size(sizeof(Twist)), aligned(sizeof(double)), may_alias));

/* Macros, since a function cannot pass so wide a vector on every target. */
#define VECTOR(twist) (*(Double4 *)(void *)&(twist))
#define READ(twist) (*(const Double4 *)(const void *)&(twist))
#define SUM(vector) (((vector)[0] + (vector)[1]) + (vector)[2])

/* A factored diagonal block keeps 1 / D in its first column, and L below the diagonal in its
 * second. It is passed in single numbers: a wide load of narrow stores would stall. */
typedef struct {
    double x, y, angle;
    double yx, ax, ay;
} Pivot;

/* No pivot of M + J' R J is below the mass, whatever rounding says. Each is kept multiplied by
 * those before it, so that no division waits for another. */
KERNEL Pivot factor_pivot(Block *block, const Twist *mass) {
    Twist *column = block->column;
    double first = greater(column[0].x, mass->x), xy = column[0].y, xa = column[0].angle;
    double second = greater(first * column[1].y - xy * xy, first * mass->y);
    double coupled = first * column[1].angle - xy * xa, both = first * second;
    double third = greater(second * (first * column[2].angle - xa * xa) - coupled * coupled,
                           both * mass->angle);
    double x = 1 / first, per_second = 1 / second, y = first * per_second, angle = both / third;
    double yx = xy * x, ax = xa * x, ay = coupled * per_second;
    column[0].x = x, column[0].y = y, column[0].angle = angle;
    column[1].x = yx, column[1].y = ax, column[1].angle = ay;
    return (Pivot){x, y, angle, yx, ax, ay};
}

/* target -= left right'. */
KERNEL void subtract_product(Block *target, const Block *left, const Block *right) {
    Double4 x = READ(left->column[0]), y = READ(left->column[1]), angle = READ(left->column[2]);
    const Twist *by = right->column;
    VECTOR(target->column[0]) -= (x * by[0].x + y * by[1].x) + angle * by[2].x;
    VECTOR(target->column[1]) -= (x * by[0].y + y * by[1].y) + angle * by[2].y;
    VECTOR(target->column[2]) -= (x * by[0].angle + y * by[1].angle) + angle * by[2].angle;
}

/* From the last block of the column to the first, so that those below each are already L's. */
KERNEL void eliminate(const Factor *factor, ptrdiff_t body, Pivot pivot) {
    ptrdiff_t first = factor->column_start[body], end = factor->column_start[body + 1];
    Block *scaled = &factor->blocks[factor->block_count]; /* L D, in the spare block */
    for (ptrdiff_t at = end - 1; at >= first; at--) {
        Block *block = &factor->blocks[at];
        Double4 x = READ(block->column[0]), y = READ(block->column[1]) - x * pivot.yx;
        Double4 angle = (READ(block->column[2]) - x * pivot.ax) - y * pivot.ay;
        VECTOR(scaled->column[0]) = x;
        VECTOR(scaled->column[1]) = y;
        VECTOR(scaled->column[2]) = angle;
        VECTOR(block->column[0]) = x * pivot.x;
        VECTOR(block->column[1]) = y * pivot.y;
        VECTOR(block->column[2]) = angle * pivot.angle;
        ptrdiff_t later = factor->block_body[at], target = factor->column_start[later];
        subtract_product(&factor->diagonal[later], block, scaled);
        for (ptrdiff_t below = at + 1; below < end; below++) {
            while (factor->block_body[target] != factor->block_body[below]) target++;
            subtract_product(&factor->blocks[target++], &factor->blocks[below], scaled);
        }
    }
}

KERNEL Pivot pivot_at(const Factor *factor, ptrdiff_t body) {
    const Twist *column = factor->diagonal[body].column;
    return (Pivot){column[0].x, column[0].y, column[0].angle,
                   column[1].x, column[1].y, column[1].angle};
}

/* One column of replacing `vector` by (L D)^-1 vector. */
KERNEL void substitute_forward(const Factor *factor, ptrdiff_t body, Pivot pivot, Twist *vector) {
    double x = vector[body].x, y = vector[body].y - pivot.yx * x;
    double angle = (vector[body].angle - pivot.ax * x) - pivot.ay * y;
    for (ptrdiff_t at = factor->column_start[body], end = factor->column_start[body + 1]; at < end;
         at++) {
        const Twist *column = factor->blocks[at].column;
        VECTOR(vector[factor->block_body[at]]) -=
            (READ(column[0]) * x + READ(column[1]) * y) + READ(column[2]) * angle;
    }
    vector[body].x = x * pivot.x, vector[body].y = y * pivot.y,
    vector[body].angle = angle * pivot.angle;
}

/* Replaces `vector` by L'^-1 vector, and adds that to `sum`. */
KERNEL void substitute_back(const Factor *factor, int32_t count, Twist *vector, Twist *sum) {
    for (ptrdiff_t body = count - 1, at = (ptrdiff_t)factor->block_count - 1; body >= 0; body--) {
        Double4 of_x = {0}, of_y = {0}, of_angle = {0};
        for (ptrdiff_t first = factor->column_start[body]; at >= first; at--) {
            const Twist *column = factor->blocks[at].column;
            Double4 later = READ(vector[factor->block_body[at]]);
            of_x += READ(column[0]) * later;
            of_y += READ(column[1]) * later;
            of_angle += READ(column[2]) * later;
        }
        const Pivot pivot = pivot_at(factor, body);
        double angle = vector[body].angle - SUM(of_angle);
        double y = (vector[body].y - SUM(of_y)) - pivot.ay * angle;
        double x = ((vector[body].x - SUM(of_x)) - pivot.ax * angle) - pivot.yx * y;
        VECTOR(sum[body]) += VECTOR(vector[body]) = (Double4){x, y, angle, 0};
    }
}

#endif
