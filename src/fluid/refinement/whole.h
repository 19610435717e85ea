/* All of a fire's gas in voxels of its own size, on the host. With two resolutions, what the fine tiles lack is taken
 * from the flow as it is read. */
#ifndef WK_FLUID_REFINEMENT_WHOLE_H
#define WK_FLUID_REFINEMENT_WHOLE_H

#include "fluid/fire.h"

/* Brings the host's grids and the outline up to date. */
wick_status wk_need_whole_fire(wk_fire *fire, wick_error *error);

/* The tiles that hold the gas. They say whether they are `occupied`, but may have no channels. */
static inline const wk_grid *wk_outline_of(const wk_fire *fire)
{
    return fire->flow != NULL ? &fire->outline : &fire->grid;
}

/* One tile of the outline, and room for the channels that have been made for it. */
typedef struct wk_whole_tile {
    _Alignas(WK_CACHE_LINE) float made[WK_FUEL + WK_MOST_FUELS + WK_DYE_CHANNELS + 4 - WK_VELOCITY][WK_VOXELS];
    float work[2 * WK_VOXELS];
    const wk_fire *fire;
    const wk_tile *place;
    const wk_tile *own; /* or NULL */
    uint64_t known;
} wk_whole_tile;

void wk_open_whole_tile(wk_whole_tile *tile, const wk_fire *fire, const wk_tile *place);

/* The fine tiles' working channels are 0 beyond them. */
const float *wk_whole_channel(wk_whole_tile *tile, int channel);

#endif
