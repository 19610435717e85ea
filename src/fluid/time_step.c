/* The length of a step comes from the flow. */
#include "fluid/stages.h"

/* Voxels that the fastest gas may cross in a step. A real flame burns where it mixes, so its steps must be shorter. */
#define PAPER_COURANT 8.0
#define REAL_COURANT 5.0
#define STEADY_COURANT 3.3

/* Of a real flame's steps by `max_substeps`; longer ones would make it taller and brighter. */
#define MOST_STRETCH 1.5
#define REAL_START 64 /* voxels; a real flame starts as if it had risen through so many */

static double fastest_speed(const wk_fire *fire, const wk_moment *moment)
{
    const wick_scene *scene = fire->instance->scene;
    const wk_vector wind = wk_triple(&scene->fire.wind, moment);
    const wk_gas_extent *gas = &fire->summary.gas;
    /* A fire that is just lit stands still, but will soon reach about this speed. */
    const double height = fire->step.layout.is_real ? REAL_START * fire->voxel_size : scene->source_size;
    double speed = sqrt(WK_GRAVITY * fabs(wk_number(&scene->fire.buoyancy, moment)) * height);
    for (int axis = 0; axis < 3 && fire->summary.occupied; axis++) {
        speed = fmax(speed, fmax(fabs((double)gas->slowest[axis] + wind.v[axis]),
                                 fabs((double)gas->fastest[axis] + wind.v[axis])));
    }
    return speed;
}

static double steps_needed(const wk_fire *fire, double time, double seconds)
{
    const wk_fire_settings *settings = &fire->instance->scene->fire;
    const wk_moment moment = wk_scene_moment(fire->instance->scene, time);
    const bool is_real = fire->step.layout.is_real;
    const wk_fire *flow = wk_flow_of(fire);
    const double courant = is_real
                               ? REAL_COURANT + (STEADY_COURANT - REAL_COURANT) * wk_steady_share(fire->instance->scene)
                               : PAPER_COURANT;
    double steps = fastest_speed(flow, &moment) * seconds / (courant * flow->voxel_size);
    steps = fmax(steps, fmax(wk_steps_for_solids(fire, time, seconds), wk_steps_for_sources(fire, time, seconds)));
    const double cap = fmax(settings->max_substeps, is_real ? ceil(steps / MOST_STRETCH) : 0);
    if (wk_given(&settings->item, "max_substeps")) {
        return fmin(fmax(steps, wk_steps_for_wind(fire, time, seconds)), fmin(cap, WK_MOST_FIRE_STEPS));
    }
    return fmin(fmax(fmin(steps, cap), wk_steps_for_wind(fire, time, seconds)), WK_MOST_FIRE_STEPS);
}

static double seconds_planned(const wk_fire *fire, double steps_in_beat)
{
    return fire->step.layout.is_real ? WK_BEAT * wk_clamp(floor(1 / steps_in_beat), 1, 1000) : WK_BEAT;
}

double wk_natural_step(const wk_fire *fire, double time)
{
    const wk_moment moment = wk_scene_moment(fire->instance->scene, time);
    if (fire->instance->scene->fire.substeps > 0 || wk_number(&fire->instance->scene->fire.buoyancy, &moment) == 0) {
        return 0;
    }
    const double steps = steps_needed(fire, time, WK_BEAT);
    return seconds_planned(fire, steps) / fmax(ceil(steps), 1);
}

wk_steps wk_plan_steps(const wk_fire *fire, double time, double to)
{
    const int given = fire->instance->scene->fire.substeps;
    if (given > 0) {
        return (wk_steps){to, given};
    }
    const double longest =
        to - time > (1 + WK_NEAR_ENOUGH) * WK_BEAT ? seconds_planned(fire, steps_needed(fire, time, WK_BEAT)) : WK_BEAT;
    const double runs = ceil((to - time) / longest - WK_NEAR_ENOUGH);
    const double end = runs > 1 ? time + (to - time) / runs : to;
    const int count = (int)fmax(ceil(steps_needed(fire, time, end - time) - 1e-6), 1);
    /* A real flame may speed up greatly within a frame. */
    return fire->step.layout.is_real && count > 1 ? (wk_steps){time + (end - time) / count, 1} : (wk_steps){end, count};
}
