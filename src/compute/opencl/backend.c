/* Kernels on an OpenCL device. */
#include "compute/kernel_info.h"
#include "compute/machine.h"

#define LONGEST_SPAN 8192 /* that one of a device's work-groups adds up */

static void run(const wk_machine *machine, wk_kernel id, const void *args, int count)
{
    wk_stream_run(machine->stream, id, args, count);
}

static void send(const wk_machine *machine, const void *memory, size_t size)
{
    wk_stream_send(machine->stream, memory, size);
}

static void fetch(const wk_machine *machine, void *memory, size_t size)
{
    wk_stream_fetch(machine->stream, memory, size);
}

static void zero(const wk_machine *machine, void *memory, size_t size)
{
    wk_stream_zero(machine->stream, memory, size);
}

/* OpenCL refuses a copy whose ends overlap. */
static bool move(wk_machine *machine, void *to, const void *from, size_t size)
{
    if (!wk_reserve(&machine->budget, &machine->moved, size)) {
        return false;
    }
    wk_stream_copy(machine->stream, machine->moved.data, from, size);
    wk_stream_copy(machine->stream, to, machine->moved.data, size);
    return true;
}

static bool enlarge(wk_machine *machine, wk_buffer *buffer, size_t size, size_t kept)
{
    wk_buffer larger = {0};
    if (buffer->data == NULL || size <= buffer->size) {
        return wk_grow(&machine->budget, buffer, size);
    }
    if (!wk_reserve(&machine->budget, &larger, size + size / 4)) {
        return false;
    }
    wk_stream_copy(machine->stream, larger.data, buffer->data, kept);
    wk_release(&machine->budget, buffer);
    *buffer = larger;
    return true;
}

static wick_status outcome(const wk_machine *machine, wick_status status, bool wait, wick_error *error)
{
    if (wait) {
        wk_stream_wait(machine->stream);
    }
    const wick_error *failure = wk_stream_failure(machine->stream);
    return failure->status != WICK_OK ? WK_FAIL(error, failure->status, "%s", failure->message) : status;
}

static bool prefix_sum(wk_machine *machine, int64_t *amounts, int count)
{
    wk_prefix_sum_args args = {.count = count, .span = count};
    args.amounts = amounts;
    int spans = 1;
    if (count > LONGEST_SPAN) {
        args.span = LONGEST_SPAN;
        spans = (count + LONGEST_SPAN - 1) / LONGEST_SPAN;
        if (!wk_reserve(&machine->budget, &machine->partial_sums, (size_t)(spans + 1) * sizeof(int64_t))) {
            return false;
        }
        args.starts = machine->partial_sums.data;
        const wk_prefix_sum_args of_spans = {args.starts, NULL, spans, spans};
        WK_RUN(machine, sum_spans, &args, spans);
        WK_RUN(machine, prefix_sum, &of_spans, 1);
    }
    WK_RUN(machine, prefix_sum, &args, spans);
    return true;
}

static bool sort(wk_machine *machine, uint64_t *entries, int count, int bits)
{
    if (count == 0) {
        return true;
    }
    const int items = (count + WK_SORTED_AT_ONCE - 1) / WK_SORTED_AT_ONCE;
    if (!wk_reserve(&machine->budget, &machine->digit_counts, ((size_t)items * WK_DIGITS + 1) * sizeof(int64_t))) {
        return false;
    }
    uint64_t *halves[2];
    halves[0] = entries;
    halves[1] = entries + count;
    /* An even number of digits brings them back to where they were. */
    for (int digit = 0; digit * WK_DIGIT_BITS < bits || digit % 2 != 0; digit++) {
        const wk_radix_sort_args args = {
            halves[digit % 2],         halves[1 - digit % 2], machine->digit_counts.data, count, items,
            32 + digit * WK_DIGIT_BITS};
        WK_RUN(machine, histogram_digits, &args, items);
        if (!prefix_sum(machine, args.counts, items * WK_DIGITS)) {
            return false;
        }
        WK_RUN(machine, scatter_digits, &args, items);
    }
    return true;
}

const wk_backend wk_opencl_backend = {.kind = WK_DEVICE,
                                      .has_atomics = true,
                                      .run = run,
                                      .run_in_turn = run,
                                      .send = send,
                                      .fetch = fetch,
                                      .zero = zero,
                                      .move = move,
                                      .enlarge = enlarge,
                                      .prefix_sum = prefix_sum,
                                      .sort = sort,
                                      .outcome = outcome};
