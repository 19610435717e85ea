/* What particles/birth/emitter_device.h starts from. */
#include "particles/stages.h"

wk_emitter_start wk_start_of_emitter(const wk_emission *args)
{
    const wk_instance *instance = args->instance;
    const double time = args->time_step->from;
    const wk_frame own = wk_emitter_frame(instance, args->system, time, 0);
    const wk_frame effect = wk_world_placement(instance, time);
    wk_emitter_start start = {0};
    wk_to_floats(own.origin, start.origin);
    for (int axis = 0; axis < 3; axis++) {
        wk_to_floats(own.axes[axis], start.axes[axis]);
        wk_to_floats(effect.axes[axis], start.effect_axes[axis]);
    }
    if (!instance->sweeping) {
        return start;
    }
    const double seconds = instance->to_time - instance->from_time;
    const double instant = 1e-4 * seconds;
    const wk_frame first = wk_world_placement(instance, instance->from_time);
    const wk_frame soon = wk_world_placement(instance, instance->from_time + instant);
    wk_vector spin = {{0}};
    for (int axis = 0; axis < 3; axis++) {
        spin = wk_along(spin, wk_cross(first.axes[axis], soon.axes[axis]), 1 / (4 * WK_PI * instant));
    }
    start.spin = (float)wk_length(spin);
    wk_to_floats(wk_unit(spin, (wk_vector){{0}}), start.spin_axis);
    if (!wk_has_parent(args->system)) {
        wk_to_floats(wk_times(wk_minus(instance->to.position, instance->from.position), 1 / seconds), start.velocity);
    }
    return start;
}
