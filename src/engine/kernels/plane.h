/* Wide plane vectors, and the small functions that kernels share. */
#ifndef ENGINE_KERNELS_PLANE_H
#define ENGINE_KERNELS_PLANE_H

#include "engine/kernels/wide.h"

#define ZERO ((Wide){0})

typedef struct {
    Wide x, y;
} Wide2;

KERNEL Wide2 first_two(Quad quad) { return (Wide2){quad.x, quad.y}; }
KERNEL Wide2 last_two(Quad quad) { return (Wide2){quad.z, quad.w}; }
KERNEL Wide2 add(Wide2 a, Wide2 b) { return (Wide2){a.x + b.x, a.y + b.y}; }
KERNEL Wide2 sub(Wide2 a, Wide2 b) { return (Wide2){a.x - b.x, a.y - b.y}; }
KERNEL Wide2 scale(Wide2 a, Wide factor) { return (Wide2){a.x * factor, a.y * factor}; }
KERNEL Wide2 negate(Wide2 a) { return (Wide2){-a.x, -a.y}; }
KERNEL Wide2 left(Wide2 a) { return (Wide2){-a.y, a.x}; }
KERNEL Wide2 right(Wide2 a) { return (Wide2){a.y, -a.x}; }
KERNEL Wide dot(Wide2 a, Wide2 b) { return a.x * b.x + a.y * b.y; }
KERNEL Wide cross(Wide2 a, Wide2 b) { return a.x * b.y - a.y * b.x; }

KERNEL Wide2 pick2(Mask mask, Wide2 yes, Wide2 no) {
    return (Wide2){pick(mask, yes.x, no.x), pick(mask, yes.y, no.y)};
}

KERNEL Wide2 rotate(Wide2 a, Wide2 by) {
    return (Wide2){by.x * a.x - by.y * a.y, by.y * a.x + by.x * a.y};
}

KERNEL Wide2 unrotate(Wide2 a, Wide2 by) { return (Wide2){dot(by, a), cross(by, a)}; }

KERNEL Wide within(Wide value, Wide bound) { return least(most(value, -bound), bound); }
KERNEL Wide inverse_or_zero(Wide value) { return keep(value > 0, 1 / value); }

/* Straight up where there is no direction to be had. */
KERNEL Wide2 unit_of(Wide2 a, Wide length) {
    return pick2(length > 1e-18F, scale(a, 1 / length), (Wide2){ZERO, splat(1)});
}

/* (cosine - 1, sine): `rotate` by this gives how far a turn moves a point, to full precision
 * however small the turn. */
KERNEL Wide2 turn_by(Wide angle) {
    const float rounder = 0x1.8p23F, turn = (float)(2 * PI);
    Wide turns = (angle * (1 / turn) + rounder) - rounder;
    Wide x = within((angle - turns * turn) * 0.5F, splat(1.6F)), y = x * x, y2 = y * y;
    Wide sine = x + (x * y) * ((-1.0F / 6 + y * (1.0F / 120)) +
                               y2 * ((-1.0F / 5040 + y * (1.0F / 362880)) - y2 * 2.47e-8F));
    Wide cosine = 1 + y * ((-0.5F + y * (1.0F / 24)) +
                           y2 * ((-1.0F / 720 + y * (1.0F / 40320)) - y2 * 2.705e-7F));
    return (Wide2){-2 * sine * sine, 2 * sine * cosine};
}

KERNEL Wide2 rotation_by(Wide angle) { return add(turn_by(angle), (Wide2){splat(1), ZERO}); }

#endif
