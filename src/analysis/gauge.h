/* A gauge watches the tracks and fills in one or more measures. To add a measure, write a gauge and
 * list it in measures.c. */
#ifndef ANALYSIS_GAUGE_H
#define ANALYSIS_GAUGE_H

#include "analysis/measures.h"
#include "analysis/tracks.h"

/* `state` is `size` bytes that start as zero. `start` and `add` are false when memory runs out. */
typedef struct {
    size_t size;
    bool (*start)(void *state, const Tracks *tracks);
    bool (*add)(void *state, const Tracks *tracks);
    void (*report)(const void *state, const Tracks *tracks, Measures *measures);
    void (*release)(void *state);
} Gauge;

extern const Gauge motion_gauge, energy_gauge, joint_gauge, overlap_gauge;

static inline Measure measure_at(double value, int32_t body, int32_t other, int32_t frame) {
    return (Measure){NULL, value, body, other, PHYS2D_NONE, frame};
}

static inline Measure measure_zero(void) {
    return measure_at(0, PHYS2D_NONE, PHYS2D_NONE, PHYS2D_NONE);
}

static inline Measure measure_null(const char *reason) {
    return (Measure){reason, 0, PHYS2D_NONE, PHYS2D_NONE, PHYS2D_NONE, PHYS2D_NONE};
}

static inline void measure_keep_worst(Measure *worst, Measure candidate) {
    if (candidate.value > worst->value) *worst = candidate;
}

void measures_note(Measures *measures, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
