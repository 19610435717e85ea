/* What an effect computes with: the CPU's threads, or a device. The order of the work is written once, against this.
 *
 * What a kernel writes is read by the host only after wk_fetch, and what the host writes in a buffer is read by a
 * kernel only after wk_send. The arguments, and the small records that they point to, go along with the kernel. */
#ifndef WK_COMPUTE_MACHINE_H
#define WK_COMPUTE_MACHINE_H

#include "base/error.h"
#include "base/memory.h"
#include "compute/args.h"
#include "compute/cpu/dispatch.h"
#include "compute/opencl/stream.h"
#include "wick/effect.h"

typedef struct wk_machine wk_machine;

/* All that differs between the two. */
typedef struct wk_backend {
    enum { WK_CPU, WK_DEVICE } kind;
    bool shares_memory; /* with the host, so that nothing need be sent or fetched */
    bool has_atomics;   /* so that items may add to the same places at once */
    bool has_scratch;   /* a kernel's workspace may be large */
    void (*run)(const wk_machine *machine, wk_kernel id, const void *args, int count);
    void (*run_in_turn)(const wk_machine *machine, wk_kernel id, const void *args, int count);
    void (*send)(const wk_machine *machine, const void *memory, size_t size);
    void (*fetch)(const wk_machine *machine, void *memory, size_t size);
    void (*zero)(const wk_machine *machine, void *memory, size_t size);
    bool (*move)(wk_machine *machine, void *to, const void *from, size_t size);
    bool (*enlarge)(wk_machine *machine, wk_buffer *buffer, size_t size, size_t kept);
    bool (*prefix_sum)(wk_machine *machine, int64_t *amounts, int count);
    bool (*sort)(wk_machine *machine, uint64_t *entries, int count, int bits);
    wick_status (*outcome)(const wk_machine *machine, wick_status status, bool wait, wick_error *error);
} wk_backend;

extern const wk_backend wk_cpu_backend, wk_opencl_backend;

struct wk_machine {
    const wk_backend *backend;
    wick_pool *pool;
    const wk_dispatch_table *table;
    wk_stream *stream; /* NULL on the CPU */
    unsigned on_host;  /* the wick_host_work that there has been */
    void *scratch;     /* if not NULL, the effect is itself an item of a loop, and runs its own loops there in turn */
    wick_pass_stats *timings; /* for each kernel on the CPU, or NULL */
    wk_budget budget;
    wk_buffer partial_sums, digit_counts, moved;
    bool (*keep_going)(void *context);
    void (*collide)(void *context, wick_ray *rays, int count);
    void *context;
    unsigned axes; /* the host's */
};

/* `device` may be NULL. The budget has no buffers yet, and kernels may read the arena. False for want of memory. */
bool wk_machine_start(wk_machine *machine, wick_isa isa, wick_device *device, const wk_arena *arena);
void wk_machine_free(wk_machine *machine);

/* Always on the CPU. */
static inline void wk_run(const wk_machine *machine, wk_task *task, const void *args, int count)
{
    if (machine->scratch == NULL) {
        wk_parallel(machine->pool, task, args, count);
        return;
    }
    for (int item = 0; item < count; item++) {
        task(args, item, machine->scratch);
    }
}

#define wk_launch(machine, id, args, count) (machine)->backend->run(machine, id, args, count)
#define WK_RUN(machine, name, args, count) wk_launch(machine, WK_KERNEL_##name, args, count)

/* For a kernel whose items write to the same places. */
#define WK_RUN_IN_TURN(machine, id, args, count) (machine)->backend->run_in_turn(machine, WK_KERNEL_##id, args, count)

void wk_send(const wk_machine *machine, const void *memory, size_t size);
void wk_fetch(const wk_machine *machine, void *memory, size_t size);

/* A fetch in two halves, so that a device has work from between them while the host waits. Any other fetch ends it too.
 * The first returns whether it is over already. */
bool wk_begin_fetch(const wk_machine *machine, void *memory, size_t size);
void wk_end_fetch(const wk_machine *machine);

/* These act on what the kernels see: memset, memmove, and wk_grow that keeps so many bytes. False for want of memory.
 */
void *wk_zero(const wk_machine *machine, void *memory, size_t size);
bool wk_move(wk_machine *machine, void *to, const void *from, size_t size);
bool wk_enlarge(wk_machine *machine, wk_buffer *buffer, size_t size, size_t kept);

static inline int64_t wk_fetched(const wk_machine *machine, int64_t *number)
{
    wk_fetch(machine, number, sizeof *number);
    return *number;
}

/* Notes work that a device leaves to the host. */
static inline void wk_note_host_work(wk_machine *machine, wick_host_work work)
{
    machine->on_host |= machine->backend->kind != WK_CPU ? (unsigned)work : 0;
}

/* A device's failure comes before any that followed from it. With `wait`, all its work is done first. */
wick_status wk_outcome(const wk_machine *machine, wick_status status, bool wait, wick_error *error);

/* Between steps: fails if the device has, or the host wants to stop. */
wick_status wk_poll(const wk_machine *machine, wick_error *error);

/* Both return false for want of memory. The first turns each amount into the sum of those before it, and
 * puts the total after the last. The second is wk_sort, for keys of so many bits. */
bool wk_prefix_sum(wk_machine *machine, int64_t *amounts, int count);
bool wk_sort_entries(wk_machine *machine, uint64_t *entries, int count, int bits);

typedef struct wk_distribution {
    int64_t quanta;
    double total, quantum;      /* as weights */
    float largest, most_quanta; /* for wk_quanta */
} wk_distribution;

/* The prefix sum of weights, in quanta. There is room for two more entries. False for want of memory. */
bool wk_make_cdf(wk_machine *machine, wk_cdf_entry *cdf, int count, wk_distribution *made);

#endif
