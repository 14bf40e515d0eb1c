/* The `expect` block of a scenario, judged. */
#ifndef ANALYSIS_EXPECTATIONS_H
#define ANALYSIS_EXPECTATIONS_H

#include "analysis/measures.h"
#include "analysis/tracks.h"

typedef struct {
    const Expectations *expect;
    double *values;              /* one for each expected state; NaN until seen */
    const ExpectedState **order; /* by frame */
    size_t next;
    bool has_field[FIELD_COUNT];
} SeenStates;

/* Start from {0}, and free either way. */
bool seen_states_start(SeenStates *seen, const Expectations *expect, const FrameSource *source);
/* `frame` is the one last added to `tracks`. */
void seen_states_add(SeenStates *seen, const Tracks *tracks, const Frame *frame);
void seen_states_judge(const SeenStates *seen, Measures *measures);
void seen_states_free(SeenStates *seen);

void expectations_report(const Scenario *scenario, const Measures *measures, const SeenStates *seen,
                         void (*report)(void *context, const char *message), void *context);

#endif
