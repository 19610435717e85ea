/* On the CPU, points are added by bands of rows, and primitives are binned by a counting sort. */
#include "base/sort.h"
#include "render/raster/rasterizer.h"

#define BLOCKS_AT_ONCE 128 /* of points; they then stay in the cache */

static bool draw_points(wk_renderer *renderer, wk_point_args *args)
{
    const wk_particle_storage *storage = args->storage;
    if (!wk_reserve(&renderer->machine->budget, &renderer->points,
                    (size_t)wk_min(storage->block_count, BLOCKS_AT_ONCE) * sizeof(wk_point_block))) {
        return false;
    }
    args->blocks = renderer->points.data;
    for (; args->first_block < storage->block_count; args->first_block += BLOCKS_AT_ONCE) {
        args->block_count = wk_min(storage->block_count - args->first_block, BLOCKS_AT_ONCE);
        WK_RUN(renderer->machine, project_points, args, args->block_count);
        for (args->parity = 0; args->parity < 2; args->parity++) {
            WK_RUN(renderer->machine, add_points, args, WK_BANDS / 2);
        }
    }
    return true;
}

static bool bin_primitives(wk_renderer *renderer, wk_binning_args *args)
{
    const wk_primitive *primitives = args->primitives;
    int64_t *starts = memset(args->starts, 0, (size_t)(args->bins + 1) * sizeof(int64_t));
    int seen = 0;
    for (int index = args->count - 1; index >= 0; index--) {
        const wk_primitive *primitive = &primitives[index];
        if (primitive->box[0] < primitive->box[2] && primitive->box[1] < primitive->box[3]) {
            args->entries[seen++] = wk_entry(wk_distance_key(wk_primitive_distance(primitive)), index);
        }
        EACH_BIN_OF (bin, primitive, args->columns) {
            starts[bin]++;
        }
    }
    wk_sort(args->entries, seen);
    for (int bin = 1; bin <= args->bins; bin++) {
        starts[bin] += starts[bin - 1];
    }
    if (!wk_reserve(&renderer->machine->budget, &renderer->binned, (size_t)starts[args->bins] * sizeof(int32_t))) {
        return false;
    }
    args->lists = renderer->binned.data;
    for (int rank = seen - 1; rank >= 0; rank--) {
        const int index = wk_entry_index(args->entries[rank]);
        __builtin_prefetch(primitives[wk_entry_index(args->entries[wk_max(rank - 16, 0)])].box);
        EACH_BIN_OF (bin, &primitives[index], args->columns) {
            args->lists[--starts[bin]] = index;
        }
    }
    return true;
}

const wk_rasterizer wk_cpu_rasterizer = {draw_points, bin_primitives, 1};
