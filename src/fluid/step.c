/* The order of a step's stages. */
#include "fluid/combustion/real_gas.h"
#include "fluid/stages.h"

#define MOST_EDDY_RATIO 0.2   /* of their diffusion in a step, as in wk_diffusion_args */
#define MOLECULES_SHOW 0.1    /* advection's own blur hides a smaller ratio of their viscosity */
#define STEADY_VISCOSITY 5e-5 /* m^2/s; damps what is left of a candle's puffing */
#define STEADY_SLOWING 0.16   /* of its diffusion, as heavy vapour's is slower than air's; fitted to its height */
#define SHORTEST_PART 1e-4    /* of a step */
#define FINE_MARGIN 1         /* voxels; the flow has the air that gives inertia */

#define ON_TILES(fire, kernel) WK_RUN((fire)->machine, kernel, &(fire)->step, (fire)->step.grid->count)

/* As a ratio of wk_diffusion_args. */
static double ratio_of(const wk_fire *fire, const wk_value *diffusivity, double time, double dt)
{
    const wk_moment moment = wk_scene_moment(fire->instance->scene, time + dt / 2);
    return wk_number(diffusivity, &moment) * (dt / (fire->voxel_size * fire->voxel_size));
}

/* Goes to the spare channels and back, in as many pairs of kernels as it takes to stay stable. `varying` is the channel
 * of a diffusivity that adds up to `most` to the ratio, or 0. */
static void diffuse(wk_fire *fire, int first, int count, double ratio, int varying, double most)
{
    const double slower = first == WK_HEAT ? 1 - STEADY_SLOWING * wk_steady_share(fire->instance->scene) : 1;
    int pairs = (int)ceil((ratio + most) / (2 * (double)WK_STABLE_RATIO));
    for (int done = 0; done < count && pairs > 0; done += WK_CELL - WK_SPARE) {
        wk_diffusion_args there = {.step = &fire->step,
                                   .from = first + done,
                                   .to = WK_SPARE,
                                   .count = wk_min(count - done, WK_CELL - WK_SPARE),
                                   .ratio = (float)(ratio / (varying != 0 ? 2 : 2 * pairs)),
                                   .varying = varying,
                                   .seconds = fire->step.dt / 2 * (float)slower,
                                   .no_slip = first == WK_VELOCITY};
        wk_diffusion_args back = there;
        back.from = there.to;
        back.to = there.from;
        for (int pair = 0; pair < pairs; pair++) {
            there.done = back.done = varying != 0 ? (float)pair * WK_STABLE_RATIO : 0;
            WK_RUN(fire->machine, diffuse, &there, fire->step.grid->count);
            WK_RUN(fire->machine, diffuse, &back, fire->step.grid->count);
        }
    }
}

/* Once the strain is known. Soot is left to the eddies that move it, since its grains barely diffuse. */
static void mix_and_burn(wk_fire *fire)
{
    const wk_step *step = &fire->step;
    const double molecular = step->layout.fuels == 0 ? 0
                                                     : (double)(molecular_diffusivity(WK_USUAL_FLAME) * step->dt) *
                                                           step->per_voxel * step->per_voxel;
    const bool viscous = molecular > MOLECULES_SHOW;
    ON_TILES(fire, find_eddies);
    diffuse(fire, WK_HEAT, step->layout.young_soot - WK_HEAT, fire->diffusion, WK_DIFFUSIVITY,
            MOST_EDDY_RATIO + molecular);
    if (step->level != WK_FINE_LEVEL) {
        diffuse(fire, WK_VELOCITY, 3, fire->viscosity, viscous ? WK_VISCOSITY : 0,
                viscous ? (double)WK_PRANDTL * molecular : 0);
    }
    ON_TILES(fire, burn_mixed);
}

static void burn_and_mix(wk_fire *fire)
{
    const wk_step *step = &fire->step;
    WK_RUN(fire->machine, burn_gas, step, step->has_vents ? step->grid->count : 0);
    diffuse(fire, WK_HEAT, WK_FUEL + step->layout.fuels - WK_HEAT, fire->diffusion, 0, 0);
    if (step->level != WK_FINE_LEVEL) {
        diffuse(fire, WK_VELOCITY, 3, fire->viscosity, 0, 0);
    }
}

static wick_status prepare(wk_fire *fire, double time, double dt, wick_error *error)
{
    const wk_fire_settings *settings = &fire->instance->scene->fire;
    wk_set_conditions(fire, time, dt);
    fire->diffusion = ratio_of(fire, &settings->diffusion, time, dt);
    fire->viscosity = ratio_of(fire, &settings->viscosity, time, dt) + wk_steady_share(fire->instance->scene) *
                                                                           STEADY_VISCOSITY * dt /
                                                                           (fire->voxel_size * fire->voxel_size);
    fire->step.margin = (float)((fire->flow != NULL ? FINE_MARGIN : settings->margin) + 3 * sqrt(2 * fire->diffusion));
    fire->fetched = fire->joined = false;
    wk_bound_plume(fire, time, dt);
    WK_TRY(wk_place_sources(fire, time, dt, error));
    if (!wk_place_bodies(fire, time, dt) || !wk_hash_bodies(fire) ||
        (fire->step.level != WK_COARSE_LEVEL && !wk_stock_solid_fuel(fire, time, dt)) || !wk_retile(fire)) {
        return wk_fire_too_large(fire, error);
    }
    fire->step.has_vents = fire->vent_count > 0;
    return WICK_OK;
}

static void feed(wk_fire *fire, double time, double dt)
{
    WK_RUN_IN_TURN(fire->machine, feed_gas, &fire->step, fire->step.feed_count);
    wk_boil_water(fire);
    ON_TILES(fire, apply_sources);
    if (fire->step.has_vents) {
        wk_release_solid_fuel(fire, time, dt);
    }
    const bool spreads = fire->step.layout.is_real && fire->step.flame_reach >= 0;
    WK_RUN(fire->machine, spread_flame, &fire->step, spreads ? fire->step.grid->count : 0);
}

static void burn(wk_fire *fire)
{
    (fire->step.layout.is_real ? mix_and_burn : burn_and_mix)(fire);
    wk_fade_under_masks(fire);
    wk_blow_gas(fire);
}

#define EACH_FINE_LEVEL(level, fire) for (wk_fire *level = (fire); (level)->flow != NULL; (level) = (level)->coarser)

/* Sources feed the fine tiles, and the flow too if none of those lead it. */
static void feed_and_burn(wk_fire *fire, double time, double dt)
{
    wk_fire *flow = wk_flow_of(fire);
    if (flow->step.level == WK_COARSE_LEVEL) {
        ON_TILES(flow, apply_sources);
    } else {
        feed(flow, time, dt);
    }
    WK_RUN(flow->machine, find_strain, &flow->step, flow->step.layout.is_real ? flow->step.grid->count : 0);
    EACH_FINE_LEVEL (fine, fire) {
        ON_TILES(fine, start_from_flow);
    }
    burn(flow);
    EACH_FINE_LEVEL (fine, fire) {
        feed(fine, time, dt);
        burn(fine);
        ON_TILES(fine, restrict_gas);
    }
    WK_RUN(flow->machine, note_restricted, &flow->step,
           flow->step.level == WK_COARSE_LEVEL ? flow->step.grid->count : 0);
}

static bool accelerate(wk_fire *flow)
{
    wk_push_gas(flow);
    if (flow->step.vorticity > 0 || wk_is_masked(flow, WK_MASKED_VORTICITY)) {
        ON_TILES(flow, curl);
    }
    ON_TILES(flow, apply_forces);
    wk_apply_directed_forces(flow);
    if (!wk_solve_pressure(flow)) {
        return false;
    }
    ON_TILES(flow, project);
    return true;
}

static bool conserve(wk_fire *fire)
{
    wk_machine *machine = fire->machine;
    wk_step *step = &fire->step;
    const int tiles = step->grid->count;
    const int scalars = wk_scalar_count(&step->layout);
    const size_t bytes = (size_t)scalars * (size_t)step->grid->capacity * sizeof(wk_node_balance);
    if (!wk_reserve(&machine->budget, &fire->balances, bytes)) {
        return false;
    }
    step->balances = wk_zero(machine, fire->balances.data, bytes);
    step->tiles_per_balance = machine->backend->has_atomics ? WK_MOST_THREADS_IN_GROUP / 6 : wk_max(tiles, 1);
    WK_RUN(machine, balance_nodes, step, scalars * ((tiles + step->tiles_per_balance - 1) / step->tiles_per_balance));
    ON_TILES(fire, conserve);
    return true;
}

/* Fine tiles go first, while the flow still has its traces, and the gas that they take in from beyond their rim. */
static bool advect(wk_fire *fire)
{
    wk_fire *flow = wk_flow_of(fire);
    const size_t blocks = 16 * (size_t)wk_scalar_count(&flow->step.layout) * (size_t)flow->step.grid->count;
    if (!wk_reserve(&flow->machine->budget, &flow->moments, blocks * sizeof(wk_block_moments))) {
        return false;
    }
    flow->step.moments = flow->moments.data;
    ON_TILES(flow, bundle);
    if (flow != fire) {
        ON_TILES(flow, trace_flow);
        WK_RUN(flow->machine, find_strain, &flow->step, flow->step.layout.is_real ? 0 : flow->step.grid->count);
    }
    EACH_FINE_LEVEL (fine, fire) {
        ON_TILES(fine, advect_fine);
    }
    ON_TILES(flow, advect);
    if (!conserve(flow)) {
        return false;
    }
    EACH_FINE_LEVEL (fine, fire) {
        ON_TILES(fine, match_flow);
        if (!conserve(fine)) {
            return false;
        }
    }
    wk_summarize_levels(fire);
    return true;
}

static wick_status step(wk_fire *fire, double time, double dt, wick_error *error)
{
    wk_fire *flow = wk_flow_of(fire);
    wk_fire *leader = wk_leader_of(fire);
    wk_open_floor(leader, time, dt);
    for (wk_fire *level = fire; level != NULL; level = level->coarser) {
        level->has_floor = leader->has_floor;
        level->step.floor = leader->step.floor;
        level->step.feeds = fire->step.feeds;
        level->step.feed_count = fire->step.feed_count;
        level->reaction_seconds = fire->reaction_seconds;
        WK_TRY(prepare(level, time, dt, error));
    }
    feed_and_burn(fire, time, dt);
    if (!accelerate(flow) || !advect(fire)) {
        return wk_fire_too_large(fire, error);
    }
    flow->substeps++;
    flow->released += (double)flow->summary.flame * (double)WK_HEAT_PER_FLAME * wk_voxel_volume(flow) * dt;
    flow->last_dt = dt;

    if (!isfinite(flow->divergence)) {
        return WK_FAIL(error, WICK_FAILED,
                       "the flow grew without bound at %.3g s; lower fire.vorticity or fire.expansion, or raise "
                       "fire.substeps",
                       time);
    }
    return wk_poll(fire->machine, error);
}

wick_status wk_fire_advance(wk_fire *fire, double from, double to, double rest, double until, wick_error *error)
{
    wk_fire *flow = wk_flow_of(fire);
    flow->substeps = flow->iterations = 0;
    flow->released = 0;
    for (double time = from; time < fmin(to, until);) {
        const wk_steps steps = wk_plan_steps(wk_leader_of(fire), time, to);
        const double dt = (steps.end - time) / steps.count;
        fire->reaction_seconds = dt + (time == from && steps.end == to && steps.count == 1 ? rest : 0);
        for (int index = 0; index < steps.count; index++) {
            const double left = until < to ? until - (time + index * dt) : dt;
            WK_TRY(left > SHORTEST_PART * dt ? step(fire, time + index * dt, fmin(dt, left), error) : WICK_OK);
        }
        time = steps.end;
    }
    wk_weigh_solid_fuel(wk_leader_of(fire));
    return WICK_OK;
}
