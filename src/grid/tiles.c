#include "grid/tiles.h"

#include "base/random.h"

#include <string.h>

/* Tiles are allocated in chunks that never move, so growing neither copies voxels nor holds them twice. The
 * first chunks are small: huge pages are a little faster, but only a large grid hides the unused part of its last. A
 * small fire would gain 2%. */
#define PAGES_BEFORE_HUGE 64
#define MINOR_PART 8 /* a grid with less than one such part of its effect's memory keeps to small chunks */
#define MOST_TILES_PER_SMALL_CHUNK 8

static size_t next_chunk_bytes(const wk_grid *grid)
{
    const size_t held = (size_t)grid->capacity * wk_tile_bytes(grid);
    const bool huge = held >= PAGES_BEFORE_HUGE * WK_HUGE_PAGE && held >= grid->budget->used / MINOR_PART;
    return huge ? WK_HUGE_PAGE : (size_t)wk_min(grid->capacity + 2, MOST_TILES_PER_SMALL_CHUNK) * wk_tile_bytes(grid);
}

static uint32_t home_of(const wk_grid *grid, const int32_t at[3])
{
    return wk_hash((uint32_t)at[0] + (uint32_t)at[1] * 0x9e3779b1U, (uint32_t)at[2]) & grid->table_mask;
}

/* The table's entry for that position, or the empty one where it would go. */
static int32_t *entry_for(const wk_grid *grid, const int32_t at[3])
{
    int32_t *table = grid->table.data;
    uint32_t index = home_of(grid, at);
    while (table[index] != 0 && memcmp(grid->tiles[table[index]].at, at, 3 * sizeof *at) != 0) {
        index = (index + 1) & grid->table_mask;
    }
    return &table[index];
}

static void refill_table(wk_grid *grid)
{
    memset(grid->table.data, 0, ((size_t)grid->table_mask + 1) * sizeof(int32_t));
    for (int index = 0; index < grid->count; index++) {
        *entry_for(grid, wk_tile_in_order(grid, index)->at) = grid->order[index];
    }
}

static bool add_chunk(wk_grid *grid)
{
    size_t bytes = next_chunk_bytes(grid);
    size_t capacity = (size_t)grid->capacity + bytes / wk_tile_bytes(grid);
    size_t entries = (size_t)grid->table_mask + 1;
    while (entries < 4 * capacity) {
        entries *= 2;
    }
    wk_buffer chunk = {0};
    bool grown = grid->capacity < WK_MOST_TILES &&
                 wk_grow(grid->budget, &grid->tile_memory, capacity * sizeof(wk_tile)) &&
                 wk_grow(grid->budget, &grid->order_memory, capacity * sizeof(int32_t)) &&
                 wk_grow(grid->budget, &grid->table, entries * sizeof(int32_t)) &&
                 wk_grow(grid->budget, &grid->chunks, (size_t)(grid->chunk_count + 1) * sizeof chunk) &&
                 wk_reserve(grid->budget, &chunk, bytes);
    grid->tiles = grid->tile_memory.data;
    grid->order = grid->order_memory.data;
    if (!grown) {
        return false;
    }
    ((wk_buffer *)grid->chunks.data)[grid->chunk_count++] = chunk;
    for (char *memory = chunk.data; (size_t)grid->capacity < capacity; memory += wk_tile_bytes(grid)) {
        grid->tiles[grid->capacity++].data = (float *)(memory + wk_bytes_before_info(grid) + WK_TILE_INFO_BYTES);
    }
    if (entries != (size_t)grid->table_mask + 1) {
        grid->table_mask = (uint32_t)(entries - 1);
        refill_table(grid);
    }
    return true;
}

/* -1 for want of memory. */
static int take_slot(wk_grid *grid)
{
    int slot = grid->free_slot;
    if (slot != 0) {
        grid->free_slot = grid->tiles[slot].near[0];
    } else if (grid->slots < grid->capacity || add_chunk(grid)) {
        slot = grid->slots++;
    } else {
        return -1;
    }
    grid->tiles[slot] = (wk_tile){.data = grid->tiles[slot].data};
    memset((char *)wk_tile_header(&grid->tiles[slot]) - wk_bytes_before_info(grid), 0, wk_tile_bytes(grid));
    return slot;
}

bool wk_grid_start(wk_grid *grid, wk_budget *budget, int first_channel, int end_channel)
{
    *grid = (wk_grid){.budget = budget, .first_channel = first_channel, .end_channel = end_channel};
    return take_slot(grid) == 0;
}

void wk_grid_free(wk_grid *grid)
{
    if (grid->budget == NULL) {
        return;
    }
    for (int index = 0; index < grid->chunk_count; index++) {
        wk_release(grid->budget, (wk_buffer *)grid->chunks.data + index);
    }
    wk_release(grid->budget, &grid->chunks);
    wk_release(grid->budget, &grid->table);
    wk_release(grid->budget, &grid->order_memory);
    wk_release(grid->budget, &grid->tile_memory);
    *grid = (wk_grid){0};
}

bool wk_grid_could_hold(const wk_grid *grid, double tiles)
{
    return grid->budget->limit == 0 || tiles * (double)wk_tile_bytes(grid) <= (double)grid->budget->limit;
}

int wk_grid_find(const wk_grid *grid, const int32_t at[3])
{
    return *entry_for(grid, at);
}

int wk_grid_touch(wk_grid *grid, const int32_t at[3])
{
    int slot = wk_grid_find(grid, at);
    if (slot != 0) {
        return slot;
    }
    slot = take_slot(grid);
    if (slot < 0) {
        return 0;
    }
    wk_tile *tile = &grid->tiles[slot];
    memcpy(tile->at, at, sizeof tile->at);
    *entry_for(grid, at) = slot;
    grid->order[grid->count++] = slot;
    for (int way = 0; way < 27; way++) {
        int other = wk_grid_find(grid, (int32_t[3]){at[0] + way % 3 - 1, at[1] + way / 3 % 3 - 1, at[2] + way / 9 - 1});
        tile->near[way] = other;
        if (other != 0) {
            grid->tiles[other].near[26 - way] = slot;
        }
    }
    return slot;
}

static void retire(wk_grid *grid, int slot)
{
    wk_tile *tile = &grid->tiles[slot];
    for (int way = 0; way < 27; way++) {
        grid->tiles[tile->near[way]].near[26 - way] = 0;
    }
    tile->near[0] = grid->free_slot;
    grid->free_slot = slot;
}

static bool comes_before(const wk_tile *a, const wk_tile *b)
{
    int axis = 2;
    while (axis > 0 && a->at[axis] == b->at[axis]) {
        axis--;
    }
    return a->at[axis] < b->at[axis];
}

/* Shell's sort: quick on an order that is nearly right already, and unlike qsort it allocates nothing. */
static void sort(wk_grid *grid)
{
    int gap = 1;
    while (gap < grid->count / 4) {
        gap = 4 * gap + 1;
    }
    for (; gap > 0; gap /= 4) {
        for (int index = gap; index < grid->count; index++) {
            int32_t slot = grid->order[index];
            int place = index;
            for (; place >= gap && comes_before(&grid->tiles[slot], wk_tile_in_order(grid, place - gap));
                 place -= gap) {
                grid->order[place] = grid->order[place - gap];
            }
            grid->order[place] = slot;
        }
    }
}

void wk_grid_settle(wk_grid *grid, bool (*keep)(const wk_tile *tile))
{
    int kept = 0;
    for (int index = 0; index < grid->count; index++) {
        if (keep(wk_tile_in_order(grid, index))) {
            grid->order[kept++] = grid->order[index];
        } else {
            retire(grid, grid->order[index]);
        }
    }
    if (kept < grid->count) {
        grid->count = kept;
        refill_table(grid);
    }
    sort(grid);
}

static bool keep_none(const wk_tile *tile)
{
    (void)tile;
    return false;
}

void wk_grid_clear(wk_grid *grid)
{
    wk_grid_settle(grid, keep_none);
}

void wk_grid_shift(wk_grid *grid, const int32_t tiles[3], int farthest)
{
    int kept = 0;
    for (int index = 0; index < grid->count; index++) {
        int32_t *at = grid->tiles[grid->order[index]].at;
        bool near = true;
        for (int axis = 0; axis < 3; axis++) {
            at[axis] += tiles[axis];
            near &= at[axis] >= -farthest && at[axis] <= farthest;
        }
        if (near) {
            grid->order[kept++] = grid->order[index];
        } else {
            retire(grid, grid->order[index]);
        }
    }
    grid->count = kept;
    refill_table(grid);
}
