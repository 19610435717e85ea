/* A real fire's plume never ends, and soon has many times the voxels of its flame. So with no bounds, it is followed
 * beyond a box around the sources only where it glows or its smoke is thick. */
#include "data/real_fuels.h"
#include "fluid/stages.h"

/* At the usual cutoff the box reaches this many of a fire's characteristic diameters, or half as many of a laminar
 * one's, which is about twice its height. A plume thins as the power -5/3 of the distance (McCaffrey 1979). */
#define DIAMETERS 7
#define USUAL_CUTOFF 0.02
#define THINNING 1.0 /* per time of a free fall through the diameter */

static bool is_fed_by_particles(const wick_scene *scene)
{
    bool found = false;
    for (int index = 0; index < scene->particles.count; index++) {
        found |= wk_system_at(scene, index)->feeds_fire.item.node != NULL;
    }
    return found;
}

void wk_bound_plume(wk_fire *fire, double time, double dt)
{
    const wick_scene *scene = fire->instance->scene;
    const double diameters = DIAMETERS * wk_power(USUAL_CUTOFF / fmax(scene->fire.cutoff, 1e-9), 0.6);
    bool endless = !fire->step.layout.is_real || scene->fire.bounds.item.node != NULL || is_fed_by_particles(scene);
    wk_box box = wk_empty_box();
    double largest = 1e-9;
    for (int index = 0; index < scene->fire.sources.count && !endless; index++) {
        const wk_source *source = (const wk_source *)scene->fire.sources.items + index;
        if (source->start < time + dt) {
            const wk_shape pose = wk_source_pose(fire, source, wk_clamp(time, source->start, source->stop));
            const double reach =
                diameters * source->fire_diameter / (source->fire_diameter > WK_LARGEST_LAMINAR ? 1 : 2);
            wk_box own = wk_box_of(&pose);
            for (int axis = 0; axis < 3; axis++) {
                own.low.v[axis] -= reach;
                own.high.v[axis] += reach;
            }
            wk_include_box(&box, own);
            largest = fmax(largest, source->fire_diameter);
            endless |= source->fuel.count + source->solid_fuel.count == 0;
        }
    }
    const double per_tile = 1 / (WK_SIDE * fire->voxel_size);
    for (int axis = 0; axis < 3; axis++) {
        const double low = endless ? -HUGE_VAL : floor(box.low.v[axis] * per_tile);
        const double high = endless ? HUGE_VAL : floor(box.high.v[axis] * per_tile);
        fire->step.plume_low[axis] = (int32_t)wk_clamp(low, -WK_FARTHEST_VOXEL, WK_FARTHEST_VOXEL);
        fire->step.plume_high[axis] = (int32_t)wk_clamp(high, -WK_FARTHEST_VOXEL, WK_FARTHEST_VOXEL);
    }
    fire->step.thin_soot_lost = (float)(1 - wk_exp(-THINNING * sqrt(WK_GRAVITY / largest) * dt));
}
