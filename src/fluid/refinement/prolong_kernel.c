/* What the fine tiles take from the flow. */
#define WK_MOST_LANES 8

#include "fluid/advection/blocks.h"
#include "fluid/flow.h"
#include "fluid/refinement/prolongation.h"

/* The flow's solids are the fine voxels' too, so that all their gas has a coarse voxel to swell. */
WK_INLINE void take_cells(const wk_step *step, const wk_tile *tile, const wk_parent_tile *parent,
                          wk_work_group *work_group)
{
    const wk_tile_info *coarse = wk_tile_info_of(parent->tile);
    const extent bounds = extent_in_bounds(step, tile);
    marks solid = {0};
    EACH_VECTOR (i) {
        integer inside = NO_LANE;
        for (int lane = 0; lane < WK_LANES && coarse->has_solid; lane++) {
            LANE(inside, lane) =
                wk_mask_has(&coarse->solid, wk_parent_voxel(parent, i + lane)) ? LANE(EVERY_LANE, 0) : 0;
        }
        mark(&solid, i, inside);
        store(wk_channel(tile, WK_CELL) + i,
              choose(inside, splat(WK_CELL_SOLID), only_if(within(&bounds, i), splat(WK_CELL_GAS))));
    }
    note_solids(tile, mask_of(work_group, &solid));
}

/* A new tile repeats the flow's values, which keeps their sum. */
WK_KERNEL_WITH(start_from_flow, wk_step, step, prolongation_space)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    const wk_parent_tile parent = parent_of(step, tile);
    wk_tile_info *info = wk_tile_info_of(tile);
    const bool fills = !info->filled && wk_tile_info_of(parent.tile)->occupied;
    for (int channel = WK_SOOT; channel < (fills ? step->layout.carried_end : 0); channel++) {
        PROLONG_CHANNEL(step, &parent, channel, WK_NEAREST_VOXEL, work, wk_channel(tile, channel));
    }
    for (int channel = WK_STRAIN; channel < WK_STRAIN + (step->layout.is_real ? 1 : 0); channel++) {
        PROLONG_CHANNEL(step, &parent, channel, WK_LINEAR_SPLINE, work, wk_channel(tile, channel));
    }
    take_cells(step, tile, &parent, work_group);
    if (IS_FIRST_IN_GROUP) {
        info->occupied |= fills;
        info->filled = true;
    }
}

WK_INLINE float coarse_amount(const wk_parent_tile *parent, int job, bool is_real, int shift)
{
    const int channel = WK_SOOT + job / 8;
    GLOBAL const float *values = wk_channel(parent->tile, channel == WK_HEAT && is_real ? WK_LIGHTNESS : channel) +
                                 wk_parent_voxel(parent, first_voxel_of(job));
    const int side = WK_BLOCK_SIDE >> shift;
    float sum = 0;
    for (int z = 0; z < side; z++) {
        for (int y = 0; y < side; y++) {
            for (int x = 0; x < side; x++) {
                sum += values[wk_voxel(x, y, z)];
            }
        }
    }
    return sum * (float)(1 << 3 * shift);
}

/* Tells the mass fixer how much more each block holds than the flow has there. */
WK_KERNEL(match_flow, wk_step, step)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    const wk_parent_tile parent = parent_of(step, tile);
    GLOBAL const float *next = wk_channel(tile_ahead(step->grid, item, 1), WK_SOOT);
    EACH_BLOCK_JOB (job, step) {
        for (int line = 0; line < WK_VOXELS / 8; line += WK_CACHE_LINE / (int)sizeof(float)) {
            WK_PREFETCH_FAR(next + (job / 8 * WK_VOXELS + job % 8 * (WK_VOXELS / 8) + line));
        }
        struct wk_block_moments block = measure_block(step, tile, job, NULL, HOLDS_NOTHING);
        block.amount -= step->refinement == 1 ? coarse_amount(&parent, job, step->layout.is_real, 1)
                                              : coarse_amount(&parent, job, step->layout.is_real, 2);
        *wk_moments_after(step, item, job) = block;
    }
}

#if !WK_ON_DEVICE
WK_KERNEL_WITH(prolong_gas, wk_prolong_args, args, prolongation_space)
{
    const wk_parent_tile parent = parent_of(args->step, args);
    PROLONG_CHANNEL(args->step, &parent, args->channel, WK_LINEAR_SPLINE, work, args->out);
}
#endif
