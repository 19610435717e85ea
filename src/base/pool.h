/* The parallel loop. */
#ifndef WK_BASE_POOL_H
#define WK_BASE_POOL_H

#include "wick/core.h"

/* Each thread's working space for one item of a loop. */
#define WK_SCRATCH_BYTES ((size_t)640 * 1024)

typedef void wk_task(const void *job, int item, void *scratch);

/* Runs items 0 to count - 1 in any order, with denormal numbers flushed to zero. */
void wk_parallel(wick_pool *pool, wk_task *task, const void *job, int count);

/* With no `run`, it starts threads of its own. */
wick_status wk_pool_create(const wick_jobs *host, wick_pool **pool, wick_error *error);
int wk_thread_count(const wick_pool *pool);

#endif
