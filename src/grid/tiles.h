/* A sparse grid of 8^3 tiles, all of whose channels share one topology.
 *
 * A tile is addressed by its slot. Slot 0 is a tile of zeros that stands in for every absent one, so reads need no
 * branch. No result may depend on a slot's number: loops run over `order`, which is sorted by position. */
#ifndef WK_GRID_TILES_H
#define WK_GRID_TILES_H

#include "base/memory.h"

#define WK_SIDE 8
#define WK_VOXELS 512     /* x runs fastest */
#define WK_PITCH 528      /* floats from one channel to the next; a row read one voxel aside stays inside the gap */
#define WK_NOTE_BYTES 320 /* kept with each tile for the grid's user */
#define WK_MOST_TILES 2000000

typedef struct wk_tile {
    int32_t at[3];    /* in tiles */
    int32_t near[27]; /* slots, by wk_near() */
    float *data;
} wk_tile;

typedef struct wk_grid {
    wk_budget *budget;
    int channels;
    int count;
    wk_tile *tiles;
    int32_t *order;

    int slots;     /* those in use, free ones and slot 0 */
    int capacity;  /* those that have memory */
    int free_slot; /* the first of a chain, or 0 */
    uint32_t table_mask;
    wk_buffer tile_memory, order_memory, table, chunks;
    int chunk_count;
} wk_grid;

bool wk_grid_start(wk_grid *grid, wk_budget *budget, int channels);
void wk_grid_free(wk_grid *grid);

/* False if the memory limit could never hold that many. */
bool wk_grid_could_hold(const wk_grid *grid, double tiles);

/* The slot of the tile there, or 0. */
int wk_grid_find(const wk_grid *grid, const int32_t at[3]);

/* Adds a tile of zeros if there is none. Returns its slot, or 0 for want of memory. Moves `tiles` and `order`. */
int wk_grid_touch(wk_grid *grid, const int32_t at[3]);

/* Removes the tiles that are not to be kept, and sorts the rest. */
void wk_grid_settle(wk_grid *grid, bool (*keep)(const wk_tile *tile));

void wk_grid_clear(wk_grid *grid);

static inline int wk_near(int x, int y, int z)
{
    return 13 + x + 3 * y + 9 * z;
}

static inline const wk_tile *wk_tile_in_order(const wk_grid *grid, int index)
{
    return &grid->tiles[grid->order[index]];
}

/* The tile `side` (-1 or 1) along an axis. */
static inline const wk_tile *wk_tile_beside(const wk_grid *grid, const wk_tile *tile, int axis, int side)
{
    return &grid->tiles[tile->near[wk_near(axis == 0 ? side : 0, axis == 1 ? side : 0, axis == 2 ? side : 0)]];
}

/* The slot of the tile that lies any number of tiles away. */
static inline int wk_slot_from(const wk_grid *grid, const wk_tile *tile, int x, int y, int z)
{
    if ((unsigned)(x + 1) < 3 && (unsigned)(y + 1) < 3 && (unsigned)(z + 1) < 3) {
        return tile->near[wk_near(x, y, z)];
    }
    return wk_grid_find(grid, (int32_t[3]){tile->at[0] + x, tile->at[1] + y, tile->at[2] + z});
}

static inline float *wk_channel(const wk_tile *tile, int channel)
{
    return tile->data + (ptrdiff_t)channel * WK_PITCH;
}

static inline void *wk_notes(const wk_tile *tile)
{
    return tile->data - WK_NOTE_BYTES / sizeof(float);
}

static inline int wk_voxel(int x, int y, int z)
{
    return x + WK_SIDE * (y + WK_SIDE * z);
}

/* A voxel's coordinate in its tile. */
static inline int wk_coordinate(int voxel, int axis)
{
    return voxel >> (3 * axis) & (WK_SIDE - 1);
}

#endif
