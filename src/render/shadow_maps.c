/* Gives shadow maps to the brightest point lamps that have smoke near them. Any others shine from their centres. */
#include "render/renderer.h"

#define MOST_MAPS 16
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

static bool any_needs_map(const wk_renderer *renderer, const wk_lamp *lamp)
{
    bool needed = false;
    for (int index = 0; index < renderer->medium_count && !needed; index++) {
        needed = needs_map(wk_medium_at(renderer, index), lamp);
    }
    return needed;
}

/* -1 if none is left. */
static int brightest_without_map(const wk_renderer *renderer)
{
    const wk_shot *shot = &renderer->shot;
    int found = -1;
    float brightest = 0;
    for (int index = 0; index < shot->lamp_count; index++) {
        const wk_lamp *lamp = &shot->lamps[index];
        if (lamp->map == 0 && largest3(splat3(lamp->intensity)) > brightest && any_needs_map(renderer, lamp)) {
            brightest = largest3(splat3(lamp->intensity));
            found = index;
        }
    }
    return found;
}

bool wk_map_shadows(wk_renderer *renderer)
{
    wk_shot *shot = &renderer->shot;
    wk_lamp *lamps = renderer->lamps.data;
    const size_t bytes = (size_t)wk_min(shot->lamp_count, MOST_MAPS) * sizeof(float[2][WK_MAP_TEXELS]);
    for (int map = 1; map <= MOST_MAPS; map++) {
        const wk_shadowing job = {shot, brightest_without_map(renderer)};
        if (job.lamp < 0) {
            break;
        }
        if (!wk_reserve(&renderer->machine->budget, &renderer->shadow_maps, bytes + WK_CACHE_LINE)) {
            return false;
        }
        shot->shadow_maps = renderer->shadow_maps.data;
        lamps[job.lamp].map = map;
        WK_RUN(renderer->machine, map_shadows, &job, WK_MAP_TEXELS / WK_MAP_RUN);
    }
    return true;
}
