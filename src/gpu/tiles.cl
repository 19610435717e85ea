/* A device's tiles. Each step marks those that it needs in a dense map of their box, and then reads the map in order.
 * So they come out sorted by position, as on the CPU, with no hash table and no sort. */
#include "passes/claims.h"
#include "passes/crew.h"
#include "passes/tile_jobs.h"

#define WANTED (-1)
#define ITSELF 13 /* among its neighbours; 0 in a slot that is free, or whose tile is new */

static void want(const wk_grid *grid, wk_tile_box tiles)
{
    int32_t at[3];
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

WK_PASS(bound_feeds, wk_retiling, job)
{
    wk_tile_box all = wk_no_tiles();
    EACH_SHARE (index, 0, job->step->feed_count) {
        all = wk_joined_tiles(all, tiles_around_feed(job->step, &job->step->feeds[index]));
    }
    int ends[6] = {-all.low[0], -all.low[1], -all.low[2], all.high[0], all.high[1], all.high[2]};
    crew_most(crew, ends, 6);
    if (LEADS) {
        job->ledger->feeds = (wk_tile_box){{-ends[0], -ends[1], -ends[2]}, {ends[3], ends[4], ends[5]}};
    }
}

/* An item is a batch of the tiles, and of the feeds. */
WK_PASS(want_around_gas, wk_retiling, job)
{
    EACH_OF_BATCH (index, job->grid->count) {
        const wk_tile *tile = wk_tile_in_order(job->grid, index);
        if (wk_gas_notes_of(tile)->occupied) {
            want(job->grid, tiles_around_gas(job->step, extent_of_gas(tile)));
        }
    }
    EACH_OF_BATCH (index, job->step->feed_count) {
        want(job->grid, tiles_around_feed(job->step, &job->step->feeds[index]));
    }
}

WK_PASS(want_claimed, wk_retiling, job)
{
    const wk_claim *claim = &job->claims[item];
    EACH_SHARE (index, 0, (int)wk_tiles_in(claim->tiles)) {
        wk_tile_box one;
        int rest = index;
        EACH_AXIS (axis) {
            const int side = claim->tiles.high[axis] + 1 - claim->tiles.low[axis];
            one.low[axis] = one.high[axis] = claim->tiles.low[axis] + rest % side;
            rest /= side;
        }
        if (is_claimed(job->step, claim, one)) {
            want(job->grid, one);
        }
    }
}

/* Puts the tiles that stay in the map. */
WK_PASS(age_tiles, wk_retiling, job)
{
    const wk_grid *grid = job->grid;
    EACH_OF_BATCH (index, grid->count) {
        wk_tile *tile = &grid->tiles[grid->order[index]];
        wk_gas_notes *notes = wk_gas_notes_of(tile);
        GLOBAL int32_t *cell = cell_of(grid, tile->at);
        notes->idle = *cell == WANTED ? 1 : notes->idle + 1;
        *cell = tile->near[ITSELF] = notes->idle <= STEPS_BEFORE_RETIRING ? grid->order[index] : 0;
    }
}

WK_PASS(count_tiles, wk_retiling, job)
{
    const wk_grid *grid = job->grid;
    int reaches[6] = {0};
    int count = 0;
    EACH_SHARE (cell, item * WK_CELLS_AT_ONCE, min((item + 1) * WK_CELLS_AT_ONCE, wk_map_cells(grid))) {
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
    count = (int)crew_sum(crew, count);
    crew_most(crew, reaches, 6);
    if (LEADS) {
        job->counts[item] = count;
    }
    if (LEADS && count > 0) {
        atomic_add(&job->ledger->count, count);
        EACH_AXIS (axis) {
            atomic_max(&job->ledger->from_low[axis], reaches[axis]);
            atomic_max(&job->ledger->from_high[axis], reaches[3 + axis]);
        }
    }
}

WK_PASS(list_free_slots, wk_retiling, job)
{
    EACH_OF_BATCH (slot, job->grid->capacity) {
        wk_tile *tile = &job->grid->tiles[slot];
        tile->data = wk_slot_data(job->grid, slot);
        if (slot != 0 && tile->near[ITSELF] == 0) {
            job->free[next_number(&job->ledger->free_count)] = slot;
        }
    }
}

WK_PASS(place_tiles, wk_retiling, job)
{
    const wk_grid *grid = job->grid;
    const int first = item * WK_CELLS_AT_ONCE + MEMBER * (WK_CELLS_AT_ONCE / WK_CREW);
    const int end = min(first + WK_CELLS_AT_ONCE / WK_CREW, wk_map_cells(grid));
    int count = 0;
    for (int cell = first; cell < end; cell++) {
        count += grid->map[cell] != 0 ? 1 : 0;
    }
    double total = job->counts[item];
    int index = (int)crew_before(crew, count, &total);
    for (int cell = first; cell < end; cell++) {
        if (grid->map[cell] == WANTED) {
            int32_t at[3];
            find_place(grid, cell, at);
            grid->map[cell] = job->free[next_number(&job->ledger->taken)];
            COPY(grid->tiles[grid->map[cell]].at, at, 3);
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

WK_PASS(link_tiles, wk_retiling, job)
{
    const wk_grid *grid = job->grid;
    wk_tile *tile = &grid->tiles[grid->order[item]];
    const bool is_new = tile->near[ITSELF] == 0;
    EACH_SHARE (index, 0, is_new ? (int)(wk_tile_bytes(grid) / sizeof(float4)) : 0) {
        ((GLOBAL float4 *)wk_notes(tile))[index] = 0;
    }
    together();
    EACH_SHARE (way, 0, 27) {
        tile->near[way] = neighbour_of(grid, tile, way);
    }
    if (LEADS && is_new) {
        wk_gas_notes_of(tile)->idle = 1;
    }
}

WK_INLINE int child_of(const wk_retiling *job, const int32_t at[3], int child)
{
    int32_t fine[3];
    EACH_AXIS (axis) {
        fine[axis] = job->corner[axis] + 2 * at[axis] + (child >> axis & 1);
    }
    return wk_grid_find(job->finer, fine);
}

/* A coarse level's order does not matter, since nothing is summed over it. */
WK_PASS(mark_level, wk_retiling, job)
{
    EACH_OF_BATCH (cell, wk_map_cells(job->grid)) {
        int32_t at[3];
        int children = 0;
        find_place(job->grid, cell, at);
        for (int child = 0; child < 8; child++) {
            children |= child_of(job, at, child);
        }
        job->grid->map[cell] = children != 0 ? 1 + next_number(&job->ledger->level_counts[job->level]) : 0;
    }
}

WK_PASS(link_level, wk_retiling, job)
{
    const wk_grid *grid = job->grid;
    if (item == 0 && LEADS) {
        grid->tiles->data = wk_slot_data(grid, 0);
    }
    EACH_OF_BATCH (cell, wk_map_cells(grid)) {
        const int slot = grid->map[cell];
        if (slot == 0) {
            continue;
        }
        wk_tile *tile = &grid->tiles[slot];
        int32_t at[3];
        find_place(grid, cell, at);
        COPY(tile->at, at, 3);
        tile->data = wk_slot_data(grid, slot);
        grid->order[slot - 1] = slot;
        for (int way = 0; way < 27; way++) {
            tile->near[way] = neighbour_of(grid, tile, way);
        }
        for (int child = 0; child < 8; child++) {
            const int fine = wk_gas_notes_of(tile)->children[child] = child_of(job, at, child);
            if (fine != 0) {
                wk_adopt(wk_gas_notes_of(&job->finer->tiles[fine]), slot, child);
            }
        }
    }
}

WK_PASS(want_parcels, wk_shipment, job)
{
    EACH_OF_BATCH (index, job->count) {
        *cell_of(job->grid, wk_parcel_at(job, index)->at) = WANTED;
    }
}

WK_INLINE void copy_words(GLOBAL void *to, GLOBAL const void *from, int count)
{
    EACH_SHARE (index, 0, count) {
        ((GLOBAL int *)to)[index] = ((GLOBAL const int *)from)[index];
    }
}

WK_PASS(pack_parcel, wk_shipment, job)
{
    const wk_tile *tile = wk_tile_in_order(job->grid, item);
    wk_parcel *parcel = wk_parcel_at(job, item);
    copy_words(parcel->at, tile->at, 3);
    copy_words(parcel->notes, wk_notes(tile), WK_COUNT(parcel->notes));
    copy_words(parcel + 1, wk_channel(tile, job->first_channel), job->channels * WK_PITCH);
}

WK_PASS(unpack_parcel, wk_shipment, job)
{
    const wk_parcel *parcel = wk_parcel_at(job, item);
    const wk_tile *tile = &job->grid->tiles[wk_slot_at(job->grid, parcel->at[0], parcel->at[1], parcel->at[2])];
    copy_words(wk_notes(tile), parcel->notes, WK_COUNT(parcel->notes));
    copy_words(wk_channel(tile, job->first_channel), parcel + 1, job->channels * WK_PITCH);
}
