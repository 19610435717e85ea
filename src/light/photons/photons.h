/* One frame's photons: emitted, traced, and stored as maps. */
#ifndef WK_LIGHT_PHOTONS_PHOTONS_H
#define WK_LIGHT_PHOTONS_PHOTONS_H

#include "base/memory.h"
#include "light/photons/maps.h"
#include "light/photons/stencil.h"

/* Which of several media emit the fire's photons. Glowing particles go with the others. */
typedef enum wk_emitters { WK_ALL_MEDIA, WK_CURRENT_MEDIUM, WK_OTHER_MEDIA } wk_emitters;

/* Starts zeroed. */
typedef struct wk_photon_store {
    int live_count, stored_count, volume_count;
    double unit; /* the power of an average new photon */
    float near;  /* as in wk_clusters */
    int groups;  /* of tallies */
    float tally_scale;
    wk_emitters emitters;
    int thinning;             /* if above 1, only one photon in so many is emitted */
    float widest_near;        /* of the several media that have emitted */
    wk_voxel_lists in_air[3]; /* for the cylinder: one for rays along each axis */
    wk_voxel_lists on_solids;
    /* Once the photons are traced, the maps are made in these; and the picture then works in the first three. */
    wk_buffer live, next_live, segments, tallies;
    wk_buffer stored, volume, cdf, columns, clusters[WK_EMITTER_KINDS], walled, lists[4];
} wk_photon_store;

void wk_photon_store_free(wk_photon_store *store, wk_budget *budget);

#endif
