/* Arranges a sweep's settings for drawing: one varied path runs across, and each combination of the
 * others is a series. */
#ifndef SWEEP_SERIES_H
#define SWEEP_SERIES_H

#include "sweep/scale.h"
#include "sweep/settings.h"

typedef struct {
    const Setting *setting;
    int series;
    double x;
} Placed;

typedef struct {
    size_t axis;  /* the one across */
    bool numeric; /* otherwise its values are placed at 0, 1, 2... */
    Scale scale;
    NameTable names;      /* of the series */
    ARRAY(Placed) placed; /* by series, and then by x */
} Series;

/* The settings must have an axis and a row. False when memory runs out. */
bool series_arrange(Series *series, const Settings *settings);
void series_free(Series *series);

#endif
