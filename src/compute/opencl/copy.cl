/* Measures the bandwidth of the device's memory. */
#include "compute/args.h"
#include "compute/work_group.h"

WK_KERNEL(copy_words, wk_copy_args, args)
{
    const int words = WK_COPIED_AT_ONCE / sizeof(float16);
    EACH_STRIDED (index, item * words, (item + 1) * words) {
        ((GLOBAL float16 *)args->to)[index] = ((GLOBAL const float16 *)args->from)[index];
    }
}
