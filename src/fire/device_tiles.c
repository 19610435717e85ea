/* The order of the passes in gpu/tiles.cl, and the memory that they need. The host learns only counts and boxes. */
#include "fire/stages.h"
#include "passes/reach.h"
#include "passes/tile_jobs.h"

#include <string.h>

#define MOST_MAP_CELLS 268435456.0 /* a cube of 5,160 voxels a side */

static bool lay_out_map(wk_machine *machine, wk_grid *grid, wk_tile_box box)
{
    const double cells = wk_tiles_in(box);
    for (int axis = 0; axis < 3; axis++) {
        grid->map_low[axis] = cells > 0 ? box.low[axis] : 0;
        grid->map_counts[axis] = cells > 0 ? box.high[axis] + 1 - box.low[axis] : 0;
    }
    const bool reserved =
        cells <= MOST_MAP_CELLS && wk_reserve(&machine->budget, &grid->table, (size_t)cells * sizeof(int32_t));
    grid->map = grid->table.data;
    return reserved;
}

/* Slots that are added start as zeros. */
static bool make_room(wk_machine *machine, wk_grid *grid)
{
    const size_t had = (size_t)grid->capacity;
    const size_t bytes = wk_tile_bytes(grid);
    if (grid->count < grid->capacity) {
        return true;
    }
    grid->slots = grid->count;
    if (grid->count >= WK_MOST_TILES ||
        !wk_enlarge(machine, &grid->chunks, (size_t)(grid->count + 1) * bytes, had * bytes)) {
        return false;
    }
    const size_t capacity = grid->chunks.size / bytes;
    if (!wk_enlarge(machine, &grid->tile_memory, capacity * sizeof(wk_tile), had * sizeof(wk_tile)) ||
        !wk_reserve(&machine->budget, &grid->order_memory, capacity * sizeof(int32_t))) {
        return false;
    }
    grid->voxels = grid->chunks.data;
    grid->tiles = grid->tile_memory.data;
    grid->order = grid->order_memory.data;
    grid->capacity = (int)capacity;
    wk_zero(machine, grid->voxels + had * bytes, (capacity - had) * bytes);
    wk_zero(machine, grid->tiles + had, (capacity - had) * sizeof(wk_tile));
    return true;
}

static bool open_ledger(wk_fire *fire, wk_retiling *job)
{
    if (!wk_reserve(&fire->machine->budget, &fire->ledger, sizeof(wk_ledger))) {
        return false;
    }
    *job = (wk_retiling){.grid = &fire->far, .ledger = wk_zero(fire->machine, fire->ledger.data, sizeof(wk_ledger))};
    return true;
}

static bool clear_map(wk_fire *fire, wk_tile_box box)
{
    fire->too_wide = wk_tiles_in(box) > MOST_MAP_CELLS;
    return lay_out_map(fire->machine, &fire->far, box) &&
           wk_zero(fire->machine, fire->far.map, (size_t)wk_map_cells(&fire->far) * sizeof(int32_t)) != NULL;
}

/* Makes the tiles those of the map. */
static bool follow_map(wk_fire *fire, wk_retiling *job)
{
    wk_machine *machine = fire->machine;
    wk_grid *grid = &fire->far;
    const int items = (wk_map_cells(grid) + WK_CELLS_AT_ONCE - 1) / WK_CELLS_AT_ONCE;
    if (!wk_reserve(&machine->budget, &fire->sums, (size_t)(items + 1) * sizeof(double))) {
        return false;
    }
    job->counts = fire->sums.data;
    WK_RUN(machine, count_tiles, job, items);
    if (!wk_add_up(machine, job->counts, items)) {
        return false;
    }
    wk_fetch(machine, job->ledger, sizeof *job->ledger);
    grid->count = job->ledger->count;
    for (int axis = 0; axis < 3; axis++) {
        fire->census.tiles.low[axis] = grid->map_low[axis] + grid->map_counts[axis] - job->ledger->from_high[axis];
        fire->census.tiles.high[axis] = grid->map_low[axis] + job->ledger->from_low[axis] - 1;
    }
    if (!make_room(machine, grid) ||
        !wk_reserve(&machine->budget, &fire->flood, (size_t)grid->capacity * sizeof(int32_t))) {
        return false;
    }
    job->free = fire->flood.data;
    WK_RUN(machine, list_free_slots, job, wk_batches(grid->capacity));
    WK_RUN(machine, place_tiles, job, items);
    WK_RUN(machine, link_tiles, job, grid->count);
    return true;
}

bool wk_retile_on_device(wk_fire *fire, int claim_count)
{
    wk_machine *machine = fire->machine;
    const wk_step *step = &fire->step;
    const wk_claim *claims = fire->claims.data;
    wk_retiling job;
    if (!open_ledger(fire, &job)) {
        return false;
    }
    job.step = step;
    wk_tile_box box = fire->far.count > 0 ? fire->census.tiles : wk_no_tiles();
    if (fire->census.occupied) {
        box = wk_joined_tiles(box, tiles_around_gas(step, fire->census.gas));
    }
    for (int index = 0; index < claim_count; index++) {
        box = wk_joined_tiles(box, claims[index].tiles);
    }
    if (step->feed_count > 0) {
        WK_RUN(machine, bound_feeds, &job, 1);
        wk_fetch(machine, job.ledger, sizeof *job.ledger);
        box = wk_joined_tiles(box, job.ledger->feeds);
    }
    if (!clear_map(fire, box)) {
        return false;
    }
    WK_RUN(machine, want_around_gas, &job, wk_batches(wk_max(fire->far.count, step->feed_count)));
    wk_retiling of_sources = job;
    of_sources.claims = claims;
    of_sources.claim_count = claim_count;
    WK_RUN(machine, want_claimed, &of_sources, claim_count);
    WK_RUN(machine, age_tiles, &job, wk_batches(fire->far.count));
    return follow_map(fire, &job);
}

static wk_retiling job_of_level(const wk_fire *fire, int level)
{
    wk_retiling job = {.grid = &fire->levels[level], .finer = wk_level_at(fire, level), .level = level};
    job.ledger = fire->ledger.data;
    for (int axis = 0; axis < 3 && level == 0; axis++) {
        job.corner[axis] = fire->census.tiles.low[axis];
    }
    return job;
}

bool wk_tile_levels_on_device(wk_fire *fire)
{
    wk_machine *machine = fire->machine;
    wk_tile_box box = fire->census.tiles;
    int count = 0;
    for (int single = 0; single < WK_LEVELS_WITHIN_A_TILE && count < WK_MOST_LEVELS; count++) {
        wk_grid *coarse = &fire->levels[count];
        single += wk_tiles_in(box) == 1 ? 1 : 0;
        for (int axis = 0; axis < 3; axis++) {
            box.high[axis] = (box.high[axis] - box.low[axis]) / 2;
            box.low[axis] = 0;
        }
        coarse->budget = &machine->budget;
        coarse->channels = WK_LEVEL_CHANNELS;
        if (!lay_out_map(machine, coarse, box)) {
            return false;
        }
        const wk_retiling job = job_of_level(fire, count);
        WK_RUN(machine, mark_level, &job, wk_batches(wk_map_cells(coarse)));
    }
    wk_ledger *ledger = fire->ledger.data;
    wk_fetch(machine, ledger, sizeof *ledger);
    for (int level = 0; level < count; level++) {
        fire->levels[level].count = ledger->level_counts[level];
        if (!make_room(machine, &fire->levels[level])) {
            return false;
        }
        const wk_retiling job = job_of_level(fire, level);
        WK_RUN(machine, link_level, &job, wk_batches(wk_map_cells(job.grid)));
    }
    fire->level_count = count + 1;
    return true;
}

/* The channels before the pressure hold nothing between steps. */
static bool start_shipment(wk_fire *fire, int count, wk_shipment *job)
{
    const int end = fire->step.layout.more_bundles > 0 ? fire->step.layout.more_bundles : fire->grid.channels;
    *job = (wk_shipment){&fire->far, NULL, count, WK_PRESSURE, end - WK_PRESSURE};
    const bool reserved = wk_reserve(&fire->machine->budget, &fire->parcels, (size_t)count * wk_parcel_bytes(job));
    job->parcels = fire->parcels.data;
    return reserved;
}

bool wk_fetch_tiles(wk_fire *fire)
{
    wk_shipment job;
    if (!start_shipment(fire, fire->far.count, &job)) {
        return false;
    }
    WK_RUN(fire->machine, pack_parcel, &job, job.count);
    wk_fetch(fire->machine, job.parcels, (size_t)job.count * wk_parcel_bytes(&job));
    wk_fetch(fire->machine, fire->vents.data, (size_t)fire->vent_count * sizeof(wk_vent));
    wk_grid_clear(&fire->grid);
    for (int index = 0; index < job.count; index++) {
        const wk_parcel *parcel = wk_parcel_at(&job, index);
        const int slot = wk_grid_touch(&fire->grid, parcel->at);
        if (slot == 0) {
            return false;
        }
        memcpy(wk_notes(&fire->grid.tiles[slot]), parcel->notes, sizeof parcel->notes);
        memcpy(wk_channel(&fire->grid.tiles[slot], job.first_channel), parcel + 1,
               wk_parcel_bytes(&job) - sizeof *parcel);
    }
    fire->fetched = true;
    return true;
}

bool wk_send_tiles(wk_fire *fire)
{
    wk_shipment job;
    wk_retiling retiling;
    wk_tile_box box = wk_no_tiles();
    if (!start_shipment(fire, fire->grid.count, &job) || !open_ledger(fire, &retiling)) {
        return false;
    }
    for (int index = 0; index < job.count; index++) {
        const wk_tile *tile = wk_tile_in_order(&fire->grid, index);
        const int32_t *at = tile->at;
        wk_parcel *parcel = wk_parcel_at(&job, index);
        memcpy(parcel->at, at, sizeof tile->at);
        memcpy(parcel->notes, wk_notes(tile), sizeof parcel->notes);
        memcpy(parcel + 1, wk_channel(tile, job.first_channel), wk_parcel_bytes(&job) - sizeof *parcel);
        box = wk_joined_tiles(box, (wk_tile_box){{at[0], at[1], at[2]}, {at[0], at[1], at[2]}});
    }
    wk_send(fire->machine, job.parcels, (size_t)job.count * wk_parcel_bytes(&job));
    wk_zero(fire->machine, fire->far.tiles, (size_t)fire->far.capacity * sizeof(wk_tile));
    if (!clear_map(fire, box)) {
        return false;
    }
    WK_RUN(fire->machine, want_parcels, &job, wk_batches(job.count));
    if (!follow_map(fire, &retiling)) {
        return false;
    }
    WK_RUN(fire->machine, unpack_parcel, &job, job.count);
    fire->fetched = true;
    return true;
}
