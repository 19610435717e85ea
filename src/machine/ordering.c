/* Running sums and sorting, of arrays that the passes hold. */
#include "base/sort.h"
#include "machine/machine.h"
#include "passes/order_jobs.h"

#define LONGEST_SPAN 8192 /* that one of a device's crews adds up */

bool wk_add_up(wk_machine *machine, double *amounts, int count)
{
    wk_adding job = {.count = count, .span = count};
    job.amounts = amounts;
    int spans = 1;
    if (machine->remote != NULL && count > LONGEST_SPAN) {
        job.span = LONGEST_SPAN;
        spans = (count + LONGEST_SPAN - 1) / LONGEST_SPAN;
        if (!wk_reserve(&machine->budget, &machine->partial_sums, (size_t)(spans + 1) * sizeof(double))) {
            return false;
        }
        job.starts = machine->partial_sums.data;
        const wk_adding of_spans = {job.starts, NULL, spans, spans};
        WK_RUN(machine, sum_spans, &job, spans);
        WK_RUN(machine, add_up, &of_spans, 1);
    }
    WK_RUN(machine, add_up, &job, spans);
    return true;
}

bool wk_sort_entries(wk_machine *machine, uint64_t *entries, int count, int bits)
{
    if (machine->remote == NULL || count == 0) {
        wk_sort(entries, count);
        return true;
    }
    const int items = (count + WK_SORTED_AT_ONCE - 1) / WK_SORTED_AT_ONCE;
    if (!wk_reserve(&machine->budget, &machine->digit_counts, ((size_t)items * WK_DIGITS + 1) * sizeof(double))) {
        return false;
    }
    /* An even number of digits brings them back to where they were. */
    for (int digit = 0; digit * WK_DIGIT_BITS < bits || digit % 2 != 0; digit++) {
        const wk_sorting job = {entries + (digit % 2 == 0 ? 0 : count),
                                entries + (digit % 2 == 0 ? count : 0),
                                machine->digit_counts.data,
                                count,
                                items,
                                32 + digit * WK_DIGIT_BITS};
        WK_RUN(machine, count_digits, &job, items);
        if (!wk_add_up(machine, job.counts, items * WK_DIGITS)) {
            return false;
        }
        WK_RUN(machine, place_digits, &job, items);
    }
    return true;
}
