#include "analysis/diff.h"
#include "base/escape.h"
#include "base/number.h"
#include "base/table.h"
#include "base/utf8.h"
#include "engine/vector.h"

#include <inttypes.h>

enum { CHART_ROWS = 5, EIGHTHS = 8, LABEL_WIDTH = 10 };

static void add_place(const Difference *difference, Text *text) {
    text_printf(text, "frame %d", difference->frame);
    if (isfinite(difference->time) && difference->kind != DIFFERENCE_TIME) {
        text_printf(text, " (%s s)", number_brief(difference->time, 6).text);
    }
    if (!difference->body) return;
    text_add(text, ", body \"");
    escape_terminal(text, difference->body);
    text_char(text, '"');
}

/* The coarser side's, unless the two values would then look alike. */
static int shown_decimals(const Diff *diff) {
    bool shows = diff->first.error > decimal_unit(diff->precision) / 2;
    if (diff->first.kind == DIFFERENCE_VALUE && diff->first.field == FIELD_SLEEPING) return 0;
    return shows && diff->precision <= NUMBER_MAX_DECIMALS ? diff->precision : NUMBER_EXACT;
}

static void add_values(const Diff *diff, const char *const labels[2], Text *text) {
    const Difference *first = &diff->first;
    bool is_time = first->kind == DIFFERENCE_TIME;
    text_printf(text, ": %s is ", is_time ? "time" : field_name(first->field));
    for (int side = 0; side < 2; side++) {
        text_number(text, first->values[side], shown_decimals(diff));
        text_add(text, " in ");
        escape_terminal(text, labels[side]);
        if (side == 0) text_add(text, " and ");
    }
    if (isfinite(first->error) && first->field != FIELD_SLEEPING) {
        text_printf(text, ", %s apart", number_brief(first->error, 3).text);
    }
}

void diff_summarize(const Diff *diff, const char *const labels[2], Text *text) {
    const Difference *first = &diff->first;
    if (first->kind == DIFFERENCE_NONE) {
        text_printf(text, "%" PRId64 " frame%s, %" PRId64 " row%s, ", diff->frames,
                    plural(diff->frames), diff->rows, plural(diff->rows));
        if (diff->precision < 0) {
            text_add(text, "compared to the bit");
        } else {
            text_printf(text, "compared at %d decimal%s", diff->precision, plural(diff->precision));
        }
    } else if (first->kind == DIFFERENCE_NOTHING_SHARED) {
        text_add(text, "no body is in the same frame of both, so nothing was compared");
    } else if (first->kind == DIFFERENCE_MISSING_FIELD) {
        text_printf(text, "%s has a tolerance, but is missing from ", field_name(first->field));
        escape_terminal(text, labels[first->missing_from]);
    } else if (first->kind == DIFFERENCE_VALUE || first->kind == DIFFERENCE_TIME) {
        add_place(first, text);
        add_values(diff, labels, text);
    } else {
        add_place(first, text);
        text_add(text, " is missing from ");
        escape_terminal(text, labels[first->missing_from]);
    }
}

/* A spreadsheet's legacy encoding makes a body seem to be missing from both sides. */
static void add_misencoded_name(const NameTable *names, Text *text) {
    for (size_t i = 0; i < names->list.count; i++) {
        const char *name = names->list.items[i], *advice = utf8_advice(name);
        if (!*advice) continue;
        text_add(text, "One side has a body \"");
        escape_terminal(text, name);
        text_printf(text, "\"%s\n", advice);
        return;
    }
}

static void add_counts(const Diff *diff, const char *const labels[2], Text *text) {
    if (diff->differing_rows > 0) {
        text_printf(text,
                    "Differing: %" PRId64 " of %" PRId64 " rows, in %" PRId64 " of %" PRId64
                    " frames\n",
                    diff->differing_rows, diff->rows, diff->differing_frames, diff->frames);
    }
    for (int side = 0; side < 2; side++) {
        int64_t frames = diff->missing_frames[side], rows = diff->missing_rows[side];
        if (frames == 0 && rows == 0) continue;
        text_add(text, "Missing from ");
        escape_terminal(text, labels[side]);
        text_char(text, ':');
        if (frames > 0)
            text_printf(text, " %" PRId64 " frame%s%s", frames, plural(frames),
                        rows > 0 ? " and" : "");
        if (rows > 0) text_printf(text, " %" PRId64 " row%s", rows, plural(rows));
        text_char(text, '\n');
    }
    if (diff->missing_rows[0] + diff->missing_rows[1] > 0) add_misencoded_name(&diff->names, text);
    bool any_skipped = false;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (diff->compared[field]) continue;
        text_printf(text, "%s%s",
                    any_skipped ? ", " : "Not in both, so not compared: ", field_name(field));
        any_skipped = true;
    }
    if (any_skipped) text_char(text, '\n');
    if (diff->wrapped_angles)
        text_add(text, "One trace wraps its angles, so whole turns were ignored\n");
}

static void add_largest(const Diff *diff, bool colour, Text *text) {
    Table table = {.alignment = "lrrl", .indent = 2, .colour = colour};
    for (Field field = 0; field < FIELD_COUNT; field++) {
        const Difference *largest = &diff->largest[field];
        if (largest->kind == DIFFERENCE_NONE) continue;
        if (table.cells.count == 0) {
            text_char(text, '\n');
            table_header(&table, "field\tlargest error\tframe\tbody");
        }
        table_cell(&table, STYLE_PLAIN, "%s", field_name(field));
        table_cell(&table, STYLE_PLAIN, "%s",
                   isfinite(largest->error) ? number_brief(largest->error, 3).text : "not finite");
        table_cell(&table, STYLE_PLAIN, "%d", largest->frame);
        table_cell(&table, STYLE_PLAIN, "%s", largest->body);
        table_end_row(&table);
    }
    table_finish(&table, text);
}

static size_t bins_used(const Diff *diff) {
    if (diff->frames == 0) return 0;
    return (size_t)(((int64_t)diff->last_frame - diff->first_frame) / diff->bin_frames) + 1;
}

/* In eighths of a row, on a log scale from `low` to `high`. Any error at all shows. */
static int bar_height(double error, double low, double high) {
    if (error == 0) return 0;
    double share = error >= high ? 1 : (log(error) - log(low)) / (log(high) - log(low));
    return 1 + (int)(clamp(share, 0, 1) * (CHART_ROWS * EIGHTHS - 1));
}

static void add_chart_row(const Diff *diff, int row, double low, double high, Text *text) {
    static const char *const blocks[EIGHTHS + 1] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    bool labelled = row == CHART_ROWS - 1 || (row == 0 && low < high);
    text_printf(text, "%*s %s", LABEL_WIDTH,
                labelled ? number_brief(row == 0 ? low : high, 2).text : "", labelled ? "┤" : "│");
    size_t line_end = text->length;
    for (size_t bin = 0; bin < bins_used(diff); bin++) {
        int height = bar_height(diff->growth[bin], low, high) - row * EIGHTHS;
        text_add(text, blocks[height < 0 ? 0 : height > EIGHTHS ? EIGHTHS : height]);
        if (height > 0) line_end = text->length;
    }
    text_truncate(text, line_end);
    text_char(text, '\n');
}

static void add_chart(const Diff *diff, bool colour, Text *text) {
    size_t bins = bins_used(diff);
    double low = (double)INFINITY, high = 0;
    for (size_t bin = 0; bin < bins; bin++) {
        double error = diff->growth[bin];
        if (error == 0 || !isfinite(error)) continue;
        low = lesser(low, error);
        high = greater(high, error);
    }
    if (high == 0 || bins < 2) return;
    text_styled(text, colour, STYLE_BOLD, "\n  Error of position by frame, on a log scale\n");
    for (int row = CHART_ROWS - 1; row >= 0; row--) add_chart_row(diff, row, low, high, text);
    text_printf(text, "%*s └", LABEL_WIDTH, "");
    text_repeat(text, "─", bins);
    size_t line_start = text->length + 1;
    text_printf(text, "\n%*s  %d ", LABEL_WIDTH, "", diff->first_frame);
    int room = (int)(LABEL_WIDTH + 2 + bins) - (int)(text->length - line_start);
    text_printf(text, "%*d\n", room > 0 ? room : 0, diff->last_frame);
}

void diff_report(const Diff *diff, const char *const labels[2], bool colour, Text *text) {
    bool any_error = false;
    for (Field field = 0; field < FIELD_COUNT; field++) any_error |= diff->largest[field].error > 0;
    if (diff_equal(diff)) {
        text_styled(text, colour, STYLE_GOOD, any_error ? "Equal within tolerance: " : "Equal: ");
    } else {
        text_styled(text, colour, STYLE_BAD, "First difference: ");
    }
    diff_summarize(diff, labels, text);
    text_char(text, '\n');
    add_counts(diff, labels, text);
    add_largest(diff, colour, text);
    add_chart(diff, colour, text);
}

static void put_difference(const Difference *difference, const char *key, JsonWriter *json) {
    static const char *const kinds[] = {
        [DIFFERENCE_VALUE] = "value",
        [DIFFERENCE_TIME] = "time",
        [DIFFERENCE_MISSING_BODY] = "missing_body",
        [DIFFERENCE_MISSING_FRAME] = "missing_frame",
        [DIFFERENCE_MISSING_FIELD] = "missing_field",
        [DIFFERENCE_NOTHING_SHARED] = "nothing_shared",
    };
    DifferenceKind kind = difference->kind;
    if (kind == DIFFERENCE_NONE) {
        json_put_null(json, key);
        return;
    }
    json_begin_object(json, key);
    json_put_string(json, "kind", kinds[kind]);
    if (kind != DIFFERENCE_NOTHING_SHARED) {
        json_put_integer(json, "frame", difference->frame);
        json_put_number(json, "time", difference->time);
        json_put_string(json, "body", difference->body);
    }
    if (kind == DIFFERENCE_VALUE || kind == DIFFERENCE_TIME) {
        json_put_string(json, "field",
                        kind == DIFFERENCE_TIME ? "time" : field_name(difference->field));
        json_put_number(json, "a", difference->values[0]);
        json_put_number(json, "b", difference->values[1]);
        json_put_number(json, "error", difference->error);
    } else if (kind != DIFFERENCE_NOTHING_SHARED) {
        if (kind == DIFFERENCE_MISSING_FIELD)
            json_put_string(json, "field", field_name(difference->field));
        json_put_string(json, "missing_from", difference->missing_from == 0 ? "a" : "b");
    }
    json_end(json);
}

static void put_missing(const Diff *diff, int side, JsonWriter *json) {
    json_begin_object(json, side == 0 ? "missing_from_a" : "missing_from_b");
    json_put_integer(json, "frames", diff->missing_frames[side]);
    json_put_integer(json, "rows", diff->missing_rows[side]);
    json_end(json);
}

void diff_report_json(const Diff *diff, JsonWriter *json) {
    json_put_bool(json, "equal", diff_equal(diff));
    put_difference(&diff->first, "first", json);
    json_begin_object(json, "largest");
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (diff->compared[field]) put_difference(&diff->largest[field], field_name(field), json);
    }
    json_end(json);
    json_begin_array(json, "not_compared");
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (!diff->compared[field]) json_put_string(json, NULL, field_name(field));
    }
    json_end(json);
    json_put_number(json, "decimals", diff->precision < 0 ? (double)NAN : diff->precision);
    json_put_number(json, "rms", diff->rms);
    json_put_bool(json, "wrapped_angles", diff->wrapped_angles);
    json_put_integer(json, "frames", diff->frames);
    json_put_integer(json, "differing_frames", diff->differing_frames);
    json_put_integer(json, "rows", diff->rows);
    json_put_integer(json, "differing_rows", diff->differing_rows);
    put_missing(diff, 0, json);
    put_missing(diff, 1, json);
    json_begin_object(json, "growth");
    json_put_integer(json, "first_frame", diff->first_frame);
    json_put_integer(json, "bin_frames", diff->bin_frames);
    json_begin_array(json, "position_error");
    for (size_t bin = 0; bin < bins_used(diff); bin++)
        json_put_number(json, NULL, diff->growth[bin]);
    json_end(json);
    json_end(json);
}
