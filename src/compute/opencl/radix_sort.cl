/* A radix sort (Satish, Harris and Garland 2009) that keeps the order of equal keys. Each thread takes a run of the
 * item's entries. */
#include "compute/args.h"
#include "compute/work_group.h"

#define RUN (WK_SORTED_AT_ONCE / WK_GROUP_SIZE)
#define EACH_OF_RUN(index) \
    for (int index = item * WK_SORTED_AT_ONCE + LOCAL_ID * RUN, end = wk_min(index + RUN, args->count); index < end; \
         index++)

/* How many entries of each digit come before each thread's, and before the next item's. */
typedef SHARED struct tally {
    ushort before[WK_DIGITS][WK_GROUP_SIZE + 2];
} tally;

WK_INLINE int digit_of(const wk_radix_sort_args *args, int index)
{
    return (int)(args->from[index] >> args->shift) & (WK_DIGITS - 1);
}

WK_INLINE void count_runs(const wk_radix_sort_args *args, int item, tally *work)
{
    for (int digit = 0; digit < WK_DIGITS; digit++) {
        work->before[digit][LOCAL_ID] = 0;
    }
    EACH_OF_RUN (index) {
        work->before[digit_of(args, index)][LOCAL_ID]++;
    }
    group_barrier();
    EACH_STRIDED (digit, 0, WK_DIGITS) {
        ushort sum = 0;
        for (int member = 0; member < WK_GROUP_SIZE; member++) {
            const ushort count = work->before[digit][member];
            work->before[digit][member] = sum;
            sum += count;
        }
        work->before[digit][WK_GROUP_SIZE] = sum;
    }
    group_barrier();
}

WK_KERNEL_WITH(histogram_digits, wk_radix_sort_args, args, tally)
{
    count_runs(args, item, work);
    EACH_STRIDED (digit, 0, WK_DIGITS) {
        args->counts[digit * args->items + item] = work->before[digit][WK_GROUP_SIZE];
    }
}

WK_KERNEL_WITH(scatter_digits, wk_radix_sort_args, args, tally)
{
    count_runs(args, item, work);
    EACH_OF_RUN (index) {
        const int digit = digit_of(args, index);
        args->to[(int)args->counts[digit * args->items + item] + work->before[digit][LOCAL_ID]++] = args->from[index];
    }
}
