/* Threads that share out a loop. Parts are fixed ranges, so that each thread keeps meeting the same
 * data; no result may depend on where they are cut. */
#ifndef ENGINE_SUPPORT_POOL_H
#define ENGINE_SUPPORT_POOL_H

#include <stddef.h>

typedef struct Pool Pool;
typedef void (*Task)(void *context, size_t begin, size_t end);

/* Starts no thread until one is needed. NULL, which is a valid pool of one thread, is returned for
 * `threads` below 2 and when memory is short. */
Pool *pool_create(int threads);
void pool_free(Pool *pool);
int pool_threads(const Pool *pool); /* that it may use */
int pool_threads_used(const Pool *pool);

void pool_share(Pool *pool, Task task, void *context, size_t count, size_t grain);

/* Runs `task` over [0, count), giving no thread fewer than `grain` items. */
static inline void pool_run(Pool *pool, Task task, void *context, size_t count, size_t grain) {
    if (pool && count >= 2 * grain) {
        pool_share(pool, task, context, count, grain);
    } else {
        task(context, 0, count);
    }
}

#endif
