/* Gives shadow maps to the brightest point lamps that have smoke near them. Any others shine from their centres. */
#include "light/transport.h"

#define MOST_MAPS 16
#define BALL_PAIRS 64
#define SMALLEST_BALL 0.1f /* voxels */

static bool needs_map(const wk_medium *medium, const wk_lamp *lamp)
{
    const float shell = lamp->radius * (1 << (WK_MAP_LEVELS - 2));
    bool needed = !lamp->is_sun && medium->brick_count > 0 && medium->extinction_per_soot > 0 &&
                  lamp->radius >= SMALLEST_BALL * medium->voxel_size;
    for (int axis = 0; axis < 3; axis++) {
        const float at = lamp->place[axis] - medium->origin[axis];
        needed &=
            at + shell > medium->low[axis] * medium->voxel_size && at - shell < medium->high[axis] * medium->voxel_size;
    }
    return needed;
}

/* -1 if none is left. */
static int brightest_without_map(const wk_transport *light)
{
    const wk_world *world = light->world;
    int found = -1;
    float brightest = 0;
    for (int index = 0; index < world->sharp_count; index++) {
        const wk_lamp *lamp = &world->lamps[index];
        const float brightness = lamp->map == 0 ? largest3(splat3(lamp->intensity)) : 0;
        for (int medium = 0; medium < light->medium_count && brightness > brightest; medium++) {
            if (needs_map(wk_medium_at(light, medium), lamp)) {
                brightest = brightness;
                found = index;
            }
        }
    }
    return found;
}

bool wk_map_shadows(wk_transport *light)
{
    wk_world *world = light->world;
    wk_lamp *lamps = light->lamps.data;
    const double quality = wk_clamp(light->scene->render.quality, 0.3, 1);
    const size_t bytes = (size_t)wk_min(world->sharp_count, MOST_MAPS) * sizeof(float[2][WK_MAP_TEXELS]);
    for (int map = 1; map <= MOST_MAPS; map++) {
        const wk_shadow_map_args args = {world, brightest_without_map(light),
                                         (int)ceil(BALL_PAIRS * quality * quality)};
        if (args.lamp < 0) {
            break;
        }
        if (!wk_reserve(&light->machine->budget, &light->shadow_maps, bytes + WK_CACHE_LINE)) {
            return false;
        }
        world->shadow_maps = light->shadow_maps.data;
        lamps[args.lamp].map = map;
        WK_RUN(light->machine, map_shadows, &args, WK_MAP_TEXELS / WK_MAP_RUN);
    }
    return true;
}
