#include "engine/support/intern.h"

#include <string.h>

static const unsigned char *record_at(const InternTable *table, size_t number) {
    return table->bytes.items + number * table->record_size;
}

static int32_t *find_slot(const InternTable *table, const unsigned char *record) {
    uint64_t hash = 0;
    for (size_t at = 0; at < table->record_size; at += sizeof hash) {
        uint64_t word;
        memcpy(&word, record + at, sizeof word);
        hash = mix_bits(hash, word);
    }
    for (hash = mix_bits(hash, 0);; hash++) {
        int32_t *slot = &table->slots.items[hash & (table->slots.count - 1)];
        if (*slot < 0 || memcmp(record_at(table, (size_t)*slot), record, table->record_size) == 0) {
            return slot;
        }
    }
}

static bool grow_slots(InternTable *table) {
    size_t count = table->slots.count ? 4 * table->slots.count : 16;
    if (!array_resize(&table->slots, count)) return false;
    memset(table->slots.items, 0xFF, count * sizeof(int32_t));
    for (size_t number = 0; number < intern_count(table); number++) {
        *find_slot(table, record_at(table, number)) = (int32_t)number;
    }
    return true;
}

int32_t intern(InternTable *table, const void *record) {
    size_t count = intern_count(table), used = table->bytes.count;
    if (count > 0 && memcmp(record_at(table, count - 1), record, table->record_size) == 0) {
        return (int32_t)count - 1;
    }
    if (2 * count >= table->slots.count && !grow_slots(table)) return -1;
    int32_t *slot = find_slot(table, record);
    if (*slot >= 0) return *slot;
    if (!array_resize(&table->bytes, used + table->record_size)) return -1;
    memcpy(table->bytes.items + used, record, table->record_size);
    return *slot = (int32_t)count;
}
