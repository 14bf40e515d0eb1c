#include "base/array.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64, SMALLEST_CAPACITY = 16 };

/* Items begin at a cache line within their block, and the byte before them says how far in. That
 * lets realloc grow a large array where it lies, without holding two copies. */
static unsigned char *block_of(unsigned char *items) { return items ? items - items[-1] : NULL; }

bool array_grow(void *items, size_t *capacity, size_t kept, size_t wanted, size_t item_size) {
    if (wanted > SIZE_MAX / 4 / item_size) return false;
    size_t room = *capacity + *capacity / 2;
    if (room < wanted) room = wanted;
    if (room < SMALLEST_CAPACITY) room = SMALLEST_CAPACITY;

    unsigned char *start;
    memcpy(&start, items, sizeof start);
    size_t old_offset = start ? start[-1] : 0;
    size_t lines = (room * item_size + CACHE_LINE - 1) / CACHE_LINE + 1;
    unsigned char *block = realloc(block_of(start), lines * CACHE_LINE);
    if (!block) return false;
    size_t offset = CACHE_LINE - (uintptr_t)block % CACHE_LINE;
    start = block + offset;
    if (kept > 0 && offset != old_offset) memmove(start, block + old_offset, kept * item_size);
    start[-1] = (unsigned char)offset;
    memcpy(items, &start, sizeof start);
    *capacity = room;
    return true;
}

void array_release(void *items) {
    unsigned char *start;
    memcpy(&start, items, sizeof start);
    free(block_of(start));
    start = NULL;
    memcpy(items, &start, sizeof start);
}
