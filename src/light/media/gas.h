/* The fire, or one of the scene's `volumes`, as the renderer is given it. */
#ifndef WK_LIGHT_MEDIA_GAS_H
#define WK_LIGHT_MEDIA_GAS_H

#include "fluid/fire.h"

typedef struct wk_gas {
    wk_fire *voxels;
    wk_vector offset;    /* where the corner of its voxel 0, 0, 0 lies in the world */
    const wk_body *body; /* what places a volume; NULL for the fire */
    wk_look look;
    double air_k;
} wk_gas;

static inline wk_gas wk_gas_of_fire(wk_fire *fire)
{
    const wk_fire_settings *settings = &fire->instance->scene->fire;
    return (wk_gas){
        .voxels = fire, .offset = fire->instance->origin, .look = settings->look, .air_k = settings->air_temperature};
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
