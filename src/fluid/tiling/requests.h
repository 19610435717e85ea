#ifndef WK_FLUID_TILING_REQUESTS_H
#define WK_FLUID_TILING_REQUESTS_H

#include "fluid/tiling/reach.h"
#include "geometry/mesh_queries.h"

/* Whether any of those tiles may be near enough to the request's shape. */
static inline bool is_requested(const wk_step *step, const wk_tile_request *request, wk_tile_box tiles)
{
    float centre[3];
    wk_vector half;
    for (int axis = 0; axis < 3; axis++) {
        half.v[axis] = (tiles.high[axis] + 1 - tiles.low[axis]) * (WK_SIDE / 2.0);
        centre[axis] = (float)((tiles.low[axis] * WK_SIDE + half.v[axis]) / wk_narrow(step->per_voxel));
    }
    const wk_wide near = (wk_length(half) + (wk_wide)request->reach) / wk_narrow(step->per_voxel);
    const wk_shape *shape = FOLLOW(request->shape);
    return shape == NULL || (wk_wide)distance_within(shape, splat3(centre), 1.1f * (float)near) <= near;
}

#endif
