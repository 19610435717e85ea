#include "fluid/stages.h"

#include <string.h>

#define VOXELS_PER_STEP 8.0      /* what `substeps: auto` lets the fastest gas cross */
#define STABLE_RATIO (1.0 / 7.0) /* explicit diffusion stays smooth below a sixth */

wick_status wk_fire_too_large(const wk_fire *fire, wick_error *error)
{
    char limit[80] = "the machine's memory";
    const wk_budget *budget = &fire->machine->budget;
    if (fire->too_wide) {
        snprintf(limit, sizeof limit, "the box that a device can map");
    } else if (wk_max(fire->grid.slots, fire->far.slots) >= WK_MOST_TILES) {
        snprintf(limit, sizeof limit, "the limit on voxels");
    } else if (budget->limit != 0) {
        snprintf(limit, sizeof limit, "the memory limit of %zu MiB", budget->limit >> 20);
    }
    return WK_FAIL(error, WICK_OUT_OF_MEMORY,
                   "the fire outgrew %s; raise fire.voxel_size (now %g m), give fire.bounds, or let it "
                   "fade sooner with fire.dissipation and fire.soot_decay",
                   limit, fire->instance->scene->fire.voxel_size);
}

bool wk_start_grids(wk_fire *fire, int channels)
{
    wk_budget *budget = &fire->machine->budget;
    fire->far = (wk_grid){.budget = budget, .channels = channels};
    fire->step.grid = fire->machine->backend->shares_memory ? &fire->grid : &fire->far;
    const bool started =
        wk_grid_start(&fire->grid, budget, channels) && wk_reserve(budget, &fire->tally, sizeof(wk_tile_summary));
    fire->step.summary = fire->tally.data;
    return started;
}

static void summarize_tiles(wk_fire *fire)
{
    WK_RUN(fire->machine, summarize_tiles, &fire->step, 1);
    wk_fetch(fire->machine, fire->step.summary, sizeof fire->summary);
    fire->summary = *fire->step.summary;
}

wick_status wk_need_host_fire(wk_fire *fire, wick_error *error)
{
    const bool here = fire->fetched || wk_tiling_of(fire)->fetch(fire);
    return wk_outcome(fire->machine, here ? WICK_OK : wk_fire_too_large(fire, error), false, error);
}

bool wk_send_fire(wk_fire *fire)
{
    if (!wk_tiling_of(fire)->send(fire)) {
        return false;
    }
    wk_send(fire->machine, fire->vents.data, (size_t)fire->vent_count * sizeof(wk_vent));
    summarize_tiles(fire);
    return true;
}

wick_status wk_shift_fire(wk_fire *fire, wk_vector shift, wick_error *error)
{
    fire->step.floor = wk_floor_is_near(fire);
    if (fire->step.grid->count == 0) {
        return WICK_OK;
    }
    WK_TRY(wk_need_host_fire(fire, error));
    int32_t tiles[3];
    for (int axis = 0; axis < 3; axis++) {
        tiles[axis] = (int32_t)floor(shift.v[axis] / (WK_SIDE * fire->voxel_size) + 0.5);
    }
    wk_grid_shift(&fire->grid, tiles, WK_FARTHEST_VOXEL / WK_SIDE);
    return wk_send_fire(fire) ? WICK_OK : wk_fire_too_large(fire, error);
}

wick_status wk_fire_start(wk_fire *fire, const wk_instance *instance, double voxel_size, wk_machine *machine,
                          wick_error *error)
{
    *fire = (wk_fire){
        .instance = instance, .machine = machine, .voxel_size = voxel_size, .has_floor = instance->scene->fire.floor};
    wk_set_constants(fire);
    const size_t sources = (size_t)instance->scene->fire.sources.count;
    if (!wk_start_grids(fire, fire->step.layout.channels) ||
        !wk_reserve(&machine->budget, &fire->stocked, sources * sizeof(bool))) {
        return wk_fire_too_large(fire, error);
    }
    memset(fire->stocked.data, 0, sources * sizeof(bool));
    return WICK_OK;
}

void wk_fire_free(wk_fire *fire)
{
    if (fire->machine == NULL) {
        return;
    }
    WK_RELEASE_ALL(&fire->machine->budget, &fire->emitters, &fire->poses, &fire->obstacles, &fire->forces, &fire->sums,
                   &fire->flood, &fire->vents, &fire->requests, &fire->progress, &fire->tally, &fire->counters,
                   &fire->packets, &fire->stocked, &fire->hashed_poses, &fire->hashed_obstacles);
    for (int level = 0; level < WK_MOST_LEVELS; level++) {
        wk_grid_free(&fire->levels[level]);
    }
    wk_grid_free(&fire->grid);
    wk_grid_free(&fire->far);
}

/* Goes to the spare channels and back, in as many pairs of kernels as it takes to stay stable. */
static void diffuse(wk_fire *fire, int first, int count, double ratio)
{
    int pairs = (int)ceil(ratio / (2 * STABLE_RATIO));
    for (int done = 0; done < count && pairs > 0; done += WK_CELL - WK_SPARE) {
        wk_diffusion_args there = {.step = &fire->step,
                                   .from = first + done,
                                   .to = WK_SPARE,
                                   .count = wk_min(count - done, WK_CELL - WK_SPARE),
                                   .ratio = (float)(ratio / (2 * pairs)),
                                   .no_slip = first == WK_VELOCITY};
        wk_diffusion_args back = there;
        back.from = there.to;
        back.to = there.from;
        for (int pair = 0; pair < pairs; pair++) {
            WK_RUN(fire->machine, diffuse, &there, fire->step.grid->count);
            WK_RUN(fire->machine, diffuse, &back, fire->step.grid->count);
        }
    }
}

static wick_status step(wk_fire *fire, double time, double dt, wick_error *error)
{
    wk_moment moment = wk_scene_moment(fire->instance->scene, time + dt / 2);
    double per_diffusivity = dt / (fire->voxel_size * fire->voxel_size);
    double diffusion = wk_number(&fire->instance->scene->fire.diffusion, &moment) * per_diffusivity;
    double viscosity = wk_number(&fire->instance->scene->fire.viscosity, &moment) * per_diffusivity;

    wk_open_floor(fire, time, dt);
    wk_set_conditions(fire, time, dt);
    fire->step.margin = fire->instance->scene->fire.margin + 3 * sqrt(2 * diffusion);
    fire->fetched = false;
    WK_TRY(wk_place_sources(fire, time, dt, error));
    if (!wk_place_bodies(fire, time, dt) || !wk_hash_bodies(fire) || !wk_stock_solid_fuel(fire, time, dt) ||
        !wk_retile(fire)) {
        return wk_fire_too_large(fire, error);
    }
    const int tiles = fire->step.grid->count;
    fire->step.has_vents = fire->vent_count > 0;
    WK_RUN_IN_TURN(fire->machine, feed_gas, &fire->step, fire->step.feed_count);
    WK_RUN(fire->machine, apply_sources, &fire->step, tiles);
    if (fire->step.has_vents) {
        wk_release_solid_fuel(fire, time, dt);
        WK_RUN(fire->machine, burn_gas, &fire->step, tiles);
    }
    diffuse(fire, WK_HEAT, WK_FUEL + fire->step.layout.fuels - WK_HEAT, diffusion);
    diffuse(fire, WK_VELOCITY, 3, viscosity);
    WK_RUN(fire->machine, curl, &fire->step, fire->step.vorticity > 0 ? tiles : 0);
    WK_RUN(fire->machine, apply_forces, &fire->step, tiles);
    if (!wk_solve_pressure(fire)) {
        return wk_fire_too_large(fire, error);
    }
    WK_RUN(fire->machine, project, &fire->step, tiles);
    WK_RUN(fire->machine, bundle, &fire->step, tiles);
    WK_RUN(fire->machine, advect, &fire->step, tiles);
    summarize_tiles(fire);
    fire->last_dt = dt;

    if (!isfinite(fire->divergence)) {
        return WK_FAIL(error, WICK_FAILED,
                       "the flow grew without bound at %.3g s; lower fire.vorticity or fire.expansion, or raise "
                       "fire.substeps",
                       time);
    }
    return wk_poll(fire->machine, error);
}

static int count_substeps(const wk_fire *fire, double time, double seconds)
{
    const wk_fire_settings *settings = &fire->instance->scene->fire;
    if (settings->substeps > 0) {
        return settings->substeps;
    }
    wk_moment moment = wk_scene_moment(fire->instance->scene, time);
    wk_vector wind = wk_triple(&settings->wind, &moment);
    /* A fire that is just lit stands still, but will reach about this speed within the frame. */
    double speed =
        sqrt(WK_GRAVITY * fabs(wk_number(&settings->buoyancy, &moment)) * fire->instance->scene->source_size);
    const wk_gas_extent *gas = &fire->summary.gas;
    for (int axis = 0; axis < 3 && fire->summary.occupied; axis++) {
        speed = fmax(speed, fmax(fabs((double)gas->slowest[axis] + wind.v[axis]),
                                 fabs((double)gas->fastest[axis] + wind.v[axis])));
    }
    double steps = fmax(speed * seconds / (VOXELS_PER_STEP * fire->voxel_size),
                        fmax(wk_steps_for_solids(fire, time, seconds), wk_steps_for_sources(fire, time, seconds)));
    return (int)wk_clamp(ceil(steps), 1, settings->max_substeps);
}

wick_status wk_fire_advance(wk_fire *fire, double from, double to, wick_error *error)
{
    fire->substeps = count_substeps(fire, from, to - from);
    fire->iterations = 0;
    double dt = (to - from) / fire->substeps;
    for (int index = 0; index < fire->substeps; index++) {
        WK_TRY(step(fire, from + index * dt, dt, error));
    }
    wk_weigh_solid_fuel(fire);
    return WICK_OK;
}

bool wk_fire_lives(const wk_fire *fire, double time)
{
    const wk_list *sources = &fire->instance->scene->fire.sources;
    bool lives = fire->summary.occupied;
    for (int index = 0; index < sources->count; index++) {
        const wk_source *source = (const wk_source *)sources->items + index;
        lives |= !source->only_solid && time <= source->stop && time < fire->instance->stop;
    }
    return lives;
}

void wk_include_gas(const wk_fire *fire, wk_box *box)
{
    const wk_gas_extent *gas = &fire->summary.gas;
    for (int axis = 0; axis < 3 && fire->summary.occupied; axis++) {
        box->low.v[axis] = fmin(box->low.v[axis], fire->instance->origin.v[axis] + gas->low[axis] * fire->voxel_size);
        box->high.v[axis] =
            fmax(box->high.v[axis], fire->instance->origin.v[axis] + (gas->high[axis] + 1) * fire->voxel_size);
    }
}
