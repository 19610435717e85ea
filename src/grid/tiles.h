/* A sparse grid of 8^3 tiles, as the leaves of VDB are (Museth 2013), all of whose channels share one topology.
 *
 * A tile is addressed by its slot. Slot 0 is a tile of zeros that stands in for every absent one, so reads need no
 * branch. No result may depend on a slot's number: loops run over `order`, which is sorted by position.
 *
 * A grid holds a range of channels. Those below 0 lie before a tile's info, and the rest after it. */
#ifndef WK_GRID_TILES_H
#define WK_GRID_TILES_H

#include "base/maths.h"
#include "base/memory.h"
#include "compute/record.h"

#define WK_SIDE 8
#define WK_VOXELS 512          /* x runs fastest */
#define WK_TILE_INFO_BYTES 320 /* kept with each tile for the grid's user */
#define WK_MOST_TILES 2000000

typedef GLOBAL struct wk_tile {
    int32_t at[3];      /* in tiles */
    int32_t near[27];   /* slots, by wk_near() */
    GLOBAL float *data; /* on the host */
} wk_tile;

WK_ARGUMENTS(wk_grid,
    PLAIN(int first_channel, end_channel; /* the first is 0 or less */
          int count;
          int capacity;), /* the slots that have memory */
    BUFFER(GLOBAL int32_t *, order),

    /* A device's grid has its slots side by side, each with its wk_tile before its info. It finds them by a dense
     * map of a box of tiles. */
    BUFFER(GLOBAL char *, packed),
    BUFFER(GLOBAL int32_t *, map),
    PLAIN(int32_t map_low[3], map_counts[3];),

    HOST(wk_budget *budget;
         wk_tile *tiles;
         int slots;     /* those in use, free ones and slot 0 */
         int free_slot; /* the first of a chain, or 0 */
         uint32_t table_mask;
         int chunk_count;
         wk_buffer tile_memory, order_memory, table, chunks;));

bool wk_grid_start(wk_grid *grid, wk_budget *budget, int first_channel, int end_channel);
void wk_grid_free(wk_grid *grid);

/* False if the memory limit could never hold that many. */
bool wk_grid_could_hold(const wk_grid *grid, double tiles);

static inline size_t wk_tile_bytes(const wk_grid *grid)
{
    return WK_TILE_INFO_BYTES + (size_t)(grid->end_channel - grid->first_channel) * WK_VOXELS * sizeof(float);
}

static inline size_t wk_bytes_before_info(const wk_grid *grid)
{
    return (size_t)-grid->first_channel * WK_VOXELS * sizeof(float);
}

static inline size_t wk_packed_tile_bytes(const wk_grid *grid)
{
    return sizeof(wk_tile) + wk_tile_bytes(grid);
}

static inline int wk_map_cells(const wk_grid *grid)
{
    return grid->map_counts[0] * grid->map_counts[1] * grid->map_counts[2];
}

#if WK_ON_DEVICE
/* -1 if it lies outside. */
static inline int wk_map_cell(const wk_grid *grid, const int32_t at[3])
{
    int cell = 0;
    for (int axis = 2; axis >= 0; axis--) {
        if ((uint)(at[axis] - grid->map_low[axis]) >= (uint)grid->map_counts[axis]) {
            return -1;
        }
        cell = cell * grid->map_counts[axis] + at[axis] - grid->map_low[axis];
    }
    return cell;
}

static inline int wk_grid_find(const wk_grid *grid, const int32_t at[3])
{
    const int cell = wk_map_cell(grid, at);
    return cell >= 0 ? grid->map[cell] : 0;
}

#define WK_HEADER_BYTES (sizeof(wk_tile) + WK_TILE_INFO_BYTES)
#define wk_tile_at(grid, slot) \
    ((wk_tile *)((grid)->packed + (slot)*wk_packed_tile_bytes(grid) + wk_bytes_before_info(grid)))
#define wk_tile_data(tile) ((GLOBAL float *)((tile) + 1) + WK_TILE_INFO_BYTES / sizeof(float))
#else
#define WK_HEADER_BYTES WK_TILE_INFO_BYTES
#define wk_tile_at(grid, slot) (&(grid)->tiles[slot])
#define wk_tile_data(tile) ((tile)->data)

/* The slot of the tile there, or 0. */
int wk_grid_find(const wk_grid *grid, const int32_t at[3]);

/* Adds a tile of zeros if there is none. Returns its slot, or 0 for want of memory. Moves `tiles` and `order`. */
int wk_grid_touch(wk_grid *grid, const int32_t at[3]);

/* Removes the tiles that are not to be kept, and sorts the rest. */
void wk_grid_settle(wk_grid *grid, bool (*keep)(const wk_tile *tile));

void wk_grid_clear(wk_grid *grid);

/* Moves every tile, and removes those that end up over `farthest` tiles out along an axis. */
void wk_grid_shift(wk_grid *grid, const int32_t tiles[3], int farthest);
#endif

/* Ends included. */
typedef struct wk_tile_box {
    int32_t low[3], high[3];
} wk_tile_box;

#define EACH_TILE_IN(at, box) \
    for ((at)[2] = (box).low[2]; (at)[2] <= (box).high[2]; (at)[2]++) \
        for ((at)[1] = (box).low[1]; (at)[1] <= (box).high[1]; (at)[1]++) \
            for ((at)[0] = (box).low[0]; (at)[0] <= (box).high[0]; (at)[0]++)

static inline wk_tile_box wk_no_tiles(void)
{
    return (wk_tile_box){{INT32_MAX, INT32_MAX, INT32_MAX}, {-INT32_MAX, -INT32_MAX, -INT32_MAX}};
}

static inline wk_wide wk_tiles_in(wk_tile_box box)
{
    wk_wide count = 1;
    for (int axis = 0; axis < 3; axis++) {
        count *= box.high[axis] >= box.low[axis] ? (wk_wide)box.high[axis] + 1 - box.low[axis] : 0;
    }
    return count;
}

static inline wk_tile_box wk_joined_tiles(wk_tile_box box, wk_tile_box more)
{
    for (int axis = 0; axis < 3 && wk_tiles_in(more) > 0; axis++) {
        box.low[axis] = wk_min(box.low[axis], more.low[axis]);
        box.high[axis] = wk_max(box.high[axis], more.high[axis]);
    }
    return box;
}

static inline int wk_near(int x, int y, int z)
{
    return 13 + x + 3 * y + 9 * z;
}

static inline const wk_tile *wk_tile_in_order(const wk_grid *grid, int index)
{
    return wk_tile_at(grid, grid->order[index]);
}

/* The tile `side` (-1 or 1) along an axis. */
static inline const wk_tile *wk_tile_beside(const wk_grid *grid, const wk_tile *tile, int axis, int side)
{
    return wk_tile_at(grid, tile->near[wk_near(axis == 0 ? side : 0, axis == 1 ? side : 0, axis == 2 ? side : 0)]);
}

static inline int wk_slot_at(const wk_grid *grid, int x, int y, int z)
{
    const int32_t at[3] = {x, y, z};
    return wk_grid_find(grid, at);
}

/* The slot of the tile that lies any number of tiles away. */
static inline int wk_slot_from(const wk_grid *grid, const wk_tile *tile, int x, int y, int z)
{
    if ((unsigned)(x + 1) < 3 && (unsigned)(y + 1) < 3 && (unsigned)(z + 1) < 3) {
        return tile->near[wk_near(x, y, z)];
    }
    return wk_slot_at(grid, tile->at[0] + x, tile->at[1] + y, tile->at[2] + z);
}

/* In floats from channel 0. */
static inline int wk_channel_offset(int channel)
{
    return channel * WK_VOXELS - (channel < 0 ? (int)(WK_HEADER_BYTES / sizeof(float)) : 0);
}

static inline GLOBAL float *wk_channel(const wk_tile *tile, int channel)
{
    return wk_tile_data(tile) + wk_channel_offset(channel);
}

static inline GLOBAL void *wk_tile_header(const wk_tile *tile)
{
    return wk_tile_data(tile) - WK_TILE_INFO_BYTES / sizeof(float);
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
