/* Floods the solved cells from the open air, 64 at a time. What stays dry is sealed in. */
#include "fire/stages.h"

#define WEST_EDGE 0x0101010101010101U
#define EAST_EDGE 0x8080808080808080U

typedef struct flood {
    const wk_grid *grid;
    int32_t *queue; /* tiles in which it may spread further */
    int32_t *list;  /* all the tiles that it has entered */
    int queued, listed;
} flood;

static void enter(flood *water, const wk_tile *tile)
{
    wk_gas_notes *notes = wk_gas_notes_of(tile);
    int32_t slot = (int32_t)(tile - water->grid->tiles);
    if (!notes->queued) {
        notes->queued = true;
        water->queue[water->queued++] = slot;
    }
    if (!notes->listed) {
        notes->listed = true;
        water->list[water->listed++] = slot;
    }
}

/* Floods those of the cells, in one plane of a tile, that are still dry. */
static bool wet(wk_gas_notes *notes, int z, uint64_t cells)
{
    cells &= notes->sealed.planes[z];
    if (cells != 0) {
        notes->sealed.planes[z] &= ~cells;
        notes->flooded.planes[z] |= cells;
    }
    return cells != 0;
}

static void fill_tile(wk_gas_notes *notes)
{
    const uint64_t *planes = notes->flooded.planes;
    for (bool spreading = true; spreading;) {
        spreading = false;
        for (int z = 0; z < WK_SIDE; z++) {
            uint64_t plane = planes[z];
            uint64_t beside = (plane & ~EAST_EDGE) << 1 | (plane & ~WEST_EDGE) >> 1 | plane << 8 | plane >> 8;
            spreading |= wet(notes, z, plane | beside | planes[wk_max(z - 1, 0)] | planes[wk_min(z + 1, WK_SIDE - 1)]);
        }
    }
}

static void spill(flood *water, const wk_tile *tile, int axis, int side, int z, uint64_t cells)
{
    const wk_tile *next = wk_tile_beside(water->grid, tile, axis, side);
    if (wet(wk_gas_notes_of(next), z, cells)) {
        enter(water, next);
    }
}

static void spread(flood *water)
{
    while (water->queued > 0) {
        const wk_tile *tile = &water->grid->tiles[water->queue[--water->queued]];
        wk_gas_notes *notes = wk_gas_notes_of(tile);
        const uint64_t *planes = notes->flooded.planes;
        notes->queued = false;
        fill_tile(notes);
        for (int z = 0; z < WK_SIDE; z++) {
            spill(water, tile, 0, -1, z, (planes[z] & WEST_EDGE) << 7);
            spill(water, tile, 0, 1, z, (planes[z] & EAST_EDGE) >> 7);
            spill(water, tile, 1, -1, z, planes[z] << 56);
            spill(water, tile, 1, 1, z, planes[z] >> 56);
        }
        spill(water, tile, 2, -1, WK_SIDE - 1, planes[0]);
        spill(water, tile, 2, 1, 0, planes[WK_SIDE - 1]);
    }
}

static void drain(flood *water)
{
    while (water->listed > 0) {
        wk_gas_notes *notes = wk_gas_notes_of(&water->grid->tiles[water->list[--water->listed]]);
        notes->flooded = (wk_mask){0};
        notes->listed = false;
    }
}

/* Adds `change` to the residual of every flooded cell, and returns their mean. */
static float shift_flooded(const flood *water, float change)
{
    double sum = 0;
    double cells = 0;
    for (int index = 0; index < water->listed; index++) {
        const wk_tile *tile = &water->grid->tiles[water->list[index]];
        float *residual = wk_channel(tile, WK_RESIDUAL);
        for (int voxel = 0; voxel < WK_VOXELS; voxel++) {
            if (wk_mask_has(&wk_gas_notes_of(tile)->flooded, voxel)) {
                residual[voxel] += change;
                sum += (double)residual[voxel];
                cells++;
            }
        }
    }
    return (float)(sum / fmax(cells, 1));
}

bool wk_balance_pockets(wk_fire *fire)
{
    const wk_grid *grid = &fire->grid;
    bool has_solids = false;
    for (int index = 0; index < grid->count && fire->step.obstacle_count > 0; index++) {
        has_solids |= wk_gas_notes_of(wk_tile_in_order(grid, index))->has_solid;
    }
    if (!has_solids) {
        return true;
    }
    if (!wk_reserve(&fire->machine->budget, &fire->flood, 2 * (size_t)grid->count * sizeof(int32_t))) {
        return false;
    }
    flood water = {.grid = grid, .queue = fire->flood.data, .list = (int32_t *)fire->flood.data + grid->count};
    for (int index = 0; index < grid->count; index++) {
        enter(&water, wk_tile_in_order(grid, index));
    }
    spread(&water);
    drain(&water);
    for (int index = 0; index < grid->count; index++) {
        const wk_tile *tile = wk_tile_in_order(grid, index);
        wk_gas_notes *notes = wk_gas_notes_of(tile);
        for (int z = 0; z < WK_SIDE; z++) {
            while (wet(notes, z, notes->sealed.planes[z] & -notes->sealed.planes[z])) {
                enter(&water, tile);
                spread(&water);
                shift_flooded(&water, -shift_flooded(&water, 0));
                drain(&water);
            }
        }
    }
    return true;
}
