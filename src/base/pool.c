/* A step is a hundred short loops, so idle threads spin for a while before they sleep, and a loop never waits for a
 * thread that has not joined it. Each thread starts on its own share of the items, which its cache holds from the
 * last loop, and then helps with the others'. */
#include "base/pool.h"

#include "base/abi.h"
#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/threads.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <string.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#define SPINS_PER_YIELD 64
#define SPINS_BEFORE_SLEEP 20000
#define FEWEST_SHARED_ITEMS 4
#define RUNS_PER_THREAD 64 /* items are taken in runs, since each taking waits for the last one's writes */
#define LONGEST_RUN 8

typedef struct worker {
    alignas(WK_CACHE_LINE) atomic_int next;
    int end;
    wick_pool *pool;
    wk_thread thread;
    void *scratch;
} worker;

struct wick_pool {
    worker *workers; /* the first is the caller */
    int count, started;
    wick_jobs host; /* with no `run`, the pool has threads of its own */

    wk_task *task;
    const void *job;
    int run;
    atomic_bool open;       /* whether threads may join the loop */
    atomic_int joined;      /* how many are in it */
    atomic_uint generation; /* changes when there is something new to do */
    atomic_int sleepers;
    atomic_bool closing;

    void (*chore)(void *);
    void *chore_context;
    atomic_bool chore_offered;
    bool chore_unfinished;

    wk_mutex lock;
    wk_condition wake, chore_done;
};

/* Sets the floating-point mode that results depend on, whatever the host's is, and returns the host's. */
static uint64_t enter_float_mode(void)
{
    uint64_t mode = 0;
#if defined(__x86_64__)
    mode = _mm_getcsr();
    _mm_setcsr(0x9fc0); /* flush to zero, denormals are zero, round to nearest, no traps */
#elif defined(__aarch64__)
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)1 << 24));
#endif
    return mode;
}

static void leave_float_mode(uint64_t mode)
{
#if defined(__x86_64__)
    _mm_setcsr((unsigned)mode);
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"(mode));
#else
    (void)mode;
#endif
}

static void spin(int spins)
{
    if (spins % SPINS_PER_YIELD == 0) {
        wk_yield();
    }
#if defined(__x86_64__)
    _mm_pause();
#endif
}

static void drain(wick_pool *pool, int self)
{
    uint64_t mode = enter_float_mode();
    void *scratch = pool->workers[self].scratch;
    for (int turn = 0; turn < pool->count; turn++) {
        worker *owner = &pool->workers[(self + turn) % pool->count];
        while (atomic_load_explicit(&owner->next, memory_order_relaxed) < owner->end) {
            const int first = atomic_fetch_add_explicit(&owner->next, pool->run, memory_order_relaxed);
            for (int item = first; item < first + pool->run && item < owner->end; item++) {
                pool->task(pool->job, item, scratch);
            }
        }
    }
    leave_float_mode(mode);
}

static void wake_workers(wick_pool *pool)
{
    pool->generation++;
    if (pool->sleepers > 0) {
        wk_lock(&pool->lock);
        wk_broadcast(&pool->wake);
        wk_unlock(&pool->lock);
    }
}

static unsigned await_generation(wick_pool *pool, unsigned seen)
{
    for (int spins = 1; spins < SPINS_BEFORE_SLEEP && pool->generation == seen; spins++) {
        spin(spins);
    }
    if (pool->generation == seen) {
        wk_lock(&pool->lock);
        pool->sleepers++;
        while (pool->generation == seen) {
            wk_wait(&pool->wake, &pool->lock);
        }
        pool->sleepers--;
        wk_unlock(&pool->lock);
    }
    return pool->generation;
}

static void work(void *argument)
{
    worker *self = argument;
    wick_pool *pool = self->pool;
    for (unsigned seen = 0;;) {
        seen = await_generation(pool, seen);
        if (pool->closing) {
            return;
        }
        if (pool->chore_offered && atomic_exchange(&pool->chore_offered, false)) {
            pool->chore(pool->chore_context);
            wk_lock(&pool->lock);
            pool->chore_unfinished = false;
            wk_broadcast(&pool->chore_done);
            wk_unlock(&pool->lock);
        }
        pool->joined++;
        if (pool->open) {
            drain(pool, (int)(self - pool->workers));
        }
        pool->joined--;
    }
}

static void drain_for_host(void *pool, int index)
{
    drain(pool, index);
}

int wk_thread_count(const wick_pool *pool)
{
    return pool->count;
}

void wk_parallel(wick_pool *pool, wk_task *task, const void *job, int count)
{
    /* A loop with an item for each thread was cut up to be shared. */
    if ((count < FEWEST_SHARED_ITEMS && count < pool->count) || pool->count == 1) {
        uint64_t mode = enter_float_mode();
        for (int item = 0; item < count; item++) {
            task(job, item, pool->workers[0].scratch);
        }
        leave_float_mode(mode);
        return;
    }
    pool->task = task;
    pool->job = job;
    pool->run = wk_min(1 + count / (RUNS_PER_THREAD * pool->count), LONGEST_RUN);
    for (int index = 0; index < pool->count; index++) {
        worker *owner = &pool->workers[index];
        atomic_store_explicit(&owner->next, (int)((int64_t)count * index / pool->count), memory_order_relaxed);
        owner->end = (int)((int64_t)count * (index + 1) / pool->count);
    }
    if (pool->host.run != NULL) {
        pool->host.run(pool->host.context, drain_for_host, pool, count < pool->count ? count : pool->count);
        return;
    }
    pool->open = true;
    wake_workers(pool);
    drain(pool, 0);
    pool->open = false;
    for (int spins = 1; pool->joined > 0; spins = spins % SPINS_PER_YIELD + 1) {
        spin(spins);
    }
}

void wick_pool_start_chore(wick_pool *pool, void (*chore)(void *context), void *context)
{
    wick_pool_finish_chore(pool);
    if (pool->started <= 1) {
        chore(context);
        return;
    }
    pool->chore = chore;
    pool->chore_context = context;
    pool->chore_unfinished = true;
    pool->chore_offered = true;
    wake_workers(pool);
}

void wick_pool_finish_chore(wick_pool *pool)
{
    wk_lock(&pool->lock);
    while (pool->chore_unfinished) {
        wk_wait(&pool->chore_done, &pool->lock);
    }
    wk_unlock(&pool->lock);
}

static wick_status start_workers(wick_pool *pool, wick_error *error)
{
    for (int index = 0; index < pool->count; index++) {
        worker *next = &pool->workers[index];
        next->pool = pool;
        next->scratch = wk_allocate(pool->host.allocator, WK_SCRATCH_BYTES);
        if (next->scratch == NULL) {
            return WK_NO_MEMORY(error);
        }
        if (pool->host.run != NULL) {
            continue;
        }
        int failure = index == 0 ? 0 : wk_start_thread(&next->thread, work, next);
        if (failure != 0) {
            return WK_FAIL(error, WICK_FAILED, "cannot start thread %d of %d: %s; ask for fewer threads", index + 1,
                           pool->count, strerror(failure));
        }
        pool->started++;
    }
    return WICK_OK;
}

wick_status wk_pool_create(const wick_jobs *host, wick_pool **pool, wick_error *error)
{
    const int threads = host->threads;
    *pool = NULL;
    if (threads < 1 || threads > WICK_MOST_THREADS) {
        return WK_FAIL(error, WICK_BAD_INPUT, "expected from 1 to %d threads, not %d", WICK_MOST_THREADS, threads);
    }
    wick_pool *made = wk_allocate(host->allocator, sizeof *made);
    worker *workers = wk_allocate(host->allocator, (size_t)threads * sizeof *workers);
    if (made == NULL || workers == NULL) {
        wk_deallocate(host->allocator, made, sizeof *made);
        wk_deallocate(host->allocator, workers, (size_t)threads * sizeof *workers);
        return WK_NO_MEMORY(error);
    }
    made->host = *host;
    made->workers = workers;
    made->count = threads;
    wk_init_mutex(&made->lock);
    wk_init_condition(&made->wake);
    wk_init_condition(&made->chore_done);
    wick_status status = start_workers(made, error);
    if (status == WICK_OK) {
        *pool = made;
    } else {
        wick_pool_destroy(made);
    }
    return status;
}

wick_status wick_pool_create(int threads, wick_pool **pool, wick_error *error)
{
    return wk_pool_create(&(wick_jobs){.threads = threads}, pool, error);
}

wick_status wick_pool_borrow(const wick_jobs *jobs, wick_pool **pool, wick_error *error)
{
    *pool = NULL;
    wick_jobs copy = {.size = sizeof copy};
    if (!WK_READ_SIZED(&copy, jobs, allocator) || copy.run == NULL) {
        return WK_FAIL(error, WICK_BAD_INPUT, "wick_jobs needs its size and a function to run jobs");
    }
    return wk_pool_create(&copy, pool, error);
}

void wick_pool_destroy(wick_pool *pool)
{
    if (pool == NULL) {
        return;
    }
    wick_pool_finish_chore(pool);
    pool->closing = true;
    wake_workers(pool);
    for (int index = 1; index < pool->started; index++) {
        wk_join_thread(&pool->workers[index].thread);
    }
    for (int index = 0; index < pool->count; index++) {
        wk_deallocate(pool->host.allocator, pool->workers[index].scratch, WK_SCRATCH_BYTES);
    }
    wk_destroy_condition(&pool->wake);
    wk_destroy_condition(&pool->chore_done);
    wk_destroy_mutex(&pool->lock);
    wk_deallocate(pool->host.allocator, pool->workers, (size_t)pool->count * sizeof *pool->workers);
    wk_deallocate(pool->host.allocator, pool, sizeof *pool);
}
