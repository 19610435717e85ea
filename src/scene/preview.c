/* A scene's quick version. */
#include "scene/resolve.h"

#define COARSER 2.4
#define SMALLER 4
#define FEWEST_ROWS 180
#define FEWER_PHOTONS 16
#define FEWEST_PHOTONS 5000

void wk_coarsen_for_preview(wick_scene *scene)
{
    wk_fire_settings *fire = &scene->fire;
    wk_render_settings *render = &scene->render;
    /* The flow's voxels, which shape the fire, grow less than the fine ones. */
    fire->voxel_size *= COARSER;
    fire->velocity_voxel_scale = wk_min(fire->velocity_voxel_scale, 2);
    fire->substeps = (int)ceil(fire->substeps / COARSER);
    fire->max_substeps = (int)ceil(fire->max_substeps / COARSER);
    fire->margin = (int)fmax(ceil(fire->margin / COARSER), 2);

    const double shrink = wk_clamp(render->size[1] / FEWEST_ROWS, 1, SMALLER);
    for (int axis = 0; axis < 2; axis++) {
        render->size[axis] = ceil(render->size[axis] / shrink);
    }
    render->quality = fmin(render->quality, 0.5);
    render->shutter = 0;
    render->photons.count =
        wk_max(render->photons.count / FEWER_PHOTONS, wk_min(render->photons.count, FEWEST_PHOTONS));
}
