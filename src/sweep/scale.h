/* One axis of a chart: where a value falls, and which values are labelled. */
#ifndef SWEEP_SCALE_H
#define SWEEP_SCALE_H

#include <stdbool.h>
#include <stddef.h>

enum { SCALE_MAX_TICKS = 12 };

/* What an axis has to show. Start from {0}. */
typedef struct {
    size_t count, positive_count;
    double low, high, least_positive;
} Extent;

void extent_add(Extent *extent, double value); /* ignores what is not finite */

typedef struct {
    double value;
    char label[32];
} Tick;

typedef struct {
    bool logarithmic;
    bool
        has_floor; /* a last row under a logarithmic axis, for zero and what is too small to show */
    double low, high;
    Tick ticks[SCALE_MAX_TICKS];
    size_t tick_count;
} Scale;

/* Round ends and ticks, about `wanted` of them. */
Scale scale_linear(Extent extent, int wanted);
/* The extent must hold a positive value, and no negative one. */
Scale scale_logarithmic(Extent extent, int wanted);
/* Logarithmic if the values span orders of magnitude, otherwise linear from zero. */
Scale scale_for_sizes(Extent extent, int wanted);

/* From 0 at the low end to 1 at the high one. */
double scale_place(const Scale *scale, double value);

#endif
