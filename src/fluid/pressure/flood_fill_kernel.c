/* A flood fill of the solved cells from the open air, 64 at a time. What stays dry is sealed in. */
#define WK_ONE_LANE

#include "compute/work_group.h"
#include "fluid/args.h"

#define WEST_EDGE 0x0101010101010101U
#define EAST_EDGE 0x8080808080808080U

typedef struct flood {
    const wk_grid *grid;
    GLOBAL int32_t *queue; /* tiles in which it may spread further */
    GLOBAL int32_t *list;  /* all the tiles that it has entered */
    int queued, listed;
} flood;

static void enter(flood *water, const wk_tile *tile)
{
    wk_tile_info *info = wk_tile_info_of(tile);
    int32_t slot = tile->near[wk_near(0, 0, 0)];
    if (!info->queued) {
        info->queued = true;
        water->queue[water->queued++] = slot;
    }
    if (!info->listed) {
        info->listed = true;
        water->list[water->listed++] = slot;
    }
}

/* Floods those of the cells, in one plane of a tile, that are still dry. */
static bool wet(wk_tile_info *info, int z, uint64_t cells)
{
    cells &= info->sealed.planes[z];
    if (cells != 0) {
        info->sealed.planes[z] &= ~cells;
        info->flooded.planes[z] |= cells;
    }
    return cells != 0;
}

static void fill_tile(wk_tile_info *info)
{
    GLOBAL const uint64_t *planes = info->flooded.planes;
    for (bool spreading = true; spreading;) {
        spreading = false;
        for (int z = 0; z < WK_SIDE; z++) {
            uint64_t plane = planes[z];
            uint64_t beside = (plane & ~EAST_EDGE) << 1 | (plane & ~WEST_EDGE) >> 1 | plane << 8 | plane >> 8;
            spreading |= wet(info, z, plane | beside | planes[wk_max(z - 1, 0)] | planes[wk_min(z + 1, WK_SIDE - 1)]);
        }
    }
}

/* The cells of a plane of the tile beside, `side` along an axis, that touch a tile's flooded ones. */
static uint64_t spilt(const wk_tile *tile, int axis, int side, int z)
{
    GLOBAL const uint64_t *planes = wk_tile_info_of(tile)->flooded.planes;
    if (axis == 0) {
        return side < 0 ? (planes[z] & WEST_EDGE) << 7 : (planes[z] & EAST_EDGE) >> 7;
    }
    if (axis == 1) {
        return side < 0 ? planes[z] << 56 : planes[z] >> 56;
    }
    return z == (side < 0 ? WK_SIDE - 1 : 0) ? planes[WK_SIDE - 1 - z] : 0;
}

static bool spill(const wk_tile *from, const wk_tile *to, int axis, int side)
{
    bool wetted = false;
    for (int z = 0; z < WK_SIDE; z++) {
        wetted |= wet(wk_tile_info_of(to), z, spilt(from, axis, side, z));
    }
    return wetted;
}

static bool is_partly_dry(const wk_tile *tile)
{
    uint64_t dry = 0;
    for (int z = 0; z < WK_SIDE; z++) {
        dry |= wk_tile_info_of(tile)->sealed.planes[z];
    }
    return dry != 0;
}

static void draw_from_neighbours(const wk_grid *grid, const wk_tile *tile)
{
    for (int way = 0; way < 6; way++) {
        spill(wk_tile_beside(grid, tile, way / 2, way % 2 * 2 - 1), tile, way / 2, 1 - way % 2 * 2);
    }
}

WK_KERNEL(flood_tiles, wk_flood_fill_args, args)
{
    EACH_OF_BATCH (index, args->grid->count) {
        const wk_tile *tile = wk_tile_in_order(args->grid, index);
        if (((tile->at[0] + tile->at[1] + tile->at[2]) & 1) == args->parity && is_partly_dry(tile)) {
            draw_from_neighbours(args->grid, tile);
            fill_tile(wk_tile_info_of(tile));
        }
    }
}

static void spread(flood *water)
{
    while (water->queued > 0) {
        const wk_tile *tile = wk_tile_at(water->grid, water->queue[--water->queued]);
        wk_tile_info_of(tile)->queued = false;
        fill_tile(wk_tile_info_of(tile));
        for (int way = 0; way < 6; way++) {
            const wk_tile *next = wk_tile_beside(water->grid, tile, way / 2, way % 2 * 2 - 1);
            if (spill(tile, next, way / 2, way % 2 * 2 - 1)) {
                enter(water, next);
            }
        }
    }
}

static void drain(flood *water)
{
    while (water->listed > 0) {
        wk_tile_info *info = wk_tile_info_of(wk_tile_at(water->grid, water->list[--water->listed]));
        info->flooded = (wk_mask){0};
        info->listed = false;
    }
}

/* Floods the first pocket that is left in those tiles, if any. Returns how many of them have none. */
static int flood_next_pocket(flood *water, GLOBAL const int32_t *dry, int done, int count)
{
    drain(water);
    for (; done < count; done++) {
        const wk_tile *tile = wk_tile_at(water->grid, dry[done]);
        wk_tile_info *info = wk_tile_info_of(tile);
        for (int z = 0; z < WK_SIDE; z++) {
            if (wet(info, z, info->sealed.planes[z] & -info->sealed.planes[z])) {
                enter(water, tile);
                spread(water);
                return done;
            }
        }
    }
    return done;
}

/* Adds `change` to the residual of every flooded cell, and to `sums` their residuals and their number. */
static void shift_flooded(const flood *water, float change, float swelling_per_residual, wk_wide sums[2])
{
    for (int index = 0; index < water->listed; index++) {
        const wk_tile *tile = wk_tile_at(water->grid, water->list[index]);
        GLOBAL float *residual = wk_channel(tile, WK_RESIDUAL);
        EACH_STRIDED (voxel, 0, WK_VOXELS) {
            if (wk_mask_has(&wk_tile_info_of(tile)->flooded, voxel)) {
                residual[voxel] += change;
                wk_channel(tile, WK_SWELLING)[voxel] += change * swelling_per_residual;
                sums[0] += (wk_wide)residual[voxel];
                sums[1]++;
            }
        }
    }
}

/* The leader floods, and all take the means. */
WK_GROUP_KERNEL(balance_pockets, wk_flood_fill_args, args)
{
    const wk_grid *grid = args->grid;
    flood water = {.grid = grid, .queue = args->lists, .list = args->lists + grid->count};
    GLOBAL int32_t *dry = water.list + grid->count;
    int64_t count = 0;
    EACH_IN_LOCKSTEP (index, 0, grid->count) {
        const bool listed = index < grid->count && is_partly_dry(wk_tile_in_order(grid, index));
        const int place = (int)group_scan(work_group, listed ? 1 : 0, &count);
        if (listed) {
            dry[place] = grid->order[index];
        }
    }
    group_barrier();
    if (IS_FIRST_IN_GROUP) {
        for (int index = 0; index < (int)count; index++) {
            draw_from_neighbours(grid, wk_tile_at(grid, dry[index]));
            enter(&water, wk_tile_at(grid, dry[index]));
        }
        spread(&water);
    }
    int done = 0;
    do {
        if (IS_FIRST_IN_GROUP) {
            done = flood_next_pocket(&water, dry, done, (int)count);
        } else {
            water.listed = 0;
        }
        group_max_int(work_group, &water.listed, 1);
        wk_wide sums[2] = {0, 0};
        shift_flooded(&water, 0, 0, sums);
        const wk_wide sum = group_sum(work_group, sums[0]);
        const wk_wide cells = group_sum(work_group, sums[1]);
        shift_flooded(&water, -(float)(sum / fmax(cells, 1)), args->swelling_per_residual, sums);
        group_barrier();
    } while (water.listed > 0);
}
