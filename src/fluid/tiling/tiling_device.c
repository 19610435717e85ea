/* The order of the kernels in fluid/tiling/tiling_device.cl, and the memory that they need. The host learns only counts
 * and boxes. */
#include "fluid/stages.h"
#include "fluid/tiling/args.h"
#include "fluid/tiling/reach.h"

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
    const size_t bytes = wk_packed_tile_bytes(grid);
    if (grid->count < grid->capacity) {
        return true;
    }
    grid->slots = grid->count;
    if (grid->count >= WK_MOST_TILES ||
        !wk_enlarge(machine, &grid->chunks, (size_t)(grid->count + 1) * bytes, had * bytes)) {
        return false;
    }
    const size_t capacity = grid->chunks.size / bytes;
    if (!wk_reserve(&machine->budget, &grid->order_memory, capacity * sizeof(int32_t))) {
        return false;
    }
    grid->packed = grid->chunks.data;
    grid->order = grid->order_memory.data;
    grid->capacity = (int)capacity;
    wk_zero(machine, grid->packed + had * bytes, (capacity - had) * bytes);
    return true;
}

static bool reset_counters(wk_fire *fire, wk_retile_args *args)
{
    if (!wk_reserve(&fire->machine->budget, &fire->counters, sizeof(wk_tile_counters))) {
        return false;
    }
    *args = (wk_retile_args){.grid = &fire->far,
                             .counters = wk_zero(fire->machine, fire->counters.data, sizeof(wk_tile_counters))};
    return true;
}

static bool clear_map(wk_fire *fire, wk_tile_box box)
{
    fire->too_wide = wk_tiles_in(box) > MOST_MAP_CELLS;
    return lay_out_map(fire->machine, &fire->far, box) &&
           wk_zero(fire->machine, fire->far.map, (size_t)wk_map_cells(&fire->far) * sizeof(int32_t)) != NULL;
}

/* Makes the tiles those of the map. */
static bool follow_map(wk_fire *fire, wk_retile_args *args)
{
    wk_machine *machine = fire->machine;
    wk_grid *grid = &fire->far;
    const int items = (wk_map_cells(grid) + WK_CELLS_AT_ONCE - 1) / WK_CELLS_AT_ONCE;
    if (!wk_reserve(&machine->budget, &fire->sums, (size_t)(items + 1) * sizeof(int64_t))) {
        return false;
    }
    args->counts = fire->sums.data;
    WK_RUN(machine, count_tiles, args, items);
    if (!wk_prefix_sum(machine, args->counts, items)) {
        return false;
    }
    wk_fetch(machine, args->counters, sizeof *args->counters);
    grid->count = args->counters->count;
    for (int axis = 0; axis < 3; axis++) {
        fire->summary.tiles.low[axis] = grid->map_low[axis] + grid->map_counts[axis] - args->counters->from_high[axis];
        fire->summary.tiles.high[axis] = grid->map_low[axis] + args->counters->from_low[axis] - 1;
    }
    if (!make_room(machine, grid) ||
        !wk_reserve(&machine->budget, &fire->flood, (size_t)grid->capacity * sizeof(int32_t))) {
        return false;
    }
    args->free = fire->flood.data;
    WK_RUN(machine, list_free_slots, args, wk_batches(grid->capacity));
    WK_RUN(machine, place_tiles, args, items);
    WK_RUN(machine, link_tiles, args, grid->count);
    return true;
}

static wk_retile_args args_of_level(const wk_fire *fire, int level)
{
    wk_retile_args args = {.grid = &fire->levels[level], .finer = wk_level_at(fire, level), .level = level};
    args.counters = fire->counters.data;
    for (int axis = 0; axis < 3 && level == 0; axis++) {
        args.corner[axis] = fire->summary.tiles.low[axis];
    }
    return args;
}

/* Their counts are needed only for the pressure. */
static bool mark_levels(wk_fire *fire)
{
    wk_machine *machine = fire->machine;
    wk_tile_box box = fire->summary.tiles;
    int count = 0;
    for (int single = 0; single < WK_LEVELS_WITHIN_A_TILE && count < WK_MOST_LEVELS; count++) {
        wk_grid *coarse = &fire->levels[count];
        single += wk_tiles_in(box) == 1 ? 1 : 0;
        for (int axis = 0; axis < 3; axis++) {
            box.high[axis] = (box.high[axis] - box.low[axis]) / 2;
            box.low[axis] = 0;
        }
        coarse->budget = &machine->budget;
        coarse->first_channel = WK_CORRECTION;
        if (!lay_out_map(machine, coarse, box)) {
            return false;
        }
        const wk_retile_args args = args_of_level(fire, count);
        WK_RUN(machine, mark_level, &args, wk_batches(wk_map_cells(coarse)));
    }
    fire->level_count = count + 1;
    wk_begin_fetch(machine, fire->counters.data, sizeof(wk_tile_counters));
    return true;
}

static bool tile_levels(wk_fire *fire)
{
    wk_machine *machine = fire->machine;
    const wk_tile_counters *counters = fire->counters.data;
    wk_end_fetch(machine);
    for (int level = 0; level + 1 < fire->level_count; level++) {
        fire->levels[level].count = counters->level_counts[level];
        if (!make_room(machine, &fire->levels[level])) {
            return false;
        }
        const wk_retile_args args = args_of_level(fire, level);
        WK_RUN(machine, link_level, &args, wk_batches(wk_map_cells(args.grid)));
    }
    return true;
}

static bool retile(wk_fire *fire, int request_count)
{
    wk_machine *machine = fire->machine;
    const wk_step *step = &fire->step;
    const wk_tile_request *requests = fire->requests.data;
    wk_retile_args args;
    if (!reset_counters(fire, &args)) {
        return false;
    }
    args.step = step;
    wk_tile_box box = fire->far.count > 0 ? fire->summary.tiles : wk_no_tiles();
    if (fire->summary.occupied) {
        box = wk_joined_tiles(box, tiles_around_gas(step, fire->summary.gas));
    }
    for (int index = 0; index < request_count; index++) {
        box = wk_joined_tiles(box, requests[index].tiles);
    }
    if (step->feed_count > 0) {
        WK_RUN(machine, bound_feeds, &args, 1);
        wk_fetch(machine, args.counters, sizeof *args.counters);
        box = wk_joined_tiles(box, args.counters->feeds);
    }
    if (!clear_map(fire, box)) {
        return false;
    }
    WK_RUN(machine, want_around_gas, &args, wk_batches(wk_max(fire->far.count, step->feed_count)));
    wk_retile_args of_sources = args;
    of_sources.requests = requests;
    of_sources.request_count = request_count;
    WK_RUN(machine, want_requested, &of_sources, request_count);
    WK_RUN(machine, age_tiles, &args, wk_batches(fire->far.count));
    return follow_map(fire, &args) && (step->level == WK_FINE_LEVEL || fire->far.count == 0 || mark_levels(fire));
}

bool wk_unpack_tiles(wk_fire *fire, const wk_tile_transfer_args *args, wk_tile_box box)
{
    wk_retile_args retiling;
    wk_zero(fire->machine, fire->far.packed, (size_t)fire->far.capacity * wk_packed_tile_bytes(&fire->far));
    if (!reset_counters(fire, &retiling) || !clear_map(fire, box)) {
        return false;
    }
    WK_RUN(fire->machine, want_packets, args, wk_batches(args->count));
    if (!follow_map(fire, &retiling)) {
        return false;
    }
    WK_RUN(fire->machine, unpack_packet, args, args->count);
    return true;
}

const wk_tiling wk_device_tiling = {retile,        tile_levels,      wk_fetch_tiles,
                                    wk_send_tiles, .vent_items = 32, .floods_in_rounds = true};
