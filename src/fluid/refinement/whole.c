/* Both resolutions in one grid of fine voxels. */
#include "fluid/stages.h"

#include <string.h>

static bool copy_fine_tiles(const wk_fire *fire, wk_grid *whole)
{
    for (int index = 0; index < fire->grid.count; index++) {
        const wk_tile *tile = wk_tile_in_order(&fire->grid, index);
        const int slot = wk_tile_info_of(tile)->occupied ? wk_grid_touch(whole, tile->at) : -1;
        if (slot == 0) {
            return false;
        }
        if (slot > 0) {
            *wk_tile_info_of(&whole->tiles[slot]) = *wk_tile_info_of(tile);
            memcpy(wk_channel(&whole->tiles[slot], WK_FLAME), wk_channel(tile, WK_FLAME),
                   (size_t)(whole->channels - WK_FLAME) * WK_PITCH * sizeof(float));
        }
    }
    return true;
}

static bool holds_gas(const wk_tile *tile, int corner, int side)
{
    for (int cell = 0; cell < side * side * side; cell++) {
        const int voxel = corner + wk_voxel(cell % side, cell / side % side, cell / (side * side));
        if (wk_channel(tile, WK_HEAT)[voxel] + wk_channel(tile, WK_SOOT)[voxel] + wk_channel(tile, WK_GAS)[voxel] > 0) {
            return true;
        }
    }
    return false;
}

static bool add_children(const wk_fire *fire, const wk_tile *coarse, wk_grid *whole)
{
    const int scale = 1 << fire->step.refinement;
    for (int child = 0; child < scale * scale * scale && wk_tile_info_of(coarse)->occupied; child++) {
        const int x = child % scale;
        const int y = child / scale % scale;
        const int z = child / (scale * scale);
        const int32_t at[3] = {coarse->at[0] * scale + x, coarse->at[1] * scale + y, coarse->at[2] * scale + z};
        if (wk_grid_find(&fire->grid, at) == 0 &&
            holds_gas(coarse, wk_voxel(x, y, z) * WK_SIDE / scale, WK_SIDE / scale)) {
            const int slot = wk_grid_touch(whole, at);
            if (slot == 0) {
                return false;
            }
            wk_tile_info_of(&whole->tiles[slot])->occupied = true;
        }
    }
    return true;
}

static bool keep_all(const wk_tile *tile)
{
    (void)tile;
    return true;
}

static bool join(const wk_fire *fire, wk_fire *whole)
{
    wk_grid *grid = &whole->grid;
    whole->instance = fire->instance;
    whole->machine = fire->machine;
    whole->voxel_size = fire->voxel_size;
    whole->step = fire->step;
    whole->step.grid = grid;
    whole->step.other = &fire->flow->grid;
    if (grid->slots == 0 && !wk_grid_start(grid, &fire->machine->budget, fire->step.layout.more_bundles)) {
        wk_grid_free(grid);
        return false;
    }
    wk_grid_clear(grid);
    bool joined = copy_fine_tiles(fire, grid);
    for (int index = 0; index < fire->flow->grid.count && joined; index++) {
        joined = add_children(fire, wk_tile_in_order(&fire->flow->grid, index), grid);
    }
    wk_grid_settle(grid, keep_all);
    const wk_prolong_args args = {&whole->step, WK_FLAME, grid->channels, true};
    wk_run(fire->machine, fire->machine->table->tasks[WK_KERNEL_prolong_gas], &args, joined ? grid->count : 0);
    return joined;
}

wick_status wk_need_whole_fire(wk_fire *fire, wk_fire **whole, wick_error *error)
{
    *whole = fire;
    WK_TRY(wk_need_host_fire(fire, error));
    if (fire->flow == NULL) {
        return WICK_OK;
    }
    if (fire->whole == NULL) {
        fire->whole = wk_allocate(fire->machine->budget.allocator, sizeof *fire->whole);
    }
    fire->joined = fire->whole != NULL && (fire->joined || join(fire, fire->whole));
    *whole = fire->whole;
    return fire->joined ? WICK_OK : wk_fire_too_large(fire, error);
}
