/* The bodies' part of a small step: half a kick, a drift, and the other half.
 *
 * Whatever contacts add to a velocity is also added to that body's kick, so the next kick already
 * holds their warm start and no pass has to apply it. */
#include "engine/kernels/set.h"

enum { FLOATS_PER_ITEM = 8 };

#define EACH_WIDE for (size_t i = begin * FLOATS_PER_ITEM; i < end * FLOATS_PER_ITEM; i += WIDTH)

KERNEL Wide get(const Row *rows, size_t i) { return load((const float *)(const void *)rows + i); }
KERNEL void put(Row *rows, size_t i, Wide value) { store((float *)(void *)rows + i, value); }

/* Forgets the contacts' part of the kick, for a warm-start pass to put it back afresh. */
static void restart(void *context, size_t begin, size_t end) {
    const BodyRows rows = ((const Solver *)context)->rows;
    EACH_WIDE {
        put(rows.kick, i, get(rows.push, i));
        put(rows.mark, i, get(rows.velocity, i));
    }
}

static void kick(void *context, size_t begin, size_t end) {
    const BodyRows rows = ((const Solver *)context)->rows;
    EACH_WIDE {
        Wide velocity = get(rows.velocity, i);
        /* The last pass changed the impulse of a whole step; a kick is half of one. */
        Wide change = get(rows.kick, i) + 0.5F * (velocity - get(rows.mark, i));
        if (rows.decay) velocity *= get(rows.decay, i);
        put(rows.kick, i, change);
        put(rows.velocity, i, velocity + change);
        put(rows.mark, i, velocity + change);
    }
}

static void drift(void *context, size_t begin, size_t end) {
    const BodyRows rows = ((const Solver *)context)->rows;
    float step = ((const Solver *)context)->step;
    EACH_WIDE {
        Wide velocity = get(rows.velocity, i);
        Wide change = get(rows.kick, i) + (velocity - get(rows.mark, i));
        put(rows.travel, i, get(rows.travel, i) + step * velocity);
        velocity += change;
        if (rows.decay) velocity *= get(rows.decay, i);
        put(rows.kick, i, change);
        put(rows.velocity, i, velocity);
        put(rows.mark, i, velocity);
    }
}

/* Keeps what joints have just added out of the kick: they turn, so they warm-start themselves. */
static void mark(void *context, size_t begin, size_t end) {
    const BodyRows rows = ((const Solver *)context)->rows;
    EACH_WIDE put(rows.mark, i, get(rows.velocity, i));
}

const BodyKernels OF_SET(body_kernels) = {restart, kick, drift, mark};
