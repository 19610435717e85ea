/* A fire's gas, as the particles and a game's texture read it. */
#ifndef WK_GRID_AIR_H
#define WK_GRID_AIR_H

#include "grid/gas.h"

typedef struct wk_air {
    const wk_grid *grid; /* NULL if there is no fire */
    float voxel_size;
    bool floor;
    float wind[3];
} wk_air;

/* A run of channels at a point in metres, between the nearest voxels' centres. */
void wk_sample_air(const wk_air *air, const float point[3], int channel, int count, float *out);

/* With the wind. */
void wk_air_velocity(const wk_air *air, const float point[3], float out[3]);

#endif
