/* Where the fire and the particles meet: those that feed it move first, then it does, and then those that it carries.
 */
#include "effect/effect.h"

#include "base/platform.h"

#include <stdatomic.h>

#define LONGEST_PIECE 0.25 /* seconds; a game's longer steps are cut up */
#define SMALL_EFFECT 8192  /* particles; a larger one keeps all the threads busy by itself */
#define EFFECTS_PER_ITEM WK_LARGEST_GROUP

wk_air wk_air_of(const wick_effect *effect, double time)
{
    const wick_scene *scene = effect->instance.scene;
    const wk_moment moment = wk_scene_moment(scene, time);
    wk_air air = {0};
    if (scene->has_fire) {
        const wk_fire *flow = wk_flow_of(effect->fire);
        air.grid = flow->step.grid;
        air.floor = flow->step.floor;
        air.voxel_size = (float)flow->voxel_size;
    }
    wk_to_floats(wk_triple(&scene->fire.wind, &moment), air.wind);
    return air;
}

static wick_status begin_time_step(wick_effect *effect, double from, double to, double dt, uint32_t number,
                                   wick_error *error)
{
    wk_time_step *time_step = &effect->particles.time_step;
    /* A loop's end and its warm-up must share their origin. */
    const bool stays =
        effect->instance.scene->loop && effect->by_frames && (int)number != wk_first_frame(effect->instance.scene);
    WK_TRY(stays ? WICK_OK : wk_follow_emitters(effect, from, to, error));
    *time_step = (wk_time_step){
        .from = from, .to = to, .dt = (float)dt, .number = number, .air = wk_air_of(effect, from + dt / 2)};
    if (effect->instance.scene->watches && !effect->draft) {
        WK_TRY(wk_need_camera(effect, to, error));
        time_step->camera = &effect->camera;
    }
    return WICK_OK;
}

static wick_status end_time_step(wick_effect *effect, wick_error *error)
{
    WK_TRY(wk_end_particle_step(&effect->particles, error));
    effect->stats.particles = effect->particles.alive;
    effect->stats.dropped = effect->particles.dropped;
    effect->stats.peak_bytes = effect->machine.budget.peak;
    return WICK_OK;
}

static wick_status run_time_step(wick_effect *effect, double from, double to, double dt, uint32_t number,
                                 wick_error *error)
{
    wk_particles *const particles = &effect->particles;
    WK_TRY(begin_time_step(effect, from, to, dt, number, error));
    if (effect->instance.scene->has_fire) {
        wk_step_particles(&particles, 1, true);
        WK_TRY(wk_step_fire(effect, error));
    }
    wk_step_particles(&particles, 1, false);
    WK_TRY(end_time_step(effect, error));
    return wk_poll(&effect->machine, error);
}

/* In whole frames counted back from 0, so that one system's longer warm-up changes nothing for the others. */
int wk_first_frame(const wick_scene *scene)
{
    return -(int)ceil(-scene->earliest / wk_frame_time(scene, 1) - 1e-9);
}

wick_status wk_run_frame(wick_effect *effect, int frame, wick_error *error)
{
    const wick_scene *scene = effect->instance.scene;
    return run_time_step(effect, wk_frame_time(scene, frame), wk_frame_time(scene, frame + 1), wk_frame_time(scene, 1),
                         (uint32_t)frame, error);
}

wick_status wk_warm_up(wick_effect *effect, wick_error *error)
{
    for (int frame = effect->begun ? 0 : wk_first_frame(effect->instance.scene); frame < 0; frame++) {
        WK_TRY(wk_run_frame(effect, frame, error));
        effect->particles.event_count = 0;
    }
    effect->begun = true;
    return WICK_OK;
}

wick_status wk_simulate_frame(wick_effect *effect, double until, wick_error *error)
{
    const double end = wk_frame_time(effect->instance.scene, (int)effect->steps + 1);
    WK_TRY(wk_warm_up(effect, error));
    effect->between_frames = until < end;
    effect->planned_end = until < end ? end : 0;
    WK_TRY(until < end ? run_time_step(effect, effect->time, until, until - effect->time, effect->steps, error)
                       : wk_run_frame(effect, (int)effect->steps++, error));
    effect->planned_end = 0;
    effect->time = fmin(until, end);
    return WICK_OK;
}

static void begin_step(wick_effect *effect, double to)
{
    wk_limit_sweep(effect, to - effect->time);
    effect->particles.event_count = 0;
    effect->instance.from_time = effect->time;
    effect->instance.to_time = to;
    effect->broken = true;
}

static void end_step(wick_effect *effect)
{
    effect->time = effect->by_frames ? effect->time : effect->instance.to_time;
    effect->instance.sweeping = false;
    effect->stats.frame++;
    effect->broken = false;
}

wick_status wick_effect_advance(wick_effect *effect, wick_error *error)
{
    const wick_scene *scene = effect->instance.scene;
    double since = wk_seconds();
    WK_TRY(wk_check_usable(effect, error));
    if (effect->begun && !effect->by_frames) {
        return WK_FAIL(error, WICK_BAD_INPUT, "an effect that has been stepped cannot advance by frames");
    }
    effect->by_frames = true;
    const bool ramped = wk_has_speed_ramp(scene);
    begin_step(effect, wk_film_time(scene, ramped ? effect->stats.frame + 1 : (int)effect->steps + 1));
    const wick_status status = ramped ? wk_reach_film_frame(effect, effect->stats.frame + 1, error)
                               : scene->loop && !effect->draft ? wk_simulate_loop_frame(effect, error)
                                                               : wk_simulate_frame(effect, HUGE_VAL, error);
    WK_TRY(wk_finish(effect, status, &effect->stats.simulate_seconds, &since, error));
    end_step(effect);
    return WICK_OK;
}

static wick_status step(wick_effect *effect, double seconds, wick_error *error)
{
    WK_TRY(wk_check_usable(effect, error));
    const int pieces = (int)ceil(seconds / LONGEST_PIECE);
    const double from = effect->time;
    effect->by_frames = effect->between_frames = false;
    if (pieces == 0 && effect->instance.sweeping) {
        wk_jump_to(effect, effect->instance.to);
    }
    begin_step(effect, from + seconds);
    WK_TRY(wk_warm_up(effect, error));
    for (int piece = 0; piece < pieces; piece++) {
        const double to = piece + 1 < pieces ? from + seconds * (piece + 1) / pieces : from + seconds;
        WK_TRY(run_time_step(effect, from + seconds * piece / pieces, to, seconds / pieces, effect->steps++, error));
    }
    end_step(effect);
    return WICK_OK;
}

/* A step too short for the clock to show is none. */
static wick_status check_seconds(double *seconds, wick_error *error)
{
    if (!(*seconds >= 0 && *seconds <= WICK_LONGEST_STEP)) {
        return WK_FAIL(error, WICK_BAD_INPUT, "expected a step of 0 to %d seconds, not %g", WICK_LONGEST_STEP,
                       *seconds);
    }
    *seconds = *seconds < 1e-7 ? 0 : *seconds;
    return WICK_OK;
}

wick_status wick_effect_step(wick_effect *effect, double seconds, wick_error *error)
{
    double since = wk_seconds();
    WK_TRY(check_seconds(&seconds, error));
    return wk_finish(effect, step(effect, seconds, error), &effect->stats.simulate_seconds, &since, error);
}

typedef struct effect_batch {
    wick_effect *const *effects;
    int count;
    double seconds;
    atomic_int *left; /* effects that the calling thread must still step, or finish */
} effect_batch;

static bool is_small(const wick_effect *effect, double seconds)
{
    const wick_scene *scene = effect->instance.scene;
    return !scene->has_fire && effect->machine.backend->shares_memory && effect->begun && !effect->broken &&
           effect->particles.alive <= SMALL_EFFECT && seconds > 0 && seconds <= LONGEST_PIECE &&
           (!scene->watches || effect->has_view || effect->has_subject);
}

/* Returns how many have ended their step. One that failed, or whose host is to be asked, is left to `finish`. */
static int step_group(const effect_batch *all, wick_effect *const *effects, int count, void *scratch)
{
    wk_particles *group[WK_LARGEST_GROUP] = {0};
    const double since = wk_seconds();
    int ended = 0;
    for (int member = 0; member < count; member++) {
        wick_effect *effect = effects[member];
        effect->machine.scratch = scratch;
        effect->by_frames = false;
        begin_step(effect, effect->time + all->seconds);
        begin_time_step(effect, effect->time, effect->instance.to_time, all->seconds, effect->steps++, NULL);
        group[member] = &effect->particles;
    }
    wk_step_particles(group, count, false);
    const double share = (wk_seconds() - since) / count;
    for (int member = 0; member < count; member++) {
        wick_effect *effect = effects[member];
        if (end_time_step(effect, NULL) == WICK_OK && effect->machine.keep_going == NULL) {
            end_step(effect);
            ended++;
        }
        effect->stats.simulate_seconds += share;
        effect->machine.scratch = NULL;
        effect->stepped = true;
    }
    return ended;
}

static wick_status finish(wick_effect *effect, wick_error *error)
{
    effect->stats.peak_bytes = effect->machine.budget.peak;
    WK_TRY(wk_particle_outcome(&effect->particles, error));
    WK_TRY(wk_poll(&effect->machine, error));
    end_step(effect);
    return WICK_OK;
}

static void step_small_effects(const void *args, int item, void *scratch)
{
    const effect_batch *all = args;
    wick_effect *const *first = all->effects + (ptrdiff_t)item * EFFECTS_PER_ITEM;
    wick_effect *const *end = all->effects + wk_min((item + 1) * EFFECTS_PER_ITEM, all->count);
    int ended = 0;
    while (first < end) {
        int count = 0;
        while (first + count < end && is_small(first[count], all->seconds) && first[count]->scene == (*first)->scene &&
               first[count]->particles.keeps_events == (*first)->particles.keeps_events) {
            count++;
        }
        if (count > 0) {
            ended += step_group(all, first, count, scratch);
        } else {
            (*first)->stepped = false;
        }
        first += wk_max(count, 1);
    }
    *all->left -= ended;
}

wick_status wick_effects_step(wick_effect *const *effects, int count, double seconds, wick_error *error)
{
    WK_TRY(check_seconds(&seconds, error));
    if (count <= 0) {
        return WICK_OK;
    }
    atomic_int left = count;
    wick_error failure = {.status = WICK_OK};
    const effect_batch all = {effects, count, seconds, &left};
    wk_parallel(effects[0]->machine.pool, step_small_effects, &all, (count + EFFECTS_PER_ITEM - 1) / EFFECTS_PER_ITEM);
    for (int index = 0; index < count && left > 0; index++) {
        wick_error *first = failure.status == WICK_OK ? &failure : NULL;
        if (!effects[index]->stepped) {
            wick_effect_step(effects[index], seconds, first);
        } else if (effects[index]->broken) {
            finish(effects[index], first);
        }
    }
    return failure.status == WICK_OK ? WICK_OK : WK_FAIL(error, failure.status, "%s", failure.message);
}
