/* What an effect computes with: the CPU's threads, or a device. The order of the work is written once, against this.
 *
 * What a pass writes is read by the host only after wk_fetch, and what the host writes in a buffer is read by a pass
 * only after wk_send. A job itself, and the small records that it points to, go along with the pass. */
#ifndef WK_MACHINE_MACHINE_H
#define WK_MACHINE_MACHINE_H

#include "base/error.h"
#include "base/memory.h"
#include "cpu/table.h"
#include "gpu/remote.h"
#include "wick/effect.h"

typedef struct wk_machine {
    wick_pool *pool;
    const wk_passes *passes;
    wk_remote *remote; /* NULL on the CPU */
    unsigned on_host;  /* the wick_host_work that there has been */
    void *scratch;     /* if not NULL, the effect is itself an item of a loop, and runs its own loops there in turn */
    wick_pass_stats *timings; /* for each pass on the CPU, or NULL */
    wk_budget budget;
    wk_buffer partial_sums, digit_counts;
    bool (*keep_going)(void *context);
    void (*collide)(void *context, wick_ray *rays, int count);
    void *context;
} wk_machine;

/* Always on the CPU. */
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

void wk_run_pass(const wk_machine *machine, wk_pass pass, const void *job, int count);
#define WK_RUN(machine, pass, job, count) wk_run_pass(machine, WK_PASS_##pass, job, count)

/* For a pass whose items write to the same places. */
#define WK_RUN_IN_TURN(machine, pass, job, count) wk_run_in_turn(machine, WK_PASS_##pass, job, count)
void wk_run_in_turn(const wk_machine *machine, wk_pass pass, const void *job, int count);

void wk_send(const wk_machine *machine, const void *memory, size_t size);
void wk_fetch(const wk_machine *machine, void *memory, size_t size);

/* These two act on what the passes see. The second is wk_grow, keeping so many bytes. */
void *wk_zero(const wk_machine *machine, void *memory, size_t size);
bool wk_enlarge(wk_machine *machine, wk_buffer *buffer, size_t size, size_t kept);

static inline double wk_fetched(const wk_machine *machine, double *number)
{
    wk_fetch(machine, number, sizeof *number);
    return *number;
}

/* Notes work that a device leaves to the host. */
static inline void wk_note_host_work(wk_machine *machine, wick_host_work work)
{
    machine->on_host |= machine->remote != NULL ? (unsigned)work : 0;
}

/* A device's failure comes before any that followed from it. With `wait`, all its work is done first. */
wick_status wk_outcome(const wk_machine *machine, wick_status status, bool wait, wick_error *error);

/* Between steps: fails if the device has, or the host wants to stop. */
wick_status wk_poll(const wk_machine *machine, wick_error *error);

/* ordering.c. Both return false for want of memory. The first turns each amount into the sum of those before it, and
 * puts the total after the last. The second is wk_sort, for keys of so many bits. */
bool wk_add_up(wk_machine *machine, double *amounts, int count);
bool wk_sort_entries(wk_machine *machine, uint64_t *entries, int count, int bits);

#endif
