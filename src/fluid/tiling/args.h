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

WK_ARGUMENTS(wk_retile_args,
    RECORD(wk_step, step),
    RECORD(wk_grid, grid),
    RECORDS(wk_tile_request, requests, request_count),
    BUFFER(wk_tile_counters *, counters),
    BUFFER(GLOBAL int64_t *, counts), /* of the tiles among each item's cells */
    BUFFER(GLOBAL int32_t *, free),  /* slots */
    PLAIN(int request_count;),

    /* For a coarse level */
    RECORD(wk_grid, finer),
    PLAIN(int32_t corner[3];
          int level;));

/* A tile on its way to or from the host is this, followed by the channels that outlive a step. */
typedef GLOBAL struct wk_packet {
    int32_t at[4];
    int32_t info[WK_TILE_INFO_BYTES / 4];
} wk_packet;

WK_ARGUMENTS(wk_tile_transfer_args,
    RECORD(wk_grid, grid),
    BUFFER(GLOBAL char *, packets),
    PLAIN(int count;
          int channels;));

static inline size_t wk_packet_bytes(const wk_tile_transfer_args *args)
{
    return sizeof(wk_packet) + (size_t)args->channels * WK_VOXELS * sizeof(float);
}

#define EACH_PACKED_CHANNEL(part, channel, args) \
    for (int part = 0, channel = wk_first_kept((args)->grid); (part) < (args)->channels; \
         (part)++, (channel) = wk_next_kept(channel))

static inline GLOBAL float *wk_packed_channel(wk_packet *packet, int part)
{
    return (GLOBAL float *)(packet + 1) + (ptrdiff_t)part * WK_VOXELS;
}

static inline wk_packet *wk_packet_at(const wk_tile_transfer_args *args, int index)
{
    return (wk_packet *)(args->packets + (size_t)index * wk_packet_bytes(args));
}

#endif
