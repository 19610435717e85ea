#include "geometry/forces/placement.h"

#include "base/random.h"
#include "geometry/noise_drift.h"
#include "scene/document.h"

wk_placed_force wk_place_force(const wk_instance *instance, const wk_force_settings *settings, const wk_moment *moment,
                               double noise_size)
{
    const wk_frame place = wk_placement(instance, moment->time);
    wk_placed_force placed = {.settings = settings};
    wk_force *force = &placed.force;
    force->type = settings->type;
    force->power = (float)(settings->type == WK_VORTEX ? settings->tightness : settings->falloff);
    force->core = (float)settings->core;
    wk_vector axis = wk_unit(wk_triple(&settings->axis, moment), (wk_vector){{0, 0, settings->axis.present ? 1 : 0}});
    wk_to_floats(wk_turned_by(&place, axis), force->axis);
    wk_to_floats(wk_point_in(&place, wk_triple(&settings->position, moment)), force->position);
    wk_to_floats(wk_turned_by(&place, wk_triple(&settings->electric, moment)), force->electric);
    wk_to_floats(wk_turned_by(&place, wk_triple(&settings->magnetic, moment)), force->magnetic);
    if (settings->type == WK_RANDOM_FORCE) {
        /* Systems that ask for the same noise get it, so that smoke and embers swirl together. */
        force->noise =
            wk_drifting_noise(wk_hash(instance->seed, (uint32_t)settings->item.node->index),
                              settings->size > 0 ? settings->size : noise_size, settings->pace * moment->time);
    }
    for (int row = 0; row < 3; row++) {
        wk_vector to_index = wk_turned_by(&place, wk_from_floats(settings->field.to_index[row]));
        wk_to_floats(place.axes[row], placed.axes[row]);
        wk_to_floats(to_index, placed.to_index[row]);
        placed.zero[row] = (float)((double)settings->field.to_index[row][3] - wk_dot(to_index, place.origin));
    }
    return placed;
}
