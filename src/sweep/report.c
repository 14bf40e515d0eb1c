#include "sweep/report.h"

#include "base/json_writer.h"
#include "base/number.h"
#include "base/table.h"
#include "sweep/results_file.h"
#include "trace/hash.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static double share_passed(const Setting *setting) {
    return (double)setting->passed / (double)setting->runs;
}

/* ---- For people ---- */

/* Which figures some run has: a column of nothing but dashes is left out. */
typedef struct {
    bool has[FIGURE_COUNT];
    char alignment[SWEEP_MAX_AXES + FIGURE_COUNT + 4];
} Columns;

static Table start_table(const Columns *columns, ReportStyle style, size_t key_columns) {
    return (Table){.alignment = columns->alignment,
                   .width = style.width,
                   .key_columns = key_columns,
                   .colour = style.colour};
}

/* The figures' titles follow `leading` columns, which are set to the left. */
static void add_figure_titles(Table *table, const Results *results, size_t leading,
                              Columns *columns) {
    memset(columns->alignment, 'l', sizeof columns->alignment - 1);
    for (int figure = 0; figure < FIGURE_COUNT; figure++) {
        for (size_t i = 0; i < results->rows.count && !columns->has[figure]; i++)
            columns->has[figure] = !isnan(results->rows.items[i].figures[figure]);
        if (!columns->has[figure]) continue;
        table_cell(table, STYLE_BOLD, "%s", figure_name(figure));
        columns->alignment[leading++] = 'r';
    }
}

static void add_figures(Table *table, const Columns *columns, const double *figures) {
    for (int figure = 0; figure < FIGURE_COUNT; figure++) {
        double value = figures[figure];
        if (!columns->has[figure]) continue;
        if (isnan(value))
            table_cell(table, STYLE_DIM, "-");
        else if (fabs(value) >= 100 && fabs(value) < 1e12)
            table_cell(table, STYLE_PLAIN, "%.0f", value);
        else
            table_cell(table, STYLE_PLAIN, "%s", number_brief(value, 3).text);
    }
}

static void runs_table(const Results *results, ReportStyle style, Text *text) {
    static const Style styles[STATUS_COUNT] = {STYLE_PLAIN, STYLE_GOOD, STYLE_BAD, STYLE_WARNING};
    Columns columns = {0};
    Table table = start_table(&columns, style, results->axis_count);
    for (size_t axis = 0; axis < results->axis_count; axis++)
        table_cell(&table, STYLE_BOLD, "%s", results->paths[axis]);
    add_figure_titles(&table, results, results->axis_count, &columns);
    table_cell(&table, STYLE_BOLD, "hash");
    table_cell(&table, STYLE_BOLD, "status");
    bool has_reasons = false;
    for (size_t i = 0; i < results->rows.count; i++)
        has_reasons |= *results->rows.items[i].reason != '\0';
    if (has_reasons) table_cell(&table, STYLE_BOLD, "reason");
    table_end_row(&table);
    for (size_t i = 0; i < results->rows.count; i++) {
        const Row *row = &results->rows.items[i];
        for (size_t axis = 0; axis < results->axis_count; axis++)
            table_cell(&table, STYLE_PLAIN, "%s", row_values(results, row)[axis]);
        add_figures(&table, &columns, row->figures);
        table_cell(&table, STYLE_DIM, row->status == STATUS_ERROR ? "-" : HASH_FORMAT, row->hash);
        table_cell(&table, styles[row->status], "%s", status_name(row->status));
        if (has_reasons) table_cell(&table, STYLE_PLAIN, "%s", row->reason);
        table_end_row(&table);
    }
    table_finish(&table, text);
}

/* Two lines a setting, which keeps the table as narrow as that of the runs. */
static void summary_table(const Settings *settings, ReportStyle style, Text *text) {
    Columns columns = {0};
    Table table = start_table(&columns, style, settings->axis_count + 2);
    for (size_t i = 0; i < settings->axis_count; i++)
        table_cell(&table, STYLE_BOLD, "%s", settings->results->paths[settings->axes[i]]);
    table_cell(&table, STYLE_BOLD, settings->judged ? "passed" : "finished");
    table_cell(&table, STYLE_BOLD, "run");
    add_figure_titles(&table, settings->results, settings->axis_count + 2, &columns);
    table_end_row(&table);
    for (size_t row = 0; row < settings->list.count; row++) {
        const Setting *setting = &settings->list.items[row];
        for (size_t i = 0; i < settings->axis_count; i++)
            table_cell(&table, STYLE_PLAIN, "%s", setting->values[settings->axes[i]]);
        table_cell(&table, setting_passes(setting) ? STYLE_GOOD : STYLE_BAD, "%zu/%zu",
                   setting->passed, setting->runs);
        table_cell(&table, STYLE_DIM, "median");
        add_figures(&table, &columns, setting->median);
        table_end_row(&table);
        for (size_t i = 0; i <= settings->axis_count; i++)
            table_cell(&table, STYLE_PLAIN, "%s", "");
        table_cell(&table, STYLE_DIM, "worst");
        add_figures(&table, &columns, setting->worst);
        table_end_row(&table);
    }
    table_finish(&table, text);
}

/* ---- CSV ---- */

static void end_line(Text *text) {
    if (text->length) text->data[text->length - 1] = '\n'; /* over the last cell's comma */
}

static void summary_csv(const Settings *settings, Text *text) {
    for (size_t i = 0; i < settings->axis_count; i++)
        csv_value_cell(text, settings->results->paths[settings->axes[i]]);
    text_add(text, "runs,passed,errors,share_passed,");
    for (int figure = 0; figure < FIGURE_COUNT; figure++)
        text_printf(text, "%s_median,%s_worst,", figure_name(figure), figure_name(figure));
    end_line(text);
    for (size_t row = 0; row < settings->list.count; row++) {
        const Setting *setting = &settings->list.items[row];
        for (size_t i = 0; i < settings->axis_count; i++)
            csv_value_cell(text, setting->values[settings->axes[i]]);
        text_printf(text, "%zu,%zu,%zu,", setting->runs, setting->passed, setting->errors);
        csv_number_cell(text, share_passed(setting));
        for (int figure = 0; figure < FIGURE_COUNT; figure++) {
            csv_number_cell(text, setting->median[figure]);
            csv_number_cell(text, setting->worst[figure]);
        }
        end_line(text);
    }
}

/* ---- JSON, whose keys are the columns of the CSV ---- */

static void put_value(JsonWriter *json, const char *path, const char *value) {
    double number;
    if (number_parse_fraction(value, &number))
        json_put_number(json, path, number);
    else if (same_word(value, "true") || same_word(value, "false"))
        json_put_bool(json, path, same_word(value, "true"));
    else
        json_put_string(json, path, value);
}

static void put_run(JsonWriter *json, const Results *results, const Row *row) {
    json_begin_object(json, NULL);
    for (size_t axis = 0; axis < results->axis_count; axis++)
        put_value(json, results->paths[axis], row_values(results, row)[axis]);
    for (int figure = 0; figure < FIGURE_COUNT; figure++)
        json_put_number(json, figure_name(figure), row->figures[figure]);
    char hash[24];
    snprintf(hash, sizeof hash, HASH_FORMAT, row->hash);
    json_put_string(json, "hash", row->status == STATUS_ERROR ? NULL : hash);
    json_put_string(json, "status", status_name(row->status));
    json_put_string(json, "reason", *row->reason ? row->reason : NULL);
    json_put_integer(json, "run", (int64_t)row->run);
    json_end(json);
}

static void put_values(JsonWriter *json, const Settings *settings, const Setting *setting) {
    for (size_t i = 0; i < settings->axis_count; i++) {
        size_t axis = settings->axes[i];
        put_value(json, settings->results->paths[axis], setting->values[axis]);
    }
}

static void put_setting(JsonWriter *json, const Settings *settings, const Setting *setting) {
    json_begin_object(json, NULL);
    put_values(json, settings, setting);
    json_put_integer(json, "runs", (int64_t)setting->runs);
    json_put_integer(json, "passed", (int64_t)setting->passed);
    json_put_integer(json, "errors", (int64_t)setting->errors);
    json_put_number(json, "share_passed", share_passed(setting));
    for (int figure = 0; figure < FIGURE_COUNT; figure++) {
        char key[40];
        snprintf(key, sizeof key, "%s_median", figure_name(figure));
        json_put_number(json, key, setting->median[figure]);
        snprintf(key, sizeof key, "%s_worst", figure_name(figure));
        json_put_number(json, key, setting->worst[figure]);
    }
    json_end(json);
}

static void put_verdict(JsonWriter *json, const Settings *settings, const Setting *cheapest) {
    if (cheapest) {
        json_begin_object(json, "cheapest");
        put_values(json, settings, cheapest);
        json_end(json);
    } else {
        json_put_null(json, "cheapest");
    }
    json_begin_array(json, "dearer_failures");
    for (size_t i = 0; cheapest && i < settings->list.count; i++) {
        if (!setting_fails_though_dearer(&settings->list.items[i], cheapest)) continue;
        json_begin_object(json, NULL);
        put_values(json, settings, &settings->list.items[i]);
        json_end(json);
    }
    json_end(json);
}

static void report_json(const Settings *settings, ReportStyle style, Text *text) {
    const Results *results = settings->results;
    JsonWriter json = {.text = text};
    json_begin_object(&json, NULL);
    json_put_integer(&json, "format", SWEEP_FORMAT);
    json_put_string(&json, "sweep", results->id);
    json_begin_array(&json, "varied");
    for (size_t axis = 0; axis < results->axis_count; axis++)
        json_put_string(&json, NULL, results->paths[axis]);
    json_end(&json);
    json_put_bool(&json, "complete", style.whole);
    put_verdict(&json, settings, style.whole ? settings_cheapest(settings) : NULL);
    json_begin_array(&json, style.summary ? "settings" : "runs");
    for (size_t i = 0; style.summary && i < settings->list.count; i++)
        put_setting(&json, settings, &settings->list.items[i]);
    for (size_t i = 0; !style.summary && i < results->rows.count; i++)
        put_run(&json, results, &results->rows.items[i]);
    json_end(&json);
    json_end(&json);
}

void report_write(const Settings *settings, ReportStyle style, Text *text) {
    if (style.format == REPORT_JSON)
        report_json(settings, style, text);
    else if (style.format == REPORT_CSV && style.summary)
        summary_csv(settings, text);
    else if (style.format == REPORT_CSV)
        results_csv(settings->results, text);
    else if (style.summary)
        summary_table(settings, style, text);
    else
        runs_table(settings->results, style, text);
}
