#include "base/names.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 1 << 14, FEWEST_SLOTS = 16 };

typedef struct NameBlock {
    struct NameBlock *older;
    size_t used, size;
    char bytes[];
} NameBlock;

/* The slot that holds `name`, or the empty one where it belongs. The hash is FNV-1a. */
static int32_t *slot_of(const NameTable *table, const char *name) {
    uint64_t hash = 0xCBF29CE484222325U;
    for (const char *at = name; *at; at++) hash = (hash ^ (unsigned char)*at) * 0x100000001B3U;
    for (size_t i = (size_t)(hash ^ hash >> 32);; i++) {
        int32_t *slot = &table->slots.items[i & (table->slots.count - 1)];
        if (*slot == NAME_NONE || strcmp(table->list.items[*slot], name) == 0) return slot;
    }
}

static bool double_slots(NameTable *table) {
    size_t count = table->slots.count > 0 ? 2 * table->slots.count : FEWEST_SLOTS;
    if (count > INT32_MAX || !array_resize(&table->slots, count)) return false;
    for (size_t i = 0; i < count; i++) table->slots.items[i] = NAME_NONE;
    for (size_t i = 0; i < table->list.count; i++)
        *slot_of(table, table->list.items[i]) = (int32_t)i;
    return true;
}

static const char *keep_copy(NameTable *table, const char *name) {
    size_t length = strlen(name) + 1;
    NameBlock *block = table->blocks;
    if (!block || block->size - block->used < length) {
        size_t size = length > BLOCK_SIZE ? length : BLOCK_SIZE;
        block = malloc(sizeof *block + size);
        if (!block) return NULL;
        *block = (NameBlock){.older = table->blocks, .size = size};
        table->blocks = block;
    }
    block->used += length;
    return memcpy(block->bytes + block->used - length, name, length);
}

int32_t names_find(const NameTable *table, const char *name) {
    return table->slots.count > 0 ? *slot_of(table, name) : NAME_NONE;
}

int32_t names_add(NameTable *table, const char *name) {
    if (2 * table->list.count >= table->slots.count && !double_slots(table)) return NAME_NONE;
    int32_t *slot = slot_of(table, name);
    if (*slot != NAME_NONE) return *slot;
    const char *copy = keep_copy(table, name);
    if (!copy || !array_push(&table->list, copy)) return NAME_NONE;
    *slot = (int32_t)table->list.count - 1;
    return *slot;
}

void names_free(NameTable *table) {
    while (table->blocks) {
        NameBlock *older = table->blocks->older;
        free(table->blocks);
        table->blocks = older;
    }
    array_free(&table->list);
    array_free(&table->slots);
}
