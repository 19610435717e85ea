#include "geometry/forces/placement.h"

#include "base/random.h"
#include "geometry/noise_drift.h"
#include "scene/scene.h"

#define HARDEST_EDGE 1e-6 /* of a ramp or a shape */

wk_placed_mask wk_place_mask(const wk_instance *instance, const wk_mask_settings *settings, double time)
{
    static const char *const ramps[WK_RAMP_KINDS] = {"temperature", "soot", "speed", "height"};
    const wk_body *body = &settings->body;
    wk_placed_mask mask = {.present = body->item.node != NULL,
                           .has_shape = body->shape.item.node != NULL,
                           .invert = settings->invert,
                           .softness = (float)fmax(settings->softness, HARDEST_EDGE)};
    if (!mask.present) {
        return mask;
    }
    const wk_frame place = wk_placement(instance, time);
    const double offsets[WK_RAMP_KINDS] = {[WK_OVER_TEMPERATURE] = -instance->scene->fire.air_temperature,
                                           [WK_OVER_HEIGHT] = wk_dot(place.origin, place.axes[2])};
    wk_to_floats(place.axes[2], mask.up);
    for (int kind = 0; kind < WK_RAMP_KINDS; kind++) {
        const double width = settings->ramps[kind][1] - settings->ramps[kind][0];
        mask.zeros[kind] = (float)(settings->ramps[kind][0] + offsets[kind]);
        mask.slopes[kind] =
            wk_given(&body->item, ramps[kind]) ? (float)(1 / (fabs(width) > HARDEST_EDGE ? width : HARDEST_EDGE)) : 0;
    }
    if (mask.has_shape) {
        const wk_moment moment = wk_body_moment(body, time);
        const wk_frame frame = wk_placed(instance, time, wk_body_frame(body, &moment));
        mask.shape = wk_shape_in(&frame, body, &moment);
        wk_fill(&mask.shape, &body->shape);
    }
    return mask;
}

wk_placed_force wk_place_force(const wk_instance *instance, const wk_force_settings *settings, const wk_moment *moment,
                               double noise_size)
{
    const wk_frame place = wk_placement(instance, moment->time);
    wk_placed_force placed = {.settings = settings,
                              .mask = wk_place_mask(instance, &settings->mask, moment->time),
                              .speed = (float)wk_number(&settings->speed, moment),
                              .radius = (float)wk_number(&settings->radius, moment),
                              .suction = (float)wk_number(&settings->suction, moment),
                              .orbit = (float)wk_number(&settings->orbit, moment),
                              .closed = settings->closed};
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
        force->noise = wk_drifting_noise(wk_hash(instance->seed, (uint32_t)settings->item.node->index),
                                         settings->size > 0 ? settings->size : noise_size,
                                         settings->pace * wk_noise_time(instance->scene, moment->time));
    }
    for (int row = 0; row < 3; row++) {
        wk_vector to_index = wk_turned_by(&place, wk_from_floats(settings->field.to_index[row]));
        wk_to_floats(place.axes[row], placed.axes[row]);
        wk_to_floats(to_index, placed.to_index[row]);
        placed.zero[row] = (float)((double)settings->field.to_index[row][3] - wk_dot(to_index, place.origin));
    }
    return placed;
}
