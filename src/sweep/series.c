#include "sweep/series.h"

#include "base/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_OWN_TICKS = 8 };

typedef struct {
    NameTable texts;
    bool numeric;
} AxisValues;

static bool gather_values(const Settings *settings, size_t axis, AxisValues *values) {
    *values = (AxisValues){.numeric = true};
    for (size_t i = 0; i < settings->list.count; i++) {
        const char *text = settings->list.items[i].values[axis];
        double number;
        if (!number_parse_fraction(text, &number)) values->numeric = false;
        if (names_add(&values->texts, text) == NAME_NONE) return false;
    }
    return true;
}

static size_t fitness(const AxisValues *values) {
    size_t count = values->texts.list.count;
    return count + (values->numeric && count > 1 ? SWEEP_MAX_RUNS : 0);
}

/* Numbers before words, then the most values, then the last given. */
static bool choose_axis(Series *series, const Settings *settings, AxisValues *best) {
    for (size_t i = 0; i < settings->axis_count; i++) {
        AxisValues values;
        bool gathered = gather_values(settings, settings->axes[i], &values);
        if (gathered && fitness(&values) >= fitness(best)) {
            AxisValues beaten = *best;
            *best = values;
            values = beaten;
            series->axis = settings->axes[i];
        }
        names_free(&values.texts);
        if (!gathered) return false;
    }
    series->numeric = best->numeric;
    return true;
}

static double position_of(const AxisValues *values, const char *text) {
    double number;
    if (values->numeric && number_parse_fraction(text, &number)) return number;
    return names_find(&values->texts, text);
}

/* Whether the values lie more evenly on a logarithmic axis than on a linear one. */
static bool spread_geometrically(const AxisValues *values, Extent extent) {
    if (!values->numeric || extent.low <= 0 || extent.high < 8 * extent.low) return false;
    Scale linear = {.low = extent.low, .high = extent.high}, logarithmic = linear;
    logarithmic.logarithmic = true;
    double linear_bias = 0, logarithmic_bias = 0;
    for (size_t i = 0; i < values->texts.list.count; i++) {
        double x = position_of(values, values->texts.list.items[i]);
        linear_bias += scale_place(&linear, x) - 0.5;
        logarithmic_bias += scale_place(&logarithmic, x) - 0.5;
    }
    return fabs(logarithmic_bias) < fabs(linear_bias);
}

static int compare_ticks(const void *a, const void *b) {
    double first = ((const Tick *)a)->value, second = ((const Tick *)b)->value;
    return (first > second) - (first < second);
}

/* A few values are labelled as they were written, so that dt reads 1/60. */
static Scale choose_scale(const AxisValues *values) {
    size_t count = values->texts.list.count;
    Extent extent = {0};
    for (size_t i = 0; i < count; i++)
        extent_add(&extent, position_of(values, values->texts.list.items[i]));
    bool logarithmic = spread_geometrically(values, extent);
    if (values->numeric && count > MOST_OWN_TICKS)
        return logarithmic ? scale_logarithmic(extent, 5) : scale_linear(extent, 5);

    double margin = values->numeric ? 0 : 0.4;
    Scale scale = {
        .logarithmic = logarithmic, .low = extent.low - margin, .high = extent.high + margin};
    for (size_t i = 0; i < count; i += 1 + (count - 1) / SCALE_MAX_TICKS) {
        Tick *tick = &scale.ticks[scale.tick_count++];
        tick->value = position_of(values, values->texts.list.items[i]);
        snprintf(tick->label, sizeof tick->label, "%s", values->texts.list.items[i]);
    }
    qsort(scale.ticks, scale.tick_count, sizeof(Tick), compare_ticks);
    return scale;
}

static int compare_placed(const void *a, const void *b) {
    const Placed *first = a, *second = b;
    if (first->series != second->series) return first->series < second->series ? -1 : 1;
    if (first->x != second->x) return first->x < second->x ? -1 : 1;
    return (first->setting > second->setting) - (first->setting < second->setting);
}

static bool place_settings(Series *series, const Settings *settings, const AxisValues *values) {
    Settings others = {.results = settings->results};
    for (size_t i = 0; i < settings->axis_count; i++)
        if (settings->axes[i] != series->axis) others.axes[others.axis_count++] = settings->axes[i];
    Text name = {0};
    bool added = true;
    for (size_t i = 0; added && i < settings->list.count; i++) {
        const Setting *setting = &settings->list.items[i];
        text_clear(&name);
        setting_describe(&others, setting, &name);
        Placed placed = {setting, names_add(&series->names, text_string(&name)),
                         position_of(values, setting->values[series->axis])};
        added = !name.failed && placed.series != NAME_NONE && array_push(&series->placed, placed);
    }
    text_free(&name);
    if (added) qsort(series->placed.items, series->placed.count, sizeof(Placed), compare_placed);
    return added;
}

bool series_arrange(Series *series, const Settings *settings) {
    *series = (Series){0};
    AxisValues values = {0};
    bool arranged =
        choose_axis(series, settings, &values) && place_settings(series, settings, &values);
    if (arranged) series->scale = choose_scale(&values);
    names_free(&values.texts);
    return arranged;
}

void series_free(Series *series) {
    names_free(&series->names);
    array_free(&series->placed);
}
