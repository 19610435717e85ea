/* Plays a scene without drawing it, and samples its fire and its particles. */
#include "tools/measure/measure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The limits of oversampling: enough for a mean to half a percent of a spread five times as large, in a part of a
 * second. */
#define MOST_BIRTHS 1e6
#define MOST_UPDATES 3e7

static const struct definition {
    const char *name, *unit;
    bool has_series;
} of_fire[FIRE_QUANTITIES] = {{"height", "m", true},
                              {"base", "m", true},
                              {"width", "m", true},
                              {"puffing", "Hz", false},
                              {"peak_temperature", "K", true},
                              {"burn_rate", "m3/s", true},
                              {"fuel_burnt", "m3", true},
                              {"burn_time", "s", false},
                              {"heat_release", "kW", true},
                              {"flame_height", "m", false}},
  of_system[SYSTEM_QUANTITIES] = {{"count", "", true},    {"rise", "m", true},   {"drift", "m", true},
                                  {"drift_y", "m", true}, {"spread", "m", true}, {"duration", "s", false}};

/* One block holds its series, its system's name and its path. `system` is NULL for the fire. */
static bool define_quantity(wk_quantity *own, const char *system, int kind, int frames)
{
    const struct definition *definition = system == NULL ? &of_fire[kind] : &of_system[kind];
    const size_t length = system != NULL ? strlen(system) + 1 : 0;
    double *series = calloc((size_t)frames * sizeof *series + 2 * length + 32, 1);
    if (series == NULL) {
        return false;
    }
    char *name = (char *)(series + frames);
    snprintf(name + length, length + 32, "%s%s.%s", system != NULL ? "particles." : "",
             system != NULL ? system : "fire", definition->name);
    *own = (wk_quantity){{sizeof own->facts, name + length, system != NULL ? memcpy(name, system, length) : NULL,
                          definition->name, definition->unit, NAN, definition->has_series ? series : NULL},
                         kind,
                         series};
    return true;
}

wick_status wk_plan_measurement(wk_measurement *own, const wk_playback *play, wk_settings *more, wick_error *error)
{
    wk_frame_range range;
    wk_add_setting(more, "export={grids: [flame, temperature, vel], temperature_unit: 1}");
    wk_add_setting(more, "volumes={}"); /* they would be exported with the fire, and are no part of the simulation */
    WK_TRY(wk_read_variant(play, more, &own->scene, error));
    WK_TRY(wk_pick_frames(play, own->scene, &range, error));
    const wick_scene_facts *scene = wick_scene_describe(own->scene);
    if (scene->has_speed_ramp) {
        return WK_FAIL(error, WICK_BAD_INPUT, "a speed ramp's frames are uneven; measure it with time_scale set to 1");
    }
    const double time_scale = wk_key_number(own->scene, "time_scale");
    const int first_system = scene->has_fire ? FIRE_QUANTITIES : 0;
    const int count = first_system + scene->system_count * SYSTEM_QUANTITIES;
    if (count == 0 || scene->frames == 0) {
        return WK_FAIL(error, WICK_BAD_INPUT, "%.700s has nothing to measure: no %s",
                       play->text.name != NULL ? play->text.name : "the scene",
                       count == 0 ? "fire and no particles" : "frames");
    }
    own->facts = (wick_measurement){sizeof own->facts, count,      range.count,
                                    range.first,       range.step, .frame_seconds = time_scale / scene->fps};
    own->has_fire = scene->has_fire;
    own->sample_seconds = range.step * time_scale / scene->fps;
    bool made = (own->quantities = calloc((size_t)count, sizeof *own->quantities)) != NULL;
    for (int index = 0; index < count && made; index++) {
        const int rest = index - first_system;
        made = define_quantity(&own->quantities[index], rest < 0 ? NULL : scene->systems[rest / SYSTEM_QUANTITIES].name,
                               rest < 0 ? index : rest % SYSTEM_QUANTITIES, range.count);
    }
    return made ? WICK_OK : WK_NO_MEMORY(error);
}

typedef struct run {
    wk_measurement *to;
    int last_frame, system_count;
    wick_effect *effect;
    wk_fire_statistics fire;
    wk_height_profile heights;
    wk_system_statistics *systems;
} run;

static wick_status sample_frame(run *own, int frame, wick_error *error)
{
    const wk_measurement *to = own->to;
    const int sample = (frame - to->facts.first_frame) / to->facts.frame_step;
    const wick_volume *volume = NULL;
    const wick_particles *particles = NULL;
    if (to->has_fire) {
        WK_TRY(wick_effect_export(own->effect, &volume, error));
        if (!wk_sample_fire(&own->fire, volume, sample, to) || !wk_sample_heights(&own->heights, volume)) {
            return WK_NO_MEMORY(error);
        }
        to->quantities[HEAT_RELEASE].series[sample] = wick_effect_stats(own->effect)->heat_release;
    }
    WK_TRY(wick_effect_particles(own->effect, &particles, error));
    for (int index = 0; index < own->system_count; index++) {
        wk_quantity *quantities = &to->quantities[(to->has_fire ? FIRE_QUANTITIES : 0) + index * SYSTEM_QUANTITIES];
        wk_sample_system(&own->systems[index], &particles->systems[index], frame * to->facts.frame_seconds, sample,
                         quantities);
        if (frame == own->last_frame) {
            wk_summarize_system(&own->systems[index], &particles->systems[index], quantities);
        }
    }
    return WICK_OK;
}

static wick_status play_frames(run *own, const wk_playback *play, bool with_series, wick_error *error)
{
    const int first = own->to->facts.first_frame;
    WK_TRY(wk_create_effect(play, own->to->scene, true, &own->effect, error));
    for (int frame = 1; frame <= own->last_frame; frame++) {
        WK_TRY(wick_effect_advance(own->effect, error));
        int64_t count = 0;
        const wick_event *events = wick_effect_events(own->effect, &count);
        for (int64_t index = 0; index < count; index++) {
            if (!wk_track_event(&own->systems[events[index].system], &events[index], frame >= first)) {
                return WK_NO_MEMORY(error);
            }
        }
        if (with_series ? frame >= first && (frame - first) % own->to->facts.frame_step == 0
                        : frame == own->last_frame) {
            WK_TRY(sample_frame(own, frame, error));
        }
        WK_TRY(wk_report_frame(play, frame, own->last_frame, error));
    }
    return !own->to->has_fire ||
                   (wk_summarize_fire(&own->fire, own->to) && wk_summarize_heights(&own->heights, own->to))
               ? WICK_OK
               : WK_NO_MEMORY(error);
}

/* `factor` is how many times as many particles the limits of oversampling allow. */
static wick_status run_once(wk_measurement *to, const wk_playback *play, bool with_series, double *factor,
                            wick_error *error)
{
    run own = {to, to->facts.first_frame + (to->facts.frame_count - 1) * to->facts.frame_step,
               .system_count = wick_scene_describe(to->scene)->system_count};
    own.systems = calloc((size_t)own.system_count + 1, sizeof *own.systems);
    if (own.systems == NULL) {
        return WK_NO_MEMORY(error);
    }
    const wick_status status = play_frames(&own, play, with_series, error);
    double births = 1;
    double alive = 1;
    for (int index = 0; index < own.system_count; index++) {
        births += (double)own.systems[index].count;
        alive += (double)own.systems[index].most_alive;
        free(own.systems[index].tracks);
    }
    *factor = floor(fmin(MOST_BIRTHS / births, MOST_UPDATES / (alive * own.last_frame)));
    free(own.systems);
    free(own.heights.layers);
    wk_free_fire_statistics(&own.fire);
    wick_effect_destroy(own.effect);
    return status;
}

/* Children multiply with their parents, and births that are keyed over time stay as they are. */
static void multiply_births(wk_settings *settings, const wick_scene *scene, double factor)
{
    static const char *const births[] = {"rate", "rate_per_pixel", "count", "steady"};
    const wick_scene_facts *facts = wick_scene_describe(scene);
    for (const wick_system_facts *system = facts->systems; system < facts->systems + facts->system_count; system++) {
        const bool settable = !system->has_parent && strpbrk(system->name, "=.") == NULL;
        for (int index = 0; index < WK_COUNT(births) && settable; index++) {
            char path[WICK_LONGEST_PATH];
            wick_key key = {.size = sizeof key};
            snprintf(path, sizeof path, "particles.%s.%s", system->name, births[index]);
            if (wick_scene_key(scene, path, &key, NULL) == WICK_OK && key.given && !key.keyed) {
                wk_add_setting(settings, "%s=%.17g", key.target, fmin(key.numbers[0] * factor, key.high));
            }
        }
    }
}

wick_status wk_run_measurement(wk_measurement *own, const wk_playback *play, bool oversample, wick_error *error)
{
    double factor = 0;
    WK_TRY(run_once(own, play, true, &factor, error));
    if (!oversample || own->has_fire || factor < 2) {
        return WICK_OK;
    }
    wk_settings settings = {0};
    wk_measurement dense = {0};
    multiply_births(&settings, own->scene, factor);
    wick_status status = wk_plan_measurement(&dense, play, &settings, error);
    status = status == WICK_OK ? run_once(&dense, play, false, &factor, error) : status;
    for (int index = 0; index < dense.facts.quantity_count && status == WICK_OK; index++) {
        wk_quantity *one = &own->quantities[index];
        one->facts.value =
            one->kind >= RISE && one->kind <= SPREAD ? dense.quantities[index].facts.value : one->facts.value;
    }
    wk_free_measurement(&dense);
    return status;
}

void wk_free_measurement(wk_measurement *own)
{
    for (int index = 0; index < own->facts.quantity_count && own->quantities != NULL; index++) {
        free(own->quantities[index].series);
    }
    free(own->quantities);
    free((void *)own->facts.centerline);
    wick_scene_destroy(own->scene);
}

wick_status wick_measure(const wick_scene_text *text, const wick_playback *playback, wick_measurement **measurement,
                         wick_error *error)
{
    wk_playback play;
    *measurement = NULL;
    WK_TRY(wk_start_playback(&play, text, playback, error));
    wk_measurement *own = calloc(1, sizeof *own);
    wick_status status = own != NULL ? wk_plan_measurement(own, &play, &(wk_settings){0}, error) : WK_NO_MEMORY(error);
    status = status == WICK_OK ? wk_run_measurement(own, &play, true, error) : status;
    if (status != WICK_OK) {
        wick_measurement_destroy((wick_measurement *)own);
        return status;
    }

    wick_scene_destroy(own->scene); /* it points to the caller's allocator */
    own->scene = NULL;
    *measurement = &own->facts;
    return WICK_OK;
}

void wick_measurement_destroy(wick_measurement *measurement)
{
    if (measurement != NULL) {
        wk_free_measurement((wk_measurement *)measurement);
        free(measurement);
    }
}

const wick_quantity *wick_quantity_at(const wick_measurement *measurement, int index)
{
    const wk_measurement *own = (const wk_measurement *)measurement;
    return index >= 0 && index < measurement->quantity_count ? &own->quantities[index].facts : NULL;
}
