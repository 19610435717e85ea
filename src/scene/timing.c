/* Which simulated time each frame of a film shows, under a speed ramp or in a loop. */
#include "scene/resolve.h"

#define SAME_TIME 1e-6 /* of a frame */

/* Seconds of a loop, as they are and times the root of its fire's size in metres. */
#define LEAST_OVERLAP 1.0
#define OVERLAP_PER_ROOT 2.0
#define BUILDING_PER_ROOT 3.0

static double seconds_shown(const wick_scene *scene, double film_seconds)
{
    const wk_moment moment = {.time = film_seconds, .life_to = scene->duration};
    return wk_has_speed_ramp(scene) ? wk_integral(&scene->pace, &moment, 0) : film_seconds * scene->time_scale;
}

double wk_film_time(const wick_scene *scene, double frame)
{
    if (!wk_has_speed_ramp(scene)) {
        return frame * scene->time_scale / scene->fps;
    }
    const double frames = seconds_shown(scene, frame / scene->fps) * scene->fps;
    return (fabs(frames - round(frames)) < SAME_TIME ? round(frames) : frames) / scene->fps;
}

double wk_film_frame_seconds(const wick_scene *scene, int frame)
{
    const wk_moment moment = {.time = frame / scene->fps, .life_to = scene->duration};
    return wk_number(&scene->pace, &moment) / scene->fps;
}

int wick_scene_simulated_frame(const wick_scene *scene, int frame)
{
    return wk_has_speed_ramp(scene) ? (int)fmin(floor(wk_film_time(scene, frame) * scene->fps + SAME_TIME / 2), 2e9)
                                    : frame;
}

int wk_film_frame_at(const wick_scene *scene, int simulated)
{
    if (!wk_has_speed_ramp(scene)) {
        return simulated;
    }
    int frame = 0;
    for (int stride = 1 << 29; stride > 0; stride /= 2) {
        frame += wk_film_time(scene, frame + stride) <= wk_frame_time(scene, simulated) ? stride : 0;
    }
    return frame;
}

double wk_overlap_share(const wick_scene *scene, double time)
{
    const double left = scene->facts.frames - time / wk_frame_time(scene, 1);
    return scene->loop ? wk_clamp(1 - left / scene->overlap, 0, 1) : 0;
}

void wk_measure_film(wick_scene *scene)
{
    scene->time_scale = wk_has_speed_ramp(scene) ? 1 : scene->pace.mean[0];
    scene->seconds = seconds_shown(scene, scene->duration);
}

bool wk_ends(const wick_scene *scene)
{
    int emitters = 0;
    int endless = scene->volumes.count;
    for (int index = 0; index < scene->fire.sources.count; index++) {
        const wk_source *source = (const wk_source *)scene->fire.sources.items + index;
        emitters += source->only_solid ? 0 : 1;
        endless += !source->only_solid && source->stop >= scene->seconds ? 1 : 0;
    }
    for (int index = 0; index < scene->particles.count; index++) {
        const wk_system *system = wk_system_at(scene, index);
        const bool goes_on = system->rate.present || system->rate_per_pixel.present || system->steady > 0 ||
                             wk_given(&system->body.item, "every");
        emitters += system->parent.item.node == NULL ? 1 : 0;
        endless += system->parent.item.node == NULL && goes_on && system->stop >= scene->seconds ? 1 : 0;
    }
    return emitters > 0 && endless == 0 && !scene->loop;
}

/* With those of its parents. */
static double longest_lives(const wick_scene *scene, const wk_system *system)
{
    const double own = system->life_frames.present ? wk_frame_time(scene, 1) * wk_greatest(&system->life_frames, 0) /
                                                         wk_least(&system->attenuation, 0)
                                                   : wk_greatest(&system->life, 0);
    return own + (system->parent.index >= 0 ? longest_lives(scene, wk_system_at(scene, system->parent.index)) : 0);
}

static bool is_steady(const wick_scene *scene, const wk_system *system)
{
    return system->parent.index >= 0 ? is_steady(scene, wk_system_at(scene, system->parent.index))
                                     : !wk_given(&system->body.item, "start") && !wk_given(&system->body.item, "stop");
}

static void lengthen_warm_up(wick_scene *scene, double seconds)
{
    scene->warm_up = seconds;
    scene->earliest = -seconds;
    for (int index = 0; index < scene->fire.sources.count; index++) {
        wk_source *source = (wk_source *)scene->fire.sources.items + index;
        source->start = wk_given(&source->body.item, "start") || source->mass > 0 ? source->start : -seconds;
    }
    for (int index = 0; index < scene->particles.count; index++) {
        wk_system *system = (wk_system *)scene->particles.items + index;
        system->warm_up = wk_frame_time(scene, scene->lead_in);
        system->start = wk_given(&system->body.item, "start") ? system->start : -system->warm_up;
    }
    wk_set_lives(scene);
}

wick_status wk_plan_loop(wick_scene *scene, wick_error *error)
{
    if (wk_has_speed_ramp(scene)) {
        return WK_REJECT(error, wk_child(scene->item.node, "loop"), "needs a time_scale that is not keyed");
    }
    const int frames = (int)wk_clamp(floor(scene->duration * scene->fps + 0.5), 1, WK_MOST_FRAMES);
    const double frame = wk_frame_time(scene, 1);
    const double root = sqrt(fmax(scene->flame_diameter, scene->source_size));
    scene->overlap = (int)fmin(ceil(fmax(LEAST_OVERLAP, OVERLAP_PER_ROOT * root) / frame), frames);
    double seconds = scene->has_fire ? scene->overlap * frame + fmax(scene->warm_up, BUILDING_PER_ROOT * root) : 0;
    for (int index = 0; index < scene->particles.count; index++) {
        const wk_system *system = wk_system_at(scene, index);
        const double lives = is_steady(scene, system) ? longest_lives(scene, system) : 0;
        if (lives > (frames + SAME_TIME) * frame) {
            return WK_REJECT(
                error, wk_blamed(scene, &system->body.item, "life"),
                "with those of any parents it is up to %.3g s, longer than the loop's %.3g s; shorten it, or "
                "raise duration",
                lives, frames * frame);
        }
        seconds = fmax(seconds, lives);
    }
    const double warm_frames = fmax(ceil(seconds / frame - SAME_TIME), scene->overlap);
    scene->lead_in = (int)fmin(warm_frames, frames);
    lengthen_warm_up(scene, warm_frames * frame);
    for (int index = 0; index < scene->particles.count; index++) {
        wk_system *system = (wk_system *)scene->particles.items + index;
        if (system->parent.index < 0 && is_steady(scene, system)) {
            system->stop = wk_frame_time(scene, frames - scene->lead_in) - SAME_TIME * frame;
        }
    }
    return WICK_OK;
}
