/* Prefix sums, by reduce-then-scan. Each thread takes a stretch of the item's span. */
#define WK_ONE_LANE

#include "compute/args.h"
#include "compute/work_group.h"

typedef struct span_sum {
    int begin, end;
    int64_t sum;
} span_sum;

static span_sum stretch_of(const wk_prefix_sum_args *args, int item)
{
    const int length = (args->span + WK_GROUP_SIZE - 1) / WK_GROUP_SIZE;
    span_sum own = {.begin = item * args->span + LOCAL_ID * length};
    own.end = wk_min(own.begin + length, wk_min((item + 1) * args->span, args->count));
    for (int index = own.begin; index < own.end; index++) {
        own.sum += args->amounts[index];
    }
    return own;
}

WK_GROUP_KERNEL(sum_spans, wk_prefix_sum_args, args)
{
    const int64_t sum = group_count(work_group, stretch_of(args, item).sum);
    if (IS_FIRST_IN_GROUP) {
        args->starts[item] = sum;
    }
}

WK_GROUP_KERNEL(prefix_sum, wk_prefix_sum_args, args)
{
    const span_sum own = stretch_of(args, item);
    int64_t total = args->starts != NULL ? args->starts[item] : 0;
    int64_t sum = group_scan(work_group, own.sum, &total);
    for (int index = own.begin; index < own.end; index++) {
        const int64_t amount = args->amounts[index];
        args->amounts[index] = sum;
        sum += amount;
    }
    if (IS_FIRST_IN_GROUP && (item + 1) * args->span >= args->count) {
        args->amounts[args->count] = total;
    }
}

WK_GROUP_KERNEL(find_largest_weight, wk_cdf_args, args)
{
    float largest = 0;
    EACH_STRIDED (index, item * WK_WEIGHTS_AT_ONCE, wk_min((item + 1) * WK_WEIGHTS_AT_ONCE, args->count)) {
        args->cdf[index].weight = clamped(args->cdf[index].weight, 0, 1e37f);
        largest = maximum(largest, args->cdf[index].weight);
    }
    group_max(work_group, &largest, 1);
    if (IS_FIRST_IN_GROUP) {
        atomic_raise_to(&args->cdf[args->count + 1].weight, largest);
    }
}

WK_KERNEL(quantise_weights, wk_cdf_args, args)
{
    EACH_STRIDED (index, item * WK_WEIGHTS_AT_ONCE, wk_min((item + 1) * WK_WEIGHTS_AT_ONCE, args->count)) {
        args->cdf[index].quanta =
            wk_quanta(args->cdf[index].weight, args->cdf[args->count + 1].weight, args->most_quanta);
    }
}
