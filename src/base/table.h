/* An aligned table for people to read. Start from {.alignment = "lrr"}: a letter for each column,
 * left or right, the last standing for any further columns. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include "base/array.h"
#include "base/terminal.h"

typedef struct {
    size_t start, length, column;
    Style style;
} TableCell;

typedef struct {
    const char *alignment;
    size_t indent;
    /* Columns past `width`, unless it is 0, go on in a block below, which repeats the keys. */
    size_t width, key_columns;
    bool colour;
    ARRAY(TableCell) cells;
    Text content;
    size_t column;
} Table;

/* Control characters in a cell are escaped. */
void table_cell(Table *table, Style style, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void table_end_row(Table *table);
/* A row of titles, given as "body\tx\ty". */
void table_header(Table *table, const char *titles);
/* Adds the table to `text` and frees it. */
void table_finish(Table *table, Text *text);

#endif
