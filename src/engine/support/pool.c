#include "engine/support/pool.h"

#ifdef __wasi__

Pool *pool_create(int threads) {
    (void)threads;
    return NULL;
}

void pool_free(Pool *pool) { (void)pool; }

int pool_threads(const Pool *pool) {
    (void)pool;
    return 1;
}

int pool_threads_used(const Pool *pool) { return pool_threads(pool); }

void pool_share(Pool *pool, Task task, void *context, size_t count, size_t grain) {
    (void)pool, (void)grain;
    task(context, 0, count);
}

#else

#include <pthread.h>
#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

/* A worker spins through the serial stretches of a step, and sleeps through anything longer. */
enum { SPINS_PER_YIELD = 256, YIELDS_BEFORE_SLEEP = 100, CACHE_LINE = 64 };

typedef enum { IDLE, POSTED, TAKEN, QUIT } WorkerState;

typedef struct {
    alignas(CACHE_LINE) atomic_int state;
    atomic_bool sleeping;
    Task task;
    void *context;
    size_t begin, end;
    alignas(CACHE_LINE) pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t wake;
} Worker;

struct Pool {
    int wanted, started;
    Worker workers[];
};

/* Returns how many times it has yielded the processor, in all. */
static unsigned spin(unsigned *spins) {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
    if (++*spins % SPINS_PER_YIELD == 0) sched_yield();
    return *spins / SPINS_PER_YIELD;
}

static void sleep_while_idle(Worker *worker) {
    pthread_mutex_lock(&worker->lock);
    atomic_store(&worker->sleeping, true);
    if (atomic_load(&worker->state) == IDLE) pthread_cond_wait(&worker->wake, &worker->lock);
    atomic_store(&worker->sleeping, false);
    pthread_mutex_unlock(&worker->lock);
}

static void *work(void *argument) {
    Worker *worker = argument;
    for (unsigned spins = 0;;) {
        int state = atomic_load_explicit(&worker->state, memory_order_acquire);
        if (state == QUIT) return NULL;
        if (state == POSTED && atomic_compare_exchange_strong(&worker->state, &state, TAKEN)) {
            worker->task(worker->context, worker->begin, worker->end);
            atomic_store_explicit(&worker->state, IDLE, memory_order_release);
            spins = 0;
        } else if (spin(&spins) >= YIELDS_BEFORE_SLEEP) {
            sleep_while_idle(worker);
            spins = 0;
        }
    }
}

static void post(Worker *worker, WorkerState state) {
    atomic_store(&worker->state, (int)state);
    if (!atomic_load(&worker->sleeping)) return;
    pthread_mutex_lock(&worker->lock);
    pthread_cond_signal(&worker->wake);
    pthread_mutex_unlock(&worker->lock);
}

/* A part that its worker has not begun is done here, so a busy machine costs little. */
static void collect(Worker *worker) {
    int state = atomic_load_explicit(&worker->state, memory_order_acquire);
    if (state == POSTED && atomic_compare_exchange_strong(&worker->state, &state, IDLE)) {
        worker->task(worker->context, worker->begin, worker->end);
        return;
    }
    unsigned spins = 0;
    while (atomic_load_explicit(&worker->state, memory_order_acquire) != IDLE) spin(&spins);
}

static bool start_worker(Worker *worker) {
    atomic_init(&worker->state, IDLE);
    atomic_init(&worker->sleeping, false);
    pthread_mutex_init(&worker->lock, NULL);
    pthread_cond_init(&worker->wake, NULL);
    if (pthread_create(&worker->thread, NULL, work, worker) == 0) return true;
    pthread_mutex_destroy(&worker->lock);
    pthread_cond_destroy(&worker->wake);
    return false;
}

static size_t enlist(Pool *pool, size_t helpers) {
    while ((size_t)pool->started < helpers && pool->started < pool->wanted) {
        if (start_worker(&pool->workers[pool->started])) {
            pool->started++;
        } else {
            pool->wanted = pool->started;
        }
    }
    return helpers < (size_t)pool->started ? helpers : (size_t)pool->started;
}

void pool_share(Pool *pool, Task task, void *context, size_t count, size_t grain) {
    size_t helpers = enlist(pool, count / grain - 1), parts = helpers + 1;
    for (size_t i = 0; i < helpers; i++) {
        Worker *worker = &pool->workers[i];
        worker->task = task;
        worker->context = context;
        worker->begin = count * (i + 1) / parts;
        worker->end = count * (i + 2) / parts;
        post(worker, POSTED);
    }
    task(context, 0, count / parts);
    for (size_t i = 0; i < helpers; i++) collect(&pool->workers[i]);
}

Pool *pool_create(int threads) {
    if (threads < 2) return NULL;
    Pool *pool = aligned_alloc(CACHE_LINE, sizeof(Pool) + (size_t)(threads - 1) * sizeof(Worker));
    if (!pool) return NULL;
    pool->wanted = threads - 1;
    pool->started = 0;
    return pool;
}

void pool_free(Pool *pool) {
    for (int i = 0; pool && i < pool->started; i++) {
        Worker *worker = &pool->workers[i];
        post(worker, QUIT);
        pthread_join(worker->thread, NULL);
        pthread_mutex_destroy(&worker->lock);
        pthread_cond_destroy(&worker->wake);
    }
    free(pool);
}

int pool_threads(const Pool *pool) { return pool ? pool->wanted + 1 : 1; }

int pool_threads_used(const Pool *pool) { return pool ? pool->started + 1 : 1; }

#endif
