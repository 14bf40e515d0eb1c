/* Memory for many small things that are freed together. Start from {0}. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    struct ArenaBlock *blocks;
    char *next;
    size_t room, next_block_size;
    bool exhausted; /* an allocation has failed */
} Arena;

/* Each gives NULL when memory runs out. Memory is aligned for a double and not initialised. */
void *arena_allocate(Arena *arena, size_t count, size_t size);
char *arena_copy_text(Arena *arena, const char *text);

void arena_free(Arena *arena);

#endif
