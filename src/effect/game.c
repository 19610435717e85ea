/* Steering an effect, and asking about it. */
#include "effect/effect.h"

#include "base/abi.h"
#include "passes/birth.h"

wk_frame wk_present_frame(const wick_effect *effect, wk_take take, int system)
{
    take.to = take.sweeping ? take.from : take.to;
    take.sweeping = false;
    return wk_emitter_frame(&take, wk_system_at(take.scene, system), effect->time, take.seed);
}

bool wk_carries_particles(const wick_effect *effect, int system)
{
    return !effect->broken && wk_system_at(effect->take.scene, system)->space == WK_LOCAL_SPACE &&
           effect->particles.broods[system].swarm.count > 0;
}

void wk_jump_to(wick_effect *effect, wk_stance stance)
{
    const wk_take before = effect->take;
    effect->take.to = stance;
    effect->take.sweeping = false;
    effect->take.placed = true;
    for (int system = 0; system < before.scene->particles.count; system++) {
        if (wk_carries_particles(effect, system)) {
            const wk_frame from = wk_present_frame(effect, before, system);
            const wk_frame to = wk_present_frame(effect, effect->take, system);
            wk_carry_system(&effect->particles, system, &from, &to);
        }
    }
}

static wick_status set_stance(wick_effect *effect, const wick_pose *pose, bool sweeps, wick_error *error)
{
    wk_take *take = &effect->take;
    wk_stance stance = {.position = wk_from_floats(pose->position)};
    const double length = sqrt(wk_dot(wk_from_floats(pose->rotation), wk_from_floats(pose->rotation)) +
                               (double)pose->rotation[3] * (double)pose->rotation[3]);
    if (!(wk_length(stance.position) <= WK_FARTHEST_POSE) || !isfinite(length)) {
        return WK_FAIL(error, WICK_BAD_INPUT, "a pose needs finite numbers, within %.0f m of the origin",
                       WK_FARTHEST_POSE);
    }
    for (int part = 0; part < 4; part++) {
        stance.turn[part] = length > 0 ? (double)pose->rotation[part] / length : part == 3;
    }
    if (!sweeps || !effect->begun) {
        wk_jump_to(effect, stance);
        return WICK_OK;
    }
    take->from = take->sweeping ? take->from : take->to;
    take->to = stance;
    take->sweeping = true;
    take->placed = true;
    return WICK_OK;
}

wick_status wick_effect_move(wick_effect *effect, const wick_pose *pose, wick_error *error)
{
    return set_stance(effect, pose, true, error);
}

wick_status wick_effect_place(wick_effect *effect, const wick_pose *pose, wick_error *error)
{
    return set_stance(effect, pose, false, error);
}

void wick_effect_stop(wick_effect *effect)
{
    effect->take.stop = fmin(effect->take.stop, effect->begun ? effect->time : -HUGE_VAL);
}

bool wick_effect_finished(const wick_effect *effect)
{
    const wick_scene *scene = effect->take.scene;
    const double time = effect->begun ? effect->time : scene->earliest;
    return effect->broken ||
           !(wk_particles_live(&effect->particles, time) || (scene->has_fire && wk_fire_lives(effect->fire, time)));
}

wick_status wick_effect_set_view(wick_effect *effect, const wick_view *view, wick_error *error)
{
    wick_view own = {.size = sizeof own};
    if (!WK_READ_SIZED(&own, view, pixels) || wk_min(view->pixels[0], view->pixels[1]) < 1 ||
        !((view->height > 0 && isfinite(view->height)) || (view->height == 0 && view->fov > 0 && view->fov < 180)) ||
        !isfinite(wk_length(wk_from_floats(view->position)) + wk_length(wk_from_floats(view->forward)) +
                  wk_length(wk_from_floats(view->up)))) {
        return WK_FAIL(error, WICK_BAD_INPUT,
                       "a view needs its size, finite vectors, its pixels, and a height or a fov under 180");
    }
    effect->view = own;
    effect->has_view = true;
    return WICK_OK;
}

bool wick_effect_bounds(wick_effect *effect, float low[3], float high[3])
{
    wk_box box = wk_empty_box();
    wk_include_volumes(effect->take.scene, effect->time, &box);
    if (!effect->broken) {
        wk_include_particles(&effect->particles, &box);
    }
    if (!effect->broken && effect->fire != NULL) {
        wk_include_gas(effect->fire, &box);
    }
    const bool any = box.low.v[0] <= box.high.v[0];
    wk_to_floats(any ? box.low : effect->take.to.position, low);
    wk_to_floats(any ? box.high : effect->take.to.position, high);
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
    WK_TRY(wk_need_camera(effect, effect->time, error));
    if (!wk_make_quads(&effect->extras->quads, &effect->particles, &effect->camera)) {
        return WK_FAIL(error, WICK_OUT_OF_MEMORY, "no memory is left for %lld quads",
                       (long long)effect->particles.alive);
    }
    WK_TRY(wk_outcome(&effect->machine, WICK_OK, false, error));
    *quads = effect->extras->quads.sorted.data;
    *count = effect->extras->quads.count;
    return WICK_OK;
}

typedef struct texturing {
    wk_air air;
    float low[3], step[3];
    const int *counts;
    int fuels;
    float extinction_per_soot, air_k;
    float *texels;
} texturing;

static void fill_slice(const void *argument, int z, void *scratch)
{
    (void)scratch;
    const texturing *job = argument;
    float *texel = job->texels + 4 * (ptrdiff_t)job->counts[0] * job->counts[1] * z;
    for (int y = 0; y < job->counts[1]; y++) {
        for (int x = 0; x < job->counts[0]; x++, texel += 4) {
            const float point[3] = {job->low[0] + ((float)x + 0.5f) * job->step[0],
                                    job->low[1] + ((float)y + 0.5f) * job->step[1],
                                    job->low[2] + ((float)z + 0.5f) * job->step[2]};
            float gas[WK_FUEL + WK_MOST_FUELS] = {0};
            wk_sample_air(&job->air, point, WK_FLAME, WK_FUEL + job->fuels - WK_FLAME, gas + WK_FLAME);
            texel[0] = gas[WK_SOOT] * job->extinction_per_soot;
            texel[1] = gas[WK_HEAT] + job->air_k;
            texel[2] = gas[WK_FLAME];
            texel[3] = 0;
            for (int fuel = 0; fuel < job->fuels; fuel++) {
                texel[3] += gas[WK_FUEL + fuel];
            }
        }
    }
}

wick_status wick_effect_fill_texture(wick_effect *effect, const float low[3], const float high[3], const int counts[3],
                                     float *texels, wick_error *error)
{
    const wick_scene *scene = effect->take.scene;
    const wk_moment moment = wk_scene_moment(scene, effect->time);
    WK_TRY(wk_check_whole(effect, error));
    texturing job = {.air = wk_air_of(effect, effect->time),
                     .counts = counts,
                     .fuels = scene->fire.fuels.count,
                     .extinction_per_soot = (float)wk_number(&scene->fire.look.smoke_density, &moment),
                     .air_k = (float)scene->fire.air_temperature};
    job.texels = texels;
    if (scene->has_fire) {
        WK_TRY(wk_need_host_fire(effect->fire, error));
        job.air.grid = &effect->fire->grid;
    }
    for (int axis = 0; axis < 3; axis++) {
        if (texels == NULL || counts[axis] < 1 || !(high[axis] >= low[axis]) || !isfinite(high[axis] - low[axis])) {
            return WK_FAIL(error, WICK_BAD_INPUT,
                           "a texture needs texels, at least one along each axis, and a finite box");
        }
        job.low[axis] = (float)((double)low[axis] - effect->take.origin.v[axis]);
        job.step[axis] = (high[axis] - low[axis]) / (float)counts[axis];
    }
    wk_run(&effect->machine, fill_slice, &job, counts[2]);
    if (wk_gives_volumes(effect)) {
        const wk_sight sight = wk_sight_of(effect);
        WK_TRY(wk_need_extras(effect, error));
        WK_TRY(wk_read_scenery(&effect->extras->scenery, &sight, error));
        wk_add_volumes_to_texture(&effect->extras->scenery, &sight, low, job.step, counts, texels);
    }
    return WICK_OK;
}
