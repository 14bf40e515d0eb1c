#include "base/array.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64, SMALLEST_CAPACITY = 16 };

bool array_grow(void *items, size_t *capacity, size_t kept, size_t wanted, size_t item_size) {
    if (wanted > SIZE_MAX / 4 / item_size) return false;
    size_t room = *capacity + *capacity / 2;
    if (room < wanted) room = wanted;
    if (room < SMALLEST_CAPACITY) room = SMALLEST_CAPACITY;

    size_t bytes = (room * item_size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    void *larger = aligned_alloc(CACHE_LINE, bytes);
    if (!larger) return false;
    void *old;
    memcpy(&old, items, sizeof old);
    if (kept > 0) memcpy(larger, old, kept * item_size);
    free(old);
    memcpy(items, &larger, sizeof larger);
    *capacity = room;
    return true;
}

void array_release(void *items) {
    void *memory;
    memcpy(&memory, items, sizeof memory);
    free(memory);
    memory = NULL;
    memcpy(items, &memory, sizeof memory);
}
