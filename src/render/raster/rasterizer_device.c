/* On a device, points are added atomically, and primitives are binned by two radix sorts. */
#include "render/raster/rasterizer.h"

static bool draw_points(wk_renderer *renderer, wk_point_args *args)
{
    WK_RUN(renderer->machine, scatter_points, args, args->storage->block_count);
    return true;
}

static bool bin_primitives(wk_renderer *renderer, wk_binning_args *args)
{
    wk_machine *machine = renderer->machine;
    if (!wk_reserve(&machine->budget, &renderer->light.offsets, ((size_t)args->count + 1) * sizeof(int64_t))) {
        return false;
    }
    args->offsets = renderer->light.offsets.data;
    WK_RUN(machine, key_primitives, args, wk_batches(args->count));
    if (!wk_sort_entries(machine, args->entries, args->count, 32)) {
        return false;
    }
    WK_RUN(machine, count_bins, args, wk_batches(args->count));
    const double pairs = wk_prefix_sum(machine, args->offsets, args->count)
                             ? (double)wk_fetched(machine, args->offsets + args->count)
                             : HUGE_VAL;
    if (pairs > WK_MOST_PARTICLES ||
        !wk_reserve(&machine->budget, &renderer->pairs, 2 * (size_t)pairs * sizeof(uint64_t)) ||
        !wk_reserve(&machine->budget, &renderer->binned, (size_t)pairs * sizeof(int32_t))) {
        return false;
    }
    args->pair_count = (int)pairs;
    args->pairs = renderer->pairs.data;
    args->lists = renderer->binned.data;
    WK_RUN(machine, pair_bins, args, wk_batches(args->count));
    if (!wk_sort_entries(machine, args->pairs, args->pair_count, 32 - __builtin_clz((unsigned)args->bins))) {
        return false;
    }
    WK_RUN(machine, list_bins, args, wk_batches(wk_max(args->pair_count, args->bins + 1)));
    return true;
}

const wk_rasterizer wk_device_rasterizer = {draw_points, bin_primitives, WK_BIN_PARTS};
