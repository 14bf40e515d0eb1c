#include "sweep/values.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Whole numbers up to here are exact in a double, and in 15 printed digits. */
#define EXACT_LIMIT 1e15
/* How far past its end, relative to its size, rounding may carry a range's last value. */
#define END_SLACK 1e-14

/* Ranges are counted in whole numbers over a denominator, so that -0.3..0.3:0.1 meets 0 itself. */
typedef struct {
    double top, bottom;
} Ratio;

typedef struct {
    Ratio first, last, step;
    bool geometric;
    bool as_fractions; /* because it was written with them */
} Range;

static double ratio_value(Ratio ratio) { return ratio.top / ratio.bottom; }

static bool is_exact_whole(double x) { return fabs(x) < EXACT_LIMIT && x == floor(x); }

/* Lowest terms; or the plain value over 1, once the terms are too long to be exact. */
static Ratio reduced(double top, double bottom) {
    if (!is_exact_whole(top) || !is_exact_whole(bottom)) return (Ratio){top / bottom, 1};
    double divisor = fabs(top), rest = fabs(bottom);
    while (rest > 0) {
        double next = fmod(divisor, rest);
        divisor = rest;
        rest = next;
    }
    if (bottom < 0) divisor = -divisor;
    return (Ratio){top / divisor, bottom / divisor};
}

static Ratio decimal_ratio(double value) {
    double scale = 1;
    while (scale < EXACT_LIMIT && round(value * scale) / scale != value) scale *= 10;
    return scale < EXACT_LIMIT ? reduced(round(value * scale), scale) : (Ratio){value, 1};
}

/* Returns what follows the number and its spaces, or NULL. */
static const char *read_decimal(const char *text, Ratio *ratio) {
    char *end;
    double value = strtod(text, &end);
    if (end == text || !isfinite(value)) return NULL;
    *ratio = decimal_ratio(value);
    return end + strspn(end, " ");
}

static bool read_ratio(const char *text, Ratio *ratio) {
    const char *rest = read_decimal(text, ratio);
    if (rest && *rest == '/') {
        Ratio below;
        rest = read_decimal(rest + 1, &below);
        if (!rest || below.top == 0) return false;
        *ratio = reduced(ratio->top * below.bottom, ratio->bottom * below.top);
    }
    return rest && !*rest && isfinite(ratio->top);
}

static bool add_value(Values *values, const char *text, Failure *failure) {
    if (values->count == SWEEP_MAX_RUNS)
        return fail(failure, "more than %d values, the most that a sweep may have", SWEEP_MAX_RUNS);
    char *copy = strdup(text);
    if (copy && array_push(values, copy)) return true;
    free(copy);
    return fail_out_of_memory(failure);
}

/* `parts` is a copy of `item` to cut up. The step is turned to lead from the start to the end. */
static bool read_range(const char *item, char *parts, Range *range, Failure *failure) {
    *range = (Range){.step = {1, 1}, .as_fractions = strchr(item, '/') != NULL};
    char *last = strstr(parts, "..");
    *last = '\0';
    last += 2;
    char *step = strchr(last, ':');
    if (step) {
        *step++ = '\0';
        range->geometric = *step == 'x' || *step == '*';
        if (range->geometric) step++;
    }
    if (*last == '.' || !read_ratio(parts, &range->first) || !read_ratio(last, &range->last) ||
        (step && !read_ratio(step, &range->step)))
        return fail(failure, "\"%s\" is not a range: write 1..20, 0..1:0.1 or 1..64:x2", item);

    double from = ratio_value(range->first), to = ratio_value(range->last);
    double by = ratio_value(range->step);
    if (!range->geometric) {
        if (by == 0) return fail(failure, "the step of \"%s\" is zero", item);
        if (!step && from != to && fabs(to - from) < 1)
            return fail(failure, "\"%s\" needs a step, as in 0..1:0.1 or 1/30..1/240:x2", item);
        if (by < 0 && to > from)
            return fail(failure, "the step of \"%s\" leads away from its end", item);
        if (by > 0 && to < from) range->step.top = -range->step.top;
        return true;
    }
    if (by <= 0 || by == 1)
        return fail(failure, "the factor of \"%s\" must be above 0, and not 1", item);
    if (from == 0 || to == 0 || (from < 0) != (to < 0))
        return fail(failure, "the geometric range \"%s\" can neither hold nor cross zero", item);
    if ((by > 1) != (fabs(to) > fabs(from)))
        range->step = reduced(range->step.bottom, range->step.top);
    return true;
}

static Ratio range_value(const Range *range, Ratio previous, size_t index) {
    Ratio first = range->first, step = range->step;
    if (range->geometric) return reduced(previous.top * step.top, previous.bottom * step.bottom);
    return reduced(first.top * step.bottom + (double)index * step.top * first.bottom,
                   first.bottom * step.bottom);
}

static bool add_range(Values *values, const Range *range, Failure *failure) {
    double from = ratio_value(range->first), to = ratio_value(range->last);
    Ratio value = range->first;
    for (size_t index = 1;; index++) {
        char text[48];
        if (range->as_fractions && value.bottom != 1)
            snprintf(text, sizeof text, "%.0f/%.0f", value.top, value.bottom);
        else
            snprintf(text, sizeof text, "%.15g", ratio_value(value) + 0.0);
        if (!add_value(values, text, failure)) return false;
        value = range_value(range, value, index);
        double overshoot = to > from ? ratio_value(value) - to : to - ratio_value(value);
        if (from == to || !(overshoot <= END_SLACK * fabs(to))) return true;
    }
}

static bool add_item(Values *values, const char *item, Failure *failure) {
    if (!*item) return fail(failure, "a value is empty");
    if (!strstr(item, "..") || strchr("[{\"", *item)) return add_value(values, item, failure);
    char *parts = strdup(item);
    if (!parts) return fail_out_of_memory(failure);
    Range range;
    bool added = read_range(item, parts, &range, failure) && add_range(values, &range, failure);
    free(parts);
    return added;
}

/* Up to the first comma that is outside brackets and quotes. */
static size_t item_length(const char *text) {
    size_t length = 0;
    int depth = 0;
    for (bool quoted = false; text[length]; length++) {
        char c = text[length];
        if (c == '"') quoted = !quoted;
        if (quoted && c == '\\' && text[length + 1]) length++;
        if (quoted) continue;
        if (c == ',' && depth <= 0) break;
        depth += (c == '[' || c == '{') - (c == ']' || c == '}');
    }
    return length;
}

bool values_expand(const char *text, Values *values, Failure *failure) {
    for (;;) {
        text += strspn(text, " \t\r\n");
        size_t length = item_length(text), kept = length;
        while (kept > 0 && isspace((unsigned char)text[kept - 1])) kept--;
        char *item = strndup(text, kept);
        if (!item) return fail_out_of_memory(failure);
        /* A row of the table is one line. */
        for (char *c = item; (c = strpbrk(c, "\r\n")); c++) *c = ' ';
        bool added = add_item(values, item, failure);
        free(item);
        if (!added || !text[length]) return added;
        text += length + 1;
    }
}

void values_free(Values *values) {
    for (size_t i = 0; i < values->count; i++) free(values->items[i]);
    array_free(values);
}
