/* What the passes that keep a device's tiles are given. */
#ifndef WK_PASSES_TILE_JOBS_H
#define WK_PASSES_TILE_JOBS_H

#include "passes/fire_jobs.h"

#define WK_CELLS_AT_ONCE 1024 /* of a map */

/* Starts each step zeroed. */
typedef GLOBAL struct wk_ledger {
    wk_tile_box feeds;
    int32_t count;
    int32_t from_high[3], from_low[3]; /* how far the tiles reach from the map's ends */
    int32_t free_count, taken;
    int32_t level_counts[WK_MOST_LEVELS];
} wk_ledger;

typedef GLOBAL struct wk_retiling {
    const wk_step *step;
    const wk_grid *grid;
    const wk_claim *claims;
    int claim_count;
    wk_ledger *ledger;
    GLOBAL double *counts; /* of the tiles among each item's cells */
    GLOBAL int32_t *free;  /* slots */

    /* For a coarse level */
    const wk_grid *finer;
    int32_t corner[3];
    int level;
} wk_retiling;

/* A tile on its way to or from the host is this, followed by a run of its channels. */
typedef GLOBAL struct wk_parcel {
    int32_t at[4];
    int32_t notes[WK_NOTE_BYTES / 4];
} wk_parcel;

typedef GLOBAL struct wk_shipment {
    const wk_grid *grid;
    GLOBAL char *parcels;
    int count;
    int first_channel, channels;
} wk_shipment;

static inline size_t wk_parcel_bytes(const wk_shipment *shipment)
{
    return sizeof(wk_parcel) + (size_t)shipment->channels * WK_PITCH * sizeof(float);
}

static inline wk_parcel *wk_parcel_at(const wk_shipment *shipment, int index)
{
    return (wk_parcel *)(shipment->parcels + (size_t)index * wk_parcel_bytes(shipment));
}

#endif
