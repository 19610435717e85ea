/* Plays a scene past the gauges. */
#include "measures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The limits of a crowd: enough for a mean to half a percent of a spread five times as large, in a part of a second. */
#define MOST_BIRTHS 1e6
#define MOST_UPDATES 3e7

static const quantity of_fire[FIRE_MEASURES] = {{"height", "m", true},
                                                {"base", "m", true},
                                                {"width", "m", true},
                                                {"puffing", "Hz", false},
                                                {"peak_temperature", "K", true},
                                                {"burn_rate", "m3/s", true},
                                                {"fuel_burnt", "m3", true},
                                                {"burn_time", "s", false}};
static const quantity of_system[SYSTEM_MEASURES] = {{"count", "", true},   {"rise", "m", true},
                                                    {"drift", "m", true},  {"drift_y", "m", true},
                                                    {"spread", "m", true}, {"duration", "s", false}};

int plan_survey(const options *given, const char *const *settings, survey *own)
{
    strings all = {0};
    for (; settings != NULL && *settings != NULL; settings++) {
        add_string(&all, "%s", *settings);
    }
    add_string(&all, "export={grids: [flame, temperature], temperature_unit: 1}");
    add_string(&all, "volumes={}"); /* they would be exported with the fire, and are no part of the simulation */
    const int status = all.failed ? out_of_memory() : read_variant(given, (const char *const *)all.list, &own->in);
    free_list(all.list);
    if (status != EXIT_DONE) {
        return status;
    }
    const wick_scene_facts *facts = wick_scene_describe(own->in.scene);
    const int first_system = facts->has_fire ? FIRE_MEASURES : 0;
    own->has_fire = facts->has_fire;
    own->frames = (own->in.last - own->in.first) / own->in.step + 1;
    own->frame_seconds = own->in.step * number_in(own->in.scene, "time_scale") / facts->fps;
    own->count = first_system + facts->system_count * SYSTEM_MEASURES;
    if (own->count == 0 || facts->frames == 0) {
        return complain(EXIT_BAD_INPUT, "%s has nothing to measure: no %s", given->subject,
                        own->count == 0 ? "fire and no particles" : "frames");
    }
    own->measures = calloc((size_t)own->count, sizeof *own->measures);
    own->series = calloc((size_t)own->count * (size_t)own->frames, sizeof *own->series);
    if (own->measures == NULL || own->series == NULL) {
        return out_of_memory();
    }
    for (int index = 0; index < own->count; index++) {
        measure *one = &own->measures[index];
        const bool fire = index < first_system;
        one->system = fire ? NULL : facts->systems[(index - first_system) / SYSTEM_MEASURES].name;
        one->kind = fire ? index : (index - first_system) % SYSTEM_MEASURES;
        one->of = fire ? &of_fire[one->kind] : &of_system[one->kind];
        one->value = NAN;
        one->series = own->series + (size_t)index * (size_t)own->frames;
        snprintf(one->path, sizeof one->path, "%s%.400s.%s", fire ? "fire" : "particles.", fire ? "" : one->system,
                 one->of->name);
    }
    return EXIT_DONE;
}

double time_of(const survey *own, int frame)
{
    return (own->in.first + frame * own->in.step) * own->frame_seconds / own->in.step;
}

typedef struct bench {
    const survey *to;
    player *play;
    bool with_series;
    fire_gauge fire;
    int system_count;
    particle_gauge *systems;
} bench;

static measure *measures_of(const survey *own, int system)
{
    return &own->measures[(own->has_fire ? FIRE_MEASURES : 0) + system * SYSTEM_MEASURES];
}

static bool had_memory(const bench *own, bool had)
{
    own->play->error = had ? own->play->error : (wick_error){WICK_OUT_OF_MEMORY, "out of memory while measuring"};
    return had;
}

static bool read_gauges(bench *own, int frame)
{
    player *play = own->play;
    const wick_volume *volume = NULL;
    const wick_particles *particles = NULL;
    if (own->to->has_fire && (wick_effect_export(play->effect, &volume, &play->error) != WICK_OK ||
                              !had_memory(own, gauge_fire(&own->fire, volume, frame, own->to)))) {
        return false;
    }
    if (wick_effect_particles(play->effect, &particles, &play->error) != WICK_OK) {
        return false;
    }
    for (int index = 0; index < own->system_count; index++) {
        gauge_system(&own->systems[index], &particles->systems[index], time_of(own->to, frame), frame,
                     measures_of(own->to, index));
        if (frame == own->to->frames - 1) {
            conclude_system(&own->systems[index], &particles->systems[index], measures_of(own->to, index));
        }
    }
    return true;
}

static bool play_past(bench *own)
{
    const input *in = &own->to->in;
    player *play = own->play;
    wick_effect_destroy(play->effect);
    play->effect = NULL;
    play->bar = start_progress(in->last, play->quiet);
    bool going = make_effect(play, in, &play->effect);
    for (int frame = 1; frame <= in->last && going; frame++) {
        going = reach_frame(play, frame);
        int64_t count = 0;
        const wick_event *events = going ? wick_effect_events(play->effect, &count) : NULL;
        for (int64_t index = 0; index < count && going; index++) {
            going =
                had_memory(own, gauge_event(&own->systems[events[index].system], &events[index], frame >= in->first));
        }
        if (going && frame >= in->first && (frame - in->first) % in->step == 0 &&
            (own->with_series || frame == in->last)) {
            going = read_gauges(own, (frame - in->first) / in->step);
        }
        note_frame_done(&play->bar);
    }
    clear_progress(&play->bar);
    wick_effect_destroy(play->effect);
    play->effect = NULL;
    return going && (!own->to->has_fire || had_memory(own, conclude_fire(&own->fire, own->to)));
}

/* `room` is how many times as many particles a crowd may have. */
static int play_once(player *play, const survey *to, bool with_series, double *room)
{
    bench own = {to, play, with_series, .system_count = wick_scene_describe(to->in.scene)->system_count};
    own.systems = calloc((size_t)own.system_count + 1, sizeof *own.systems);
    if (own.systems == NULL) {
        return out_of_memory();
    }
    const bool played = play_past(&own);
    double births = 1;
    double alive = 1;
    for (int index = 0; index < own.system_count; index++) {
        births += (double)own.systems[index].count;
        alive += (double)own.systems[index].most_alive;
        free(own.systems[index].journeys);
    }
    *room = floor(fmin(MOST_BIRTHS / births, MOST_UPDATES / (alive * to->in.last)));
    free(own.systems);
    free_fire_gauge(&own.fire);
    return played ? EXIT_DONE : complain_of_player(play);
}

/* Children multiply with their parents, and births that are keyed over time stay as they are. */
static void add_crowd(strings *settings, const wick_scene *scene, double factor)
{
    static const char *const births[] = {"rate", "rate_per_pixel", "count", "steady"};
    const wick_scene_facts *facts = wick_scene_describe(scene);
    for (const wick_system_facts *system = facts->systems; system < facts->systems + facts->system_count; system++) {
        const bool open = !system->has_parent && strpbrk(system->name, "=.") == NULL; /* to a setting */
        for (size_t way = 0; way < sizeof births / sizeof *births && open; way++) {
            char path[WICK_LONGEST_PATH];
            wick_key key = {.size = sizeof key};
            snprintf(path, sizeof path, "particles.%s.%s", system->name, births[way]);
            if (wick_scene_key(scene, path, &key, NULL) == WICK_OK && key.given && !key.keyed) {
                add_string(settings, "%s=%.17g", key.target, fmin(key.numbers[0] * factor, key.high));
            }
        }
    }
}

int take_survey(const options *given, const char *const *settings, bool crowded, player *play, survey *own)
{
    double room = 0;
    int status = play_once(play, own, true, &room);
    if (status != EXIT_DONE || !crowded || own->has_fire || room < 2) {
        return status;
    }
    strings all = {0};
    survey crowd = {0};
    for (; settings != NULL && *settings != NULL; settings++) {
        add_string(&all, "%s", *settings);
    }
    add_crowd(&all, own->in.scene, room);
    status = all.failed ? out_of_memory() : plan_survey(given, (const char *const *)all.list, &crowd);
    status = status == EXIT_DONE ? play_once(play, &crowd, false, &room) : status;
    for (int index = 0; index < crowd.count && status == EXIT_DONE; index++) {
        measure *one = &own->measures[index];
        one->value = one->kind >= RISE && one->kind <= SPREAD ? crowd.measures[index].value : one->value;
    }
    free_survey(&crowd);
    free_list(all.list);
    return status;
}

void free_survey(survey *own)
{
    free(own->measures);
    free(own->series);
    free_input(&own->in);
}
