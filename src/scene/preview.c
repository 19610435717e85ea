/* A scene's quick versions: its preview, and its fire for a game. */
#include "data/real_fuels.h"
#include "scene/resolve.h"

#define COARSER 2.6
#define LAMINAR_COARSER 2.3 /* a candle has no voxels to spare */
#define LAMINAR_IN_GAME 1.7
#define FEWEST_VOXELS 6 /* across a game's fire */
#define SMALLER 6
#define FEWEST_ROWS 180
#define ENOUGH_PARTICLES 6000.0 /* in a system */
#define FEWEST_KEPT 0.05
#define FEWER_PHOTONS 16
#define FEWEST_PHOTONS 3000
#define MOST_PHOTONS 20000

static bool is_laminar(const wick_scene *scene)
{
    return wk_has_real_flames(scene) && scene->flame_diameter < WK_LARGEST_LAMINAR;
}

void wk_coarsen_for_preview(wick_scene *scene)
{
    wk_fire_settings *fire = &scene->fire;
    wk_render_settings *render = &scene->render;
    /* The flow's voxels, which shape the fire, grow less than the fine ones. */
    fire->voxel_size *= is_laminar(scene) ? LAMINAR_COARSER : COARSER;
    fire->velocity_voxel_scale = wk_min(fire->velocity_voxel_scale, 2);
    fire->upres = 1;
    fire->substeps = (int)ceil(fire->substeps / COARSER);
    fire->max_substeps = (int)ceil(fire->max_substeps / COARSER);
    fire->margin = (int)fmax(ceil(fire->margin / COARSER), 2);

    const double shrink = wk_clamp(render->size[1] / FEWEST_ROWS, 1, SMALLER);
    for (int axis = 0; axis < 2; axis++) {
        render->size[axis] = ceil(render->size[axis] / shrink);
    }
    render->quality = fmin(render->quality, 0.3);
    render->shutter = 0;
    render->photons.count = wk_max(wk_min(render->photons.count / FEWER_PHOTONS, MOST_PHOTONS),
                                   wk_min(render->photons.count, FEWEST_PHOTONS));
}

/* A solid is at least as thick as the flow's voxels, and so may swallow a source beside it. */
static bool has_obstacles(const wick_scene *scene)
{
    bool found = false;
    for (int index = 0; index < scene->solids.count; index++) {
        found |= ((const wk_solid *)scene->solids.items)[index].body.shape.type != WK_PLANE;
    }
    return found;
}

double wk_coarsest_for_game(const wick_scene *scene)
{
    double size = (wk_has_real_flames(scene) ? scene->flame_diameter : scene->source_size) / FEWEST_VOXELS;
    for (int index = 0; index < scene->fire.sources.count && has_obstacles(scene); index++) {
        size = fmin(size, ((const wk_source *)scene->fire.sources.items)[index].size / FEWEST_VOXELS);
    }
    const double written = scene->fire.voxel_size;
    return is_laminar(scene) ? LAMINAR_IN_GAME * written : fmax(size, LAMINAR_COARSER * written);
}

/* For the same time, the coarsest flow under finer scalars shows the most. */
void wk_coarsen_for_game(wick_scene *scene, const wk_fire_settings *written, double voxel_size, double step)
{
    wk_fire_settings *fire = &scene->fire;
    const double coarser = voxel_size / written->voxel_size;
    fire->voxel_size = voxel_size;
    fire->velocity_voxel_scale = coarser == 1 || is_laminar(scene) ? written->velocity_voxel_scale
                                 : has_obstacles(scene)            ? 2
                                                                   : 4;
    fire->upres = 1;
    fire->substeps = (int)ceil(written->substeps / coarser * fmin(step / wk_frame_time(scene, 1), 1) - 1e-6);
    fire->margin = coarser > 1 ? (int)fmax(ceil(written->margin / coarser), 2) : written->margin;
}

/* The share of a system's particles that is left, with what its parents have lost. */
static double share_kept(const wick_scene *scene, int index)
{
    if (index < 0) {
        return 1;
    }
    const wk_system *system = wk_system_at(scene, index);
    const double inherited = share_kept(scene, system->parent.index);
    return system->early || wk_is_drawn_with_solids(&system->draw)
               ? inherited
               : fmin(fmax(ENOUGH_PARTICLES / fmax(system->alive, 1), FEWEST_KEPT), inherited);
}

/* Its keys are the scene's own. */
static void scale_value(wk_value *value, double factor)
{
    value->mean[0] *= factor;
    value->vary[0] *= factor;
    for (int index = 0; index < value->key_count; index++) {
        ((wk_key *)value->keys)[index].value[0] *= factor;
    }
    for (int index = 0; index < value->line_count && value->lines != value->keys; index++) {
        ((wk_key *)value->lines)[index].value[0] *= factor;
    }
}

void wk_thin_for_preview(wick_scene *scene)
{
    for (int index = 0; index < scene->particles.count; index++) {
        wk_system *system = (wk_system *)scene->particles.items + index;
        const double kept = share_kept(scene, index);
        const double own = kept / share_kept(scene, system->parent.index);
        const bool joined = system->draw.style == WK_RIBBON_STYLE || system->draw.style == WK_SURFACE_STYLE;
        scale_value(&system->rate, own);
        scale_value(&system->rate_per_pixel, own);
        scale_value(&system->count, wk_least(&system->count, 0) * own >= 1 ? own : 1);
        system->steady = (int)ceil(system->steady * own);
        scale_value(&system->size, joined ? 1 : wk_power(kept, -0.4));
    }
}
