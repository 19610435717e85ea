#ifndef WK_CPU_MACHINE_H
#define WK_CPU_MACHINE_H

#include "base/error.h"
#include "base/memory.h"
#include "cpu/passes.h"

/* What an effect computes with. */
typedef struct wk_machine {
    wick_pool *pool;
    const wk_passes *passes;
    wk_budget budget;
    bool (*keep_going)(void *context);
    void *context;
} wk_machine;

#define WK_RUN(machine, pass, job, count) wk_parallel((machine)->pool, (machine)->passes->pass, job, count)

static inline wick_status wk_poll(const wk_machine *machine, wick_error *error)
{
    if (machine->keep_going != NULL && !machine->keep_going(machine->context)) {
        return WK_FAIL(error, WICK_INTERRUPTED, "interrupted");
    }
    return WICK_OK;
}

#endif
