/* Sums up what is known of each tile, so that the host need not read the tiles. */
#define WK_ONE_LANE

#include "compute/work_group.h"
#include "fluid/tiling/reach.h"

WK_GROUP_KERNEL(summarize_tiles, wk_step, step)
{
    /* For each axis, the greatest of a number and of its negative. */
    int tiles[6] = {INT32_MIN + 1, INT32_MIN + 1, INT32_MIN + 1, INT32_MIN + 1, INT32_MIN + 1, INT32_MIN + 1};
    int voxels[6];
    float speeds[6] = {0};
    wk_wide flame = 0;
    COPY(voxels, tiles, 6);
    EACH_STRIDED (index, 0, step->grid->count) {
        const wk_tile *tile = wk_tile_in_order(step->grid, index);
        const wk_gas_extent gas = extent_of_gas(tile);
        flame += (wk_wide)wk_tile_info_of(tile)->flame;
        EACH_AXIS (axis) {
            tiles[axis] = wk_max(tiles[axis], tile->at[axis]);
            tiles[3 + axis] = wk_max(tiles[3 + axis], -tile->at[axis]);
            if (wk_needs_tiles(wk_tile_info_of(tile))) {
                voxels[axis] = wk_max(voxels[axis], gas.high[axis]);
                voxels[3 + axis] = wk_max(voxels[3 + axis], -gas.low[axis]);
                speeds[axis] = maximum(speeds[axis], gas.fastest[axis]);
                speeds[3 + axis] = maximum(speeds[3 + axis], -gas.slowest[axis]);
            }
        }
    }
    group_max_int(work_group, tiles, 6);
    group_max_int(work_group, voxels, 6);
    group_max(work_group, speeds, 6);
    flame = group_sum(work_group, flame);
    if (IS_FIRST_IN_GROUP) {
        *step->summary = (struct wk_tile_summary){{{-tiles[3], -tiles[4], -tiles[5]}, {tiles[0], tiles[1], tiles[2]}},
                                                  {{-voxels[3], -voxels[4], -voxels[5]},
                                                   {voxels[0], voxels[1], voxels[2]},
                                                   {-speeds[3], -speeds[4], -speeds[5]},
                                                   {speeds[0], speeds[1], speeds[2]}},
                                                  -voxels[3] <= voxels[0],
                                                  (float)flame};
    }
}
