#ifndef WK_PASSES_CLAIMS_H
#define WK_PASSES_CLAIMS_H

#include "kernels/mesh.h"
#include "passes/reach.h"

/* Whether any of those tiles may be near enough to the claim's shape. */
static inline bool is_claimed(const wk_step *step, const wk_claim *claim, wk_tile_box tiles)
{
    float centre[3];
    wk_vector half;
    for (int axis = 0; axis < 3; axis++) {
        half.v[axis] = (tiles.high[axis] + 1 - tiles.low[axis]) * (WK_SIDE / 2.0);
        centre[axis] = (float)((tiles.low[axis] * WK_SIDE + half.v[axis]) / step->per_voxel);
    }
    const double near = (wk_length(half) + claim->reach) / step->per_voxel;
    return claim->shape == NULL || (double)distance_within(claim->shape, splat3(centre), 1.1f * (float)near) <= near;
}

#endif
