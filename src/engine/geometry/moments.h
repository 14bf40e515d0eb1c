/* Area and its first and second moments, from which mass properties follow. */
#ifndef ENGINE_GEOMETRY_MOMENTS_H
#define ENGINE_GEOMETRY_MOMENTS_H

#include "engine/geometry/outline.h"

typedef struct {
    double amount; /* area, length or mass */
    Vec first;     /* the integral of position */
    double second; /* the integral of its square */
} Moments;

/* About `origin`: of the area of a filled outline, or of the length of a chain. */
Moments outline_moments(const Outline *outline, Vec origin);

static inline void add_moments(Moments *sum, Moments part, double weight) {
    sum->amount += weight * part.amount;
    sum->first = vec_add_scaled(sum->first, part.first, weight);
    sum->second += weight * part.second;
}

#endif
