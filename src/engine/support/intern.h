/* Keeps one copy of each distinct record, so that ten thousand like boxes share one hull. */
#ifndef ENGINE_SUPPORT_INTERN_H
#define ENGINE_SUPPORT_INTERN_H

#include "engine/support/sort.h"

/* Records are compared as bytes: their size is a multiple of 8, and they have no padding. */
typedef struct {
    size_t record_size;
    ARRAY(unsigned char) bytes;
    IndexArray slots;
} InternTable;

/* The record's number, counting from 0 in order of arrival; -1 when memory runs out. */
int32_t intern(InternTable *table, const void *record);

static inline size_t intern_count(const InternTable *table) {
    return table->bytes.count / table->record_size;
}

static inline uint64_t mix_bits(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

#endif
