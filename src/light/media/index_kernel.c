/* Which tiles become bricks, and the index by which rays find those. */
#define WK_ONE_LANE

#include "compute/work_group.h"
#include "light/world.h"

/* Whether any occupied voxel lies among the nodes of the tile's brick. */
static bool needs_brick(const wk_grid *grid, const wk_tile *tile)
{
    for (int neighbour = 0; neighbour < 27; neighbour++) {
        const wk_tile_info *info = wk_tile_info_of(wk_tile_at(grid, tile->near[neighbour]));
        const int away[3] = {neighbour % 3 - 1, neighbour / 3 % 3 - 1, neighbour / 9 - 1};
        bool reaches = info->occupied;
        for (int axis = 0; axis < 3; axis++) {
            reaches &=
                away[axis] * WK_SIDE + info->high[axis] >= -2 && away[axis] * WK_SIDE + info->low[axis] <= WK_SIDE;
        }
        if (reaches) {
            return true;
        }
    }
    return false;
}

WK_KERNEL(choose_bricks, wk_brick_index_args, args)
{
    const wk_medium *medium = &args->world->medium;
    EACH_OF_BATCH (index, medium->grid->count) {
        args->offsets[index] = needs_brick(medium->grid, wk_tile_in_order(medium->grid, index)) ? 1 : 0;
    }
}

WK_GROUP_KERNEL(list_bricks, wk_brick_index_args, args)
{
    const wk_medium *medium = &args->world->medium;
    int ends[6] = {-INT32_MAX, -INT32_MAX, -INT32_MAX, -INT32_MAX, -INT32_MAX, -INT32_MAX};
    EACH_STRIDED (index, 0, medium->grid->count) {
        if (args->offsets[index + 1] > args->offsets[index]) {
            medium->bricks[(int)args->offsets[index + 1]] = (struct wk_brick){.slot = medium->grid->order[index]};
            EACH_AXIS (axis) {
                ends[axis] = wk_max(ends[axis], -wk_tile_in_order(medium->grid, index)->at[axis]);
                ends[3 + axis] = wk_max(ends[3 + axis], wk_tile_in_order(medium->grid, index)->at[axis]);
            }
        }
    }
    group_max_int(work_group, ends, 6);
    if (IS_FIRST_IN_GROUP) {
        EACH_AXIS (axis) {
            args->results[axis] = -ends[axis];
            args->results[3 + axis] = ends[3 + axis];
        }
        args->results[6] = args->offsets[medium->grid->count];
    }
}

WK_GROUP_KERNEL(index_bricks, wk_brick_index_args, args)
{
    const wk_medium *medium = &args->world->medium;
    const int blocks = medium->block_counts[0] * medium->block_counts[1] * medium->block_counts[2];
    int at[3];
    EACH_STRIDED (brick, 1, medium->brick_count + 1) {
        wk_brick_coordinates(medium, brick, at);
        *wk_page_start_at(medium, at) = 1;
    }
    group_barrier();
    int64_t pages = 1;
    EACH_IN_LOCKSTEP (block, 0, blocks) {
        const bool used = block < blocks && medium->blocks[block] != 0;
        const int page = (int)group_scan(work_group, used ? 1 : 0, &pages);
        if (used) {
            medium->blocks[block] = page * WK_VOXELS;
        }
    }
    group_barrier();
    EACH_STRIDED (brick, 1, medium->brick_count + 1) {
        wk_brick_coordinates(medium, brick, at);
        medium->bricks[brick].entry = wk_page_entry_at(medium, at);
    }
}
