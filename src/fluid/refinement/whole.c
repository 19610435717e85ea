#include "fluid/refinement/whole.h"

#include <string.h>

static bool add_tile(wk_grid *outline, const int32_t at[3])
{
    const int slot = wk_grid_touch(outline, at);
    if (slot != 0) {
        wk_tile_info_of(&outline->tiles[slot])->occupied = true;
    }
    return slot != 0;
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

static bool add_children(wk_fire *fire, const wk_tile *coarse)
{
    const int scale = 1 << fire->step.refinement;
    for (int child = 0; child < scale * scale * scale && wk_tile_info_of(coarse)->occupied; child++) {
        const int x = child % scale;
        const int y = child / scale % scale;
        const int z = child / (scale * scale);
        const int32_t at[3] = {coarse->at[0] * scale + x, coarse->at[1] * scale + y, coarse->at[2] * scale + z};
        if (wk_grid_find(&fire->grid, at) == 0 &&
            holds_gas(coarse, wk_voxel(x, y, z) * WK_SIDE / scale, WK_SIDE / scale) && !add_tile(&fire->outline, at)) {
            return false;
        }
    }
    return true;
}

static bool keep_all(const wk_tile *tile)
{
    (void)tile;
    return true;
}

static bool make_outline(wk_fire *fire)
{
    if (fire->outline.slots == 0 && !wk_grid_start(&fire->outline, &fire->machine->budget, 0, 0)) {
        wk_grid_free(&fire->outline);
        return false;
    }
    wk_grid_clear(&fire->outline);
    bool made = true;
    for (int index = 0; index < fire->grid.count && made; index++) {
        const wk_tile *tile = wk_tile_in_order(&fire->grid, index);
        made = !wk_tile_info_of(tile)->occupied || add_tile(&fire->outline, tile->at);
    }
    for (int index = 0; index < fire->flow->grid.count && made; index++) {
        made = add_children(fire, wk_tile_in_order(&fire->flow->grid, index));
    }
    wk_grid_settle(&fire->outline, keep_all);
    return made;
}

wick_status wk_need_whole_fire(wk_fire *fire, wick_error *error)
{
    WK_TRY(wk_need_host_fire(fire, error));
    fire->joined = fire->flow == NULL || fire->joined || make_outline(fire);
    return fire->joined ? WICK_OK : wk_fire_too_large(fire, error);
}

void wk_open_whole_tile(wk_whole_tile *tile, const wk_fire *fire, const wk_tile *place)
{
    const int slot = wk_grid_find(&fire->grid, place->at);
    tile->fire = fire;
    tile->place = place;
    tile->own = slot != 0 ? &fire->grid.tiles[slot] : NULL;
    tile->known = 0;
}

const float *wk_whole_channel(wk_whole_tile *tile, int channel)
{
    const wk_fire *fire = tile->fire;
    if (tile->own != NULL && channel >= fire->grid.first_channel) {
        return wk_channel(tile->own, channel);
    }
    if (channel >= WK_PRESSURE && channel < WK_FLAME) {
        return wk_channel(fire->grid.tiles, WK_FLAME);
    }
    const int index = channel - WK_VELOCITY;
    if ((tile->known >> index & 1) == 0) {
        const wk_step refinement = wk_refinement_of(fire, true);
        wk_prolong_args args = {&refinement, tile->made[index], .channel = channel};
        memcpy(args.at, tile->place->at, sizeof args.at);
        fire->machine->table->tasks[WK_KERNEL_prolong_gas](&args, 0, tile->work);
        tile->known |= (uint64_t)1 << index;
    }
    return tile->made[index];
}
