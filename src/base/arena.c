#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 8, SMALLEST_BLOCK = 16 << 10, LARGEST_BLOCK = 4 << 20 };

struct ArenaBlock {
    struct ArenaBlock *previous;
    double memory[];
};

static char *add_block(Arena *arena, size_t bytes) {
    struct ArenaBlock *block = malloc(sizeof *block + bytes);
    if (!block) {
        arena->exhausted = true;
        return NULL;
    }
    block->previous = arena->blocks;
    arena->blocks = block;
    return (char *)block->memory;
}

void *arena_allocate(Arena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2) {
        arena->exhausted = true;
        return NULL;
    }
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (bytes > arena->room || !arena->next) {
        size_t block_size = arena->next_block_size ? arena->next_block_size : SMALLEST_BLOCK;
        /* A large thing gets a block of its own, so the present one is not abandoned. */
        if (bytes > block_size / 2) return add_block(arena, bytes);
        char *memory = add_block(arena, block_size);
        if (!memory) return NULL;
        arena->next = memory;
        arena->room = block_size;
        arena->next_block_size = block_size < LARGEST_BLOCK ? block_size * 4 : block_size;
    }
    char *memory = arena->next;
    arena->next += bytes;
    arena->room -= bytes;
    return memory;
}

char *arena_copy_text(Arena *arena, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = arena_allocate(arena, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

void arena_free(Arena *arena) {
    while (arena->blocks) {
        struct ArenaBlock *previous = arena->blocks->previous;
        free(arena->blocks);
        arena->blocks = previous;
    }
    *arena = (Arena){0};
}
