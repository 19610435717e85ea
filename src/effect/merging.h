/* The fire and the scene's `volumes` on one lattice, for those who take voxels and not a picture. */
#ifndef WK_EFFECT_MERGING_H
#define WK_EFFECT_MERGING_H

#include "effect/volumes.h"

/* Starts zeroed. The lattice is the same in every frame. */
typedef struct wk_merger {
    wk_grid grid; /* a channel for each component of `export.grids`, in the scene's units */
    double voxel_size;
    wk_vector origin; /* the corner of voxel 0, 0, 0 */
    wk_buffer sources;
} wk_merger;

static inline int wk_components_of_grid(int meaning)
{
    return meaning == WK_GRID_VELOCITY || meaning == WK_GRID_FLAME_COLOR ? 3 : 1;
}

/* The density is the extinction, or with `raw_density` the soot. False for want of memory. */
bool wk_merge_gases(wk_merger *merger, const wk_frame_gases *gases, const wk_frame_context *context, bool raw_density);

#endif
