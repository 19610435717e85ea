/* An effect's making and end, and what it gives of a frame. */
#include "effect/effect.h"

#include "base/abi.h"
#include "base/platform.h"

static wick_status need_fire(wick_effect *effect, double voxel_size, wick_error *error)
{
    if (effect->fire != NULL) {
        return WICK_OK;
    }
    effect->fire = wk_allocate(effect->machine.budget.allocator, sizeof *effect->fire);
    if (effect->fire == NULL) {
        return WK_NO_MEMORY(error);
    }
    wick_status status = wk_fire_start(effect->fire, &effect->instance, voxel_size, &effect->machine, error);
    effect->broken = status != WICK_OK;
    return status;
}

static wick_status start(wick_effect *effect, const wick_effect_options *options, double voxel_size, wick_error *error)
{
    WK_TRY(wick_isa_in_use(&effect->stats.isa, error));
    if (options->pool == NULL) {
        WK_TRY(wk_pool_create(&(wick_jobs){.threads = 1, .allocator = options->allocator}, &effect->own_pool, error));
    }
    effect->machine.pool = options->pool != NULL ? options->pool : effect->own_pool;
    if (!wk_machine_start(&effect->machine, effect->stats.isa, options->device, &effect->instance.scene->arena) ||
        !wk_particles_start(&effect->particles)) {
        return WK_NO_MEMORY(error);
    }
    return effect->instance.scene->has_fire ? need_fire(effect, voxel_size, error) : WICK_OK;
}

static uint32_t seed_of(const wick_scene *scene, uint32_t own)
{
    return (uint32_t)scene->seed + own * 0x9e3779b9U;
}

wick_status wk_make_effect(const wick_scene *scene, const wick_effect_options *options, double voxel_size,
                           wick_effect **effect, wick_error *error)
{
    wick_effect *made = wk_allocate(options->allocator, sizeof *made);
    if (made == NULL) {
        return WK_NO_MEMORY(error);
    }
    made->scene = scene;
    made->instance =
        (wk_instance){.scene = scene, .seed = seed_of(scene, options->seed), .stop = HUGE_VAL, .to.rotation[3] = 1};
    made->machine = (wk_machine){.budget = {.limit = options->max_memory, .allocator = options->allocator},
                                 .keep_going = options->keep_going,
                                 .collide = options->collide,
                                 .context = options->context,
                                 .axes = (unsigned)options->axes};
    made->particles = (wk_particles){.instance = &made->instance,
                                     .machine = &made->machine,
                                     .most = options->max_particles,
                                     .keeps_events = options->events};
    made->device = options->device;
    made->loader = options->loader;
    made->display_only = options->display_only;
    made->stats.size = sizeof made->stats;
    wick_status status = start(made, options, voxel_size, error);
    if (status == WICK_OK) {
        *effect = made;
    } else {
        wick_effect_destroy(made);
    }
    return status;
}

wick_status wick_effect_create(const wick_scene *scene, const wick_effect_options *options, wick_effect **effect,
                               wick_error *error)
{
    wick_effect_options copy = {.size = sizeof copy};
    *effect = NULL;
    if (scene == NULL || (options != NULL && !WK_READ_SIZED(&copy, options, display_only)) || copy.max_particles < 0) {
        return WK_FAIL(error, WICK_BAD_INPUT,
                       "an effect needs a scene, and its options need their size and no negative budget");
    }
    if (copy.axes > (WICK_Y_UP | WICK_LEFT_HANDED)) {
        return WK_FAIL(error, WICK_BAD_INPUT, "an effect's axes are 0, WICK_Y_UP, WICK_LEFT_HANDED or both");
    }
    if (copy.device != NULL && copy.collide != NULL) {
        return WK_FAIL(error, WICK_BAD_INPUT, "an effect on a device cannot call `collide`");
    }
    return wk_make_effect(scene, &copy, scene->fire.voxel_size, effect, error);
}

wick_status wick_effect_restart(wick_effect *effect, uint32_t seed, wick_error *error)
{
    wk_instance *instance = &effect->instance;
    WK_TRY(wk_check_usable(effect, error));
    effect->has_subject &= instance->seed == seed_of(effect->scene, seed);
    *instance = (wk_instance){.scene = instance->scene,
                              .seed = seed_of(effect->scene, seed),
                              .placed = instance->placed,
                              .stop = HUGE_VAL,
                              .to = instance->to};
    effect->time = 0;
    effect->steps = 0;
    effect->begun = effect->by_frames = effect->between_frames = false;
    wick_stats *stats = &effect->stats;
    stats->frame = stats->substeps = stats->pressure_iterations = 0;
    stats->particles = stats->dropped = stats->voxels = 0;
    stats->divergence = stats->solid_fuel = stats->heat_release = 0;
    if (effect->extras != NULL) {
        wick_effect_destroy(effect->extras->lead_in);
        effect->extras->lead_in = NULL;
    }
    effect->broken =
        !wk_particles_start(&effect->particles) || (effect->fire != NULL && !wk_restart_fire(effect->fire));
    return effect->broken ? WK_NO_MEMORY(error) : WICK_OK;
}

static void drop_renderer(wick_effect *effect)
{
    wk_renderer *renderer = effect->extras->renderer;
    if (renderer != NULL) {
        wk_renderer_free(renderer);
        wk_deallocate(effect->machine.budget.allocator, renderer, sizeof *renderer);
        effect->extras->renderer = NULL;
    }
}

void wick_effect_destroy(wick_effect *effect)
{
    if (effect == NULL) {
        return;
    }
    wk_budget *budget = &effect->machine.budget;
    wk_extras *extras = effect->extras;
    wk_particles_free(&effect->particles);
    if (effect->fire != NULL) {
        wk_fire_free(effect->fire);
    }
    if (extras != NULL) {
        drop_renderer(effect);
        wk_exporter_free(&extras->exporter, budget);
        wk_frame_gases_free(&extras->gases, budget);
        wk_quads_free(&extras->quads, budget);
        WK_RELEASE_ALL(budget, &extras->attribute_systems, &extras->attribute_memory, &extras->state,
                       &extras->whole_frame);
        wick_effect_destroy(extras->lead_in);
        wk_arena_free(&extras->arena);
    }
    wk_machine_free(&effect->machine);
    wick_pool_destroy(effect->own_pool);
    wk_deallocate(budget->allocator, extras, sizeof *extras);
    wk_deallocate(budget->allocator, effect->fire, sizeof *effect->fire);
    wk_deallocate(budget->allocator, effect, sizeof *effect);
}

wick_status wk_check_usable(const wick_effect *effect, wick_error *error)
{
    return effect->broken ? WK_FAIL(error, WICK_FAILED, "the effect failed in an earlier step") : WICK_OK;
}

wick_status wk_need_extras(wick_effect *effect, wick_error *error)
{
    WK_TRY(wk_check_usable(effect, error));
    if (effect->extras == NULL) {
        effect->extras = wk_allocate(effect->machine.budget.allocator, sizeof *effect->extras);
    }
    if (effect->extras == NULL) {
        return WK_NO_MEMORY(error);
    }
    effect->extras->arena.allocator = effect->machine.budget.allocator;
    return WICK_OK;
}

wick_status wk_finish(wick_effect *effect, wick_status status, double *account, double *since, wick_error *error)
{
    status = wk_outcome(&effect->machine, status, true, error);
    double now = wk_seconds();
    *account += now - *since;
    *since = now;
    effect->stats.peak_bytes = effect->machine.budget.peak;
    effect->stats.on_host = effect->machine.on_host;
    return status;
}

const wick_stats *wick_effect_stats(const wick_effect *effect)
{
    return &effect->stats;
}

static wick_status make_renderer(wick_effect *effect, wick_error *error)
{
    wk_renderer *renderer = wk_allocate(effect->machine.budget.allocator, sizeof *renderer);
    if (renderer == NULL) {
        return WK_NO_MEMORY(error);
    }
    effect->extras->renderer = renderer;
    renderer->display_only = effect->display_only;
    wick_status status = wk_renderer_start(renderer, effect->instance.scene, &effect->machine, error);
    if (status != WICK_OK) {
        drop_renderer(effect);
    }
    return status;
}

static double seconds_of_frame(const wick_effect *effect)
{
    const wick_scene *scene = effect->instance.scene;
    return wk_has_speed_ramp(scene) && effect->by_frames ? wk_film_frame_seconds(scene, effect->stats.frame)
                                                         : wk_frame_time(scene, 1);
}

static wick_status render(wick_effect *effect, bool deep, const wick_picture **picture, wick_error *error)
{
    double since = wk_seconds();
    WK_TRY(wk_need_extras(effect, error));
    if (!effect->has_subject) {
        WK_TRY(wk_finish(effect, wk_need_subject(effect, error), &effect->stats.render_seconds, &since, error));
    }
    if (effect->extras->renderer == NULL) {
        WK_TRY(wk_finish(effect, make_renderer(effect, error), &effect->stats.render_seconds, &since, error));
    }
    wk_renderer *renderer = effect->extras->renderer;
    renderer->scene = effect->instance.scene;
    renderer->makes_deep = deep;
    renderer->subject = wk_subject_at(effect, effect->time);
    const wick_scene *scene = renderer->scene;
    const bool ramped = wk_has_speed_ramp(scene) && effect->by_frames;
    const double frame_seconds = seconds_of_frame(effect);
    WK_TRY(
        wk_update_plate(renderer, effect->loader, ramped ? effect->stats.frame : effect->time / frame_seconds, error));
    const wk_frame_gases *gases = &effect->extras->gases;
    WK_TRY(wk_outcome(&effect->machine, wk_load_gases(effect, WK_TO_RENDER, error), false, error));
    WK_TRY(wk_finish(
        effect,
        wk_light_frame(renderer, gases->gases, gases->count, &effect->particles, effect->time, frame_seconds, error),
        &effect->stats.light_seconds, &since, error));
    WK_TRY(wk_finish(effect, wk_draw_frame(renderer, &effect->particles, error), &effect->stats.render_seconds, &since,
                     error));
    *picture = &renderer->picture;
    return WICK_OK;
}

wick_status wick_effect_render(wick_effect *effect, const wick_picture **picture, wick_error *error)
{
    return render(effect, false, picture, error);
}

wick_status wick_effect_render_deep(wick_effect *effect, const wick_picture **picture, const wick_deep_picture **deep,
                                    wick_error *error)
{
    WK_TRY(render(effect, true, picture, error));
    *deep = &effect->extras->renderer->deep;
    return WICK_OK;
}

wick_status wick_effect_shot(wick_effect *effect, int frame, wick_shot *shot, wick_error *error)
{
    if (shot == NULL || !WK_HAS_FIELD(shot, focus) || frame < 0) {
        return WK_FAIL(error, WICK_BAD_INPUT, "wick_shot needs its size, and a frame from 0");
    }
    WK_TRY(wk_check_usable(effect, error));
    WK_TRY(wk_need_subject(effect, error));
    const double time = frame > 0 ? wk_film_time(effect->instance.scene, frame) : effect->time;
    const wk_box subject = wk_subject_at(effect, time);
    const wick_shot found = wk_shot_at(effect->instance.scene, time, &subject);
    wk_copy_fields(shot, &found);
    return WICK_OK;
}

static wick_status export_frame(wick_effect *effect, wick_error *error)
{
    WK_TRY(need_fire(effect, effect->instance.scene->fire.voxel_size, error));
    WK_TRY(wk_need_whole_fire(effect->fire, error));
    return wk_gives_volumes(effect) ? wk_export_gases(effect, error)
                                    : wk_export(&effect->extras->exporter, effect->fire, effect->time, error);
}

wick_status wick_effect_export(wick_effect *effect, const wick_volume **volume, wick_error *error)
{
    double since = wk_seconds();
    WK_TRY(wk_need_extras(effect, error));
    WK_TRY(wk_finish(effect, export_frame(effect, error), &effect->stats.export_seconds, &since, error));
    const wick_scene *scene = effect->instance.scene;
    if (scene->export.frame_velocity) {
        effect->extras->exporter.metadata.frame_seconds = seconds_of_frame(effect);
    }
    *volume = &effect->extras->exporter.volume;
    return WICK_OK;
}

const wick_volume_metadata *wick_effect_export_metadata(const wick_effect *effect)
{
    const bool exported = effect->extras != NULL && effect->extras->exporter.metadata.size > 0;
    return exported ? &effect->extras->exporter.metadata : NULL;
}

wick_status wick_effect_particles(wick_effect *effect, const wick_particles **particles, wick_error *error)
{
    const wick_scene *scene = effect->instance.scene;
    double since = wk_seconds();
    WK_TRY(wk_need_extras(effect, error));
    wk_extras *extras = effect->extras;
    if (!wk_reserve(&effect->machine.budget, &extras->attribute_systems,
                    (size_t)scene->particles.count * sizeof(wick_system)) ||
        !wk_reserve(&effect->machine.budget, &extras->attribute_memory,
                    wk_particle_room(&effect->particles) * sizeof(wick_particle))) {
        return WK_FAIL(error, WICK_OUT_OF_MEMORY, "no memory is left for a copy of %lld particles; make them fewer",
                       (long long)effect->particles.alive);
    }
    wick_system *systems = extras->attribute_systems.data;
    wick_particle *next = extras->attribute_memory.data;
    for (int index = 0; index < scene->particles.count; index++) {
        systems[index] =
            (wick_system){scene->facts.systems[index].name, effect->particles.system_states[index].storage.count, next};
        wk_evaluate_particles(&effect->particles, index, (wk_vector){{0}}, next, NULL);
        wk_fetch(&effect->machine, next, (size_t)systems[index].count * sizeof *next);
        next += systems[index].count;
    }
    extras->attributes = (wick_particles){sizeof(wick_particles), scene->particles.count, systems,
                                          scene->export.up_axis == WK_Y_UP, scene->export.scale};
    *particles = &extras->attributes;
    return wk_finish(effect, WICK_OK, &effect->stats.export_seconds, &since, error);
}
