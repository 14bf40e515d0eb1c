/* Growable arrays that keep their memory, so that steady work allocates nothing. Start from {0}. */
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

#define ARRAY(Type)                                                                                \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses): a type */                              \
        size_t count, capacity;                                                                    \
    }

/* `items` is the address of the array's pointer. Memory is aligned to a cache line. On failure
 * the array is unchanged. */
bool array_grow(void *items, size_t *capacity, size_t kept, size_t wanted, size_t item_size);
void array_release(void *items);

/* Each of these is false when memory runs out. New items are not initialised. */
#define array_reserve(array, wanted)                                                               \
    ((size_t)(wanted) <= (array)->capacity ||                                                      \
     array_grow(&(array)->items, &(array)->capacity, (array)->count, (size_t)(wanted),             \
                sizeof *(array)->items))
#define array_resize(array, wanted)                                                                \
    (array_reserve(array, wanted) && ((array)->count = (size_t)(wanted), true))
#define array_push(array, ...)                                                                     \
    (array_reserve(array, (array)->count + 1) &&                                                   \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

#define array_free(array) (array_release(&(array)->items), (array)->count = (array)->capacity = 0)

#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof *(fixed_array))

#endif
