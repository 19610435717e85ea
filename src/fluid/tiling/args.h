/* What the kernels that keep a device's tiles are given. */
#ifndef WK_FLUID_TILING_ARGS_H
#define WK_FLUID_TILING_ARGS_H

#include "fluid/args.h"

#define WK_CELLS_AT_ONCE 1024 /* of a map */

/* Starts each step zeroed. */
typedef GLOBAL struct wk_tile_counters {
    wk_tile_box feeds;
    int32_t count;
    int32_t from_high[3], from_low[3]; /* how far the tiles reach from the map's ends */
    int32_t free_count, taken;
    int32_t level_counts[WK_MOST_LEVELS];
} wk_tile_counters;

typedef GLOBAL struct wk_retile_args {
    const wk_step *step;
    const wk_grid *grid;
    const wk_tile_request *requests;
    int request_count;
    wk_tile_counters *counters;
    GLOBAL double *counts; /* of the tiles among each item's cells */
    GLOBAL int32_t *free;  /* slots */

    /* For a coarse level */
    const wk_grid *finer;
    int32_t corner[3];
    int level;
} wk_retile_args;

/* A tile on its way to or from the host is this, followed by a run of its channels. */
typedef GLOBAL struct wk_packed_tile {
    int32_t at[4];
    int32_t info[WK_TILE_INFO_BYTES / 4];
} wk_packed_tile;

typedef GLOBAL struct wk_tile_transfer_args {
    const wk_grid *grid;
    GLOBAL char *packets;
    int count;
    int first_channel, channels;
} wk_tile_transfer_args;

static inline size_t wk_packet_bytes(const wk_tile_transfer_args *shipment)
{
    return sizeof(wk_packed_tile) + (size_t)shipment->channels * WK_PITCH * sizeof(float);
}

static inline wk_packed_tile *wk_packet_at(const wk_tile_transfer_args *shipment, int index)
{
    return (wk_packed_tile *)(shipment->packets + (size_t)index * wk_packet_bytes(shipment));
}

#endif
