/* A copy of a frame's voxels, in the form that `export` asks for. */
#ifndef WK_EFFECT_VOLUME_H
#define WK_EFFECT_VOLUME_H

#include "fire/fire.h"
#include "wick/effect.h"

/* Starts zeroed. */
typedef struct wk_exporter {
    const wk_fire *fire;
    wick_volume volume;
    wick_grid grids[WK_MOST_GRIDS];
    float factors[WK_MOST_GRIDS];
    float *values[WK_MOST_GRIDS];
    float wind[3];
    wk_buffer slots, corners, memory;
} wk_exporter;

wick_status wk_export(wk_exporter *exporter, const wk_fire *fire, double time, wick_error *error);
void wk_exporter_free(wk_exporter *exporter, wk_budget *budget);

#endif
