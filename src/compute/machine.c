#include "compute/machine.h"

bool wk_machine_start(wk_machine *machine, wick_isa isa, wick_device *device, const wk_arena *arena)
{
    machine->table = wk_dispatch_table_for(isa);
    machine->stream = device != NULL ? wk_stream_create(device, &machine->budget, arena) : NULL;
    machine->backend = machine->stream != NULL ? &wk_opencl_backend : &wk_cpu_backend;
    return device == NULL || machine->stream != NULL;
}

void wk_machine_free(wk_machine *machine)
{
    WK_RELEASE_ALL(&machine->budget, &machine->partial_sums, &machine->digit_counts, &machine->moved);
    wk_stream_destroy(machine->stream);
}

void wk_send(const wk_machine *machine, const void *memory, size_t size)
{
    if (!machine->backend->shares_memory && size > 0) {
        machine->backend->send(machine, memory, size);
    }
}

void wk_fetch(const wk_machine *machine, void *memory, size_t size)
{
    if (!machine->backend->shares_memory && size > 0) {
        machine->backend->fetch(machine, memory, size);
    }
}

bool wk_begin_fetch(const wk_machine *machine, void *memory, size_t size)
{
    if (machine->stream != NULL) {
        wk_stream_begin_fetch(machine->stream, memory, size);
    }
    return machine->stream == NULL;
}

void wk_end_fetch(const wk_machine *machine)
{
    if (machine->stream != NULL) {
        wk_stream_end_fetch(machine->stream);
    }
}

void *wk_zero(const wk_machine *machine, void *memory, size_t size)
{
    machine->backend->zero(machine, memory, size);
    return memory;
}

bool wk_move(wk_machine *machine, void *to, const void *from, size_t size)
{
    return size == 0 || machine->backend->move(machine, to, from, size);
}

bool wk_enlarge(wk_machine *machine, wk_buffer *buffer, size_t size, size_t kept)
{
    return machine->backend->enlarge(machine, buffer, size, kept);
}

bool wk_prefix_sum(wk_machine *machine, int64_t *amounts, int count)
{
    return machine->backend->prefix_sum(machine, amounts, count);
}

bool wk_make_cdf(wk_machine *machine, wk_cdf_entry *cdf, int count, wk_distribution *made)
{
    const int items = (count + WK_WEIGHTS_AT_ONCE - 1) / WK_WEIGHTS_AT_ONCE;
    const wk_cdf_args args = {cdf, count, (float)((int64_t)1 << (29 + __builtin_clz((unsigned)count | 1)))};
    wk_zero(machine, cdf + count + 1, sizeof *cdf);
    WK_RUN_IN_TURN(machine, find_largest_weight, &args, items);
    WK_RUN(machine, quantise_weights, &args, items);
    if (!wk_prefix_sum(machine, &cdf->quanta, count)) {
        return false;
    }
    wk_fetch(machine, cdf + count, 2 * sizeof *cdf);
    const double quantum = (double)cdf[count + 1].weight / (double)args.most_quanta;
    *made = (wk_distribution){cdf[count].quanta, quantum * (double)cdf[count].quanta, quantum, cdf[count + 1].weight,
                              args.most_quanta};
    return true;
}

bool wk_sort_entries(wk_machine *machine, uint64_t *entries, int count, int bits)
{
    return machine->backend->sort(machine, entries, count, bits);
}

wick_status wk_outcome(const wk_machine *machine, wick_status status, bool wait, wick_error *error)
{
    return machine->backend->outcome != NULL ? machine->backend->outcome(machine, status, wait, error) : status;
}

wick_status wk_poll(const wk_machine *machine, wick_error *error)
{
    if (machine->keep_going != NULL && !machine->keep_going(machine->context)) {
        return WK_FAIL(error, WICK_INTERRUPTED, "interrupted");
    }
    return wk_outcome(machine, WICK_OK, false, error);
}
