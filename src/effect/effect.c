#include "effect/effect.h"

#include "base/clock.h"
#include "effect/framing.h"

#include <stdlib.h>

static wick_status start(wick_effect *effect, const wick_effect_options *options, wick_error *error)
{
    WK_TRY(wick_isa_in_use(&effect->stats.isa, error));
    if (options->pool == NULL) {
        WK_TRY(wick_pool_create(1, &effect->own_pool, error));
    }
    effect->machine = (wk_machine){.pool = options->pool != NULL ? options->pool : effect->own_pool,
                                   .passes = wk_passes_for(effect->stats.isa),
                                   .budget = {.limit = options->max_memory},
                                   .keep_going = options->keep_going,
                                   .context = options->context};
    effect->background = options->background;
    effect->stats.size = sizeof effect->stats;
    return wk_fire_start(&effect->fire, effect->scene, effect->scene->fire.voxel_size, &effect->machine, error);
}

wick_status wick_effect_create(const wick_scene *scene, const wick_effect_options *options, wick_effect **effect,
                               wick_error *error)
{
    static const wick_effect_options usual = {.size = sizeof usual};
    *effect = NULL;
    if (scene == NULL || (options != NULL && options->size != sizeof *options)) {
        return WK_FAIL(error, WICK_BAD_INPUT, "an effect needs a scene, and its options need their size");
    }
    wick_effect *made = calloc(1, sizeof *made);
    if (made == NULL) {
        return WK_NO_MEMORY(error);
    }
    made->scene = scene;
    wick_status status = start(made, options != NULL ? options : &usual, error);
    if (status == WICK_OK) {
        *effect = made;
    } else {
        wick_effect_destroy(made);
    }
    return status;
}

static void drop_renderer(wick_effect *effect)
{
    if (effect->renderer != NULL) {
        wk_renderer_free(effect->renderer);
        free(effect->renderer);
        effect->renderer = NULL;
    }
}

void wick_effect_destroy(wick_effect *effect)
{
    if (effect == NULL) {
        return;
    }
    drop_renderer(effect);
    wk_exporter_free(&effect->exporter, &effect->machine.budget);
    wk_fire_free(&effect->fire);
    wick_pool_destroy(effect->own_pool);
    free(effect);
}

static wick_status check_whole(const wick_effect *effect, wick_error *error)
{
    return effect->broken ? WK_FAIL(error, WICK_FAILED, "the effect failed in an earlier step") : WICK_OK;
}

/* Adds the time since `*since` to an account, and starts the next. */
static void charge(wick_effect *effect, double *account, double *since)
{
    double now = wk_seconds();
    *account += now - *since;
    *since = now;
    effect->stats.peak_bytes = effect->machine.budget.peak;
}

wick_status wick_effect_advance(wick_effect *effect, wick_error *error)
{
    wick_stats *stats = &effect->stats;
    double since = wk_seconds();
    WK_TRY(check_whole(effect, error));
    effect->broken = true;
    WK_TRY(wk_fire_advance(&effect->fire, stats->frame + 1, error));
    effect->broken = false;
    stats->frame++;
    stats->substeps = effect->fire.substeps;
    stats->pressure_iterations = effect->fire.iterations;
    stats->voxels = (int64_t)effect->fire.grid.count * WK_VOXELS;
    stats->divergence = effect->fire.divergence;
    charge(effect, &stats->simulate_seconds, &since);
    return WICK_OK;
}

const wick_stats *wick_effect_stats(const wick_effect *effect)
{
    return &effect->stats;
}

static wick_status make_renderer(wick_effect *effect, wick_error *error)
{
    effect->renderer = calloc(1, sizeof *effect->renderer);
    if (effect->renderer == NULL) {
        return WK_NO_MEMORY(error);
    }
    wick_status status =
        wk_renderer_start(effect->renderer, effect->scene, &effect->machine, effect->background, error);
    if (status == WICK_OK && wk_camera_needs_subject(effect->scene)) {
        status = wk_find_subject(effect->scene, &effect->machine, &effect->renderer->subject, error);
    }
    if (status != WICK_OK) {
        drop_renderer(effect);
    }
    return status;
}

wick_status wick_effect_render(wick_effect *effect, const wick_picture **picture, wick_error *error)
{
    double since = wk_seconds();
    WK_TRY(check_whole(effect, error));
    if (effect->renderer == NULL) {
        WK_TRY(make_renderer(effect, error));
        charge(effect, &effect->stats.render_seconds, &since);
    }
    WK_TRY(wk_light_frame(effect->renderer, &effect->fire, wk_frame_time(effect->scene, effect->stats.frame), error));
    charge(effect, &effect->stats.light_seconds, &since);
    wk_draw_frame(effect->renderer);
    charge(effect, &effect->stats.render_seconds, &since);
    *picture = &effect->renderer->picture;
    return WICK_OK;
}

wick_status wick_effect_export(wick_effect *effect, const wick_volume **volume, wick_error *error)
{
    double since = wk_seconds();
    WK_TRY(check_whole(effect, error));
    WK_TRY(wk_export(&effect->exporter, &effect->fire, wk_frame_time(effect->scene, effect->stats.frame), error));
    charge(effect, &effect->stats.export_seconds, &since);
    *volume = &effect->exporter.volume;
    return WICK_OK;
}
