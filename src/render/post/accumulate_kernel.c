/* The mean of the subframes' pictures, as in an accumulation buffer (Haeberli and Akeley 1990). */
#define WK_ONE_LANE

#include "compute/work_group.h"
#include "render/args.h"

/* An item is a row. Where the last subframe has no depth, it takes the nearest of the others'. */
WK_KERNEL(add_subframe, wk_accumulate_args, args)
{
    GLOBAL float *values = args->values + (ptrdiff_t)item * args->row;
    GLOBAL float *sums = args->sums + (ptrdiff_t)item * args->row;
    EACH_STRIDED (index, 0, args->row) {
        const float value = values[index];
        const float sum = sums[index];
        if (args->count > 0) {
            values[index] = !args->is_depth ? (sum + value) / (float)args->count : value > 0 ? value : sum;
        } else {
            sums[index] = !args->is_depth || sum == 0 || value == 0 ? sum + value : minimum(sum, value);
        }
    }
}
