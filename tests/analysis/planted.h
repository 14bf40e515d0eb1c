/* Measures made-up motion, so that each fault is known exactly and no engine is involved. */
#ifndef TESTS_ANALYSIS_PLANTED_H
#define TESTS_ANALYSIS_PLANTED_H

#include "analysis/measures.h"

#define PLANTED_DT (1.0 / 60)

/* `state` comes as the scenario places the body, moved on evenly at its starting velocities. */
typedef void Plant(int body, int frame, phys2d_body_state *state);

typedef struct {
    int every; /* 0 is 1 */
    bool no_velocities, no_angles, wrapped;
} Sampling;

/* ' stands for " in `json`. The scenario lasts until the next call. */
const Scenario *planted_scenario(const char *json);
/* `plant` may be NULL. */
Measures planted_measures(const Scenario *scenario, Plant *plant, Sampling sampling);
bool has_note(const Measures *measures, const char *part);

#endif
