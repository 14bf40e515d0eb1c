/* Why something outside the engine failed, as text ready for the user. */
#ifndef BASE_FAILURE_H
#define BASE_FAILURE_H

#include <stdbool.h>

enum { FAILURE_CAPACITY = 8192 };

/* One line a fault, with no final newline. Start from {0}. */
typedef struct {
    char text[FAILURE_CAPACITY];
    int count;
} Failure;

/* Adds a line and returns false, so that a caller can `return fail(...)`. Lines that do not fit
 * are counted but not kept. */
bool fail(Failure *failure, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline bool fail_out_of_memory(Failure *failure) {
    fail(failure, "out of memory");
    return false;
}

#endif
