/* Steering an effect, and asking about it. */
#include "effect/effect.h"

#include "base/abi.h"
#include "geometry/axes.h"
#include "particles/birth/emit.h"

#define FASTEST_SWEEP (256 * 60.0) /* of a fire's voxels a second */

wk_frame wk_present_frame(const wick_effect *effect, wk_instance instance, int system)
{
    instance.to = instance.sweeping ? instance.from : instance.to;
    instance.sweeping = false;
    return wk_emitter_frame(&instance, wk_system_at(instance.scene, system), effect->time, instance.seed);
}

bool wk_carries_particles(const wick_effect *effect, int system)
{
    return !effect->broken && wk_system_at(effect->instance.scene, system)->space == WK_LOCAL_SPACE &&
           effect->particles.system_states[system].storage.count > 0;
}

void wk_jump_to(wick_effect *effect, wk_transform transform)
{
    const wk_instance before = effect->instance;
    effect->instance.to = transform;
    effect->instance.sweeping = false;
    effect->instance.placed = true;
    for (int system = 0; system < before.scene->particles.count; system++) {
        if (wk_carries_particles(effect, system)) {
            const wk_frame from = wk_present_frame(effect, before, system);
            const wk_frame to = wk_present_frame(effect, effect->instance, system);
            wk_carry_system(&effect->particles, system, &from, &to);
        }
    }
}

static void teleport(wick_effect *effect, wk_transform transform)
{
    const wk_transform *present = effect->instance.sweeping ? &effect->instance.from : &effect->instance.to;
    double change = wk_length(wk_minus(transform.position, present->position));
    for (int part = 0; part < 4; part++) {
        change += fabs(transform.rotation[part] - present->rotation[part]);
    }
    if (change > 0 && !effect->broken) {
        wk_cut_ribbons(&effect->particles);
    }
    wk_jump_to(effect, transform);
}

void wk_limit_sweep(wick_effect *effect, double seconds)
{
    const wk_instance *instance = &effect->instance;
    if (instance->sweeping && instance->scene->has_fire &&
        wk_length(wk_minus(instance->to.position, instance->from.position)) >
            FASTEST_SWEEP * fmax(seconds, 1.0 / 60) * effect->fire->voxel_size) {
        teleport(effect, instance->to);
    }
}

/* A mirror reverses the way that a rotation turns about its axis. */
static wick_status set_transform(wick_effect *effect, wick_pose pose, bool sweeps, wick_error *error)
{
    wk_instance *instance = &effect->instance;
    wk_to_scene_axes(effect->machine.axes, pose.position);
    wk_to_scene_axes(effect->machine.axes, pose.rotation);
    for (int axis = 0; axis < 3 && (effect->machine.axes & WICK_LEFT_HANDED) != 0; axis++) {
        pose.rotation[axis] = -pose.rotation[axis];
    }
    wk_transform transform = {.position = wk_from_floats(pose.position)};
    const double length = sqrt(wk_dot(wk_from_floats(pose.rotation), wk_from_floats(pose.rotation)) +
                               (double)pose.rotation[3] * (double)pose.rotation[3]);
    if (!(wk_length(transform.position) <= WK_FARTHEST_POSE) || !isfinite(length)) {
        return WK_FAIL(error, WICK_BAD_INPUT, "a pose needs finite numbers, within %.0f m of the origin",
                       WK_FARTHEST_POSE);
    }
    for (int part = 0; part < 4; part++) {
        transform.rotation[part] = length > 0 ? (double)pose.rotation[part] / length : part == 3;
    }
    if (!sweeps || !effect->begun) {
        teleport(effect, transform);
        return WICK_OK;
    }
    instance->from = instance->sweeping ? instance->from : instance->to;
    instance->to = transform;
    instance->sweeping = true;
    instance->placed = true;
    return WICK_OK;
}

wick_status wick_effect_move(wick_effect *effect, const wick_pose *pose, wick_error *error)
{
    return set_transform(effect, *pose, true, error);
}

wick_status wick_effect_place(wick_effect *effect, const wick_pose *pose, wick_error *error)
{
    return set_transform(effect, *pose, false, error);
}

void wick_effect_stop(wick_effect *effect)
{
    effect->instance.stop = fmin(effect->instance.stop, effect->begun ? effect->time : -HUGE_VAL);
}

bool wick_effect_finished(const wick_effect *effect)
{
    const wick_scene *scene = effect->instance.scene;
    const double time = effect->begun ? effect->time : scene->earliest;
    return effect->broken ||
           !(wk_particles_live(&effect->particles, time) || (scene->has_fire && wk_fire_lives(effect->fire, time)));
}

wick_status wk_read_view(const wick_view *view, unsigned axes, wick_view *read, wick_error *error)
{
    wick_view copy = {.size = sizeof copy};
    if (!WK_READ_SIZED(&copy, view, pixels) || wk_min(view->pixels[0], view->pixels[1]) < 1 ||
        !((view->height > 0 && isfinite(view->height)) || (view->height == 0 && view->fov > 0 && view->fov < 180)) ||
        !isfinite(wk_length(wk_from_floats(view->position)) + wk_length(wk_from_floats(view->forward)) +
                  wk_length(wk_from_floats(view->up)))) {
        return WK_FAIL(error, WICK_BAD_INPUT,
                       "a view needs its size, finite vectors, its pixels, and a height or a fov under 180");
    }
    wk_to_scene_axes(axes, copy.position);
    wk_to_scene_axes(axes, copy.forward);
    wk_to_scene_axes(axes, copy.up);
    *read = copy;
    return WICK_OK;
}

wick_status wick_effect_set_view(wick_effect *effect, const wick_view *view, wick_error *error)
{
    WK_TRY(wk_read_view(view, effect->machine.axes, &effect->view, error));
    effect->has_view = true;
    return WICK_OK;
}

static wk_box box_of(wick_effect *effect)
{
    wk_box box = wk_empty_box();
    wk_include_volumes(effect->instance.scene, effect->time, &box);
    if (!effect->broken) {
        wk_include_particles(&effect->particles, &box);
    }
    if (!effect->broken && effect->fire != NULL) {
        wk_include_gas(effect->fire, &box);
    }
    return box;
}

bool wick_effect_bounds(wick_effect *effect, float low[3], float high[3])
{
    const wk_box box = box_of(effect);
    const bool any = !wk_is_empty(&box);
    float corners[2][3];
    for (int end = 0; end < 2; end++) {
        wk_to_floats(!any ? effect->instance.to.position : end == 0 ? box.low : box.high, corners[end]);
        wk_to_game_axes(effect->machine.axes, corners[end]);
    }
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = fminf(corners[0][axis], corners[1][axis]);
        high[axis] = fmaxf(corners[0][axis], corners[1][axis]);
    }
    return any;
}

size_t wick_effect_stride(const wick_effect *effect, wick_array array)
{
    static const size_t strides[] = {sizeof(wick_layer), sizeof(wick_grid), sizeof(wick_system), sizeof(wick_particle),
                                     sizeof(wick_event), sizeof(wick_quad), sizeof(wick_ray)};
    return effect != NULL && (unsigned)array <= WICK_RAY_ARRAY ? strides[array] : 0;
}

const wick_event *wick_effect_events(const wick_effect *effect, int64_t *count)
{
    *count = effect->particles.event_count;
    return effect->particles.events.data;
}

wick_status wick_effect_quads(wick_effect *effect, const wick_quad **quads, int64_t *count, wick_error *error)
{
    WK_TRY(wk_need_extras(effect, error));
    if (effect->has_view || effect->has_subject) {
        WK_TRY(wk_need_camera(effect, effect->time, error));
    } else {
        wk_box present = box_of(effect);
        wk_include(&present, wk_is_empty(&present) ? effect->instance.to.position : wk_middle(&present),
                   (wk_vector){{1e-3, 1e-3, 1e-3}});
        effect->camera = wk_aim_camera(effect->instance.scene, effect->time, &present, effect->instance.origin);
    }
    if (!wk_make_quads(&effect->extras->quads, &effect->particles, &effect->camera)) {
        return WK_FAIL(error, WICK_OUT_OF_MEMORY, "no memory is left for %lld quads",
                       (long long)effect->particles.alive);
    }
    WK_TRY(wk_outcome(&effect->machine, WICK_OK, false, error));
    *quads = effect->extras->quads.sorted.data;
    *count = effect->extras->quads.count;
    return WICK_OK;
}
