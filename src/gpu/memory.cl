/* What the host asks of the device's memory itself. */
#include "passes/crew.h"
#include "passes/order_jobs.h"

#define FOUR_ADDRESSES(name) (ulong) name##0, (ulong)name##1, (ulong)name##2, (ulong)name##3

__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void locate_pools(WK_POOLS, GLOBAL ulong *out)
{
    const ulong addresses[] = {FOUR_ADDRESSES(a), FOUR_ADDRESSES(b), FOUR_ADDRESSES(c), FOUR_ADDRESSES(d)};
    COPY(out, addresses, WK_COUNT(addresses));
}

WK_PASS(copy_words, wk_copying, job)
{
    const int words = WK_COPIED_AT_ONCE / sizeof(float16);
    EACH_SHARE (index, item * words, (item + 1) * words) {
        ((GLOBAL float16 *)job->to)[index] = ((GLOBAL const float16 *)job->from)[index];
    }
}
