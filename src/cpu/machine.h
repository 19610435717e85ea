#ifndef WK_CPU_MACHINE_H
#define WK_CPU_MACHINE_H

#include "base/error.h"
#include "base/memory.h"
#include "cpu/passes.h"
#include "wick/effect.h"

/* What an effect computes with. */
typedef struct wk_machine {
    wick_pool *pool;
    const wk_passes *passes;
    void *scratch; /* if not NULL, the effect is itself an item of a loop, and runs its own loops there in turn */
    wk_budget budget;
    bool (*keep_going)(void *context);
    void (*collide)(void *context, wick_ray *rays, int count);
    void *context;
} wk_machine;

static inline void wk_run(const wk_machine *machine, wk_task *task, const void *job, int count)
{
    if (machine->scratch == NULL) {
        wk_parallel(machine->pool, task, job, count);
        return;
    }
    for (int item = 0; item < count; item++) {
        task(job, item, machine->scratch);
    }
}

#define WK_RUN(machine, pass, job, count) wk_run(machine, (machine)->passes->pass, job, count)

static inline wick_status wk_poll(const wk_machine *machine, wick_error *error)
{
    if (machine->keep_going != NULL && !machine->keep_going(machine->context)) {
        return WK_FAIL(error, WICK_INTERRUPTED, "interrupted");
    }
    return WICK_OK;
}

#endif
