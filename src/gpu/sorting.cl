/* A radix sort that keeps the order of equal keys. Each member takes a run of the item's entries. */
#include "passes/crew.h"
#include "passes/order_jobs.h"

#define RUN (WK_SORTED_AT_ONCE / WK_CREW)
#define EACH_OF_RUN(index) \
    for (int index = item * WK_SORTED_AT_ONCE + MEMBER * RUN, end = wk_min(index + RUN, job->count); index < end; \
         index++)

/* How many entries of each digit come before each member's, and before the next item's. */
typedef SHARED struct tally {
    ushort before[WK_DIGITS][WK_CREW + 2];
} tally;

WK_INLINE int digit_of(const wk_sorting *job, int index)
{
    return (int)(job->from[index] >> job->shift) & (WK_DIGITS - 1);
}

WK_INLINE void count_runs(const wk_sorting *job, int item, tally *work)
{
    for (int digit = 0; digit < WK_DIGITS; digit++) {
        work->before[digit][MEMBER] = 0;
    }
    EACH_OF_RUN (index) {
        work->before[digit_of(job, index)][MEMBER]++;
    }
    together();
    EACH_SHARE (digit, 0, WK_DIGITS) {
        ushort sum = 0;
        for (int member = 0; member < WK_CREW; member++) {
            const ushort count = work->before[digit][member];
            work->before[digit][member] = sum;
            sum += count;
        }
        work->before[digit][WK_CREW] = sum;
    }
    together();
}

WK_PASS_WITH(count_digits, wk_sorting, job, tally)
{
    count_runs(job, item, work);
    EACH_SHARE (digit, 0, WK_DIGITS) {
        job->counts[digit * job->items + item] = work->before[digit][WK_CREW];
    }
}

WK_PASS_WITH(place_digits, wk_sorting, job, tally)
{
    count_runs(job, item, work);
    EACH_OF_RUN (index) {
        const int digit = digit_of(job, index);
        job->to[(int)job->counts[digit * job->items + item] + work->before[digit][MEMBER]++] = job->from[index];
    }
}
