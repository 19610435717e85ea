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
    float padding; /* since saved states hold feeds */
} wk_feed;

#endif
