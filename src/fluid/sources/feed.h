/* What a burning particle gives to the fire along a straight piece of its path. */
#ifndef WK_FLUID_SOURCES_FEED_H
#define WK_FLUID_SOURCES_FEED_H

#include "base/dialect.h"
#include "data/kinds.h"

/* Longer paths are cut into pieces, so that each follows the curve and has a small box. */
#define WK_LONGEST_FEED 12.0 /* voxels */

typedef GLOBAL struct wk_feed {
    float ends[2][3];
    double times[2];
    float radius;
    float fuel[WK_MOST_FUELS];
    float soot, heat;
    float dyed; /* 1 or 0 */

    /* Saved states hold these only if the scene has a use for them. */
    float color[3];
    float force[3]; /* newtons, on the gas */
    float water;    /* kg/s that it can boil */
    float drop;     /* kg of water in the whole particle */
} wk_feed;

#endif
