/* Distinct strings, numbered in the order they were added. Start from {0}. */
#ifndef BASE_NAMES_H
#define BASE_NAMES_H

#include "base/array.h"

#include <stdint.h>

enum { NAME_NONE = -1 };

typedef struct {
    ARRAY(const char *) list; /* copies, which never move */
    ARRAY(int32_t) slots;
    struct NameBlock *blocks;
} NameTable;

int32_t names_find(const NameTable *table, const char *name); /* or NAME_NONE */
/* The name's number, old or new; NAME_NONE when memory runs out. */
int32_t names_add(NameTable *table, const char *name);
void names_free(NameTable *table);

#endif
