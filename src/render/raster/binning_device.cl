/* Bins the primitives, front to back: a sort by distance, and then one by bin that keeps that order. */
#include "base/sort.h"
#include "compute/work_group.h"
#include "render/raster/args.h"

WK_KERNEL(key_primitives, wk_binning_args, args)
{
    EACH_OF_BATCH (index, args->count) {
        args->entries[args->count - 1 - index] =
            wk_entry(wk_distance_key(wk_primitive_distance(&args->primitives[index])), index);
    }
}

/* Returns how many bins it reaches, and lists them unless `pairs` is NULL. */
static int bin_primitive(const wk_binning_args *args, int rank, GLOBAL uint64_t *pairs)
{
    const int index = wk_entry_index(args->entries[rank]);
    const wk_primitive *primitive = &args->primitives[index];
    int count = 0;
    EACH_BIN_OF (bin, primitive, args->columns) {
        if (pairs != NULL) {
            pairs[count] = wk_entry(bin, index);
        }
        count++;
    }
    return count;
}

WK_KERNEL(count_bins, wk_binning_args, args)
{
    EACH_OF_BATCH (rank, args->count) {
        args->offsets[rank] = bin_primitive(args, rank, NULL);
    }
}

WK_KERNEL(pair_bins, wk_binning_args, args)
{
    EACH_OF_BATCH (rank, args->count) {
        bin_primitive(args, rank, args->pairs + (int)args->offsets[rank]);
    }
}

/* An item is a batch of the pairs, and of the bins. */
WK_KERNEL(list_bins, wk_binning_args, args)
{
    EACH_OF_BATCH (index, args->pair_count) {
        args->lists[index] = wk_entry_index(args->pairs[index]);
    }
    EACH_OF_BATCH (bin, args->bins + 1) {
        int low = 0;
        for (int high = args->pair_count; low < high;) {
            const int middle = low + (high - low) / 2;
            const bool before = (int)(args->pairs[middle] >> 32) < bin;
            *(before ? &low : &high) = before ? middle + 1 : middle;
        }
        args->starts[bin] = low;
    }
}
