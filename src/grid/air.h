/* A fire's gas, as the particles and a game's texture read it. */
#ifndef WK_GRID_AIR_H
#define WK_GRID_AIR_H

#include "grid/channels.h"

WK_ARGUMENTS(wk_air,
    RECORD(wk_grid, grid), /* NULL if there is no fire */
    PLAIN(float voxel_size;
          bool floor;
          float wind[3];));

/* A run of channels at a point in metres, between the nearest voxels' centres. Returns whether all of those have
 * tiles. */
static inline bool wk_sample_air(const wk_air *air, const float point[3], int channel, int count, float *out)
{
    for (int index = 0; index < count; index++) {
        out[index] = 0;
    }
    if (air->grid == NULL) {
        return false;
    }
    int low[3];
    float share[3];
    for (int axis = 0; axis < 3; axis++) {
        float at = point[axis] / air->voxel_size - 0.5f;
        at = at > -1e8f ? at : -1e8f;
        at = at < 1e8f ? at : 1e8f;
        at = axis == 2 && air->floor && at >= -0.5f && at < 0 ? 0 : at;
        low[axis] = (int)at - ((float)(int)at > at ? 1 : 0);
        share[axis] = at - (float)low[axis];
    }
    const int32_t first[3] = {low[0] >> 3, low[1] >> 3, low[2] >> 3};
    const int home = wk_grid_find(air->grid, first);
    bool whole = true;
    for (int corner = 0; corner < 8; corner++) {
        int32_t at[3];
        int away[3];
        float weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            int high = corner >> axis & 1;
            at[axis] = (low[axis] + high) >> 3;
            away[axis] = at[axis] - first[axis];
            weight *= high != 0 ? share[axis] : 1 - share[axis];
        }
        int slot = wk_tile_at(air->grid, home)->near[wk_near(away[0], away[1], away[2])];
        if (home == 0) {
            slot = (away[0] | away[1] | away[2]) != 0 ? wk_grid_find(air->grid, at) : 0;
        }
        const int voxel =
            wk_voxel((low[0] + (corner & 1)) & 7, (low[1] + (corner >> 1 & 1)) & 7, (low[2] + (corner >> 2)) & 7);
        for (int index = 0; index < count && slot != 0; index++) {
            out[index] += weight * wk_channel(wk_tile_at(air->grid, slot), channel + index)[voxel];
        }
        whole &= slot != 0;
    }
    return whole;
}

/* With the wind. */
static inline void wk_air_velocity(const wk_air *air, const float point[3], float out[3])
{
    wk_sample_air(air, point, WK_VELOCITY, 3, out);
    for (int axis = 0; axis < 3; axis++) {
        out[axis] += air->wind[axis];
    }
}

#endif
