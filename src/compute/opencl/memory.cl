/* What the host asks of the device's memory itself. */
#include "compute/args.h"
#include "compute/work_group.h"

#define FOUR_ADDRESSES(name) (ulong) name##0, (ulong)name##1, (ulong)name##2, (ulong)name##3

__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void locate_pools(WK_POOLS, GLOBAL ulong *out)
{
    const ulong addresses[] = {FOUR_ADDRESSES(a), FOUR_ADDRESSES(b), FOUR_ADDRESSES(c), FOUR_ADDRESSES(d)};
    COPY(out, addresses, WK_COUNT(addresses));
}

WK_KERNEL(copy_words, wk_copy_args, args)
{
    const int words = WK_COPIED_AT_ONCE / sizeof(float16);
    EACH_STRIDED (index, item * words, (item + 1) * words) {
        ((GLOBAL float16 *)args->to)[index] = ((GLOBAL const float16 *)args->from)[index];
    }
}
