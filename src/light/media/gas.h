/* The fire, or one of the scene's `volumes`, as the renderer is given it. */
#ifndef WK_LIGHT_MEDIA_GAS_H
#define WK_LIGHT_MEDIA_GAS_H

#include "data/real_fuels.h"
#include "fluid/fire.h"

/* The last two are done on the host. */
typedef enum wk_gas_use { WK_TO_RENDER, WK_TO_EXPORT, WK_TO_BATCH } wk_gas_use;

typedef struct wk_gas {
    wk_fire *voxels;
    wk_vector offset;    /* where the corner of its voxel 0, 0, 0 lies in the world */
    const wk_body *body; /* what places a volume; NULL for the fire */
    wk_look look;
    double air_k;
    bool has_sheet;
    double volume_share; /* of the look's brightness, which the voxels glow with */
} wk_gas;

static inline wk_gas wk_gas_of_fire(wk_fire *fire)
{
    const wick_scene *scene = fire->instance->scene;
    wk_gas gas = {.voxels = fire,
                  .offset = fire->instance->origin,
                  .look = scene->fire.look,
                  .air_k = scene->fire.air_temperature,
                  .has_sheet = wk_has_real_flames(scene),
                  .volume_share = 1};
    if (gas.has_sheet) {
        gas.volume_share = wk_volume_share(scene->flame_diameter);
        wk_make_constant(&gas.look.edge, &(double){0}, 1);
    }
    return gas;
}

static inline double wk_gas_brightness(const wk_gas *gas, const wk_moment *moment)
{
    return gas->volume_share * wk_number(&gas->look.brightness, moment);
}

static inline wick_status wk_gas_too_large(const wk_gas *gas, wick_error *error)
{
    return gas->body == NULL ? wk_fire_too_large(gas->voxels, error)
                             : WK_FAIL(error, WICK_OUT_OF_MEMORY,
                                       "no memory is left for volumes.%.200s, whose voxels are %g m; with no fire in "
                                       "the scene, a larger fire.voxel_size coarsens it",
                                       gas->body->item.name, gas->voxels->voxel_size);
}

#endif
