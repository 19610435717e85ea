/* The fire and the scene's `volumes` in a game's 3D texture. */
#include "effect/effect.h"

#include "geometry/axes.h"

typedef struct texture_args {
    wk_air air, flow;      /* the second is read beyond the fine tiles */
    const wk_gas *volume;  /* to be added; NULL for the fire, which comes first */
    float low[3], step[3]; /* in the game's axes */
    unsigned axes;
    const int *counts;
    int fuels;
    float extinction_per_soot, air_k;
    float *texels;
} texture_args;

static void sample_fire(const texture_args *args, const float point[3], float *texel)
{
    float gas[WK_FUEL + WK_MOST_FUELS] = {0};
    if (!wk_sample_air(&args->air, point, WK_FLAME, WK_FUEL + args->fuels, gas) && args->flow.grid != NULL) {
        wk_sample_air(&args->flow, point, WK_FLAME, WK_FUEL + args->fuels, gas);
    }
    texel[0] = gas[WK_SOOT] * args->extinction_per_soot;
    texel[1] = gas[WK_HEAT] + args->air_k;
    texel[2] = gas[WK_FLAME];
    texel[3] = 0;
    for (int fuel = 0; fuel < args->fuels; fuel++) {
        texel[3] += gas[WK_FUEL + fuel];
    }
}

/* The temperature is the mean by extinction; in clear gas, that of the hottest. */
static void add_volume(const texture_args *args, const float point[3], float *texel)
{
    float gas[2];
    wk_sample_air(&args->air, point, WK_SOOT, 2, gas);
    const float extinction = gas[0] * args->extinction_per_soot;
    const float kelvin = gas[1] + (gas[1] > 0 ? (float)args->volume->air_k : args->air_k);
    texel[0] += extinction;
    texel[1] = texel[0] > 0 ? texel[1] + (kelvin - texel[1]) * (extinction / texel[0]) : fmaxf(texel[1], kelvin);
}

static void fill_slice(const void *argument, int z, void *scratch)
{
    (void)scratch;
    const texture_args *args = argument;
    float *texel = args->texels + 4 * (ptrdiff_t)args->counts[0] * args->counts[1] * z;
    for (int y = 0; y < args->counts[1]; y++) {
        for (int x = 0; x < args->counts[0]; x++, texel += 4) {
            float point[3] = {args->low[0] + ((float)x + 0.5f) * args->step[0],
                              args->low[1] + ((float)y + 0.5f) * args->step[1],
                              args->low[2] + ((float)z + 0.5f) * args->step[2]};
            wk_to_scene_axes(args->axes, point);
            if (args->volume != NULL) {
                add_volume(args, point, texel);
            } else {
                sample_fire(args, point, texel);
            }
        }
    }
}

static void set_corner(texture_args *args, const float low[3], wk_vector origin)
{
    wk_to_floats(wk_from_floats(low), args->low);
    wk_to_scene_axes(args->axes, args->low);
    wk_to_floats(wk_minus(wk_from_floats(args->low), origin), args->low);
    wk_to_game_axes(args->axes, args->low);
}

wick_status wick_effect_fill_texture(wick_effect *effect, const float low[3], const float high[3], const int counts[3],
                                     float *texels, wick_error *error)
{
    const wick_scene *scene = effect->instance.scene;
    const wk_moment moment = wk_scene_moment(scene, effect->time);
    WK_TRY(wk_check_usable(effect, error));
    texture_args args = {.air = wk_air_of(effect, effect->time),
                         .axes = effect->machine.axes,
                         .counts = counts,
                         .fuels = scene->fire.fuels.count,
                         .extinction_per_soot = (float)wk_number(&scene->fire.look.smoke_density, &moment),
                         .air_k = (float)scene->fire.air_temperature};
    args.texels = texels;
    if (scene->has_fire) {
        WK_TRY(wk_need_host_fire(effect->fire, error));
        args.flow = args.air;
        args.flow.grid = effect->fire->flow != NULL ? &effect->fire->flow->grid : NULL;
        args.air.grid = &effect->fire->grid;
        args.air.voxel_size = (float)effect->fire->voxel_size;
    }
    for (int axis = 0; axis < 3; axis++) {
        if (texels == NULL || counts[axis] < 1 || !(high[axis] >= low[axis]) || !isfinite(high[axis] - low[axis])) {
            return WK_FAIL(error, WICK_BAD_INPUT,
                           "a texture needs texels, at least one along each axis, and a finite box");
        }
        args.step[axis] = (high[axis] - low[axis]) / (float)counts[axis];
    }
    set_corner(&args, low, effect->instance.origin);
    wk_run(&effect->machine, fill_slice, &args, counts[2]);
    if (!wk_gives_volumes(effect)) {
        return WICK_OK;
    }
    WK_TRY(wk_need_extras(effect, error));
    WK_TRY(wk_load_gases(effect, WK_TO_EXPORT, error));
    const wk_frame_gases *gases = &effect->extras->gases;
    for (const wk_gas *gas = gases->gases; gas < gases->gases + gases->count; gas++) {
        args.volume = gas;
        args.air = (wk_air){.grid = &gas->voxels->grid, .voxel_size = (float)gas->voxels->voxel_size};
        args.extinction_per_soot = (float)wk_number(&gas->look.smoke_density, &moment);
        set_corner(&args, low, gas->offset);
        wk_run(&effect->machine, fill_slice, &args, gas->body != NULL ? counts[2] : 0);
    }
    return WICK_OK;
}
