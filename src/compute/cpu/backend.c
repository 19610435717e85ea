/* Kernels on the CPU's threads. */
#include "base/platform.h"
#include "compute/cpu/radix_sort.h"
#include "compute/kernel_info.h"
#include "compute/machine.h"

#include <string.h>

static void run(const wk_machine *machine, wk_kernel id, const void *args, int count)
{
    const double began = machine->timings != NULL ? wk_seconds() : 0;
    wk_run(machine, machine->table->tasks[id], args, count);
    if (machine->timings != NULL) {
        machine->timings[id].seconds += wk_seconds() - began;
        machine->timings[id].bytes += wk_least_traffic(id, args, count);
        machine->timings[id].launches++;
    }
}

typedef struct in_turn {
    wk_task *task;
    const void *args;
    int count;
} in_turn;

static void take_turns(const void *argument, int item, void *scratch)
{
    const in_turn *all = argument;
    for (; item < all->count; item++) {
        all->task(all->args, item, scratch);
    }
}

static void run_in_turn(const wk_machine *machine, wk_kernel id, const void *args, int count)
{
    wk_run(machine, take_turns, &(in_turn){machine->table->tasks[id], args, count}, 1);
}

static void zero_page(const void *args, int item, __attribute__((unused)) void *scratch)
{
    const wk_buffer *all = args;
    const size_t first = (size_t)item * WK_HUGE_PAGE;
    memset((char *)all->data + first, 0, all->size - first < WK_HUGE_PAGE ? all->size - first : WK_HUGE_PAGE);
}

static void zero(const wk_machine *machine, void *memory, size_t size)
{
    wk_run(machine, zero_page, &(wk_buffer){memory, size}, (int)((size + WK_HUGE_PAGE - 1) / WK_HUGE_PAGE));
}

static bool move(wk_machine *machine, void *to, const void *from, size_t size)
{
    (void)machine;
    memmove(to, from, size);
    return true;
}

static bool enlarge(wk_machine *machine, wk_buffer *buffer, size_t size, size_t kept)
{
    (void)kept;
    return wk_grow(&machine->budget, buffer, size);
}

static bool prefix_sum(wk_machine *machine, int64_t *amounts, int count)
{
    wk_prefix_sum_args args = {.count = count, .span = count};
    args.amounts = amounts;
    WK_RUN(machine, prefix_sum, &args, 1);
    return true;
}

static bool sort(wk_machine *machine, uint64_t *entries, int count, int bits)
{
    (void)bits;
    wk_sort_in_parallel(machine, entries, count);
    return true;
}

const wk_backend wk_cpu_backend = {.kind = WK_CPU,
                                   .shares_memory = true,
                                   .has_scratch = true,
                                   .run = run,
                                   .run_in_turn = run_in_turn,
                                   .zero = zero,
                                   .move = move,
                                   .enlarge = enlarge,
                                   .prefix_sum = prefix_sum,
                                   .sort = sort};
