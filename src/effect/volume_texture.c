/* The scene's `volumes` in a game's texture. */
#include "effect/merging.h"
#include "grid/air.h"

typedef struct texturing {
    const wk_gas *gas;
    const float *low, *step;
    const int *counts;
    float extinction_per_soot, air_k;
    float *texels;
} texturing;

/* The temperature is the mean by extinction; in clear gas, that of the hottest. */
static void add_to_texel(const texturing *args, const float point[3], float *texel)
{
    const wk_air air = {.grid = &args->gas->voxels->grid, .voxel_size = (float)args->gas->voxels->voxel_size};
    float own[2];
    wk_sample_air(&air, point, WK_SOOT, 2, own);
    const float extinction = own[0] * args->extinction_per_soot;
    const float kelvin = own[1] + (own[1] > 0 ? (float)args->gas->air_k : args->air_k);
    texel[0] += extinction;
    texel[1] = texel[0] > 0 ? texel[1] + (kelvin - texel[1]) * (extinction / texel[0]) : fmaxf(texel[1], kelvin);
}

static void add_slice(const void *argument, int z, void *scratch)
{
    (void)scratch;
    const texturing *args = argument;
    float *texel = args->texels + 4 * (ptrdiff_t)args->counts[0] * args->counts[1] * z;
    for (int y = 0; y < args->counts[1]; y++) {
        for (int x = 0; x < args->counts[0]; x++, texel += 4) {
            const float point[3] = {args->low[0] + ((float)x + 0.5f) * args->step[0],
                                    args->low[1] + ((float)y + 0.5f) * args->step[1],
                                    args->low[2] + ((float)z + 0.5f) * args->step[2]};
            add_to_texel(args, point, texel);
        }
    }
}

void wk_add_volumes_to_texture(const wk_frame_gases *gases, const wk_frame_context *context, const float low[3],
                               const float step[3], const int counts[3], float *texels)
{
    const wick_scene *scene = context->instance->scene;
    const wk_moment moment = wk_scene_moment(scene, context->time);
    for (const wk_gas *gas = gases->gases; gas < gases->gases + gases->count; gas++) {
        float own_low[3];
        wk_to_floats(wk_minus(wk_from_floats(low), gas->offset), own_low);
        texturing args = {.gas = gas,
                          .low = own_low,
                          .step = step,
                          .counts = counts,
                          .extinction_per_soot = (float)wk_number(&gas->look.smoke_density, &moment),
                          .air_k = (float)scene->fire.air_temperature};
        args.texels = texels;
        wk_run(context->machine, add_slice, &args, gas->body != NULL ? counts[2] : 0);
    }
}
