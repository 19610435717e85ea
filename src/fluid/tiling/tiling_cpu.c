/* The CPU's tiles, which are found by a hash table and added one by one. */
#include "fluid/stages.h"
#include "fluid/tiling/requests.h"

#include <string.h>

/* `nearby` is the slot of a tile whose table of neighbours may spare a search, or 0. */
static bool need_tiles(wk_fire *fire, wk_tile_box tiles, int nearby)
{
    wk_grid *grid = &fire->grid;
    int32_t at[3];
    EACH_TILE_IN (at, tiles) {
        const wk_tile *from = &grid->tiles[nearby];
        int slot = wk_slot_from(grid, from, at[0] - from->at[0], at[1] - from->at[1], at[2] - from->at[2]);
        if (slot == 0 && fire->only_marks) {
            continue;
        }
        slot = slot != 0 ? slot : wk_grid_touch(grid, at);
        if (slot == 0) {
            return false;
        }
        wk_tile_info_of(&grid->tiles[slot])->idle = 0;
    }
    return true;
}

/* Halves the box until it is one tile or clear of the shape, so that a wide thin ring costs what it covers. */
bool wk_grow_near_shape(wk_fire *fire, const wk_tile_request *request, wk_tile_box tiles, double *tally)
{
    int longest = 0;
    for (int axis = 1; axis < 3; axis++) {
        longest = tiles.high[axis] - tiles.low[axis] > tiles.high[longest] - tiles.low[longest] ? axis : longest;
    }
    if (wk_tiles_in(tiles) == 0 || !is_requested(&fire->step, request, tiles)) {
        return true;
    }
    if (tiles.low[longest] == tiles.high[longest]) {
        return tally != NULL ? wk_grid_could_hold(&fire->grid, ++*tally) : need_tiles(fire, tiles, 0);
    }
    wk_tile_box upper = tiles;
    tiles.high[longest] = (tiles.low[longest] + tiles.high[longest]) >> 1;
    upper.low[longest] = tiles.high[longest] + 1;
    return wk_grow_near_shape(fire, request, tiles, tally) && wk_grow_near_shape(fire, request, upper, tally);
}

static bool still_needed(const wk_tile *tile)
{
    return wk_tile_info_of(tile)->idle++ < STEPS_BEFORE_RETIRING;
}

static bool is_needed(const wk_tile *tile)
{
    return wk_tile_info_of(tile)->idle == 0;
}

static bool need_all(wk_fire *fire, int request_count)
{
    wk_grid *grid = &fire->grid;
    const wk_tile_request *requests = fire->requests.data;
    bool grown = true;
    for (int index = 0, count = grid->count; index < count && grown; index++) {
        const wk_tile *tile = wk_tile_in_order(grid, index);
        if (wk_needs_tiles(wk_tile_info_of(tile))) {
            grown = need_tiles(fire, tiles_around_gas(&fire->step, extent_of_gas(tile)), grid->order[index]);
        }
    }
    for (const wk_tile_request *request = requests; request < requests + request_count && grown; request++) {
        grown = request->shape != NULL ? wk_grow_near_shape(fire, request, request->tiles, NULL)
                                       : need_tiles(fire, request->tiles, 0);
    }
    for (int index = 0; index < fire->step.feed_count && grown; index++) {
        const wk_tile_box tiles = tiles_around_feed(&fire->step, &fire->step.feeds[index]);
        grown = wk_grid_could_hold(grid, wk_tiles_in(tiles)) && need_tiles(fire, tiles, 0);
    }
    return grown;
}

/* Many fine tiles come and go in a step, so the needless ones go first, and leave their memory to the new. */
static bool retile(wk_fire *fire, int request_count)
{
    fire->only_marks = fire->flow != NULL;
    if (fire->only_marks && need_all(fire, request_count)) {
        wk_grid_settle(&fire->grid, is_needed);
    }
    fire->only_marks = false;
    const bool grown = need_all(fire, request_count);
    wk_grid_settle(&fire->grid, still_needed);
    return grown;
}

static bool has_children(const wk_tile *tile)
{
    static const int32_t none[8] = {0};
    return memcmp(wk_tile_info_of(tile)->children, none, sizeof none) != 0;
}

/* Coarse tiles are counted from the fine level's low corner, since tiles on either side of 0 would never merge.
 * Returns whether every fine tile has a parent. */
static bool adopt_tiles(const wk_grid *fine, wk_grid *coarse, bool may_add)
{
    int32_t corner[3] = {INT32_MAX, INT32_MAX, INT32_MAX};
    for (int index = 0; index < fine->count; index++) {
        for (int axis = 0; axis < 3; axis++) {
            corner[axis] = wk_min(corner[axis], wk_tile_in_order(fine, index)->at[axis]);
        }
    }
    bool all = true;
    for (int index = 0; index < fine->count; index++) {
        const wk_tile *tile = wk_tile_in_order(fine, index);
        const int x = tile->at[0] - corner[0];
        const int y = tile->at[1] - corner[1];
        const int z = tile->at[2] - corner[2];
        const int32_t at[3] = {x / 2, y / 2, z / 2};
        const int parent = may_add ? wk_grid_touch(coarse, at) : wk_grid_find(coarse, at);
        const int child = x % 2 + y % 2 * 2 + z % 2 * 4;
        all &= parent != 0;
        if (parent != 0) {
            wk_adopt(wk_tile_info_of(tile), parent, child);
            wk_tile_info_of(&coarse->tiles[parent])->children[child] = fine->order[index];
        }
    }
    wk_grid_settle(coarse, has_children);
    return all;
}

/* Childless tiles go before new ones come, which then take their memory. */
static bool tile_coarser_level(const wk_grid *fine, wk_grid *coarse)
{
    if (coarse->budget == NULL && !wk_grid_start(coarse, fine->budget, WK_CORRECTION, 0)) {
        return false;
    }
    for (int index = 0; index < coarse->count; index++) {
        wk_tile_info *info = wk_tile_info_of(wk_tile_in_order(coarse, index));
        memset(info->children, 0, sizeof info->children);
    }
    return adopt_tiles(fine, coarse, false) || adopt_tiles(fine, coarse, true);
}

static bool tile_levels(wk_fire *fire)
{
    fire->level_count = 1;
    for (int single = 0; single < WK_LEVELS_WITHIN_A_TILE && fire->level_count <= WK_MOST_LEVELS; fire->level_count++) {
        const wk_grid *fine = wk_level_at(fire, fire->level_count - 1);
        if (!tile_coarser_level(fine, &fire->levels[fire->level_count - 1])) {
            return false;
        }
        single += fine->count == 1 ? 1 : 0;
    }
    return true;
}

static bool already_here(wk_fire *fire)
{
    (void)fire;
    return true;
}

const wk_tiling wk_cpu_tiling = {retile, tile_levels, already_here, already_here, .vent_items = 1};
