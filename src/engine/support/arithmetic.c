#include "engine/support/arithmetic.h"

typedef double Double2 __attribute__((vector_size(2 * sizeof(double))));

/* Both Taylor series, side by side: good to the last bit or two for |x| <= pi / 4. */
static Vec direction_near_zero(double x) {
    static const Double2 terms[] = {{-1.0 / 2, -1.0 / 6},
                                    {1.0 / 24, 1.0 / 120},
                                    {-1.0 / 720, -1.0 / 5040},
                                    {1.0 / 40320, 1.0 / 362880},
                                    {-1.0 / 3628800, -1.0 / 39916800},
                                    {1.0 / 479001600, 1.0 / 6227020800},
                                    {-1.0 / 87178291200, -1.0 / 1307674368000},
                                    {1.0 / 20922789888000, 0}};
    Double2 y = {x * x, x * x}, y2 = y * y, first = {1, x};
    Double2 rest = (terms[0] + y * terms[1]) + y2 * (terms[2] + y * terms[3]) +
                   (y2 * y2) * ((terms[4] + y * terms[5]) + y2 * (terms[6] + y * terms[7]));
    Double2 sum = first + first * y * rest;
    return (Vec){sum[0], sum[1]};
}

phys2d_vec phys2d_direction(double angle) {
    static const Vec quarter_turns[4] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    if (fabs(angle) < 0.75) return direction_near_zero(angle);
    if (!(fabs(angle) < 1e8)) {
        angle = fmod(angle, 2 * PI); /* exact, so the same everywhere */
        if (isnan(angle)) return (Vec){angle, angle};
    }
    double quarters = (angle * (2 / PI) + ROUNDER) - ROUNDER;
    /* pi / 2 in three parts, the first two short enough for their products to be exact. */
    double rest = angle - quarters * 0x1.921fb5p0;
    rest = (rest - quarters * 0x1.110b46p-26) - quarters * 0x1.1a62633145c07p-54;
    return vec_rotate(direction_near_zero(rest), quarter_turns[(uint32_t)(int32_t)quarters & 3]);
}

double phys2d_exp(double x) {
    if (isnan(x)) return x;
    x = clamp(x, -800, 800);
    double doublings = (x * 0x1.71547652b82fep0 + ROUNDER) - ROUNDER;
    double rest = (x - doublings * 0x1.62e42feep-1) - doublings * 0x1.a39ef35793c76p-33;
    double sum = 1;
    for (int term = 14; term > 0; term--) sum = 1 + sum * (rest / term);
    return ldexp(sum, (int)doublings);
}

double angle_of(Vec direction) {
    double quarter = 0;
    if (direction.x < 0) {
        quarter = direction.y < 0 ? -PI / 2 : PI / 2;
        direction = direction.y < 0 ? vec_left(direction) : vec_right(direction);
    }
    /* Each round bisects the angle, until the series is short. */
    for (int round = 0; round < 4; round++) direction.x += vec_length(direction);
    double tangent = direction.y / direction.x, sum = 0;
    for (int power = 17; power > 0; power -= 2) sum = 1.0 / power - tangent * tangent * sum;
    return quarter + 16 * tangent * sum;
}
