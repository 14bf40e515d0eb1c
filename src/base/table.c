#include "base/table.h"

#include "base/escape.h"

#include <stdlib.h>
#include <string.h>

enum { COLUMN_GAP = 2 };

void table_cell(Table *table, Style style, const char *format, ...) {
    Text raw = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&raw, format, arguments);
    va_end(arguments);
    TableCell cell = {.start = table->content.length, .column = table->column++, .style = style};
    escape_terminal(&table->content, text_string(&raw));
    cell.length = table->content.length - cell.start;
    if (raw.failed || !array_push(&table->cells, cell)) table->content.failed = true;
    text_free(&raw);
}

void table_end_row(Table *table) { table->column = 0; }

void table_header(Table *table, const char *titles) {
    for (const char *title = titles;; title++) {
        size_t length = strcspn(title, "\t");
        table_cell(table, STYLE_BOLD, "%.*s", (int)length, title);
        title += length;
        if (*title == '\0') break;
    }
    table_end_row(table);
}

static bool aligns_right(const Table *table, size_t column) {
    size_t given = table->alignment ? strlen(table->alignment) : 0;
    return given > 0 && table->alignment[column < given ? column : given - 1] == 'r';
}

static size_t cell_width(const Table *table, const TableCell *cell) {
    return display_width(text_string(&table->content) + cell->start, cell->length);
}

/* The key columns, and those in [first, end). */
static void lay_out(const Table *table, const size_t *widths, size_t first, size_t end,
                    Text *text) {
    size_t owed = 0; /* spaces wait for text to follow them, so that no line ends in any */
    for (size_t i = 0; i < table->cells.count; i++) {
        const TableCell *cell = &table->cells.items[i];
        if (cell->column == 0) {
            if (i > 0) text_char(text, '\n');
            owed = table->indent;
        }
        if (cell->column >= end || (cell->column >= table->key_columns && cell->column < first))
            continue;
        size_t padding = widths[cell->column] - cell_width(table, cell);
        bool right = aligns_right(table, cell->column);
        if (right) owed += padding;
        if (cell->length > 0) {
            text_repeat(text, " ", owed);
            text_styled(text, table->colour, cell->style, "%.*s", (int)cell->length,
                        table->content.data + cell->start);
            owed = 0;
        }
        owed += (right ? 0 : padding) + COLUMN_GAP;
    }
    if (table->cells.count > 0) text_char(text, '\n');
}

static void lay_out_blocks(const Table *table, const size_t *widths, size_t columns, Text *text) {
    size_t keys = table->indent, end = 0;
    while (end < table->key_columns && end < columns) keys += widths[end++] + COLUMN_GAP;
    do {
        size_t first = end, used = keys;
        while (end < columns &&
               (end == first || !table->width || used + widths[end] <= table->width))
            used += widths[end++] + COLUMN_GAP;
        lay_out(table, widths, first, end, text);
        if (end < columns) text_char(text, '\n');
    } while (end < columns);
}

void table_finish(Table *table, Text *text) {
    size_t *widths = calloc(table->cells.count + 1, sizeof *widths);
    if (widths && !table->content.failed) {
        size_t columns = 0;
        for (size_t i = 0; i < table->cells.count; i++) {
            const TableCell *cell = &table->cells.items[i];
            size_t width = cell_width(table, cell);
            if (width > widths[cell->column]) widths[cell->column] = width;
            if (cell->column == columns) columns++;
        }
        lay_out_blocks(table, widths, columns, text);
    } else {
        text->failed = true;
    }
    free(widths);
    array_free(&table->cells);
    text_free(&table->content);
    table->column = 0;
}
