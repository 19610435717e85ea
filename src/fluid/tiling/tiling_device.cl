/* A device's tiles. Each step marks those that it needs in a dense map of their box, and then reads the map in order.
 * So they come out sorted by position, as on the CPU, with no hash table and no sort. */
#include "compute/work_group.h"
#include "fluid/tiling/args.h"
#include "fluid/tiling/requests.h"

#define WANTED (-1)
#define ITSELF 13 /* among its neighbours; 0 in a slot that is free, or whose tile is new */

/* The host lays out the map with finer rounding. */
static void want(const wk_grid *grid, wk_tile_box tiles)
{
    int32_t at[3];
    EACH_AXIS (axis) {
        tiles.low[axis] = max(tiles.low[axis], grid->map_low[axis]);
        tiles.high[axis] = min(tiles.high[axis], grid->map_low[axis] + grid->map_counts[axis] - 1);
    }
    EACH_TILE_IN (at, tiles) {
        atomic_xchg(&grid->map[wk_map_cell(grid, at)], WANTED);
    }
}

static GLOBAL int32_t *cell_of(const wk_grid *grid, GLOBAL const int32_t *place)
{
    const int32_t at[3] = {place[0], place[1], place[2]};
    return &grid->map[wk_map_cell(grid, at)];
}

static void find_place(const wk_grid *grid, int cell, int32_t at[3])
{
    EACH_AXIS (axis) {
        at[axis] = grid->map_low[axis] + cell % grid->map_counts[axis];
        cell /= grid->map_counts[axis];
    }
}

WK_GROUP_KERNEL(bound_feeds, wk_retile_args, args)
{
    wk_tile_box all = wk_no_tiles();
    EACH_STRIDED (index, 0, args->step->feed_count) {
        all = wk_joined_tiles(all, tiles_around_feed(args->step, &args->step->feeds[index]));
    }
    int ends[6] = {-all.low[0], -all.low[1], -all.low[2], all.high[0], all.high[1], all.high[2]};
    group_max_int(work_group, ends, 6);
    if (IS_FIRST_IN_GROUP) {
        args->counters->feeds = (wk_tile_box){{-ends[0], -ends[1], -ends[2]}, {ends[3], ends[4], ends[5]}};
    }
}

/* An item is a batch of the tiles, and of the feeds. */
WK_KERNEL(want_around_gas, wk_retile_args, args)
{
    EACH_OF_BATCH (index, args->grid->count) {
        const wk_tile *tile = wk_tile_in_order(args->grid, index);
        if (wk_needs_tiles(wk_tile_info_of(tile))) {
            want(args->grid, tiles_around_gas(args->step, extent_of_gas(tile)));
        }
    }
    EACH_OF_BATCH (index, args->step->feed_count) {
        want(args->grid, tiles_around_feed(args->step, &args->step->feeds[index]));
    }
}

WK_KERNEL(want_requested, wk_retile_args, args)
{
    const wk_tile_request *request = &args->requests[item];
    int count = 1;
    EACH_AXIS (axis) {
        count *= max(request->tiles.high[axis] + 1 - request->tiles.low[axis], 0);
    }
    EACH_STRIDED (index, 0, count) {
        wk_tile_box one;
        int rest = index;
        EACH_AXIS (axis) {
            const int side = request->tiles.high[axis] + 1 - request->tiles.low[axis];
            one.low[axis] = one.high[axis] = request->tiles.low[axis] + rest % side;
            rest /= side;
        }
        if (is_requested(args->step, request, one)) {
            want(args->grid, one);
        }
    }
}

/* Puts the tiles that stay in the map. */
WK_KERNEL(age_tiles, wk_retile_args, args)
{
    const wk_grid *grid = args->grid;
    EACH_OF_BATCH (index, grid->count) {
        wk_tile *tile = wk_tile_at(grid, grid->order[index]);
        wk_tile_info *info = wk_tile_info_of(tile);
        GLOBAL int32_t *cell = cell_of(grid, tile->at);
        info->idle = *cell == WANTED ? 1 : info->idle + 1;
        *cell = tile->near[ITSELF] =
            info->idle <= (args->step->level == WK_FINE_LEVEL ? 1 : STEPS_BEFORE_RETIRING) ? grid->order[index] : 0;
    }
}

WK_GROUP_KERNEL(count_tiles, wk_retile_args, args)
{
    const wk_grid *grid = args->grid;
    int reaches[6] = {0};
    int count = 0;
    EACH_STRIDED (cell, item * WK_CELLS_AT_ONCE, min((item + 1) * WK_CELLS_AT_ONCE, wk_map_cells(grid))) {
        if (grid->map[cell] != 0) {
            int32_t at[3];
            find_place(grid, cell, at);
            EACH_AXIS (axis) {
                reaches[axis] = max(reaches[axis], at[axis] + 1 - grid->map_low[axis]);
                reaches[3 + axis] = max(reaches[3 + axis], grid->map_low[axis] + grid->map_counts[axis] - at[axis]);
            }
            count++;
        }
    }
    count = (int)group_count(work_group, count);
    group_max_int(work_group, reaches, 6);
    if (IS_FIRST_IN_GROUP) {
        args->counts[item] = count;
    }
    if (IS_FIRST_IN_GROUP && count > 0) {
        atomic_add(&args->counters->count, count);
        EACH_AXIS (axis) {
            atomic_max(&args->counters->from_low[axis], reaches[axis]);
            atomic_max(&args->counters->from_high[axis], reaches[3 + axis]);
        }
    }
}

WK_KERNEL(list_free_slots, wk_retile_args, args)
{
    EACH_OF_BATCH (slot, args->grid->capacity) {
        wk_tile *tile = wk_tile_at(args->grid, slot);
        if (slot != 0 && tile->near[ITSELF] == 0) {
            args->free[atomic_next(&args->counters->free_count)] = slot;
        }
    }
}

WK_GROUP_KERNEL(place_tiles, wk_retile_args, args)
{
    const wk_grid *grid = args->grid;
    const int first = item * WK_CELLS_AT_ONCE + LOCAL_ID * (WK_CELLS_AT_ONCE / WK_GROUP_SIZE);
    const int end = min(first + WK_CELLS_AT_ONCE / WK_GROUP_SIZE, wk_map_cells(grid));
    int count = 0;
    for (int cell = first; cell < end; cell++) {
        count += grid->map[cell] != 0 ? 1 : 0;
    }
    int64_t total = args->counts[item];
    int index = (int)group_scan(work_group, count, &total);
    for (int cell = first; cell < end; cell++) {
        if (grid->map[cell] == WANTED) {
            int32_t at[3];
            find_place(grid, cell, at);
            grid->map[cell] = args->free[atomic_next(&args->counters->taken)];
            COPY(wk_tile_at(grid, grid->map[cell])->at, at, 3);
        }
        if (grid->map[cell] != 0) {
            grid->order[index++] = grid->map[cell];
        }
    }
}

WK_INLINE int neighbour_of(const wk_grid *grid, const wk_tile *tile, int way)
{
    return wk_slot_at(grid, tile->at[0] + way % 3 - 1, tile->at[1] + way / 3 % 3 - 1, tile->at[2] + way / 9 - 1);
}

WK_GROUP_KERNEL(link_tiles, wk_retile_args, args)
{
    const wk_grid *grid = args->grid;
    wk_tile *tile = wk_tile_at(grid, grid->order[item]);
    const bool is_new = tile->near[ITSELF] == 0;
    EACH_STRIDED (index, 0, is_new ? (int)(wk_tile_bytes(grid) / sizeof(float4)) : 0) {
        const int from_info = index - (int)(wk_bytes_before_info(grid) / sizeof(float4));
        (from_info < 0 ? (GLOBAL float4 *)tile : (GLOBAL float4 *)wk_tile_header(tile))[from_info] = 0;
    }
    group_barrier();
    EACH_STRIDED (way, 0, 27) {
        tile->near[way] = neighbour_of(grid, tile, way);
    }
    if (IS_FIRST_IN_GROUP && is_new) {
        wk_tile_info_of(tile)->idle = 1;
    }
}

WK_INLINE int child_of(const wk_retile_args *args, const int32_t at[3], int child)
{
    int32_t fine[3];
    EACH_AXIS (axis) {
        fine[axis] = args->corner[axis] + 2 * at[axis] + (child >> axis & 1);
    }
    return wk_grid_find(args->finer, fine);
}

/* A coarse level's order does not matter, since nothing is summed over it. */
WK_KERNEL(mark_level, wk_retile_args, args)
{
    EACH_OF_BATCH (cell, wk_map_cells(args->grid)) {
        int32_t at[3];
        int children = 0;
        find_place(args->grid, cell, at);
        for (int child = 0; child < 8; child++) {
            children |= child_of(args, at, child);
        }
        args->grid->map[cell] = children != 0 ? 1 + atomic_next(&args->counters->level_counts[args->level]) : 0;
    }
}

WK_KERNEL(link_level, wk_retile_args, args)
{
    const wk_grid *grid = args->grid;
    EACH_OF_BATCH (cell, wk_map_cells(grid)) {
        const int slot = grid->map[cell];
        if (slot == 0) {
            continue;
        }
        wk_tile *tile = wk_tile_at(grid, slot);
        int32_t at[3];
        find_place(grid, cell, at);
        COPY(tile->at, at, 3);
        grid->order[slot - 1] = slot;
        for (int way = 0; way < 27; way++) {
            tile->near[way] = neighbour_of(grid, tile, way);
        }
        for (int child = 0; child < 8; child++) {
            const int fine = wk_tile_info_of(tile)->children[child] = child_of(args, at, child);
            if (fine != 0) {
                wk_adopt(wk_tile_info_of(wk_tile_at(args->finer, fine)), slot, child);
            }
        }
    }
}

WK_KERNEL(want_packets, wk_tile_transfer_args, args)
{
    EACH_OF_BATCH (index, args->count) {
        *cell_of(args->grid, wk_packet_at(args, index)->at) = WANTED;
    }
}

WK_INLINE void copy_words(GLOBAL void *to, GLOBAL const void *from, int count)
{
    EACH_STRIDED (index, 0, count) {
        ((GLOBAL int *)to)[index] = ((GLOBAL const int *)from)[index];
    }
}

WK_KERNEL(pack_packet, wk_tile_transfer_args, args)
{
    const wk_tile *tile = wk_tile_in_order(args->grid, item);
    wk_packet *packet = wk_packet_at(args, item);
    copy_words(packet->at, tile->at, 3);
    copy_words(packet->info, wk_tile_header(tile), WK_COUNT(packet->info));
    EACH_PACKED_CHANNEL (part, channel, args) {
        copy_words(wk_packed_channel(packet, part), wk_channel(tile, channel), WK_VOXELS);
    }
}

WK_KERNEL(unpack_packet, wk_tile_transfer_args, args)
{
    wk_packet *packet = wk_packet_at(args, item);
    const wk_tile *tile = wk_tile_at(args->grid, wk_slot_at(args->grid, packet->at[0], packet->at[1], packet->at[2]));
    copy_words(wk_tile_header(tile), packet->info, WK_COUNT(packet->info));
    EACH_PACKED_CHANNEL (part, channel, args) {
        copy_words(wk_channel(tile, channel), wk_packed_channel(packet, part), WK_VOXELS);
    }
}
