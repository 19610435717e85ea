/* The light on a batch's vertices: the scene's lights, and each box of flames as a lamp. */
#include "compute/one_lane.h"
#include "geometry/axes.h"
#include "light/lamps/lamps.h"
#include "light/photons/sampling.h"
#include "light/solids/rays.h"
#include "render/batches/batches.h"

void wk_take_lights(wick_batcher *batcher, const wick_scene *scene)
{
    const wk_moment moment = wk_scene_moment(scene, batcher->time);
    const int count = wk_count_lamps(scene);
    batcher->gain = (float)wk_power(2, wk_number(&scene->render.exposure, &moment));
    batcher->lamp_count = 0;
    wk_to_floats(wk_triple(&scene->render.ambient, &moment), batcher->ambient);
    batcher->full = batcher->full || !wk_reserve(&batcher->budget, &batcher->lamps,
                                                 (size_t)(count + WK_MOST_FIRE_LAMPS) * sizeof(wk_lamp));
    if (batcher->full) {
        return;
    }
    wk_lamp *lamps = batcher->lamps.data;
    wk_pose_lamps(scene, &moment, batcher->origin, false, lamps);
    for (const wk_lamp *lamp = lamps; lamp < lamps + count; lamp++) {
        for (int channel = 0; channel < 3 && lamp->solid_angle > 0; channel++) {
            batcher->ambient[channel] += lamp->intensity[channel] / (4 * WK_PI_F);
        }
        if (lamp->solid_angle == 0) {
            lamps[batcher->lamp_count++] = *lamp;
        }
    }
}

void wk_take_firelight(wick_batcher *batcher, int first)
{
    for (int index = first; index < wk_min(batcher->boxes.count, first + WK_MOST_FIRE_LAMPS) && !batcher->full;
         index++) {
        wick_batch batch = ((const wk_gas_box *)batcher->boxes.memory.data)[index].batch;
        wk_lamp *lamp = (wk_lamp *)batcher->lamps.data + batcher->lamp_count++;
        *lamp = (wk_lamp){.radius = batch.light_radius};
        wk_to_scene_axes(batcher->axes, batch.light_position);
        wk_to_floats(wk_minus(wk_from_floats(batch.light_position), batcher->origin), lamp->place);
        wk_to_floats(wk_times(wk_from_floats(batch.light), 1 / (double)batcher->gain), lamp->intensity);
    }
}

wk_incident_light wk_light_at(const wick_batcher *batcher, real3 point)
{
    const wk_lamp *lamps = batcher->lamps.data;
    real3 direct = zero3();
    real3 toward = zero3();
    for (const wk_lamp *lamp = lamps; lamp < lamps + batcher->lamp_count; lamp++) {
        const light_sample light = toward_lamp(lamp, point);
        const real3 arriving = times3(splat3(lamp->intensity), light.strength / WK_PI_F);
        direct = plus3(direct, arriving);
        toward = along3(toward, light.toward.direction, sum3(arriving));
    }
    toward = times3(toward, 1 / at_least(sum3(direct), 1e-20f));
    return (wk_incident_light){{batcher->ambient[0], batcher->ambient[1], batcher->ambient[2]},
                               {direct.x, direct.y, direct.z},
                               {toward.x, toward.y, toward.z}};
}

real3 wk_light_on_surface(const wick_batcher *batcher, real3 point, real3 normal)
{
    const wk_lamp *lamps = batcher->lamps.data;
    real3 sum = splat3(batcher->ambient);
    for (const wk_lamp *lamp = lamps; lamp < lamps + batcher->lamp_count; lamp++) {
        const light_sample light = toward_lamp(lamp, point);
        sum = along3(sum, splat3(lamp->intensity),
                     light.strength * at_least(dot3(normal, light.toward.direction), 0) / WK_PI_F);
    }
    return sum;
}
