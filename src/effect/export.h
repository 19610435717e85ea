/* A copy of a frame's voxels, in the form that `export` asks for. */
#ifndef WK_EFFECT_EXPORT_H
#define WK_EFFECT_EXPORT_H

#include "effect/volumes.h"
#include "fluid/refinement/whole.h"

/* The fire and the scene's `volumes` on one lattice, which is the same in every frame. Starts zeroed. */
typedef struct wk_merger {
    wk_grid grid; /* a channel for each component of `export.grids`, in the scene's units */
    double voxel_size;
    wk_vector origin; /* the corner of voxel 0, 0, 0 */
    wk_buffer sources;
} wk_merger;

static inline int wk_components_of_grid(int meaning)
{
    return meaning == WK_GRID_VELOCITY || meaning == WK_GRID_FLAME_COLOR || meaning == WK_GRID_SMOKE_COLOR ? 3 : 1;
}

/* merging.c: the density is the extinction, or with `raw_density` the soot. False for want of memory. */
bool wk_merge_gases(wk_merger *merger, wick_effect *effect, bool raw_density);

/* What the grids need of the scene at the frame's time. */
typedef struct wk_export_conditions {
    float wind[3], smoke_color[3];
} wk_export_conditions;

wk_export_conditions wk_export_conditions_at(const wick_scene *scene, const wk_moment *moment);

/* Starts zeroed. */
typedef struct wk_exporter {
    const wick_scene *scene;
    const wk_grid *grid;
    const wk_fire *fire; /* whose outline that is; NULL if it is the merger's */
    wk_merger merger;
    wick_volume volume;
    wick_volume_metadata metadata;
    wick_grid grids[WK_MOST_GRIDS];
    float factors[WK_MOST_GRIDS];
    float *values[WK_MOST_GRIDS];
    wk_export_conditions now;
    wk_buffer slots, corners, memory;
} wk_exporter;

/* The fire alone; or with the scene's `volumes`, into the exporter of the effect's extras. */
wick_status wk_export(wk_exporter *exporter, wk_fire *fire, double time, wick_error *error);
wick_status wk_export_gases(wick_effect *effect, wick_error *error);
void wk_exporter_free(wk_exporter *exporter, wk_budget *budget);

/* A component of one grid over a tile, in the tile's own order and the scene's own units. The density is the soot. */
void wk_read_fire(wk_whole_tile *tile, const wk_export_conditions *now, int meaning, int axis, float *out);

#endif
