/* A copy of a frame's voxels, in the form that `export` asks for. */
#ifndef WK_EFFECT_EXPORT_H
#define WK_EFFECT_EXPORT_H

#include "effect/merging.h"
#include "wick/effect.h"

/* Starts zeroed. */
typedef struct wk_exporter {
    const wick_scene *scene;
    const wk_grid *grid;
    const wk_fire *fire; /* whose grid that is; NULL if it is the merger's */
    wk_merger merger;
    wick_volume volume;
    wick_volume_metadata metadata;
    wick_grid grids[WK_MOST_GRIDS];
    float factors[WK_MOST_GRIDS];
    float *values[WK_MOST_GRIDS];
    float wind[3];
    wk_buffer slots, corners, memory;
} wk_exporter;

/* The fire alone; or all of what wk_load_gases has loaded for exporting. */
wick_status wk_export(wk_exporter *exporter, wk_fire *fire, double time, wick_error *error);
wick_status wk_export_gases(wk_exporter *exporter, const wk_frame_gases *gases, const wk_frame_context *context,
                            wick_error *error);
void wk_exporter_free(wk_exporter *exporter, wk_budget *budget);

/* A component of one grid over a tile, in the tile's own order and the scene's own units. The density is the soot. */
void wk_read_fire(const wk_fire *fire, const float wind[3], const wk_tile *tile, int meaning, int axis, float *out);

#endif
