/* A fire's means at each height, as fire laboratories report them. The grids are `flame`, `temperature` and `vel`. */
#include "tools/measure/measure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HEAT_BELOW_THE_TIP 0.97

static bool reach_height(wk_height_profile *profile, int z)
{
    const int first = profile->count > 0 && profile->first < z ? profile->first : z;
    const int end = profile->count > 0 && profile->first + profile->count > z ? profile->first + profile->count
                                                                              : z + WICK_BLOCK_SIDE;
    if (end - first == profile->count) {
        return true;
    }
    wk_layer_sums *layers = calloc((size_t)(end - first), sizeof *layers);
    if (layers == NULL) {
        return false;
    }
    if (profile->count > 0) {
        memcpy(layers + (profile->first - first), profile->layers, (size_t)profile->count * sizeof *layers);
    }
    free(profile->layers);
    profile->layers = layers;
    profile->first = first;
    profile->count = end - first;
    return true;
}

static void add_flame(wk_height_profile *profile, const int32_t corner[3], const float *flame)
{
    for (int column = 0; column < WICK_BLOCK_SIDE * WICK_BLOCK_SIDE; column++) {
        const int at[2] = {corner[0] + column / WICK_BLOCK_SIDE, corner[1] + column % WICK_BLOCK_SIDE};
        for (int z = 0; z < WICK_BLOCK_SIDE; z++, flame++) {
            profile->layers[corner[2] + z - profile->first].flame += (double)*flame;
            profile->moments[0] += (double)*flame * at[0];
            profile->moments[1] += (double)*flame * at[1];
            profile->moments[2] += (double)*flame;
        }
    }
}

/* Between the four columns of voxels around the axis. */
static void add_axis(wk_height_profile *profile, const wick_volume *volume, int block)
{
    const int32_t *corner = volume->corners + 3 * (ptrdiff_t)block;
    const double axis[2] = {profile->moments[0] / profile->moments[2] - corner[0],
                            profile->moments[1] / profile->moments[2] - corner[1]};
    for (int column = 0; column < WICK_BLOCK_SIDE * WICK_BLOCK_SIDE; column++) {
        const int at[2] = {column / WICK_BLOCK_SIDE, column % WICK_BLOCK_SIDE};
        const double weight = fmax(1 - fabs(at[0] - axis[0]), 0) * fmax(1 - fabs(at[1] - axis[1]), 0);
        for (int z = 0; z < WICK_BLOCK_SIDE && weight > 0; z++) {
            const size_t voxel = (size_t)block * WICK_BLOCK_VOXELS + (size_t)(column * WICK_BLOCK_SIDE + z);
            const double kelvin = (double)volume->grids[1].values[voxel];
            wk_layer_sums *layer = &profile->layers[corner[2] + z - profile->first];
            layer->excess += kelvin > 0 ? weight * (kelvin - profile->air_temperature) : 0;
            layer->speed += weight * (double)volume->grids[2].values[3 * voxel + 2];
        }
    }
}

bool wk_sample_heights(wk_height_profile *profile, const wick_volume *volume)
{
    profile->voxel_size = volume->voxel_size;
    profile->air_temperature = volume->look.air_temperature;
    for (ptrdiff_t block = 0; block < volume->block_count; block++) {
        if (!reach_height(profile, volume->corners[3 * block + 2])) {
            return false;
        }
        add_flame(profile, volume->corners + 3 * block, volume->grids[0].values + block * WICK_BLOCK_VOXELS);
    }
    profile->frames += profile->moments[2] > 0 ? 1 : 0;
    for (int block = 0; block < volume->block_count && profile->moments[2] > 0; block++) {
        add_axis(profile, volume, block);
    }
    return true;
}

bool wk_summarize_heights(const wk_height_profile *profile, wk_measurement *to)
{
    if (profile->frames == 0) {
        return true;
    }
    wick_centerline_point *points = calloc((size_t)profile->count, sizeof *points);
    double left = HEAT_BELOW_THE_TIP * profile->moments[2];
    for (int index = 0; index < profile->count && points != NULL; index++) {
        const wk_layer_sums *layer = &profile->layers[index];
        const int z = profile->first + index;
        points[index] = (wick_centerline_point){(z + 0.5) * profile->voxel_size,
                                                profile->air_temperature + layer->excess / profile->frames,
                                                layer->speed / profile->frames};
        if (left > 0 && layer->flame >= left) {
            to->quantities[FLAME_HEIGHT].facts.value = (z + left / layer->flame) * profile->voxel_size;
        }
        left -= layer->flame;
    }
    to->facts.centerline_count = points != NULL ? profile->count : 0;
    to->facts.centerline = points;
    to->facts.centerline_stride = sizeof *points;
    return points != NULL;
}
