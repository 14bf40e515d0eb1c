/* Finds the bodies that start inside each other. */
#ifndef SCENARIO_OVERLAPS_H
#define SCENARIO_OVERLAPS_H

#include "scenario/scenario.h"

enum { OVERLAPS_KEPT = 5 };

typedef struct {
    int32_t a, b; /* a < b */
    double depth;
} Overlap;

typedef struct {
    Overlap deepest[OVERLAPS_KEPT]; /* deepest first */
    size_t count;                   /* of pairs of bodies; may exceed what `deepest` holds */
    bool cut_short;                 /* the scene is so crowded that the search gave up */
} Overlaps;

/* Counts only pairs that the engine would push apart. False when memory runs out. */
bool find_overlaps(const Scenario *scenario, Overlaps *overlaps);

#endif
