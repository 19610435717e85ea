#include "fire/stages.h"

#define VOXELS_PER_STEP 8.0      /* what `substeps: auto` lets the fastest gas cross */
#define STABLE_RATIO (1.0 / 7.0) /* explicit diffusion stays smooth below a sixth */

wick_status wk_fire_too_large(const wk_fire *fire, wick_error *error)
{
    char limit[80] = "the machine's memory";
    const wk_budget *budget = &fire->machine->budget;
    if (fire->grid.slots >= WK_MOST_TILES) {
        snprintf(limit, sizeof limit, "the limit on voxels");
    } else if (budget->limit != 0) {
        snprintf(limit, sizeof limit, "the memory limit of %zu MiB", budget->limit >> 20);
    }
    return WK_FAIL(error, WICK_OUT_OF_MEMORY,
                   "the fire outgrew %s; raise fire.voxel_size (now %g m), give fire.bounds, or let it "
                   "fade sooner with fire.dissipation and fire.soot_decay",
                   limit, fire->take->scene->fire.voxel_size);
}

wick_status wk_fire_start(wk_fire *fire, const wk_take *take, double voxel_size, wk_machine *machine, wick_error *error)
{
    *fire = (wk_fire){.take = take, .machine = machine, .voxel_size = voxel_size};
    wk_set_constants(fire);
    bool started = wk_grid_start(&fire->grid, &machine->budget, fire->step.layout.channels);
    return started ? WICK_OK : wk_fire_too_large(fire, error);
}

void wk_fire_free(wk_fire *fire)
{
    if (fire->machine == NULL) {
        return;
    }
    WK_RELEASE_ALL(&fire->machine->budget, &fire->emitters, &fire->poses, &fire->obstacles, &fire->forces, &fire->sums,
                   &fire->flood, &fire->vents);
    for (int level = 0; level < WK_MOST_LEVELS; level++) {
        wk_grid_free(&fire->levels[level]);
    }
    wk_grid_free(&fire->grid);
}

/* Goes to the spare channels and back, in as many pairs of passes as it takes to stay stable. */
static void diffuse(wk_fire *fire, int first, int count, double ratio)
{
    int pairs = (int)ceil(ratio / (2 * STABLE_RATIO));
    for (int done = 0; done < count && pairs > 0; done += WK_BUNDLE) {
        wk_spread there = {.step = &fire->step,
                           .from = first + done,
                           .to = WK_SPARE,
                           .count = wk_min(count - done, WK_BUNDLE),
                           .ratio = (float)(ratio / (2 * pairs)),
                           .no_slip = first == WK_VELOCITY};
        wk_spread back = there;
        back.from = there.to;
        back.to = there.from;
        for (int pair = 0; pair < pairs; pair++) {
            WK_RUN(fire->machine, spread, &there, fire->grid.count);
            WK_RUN(fire->machine, spread, &back, fire->grid.count);
        }
    }
}

static wick_status step(wk_fire *fire, double time, double dt, wick_error *error)
{
    wk_moment moment = wk_scene_moment(fire->take->scene, time + dt / 2);
    double per_diffusivity = dt / (fire->voxel_size * fire->voxel_size);
    double diffusion = wk_number(&fire->take->scene->fire.diffusion, &moment) * per_diffusivity;
    double viscosity = wk_number(&fire->take->scene->fire.viscosity, &moment) * per_diffusivity;

    wk_set_conditions(fire, time, dt);
    if (!wk_place_bodies(fire, time, dt) || !wk_stock_solid_fuel(fire, time, dt) ||
        !wk_retile(fire, time, 3 * sqrt(2 * diffusion))) {
        return wk_fire_too_large(fire, error);
    }
    wk_feed_gas(fire, time);
    int tiles = fire->grid.count;
    if (fire->vent_count == 0) {
        WK_RUN(fire->machine, react, &fire->step, tiles);
    } else {
        WK_RUN(fire->machine, hold_gas, &fire->step, tiles);
        wk_release_solid_fuel(fire, time, dt);
        WK_RUN(fire->machine, burn_gas, &fire->step, tiles);
    }
    diffuse(fire, WK_HEAT, WK_FUEL + fire->step.layout.fuels - WK_HEAT, diffusion);
    diffuse(fire, WK_VELOCITY, 3, viscosity);
    WK_RUN(fire->machine, curl, &fire->step, fire->step.vorticity > 0 ? tiles : 0);
    WK_RUN(fire->machine, push, &fire->step, tiles);
    if (!wk_solve_pressure(fire)) {
        return wk_fire_too_large(fire, error);
    }
    WK_RUN(fire->machine, project, &fire->step, tiles);
    WK_RUN(fire->machine, bundle, &fire->step, tiles);
    WK_RUN(fire->machine, advect, &fire->step, tiles);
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
    const wk_fire_settings *settings = &fire->take->scene->fire;
    if (settings->substeps > 0) {
        return settings->substeps;
    }
    wk_moment moment = wk_scene_moment(fire->take->scene, time);
    wk_vector wind = wk_triple(&settings->wind, &moment);
    /* A fire that is just lit stands still, but will reach about this speed within the frame. */
    double speed = sqrt(WK_GRAVITY * fabs(wk_number(&settings->buoyancy, &moment)) * fire->take->scene->source_size);
    for (int index = 0; index < fire->grid.count; index++) {
        const wk_gas_notes *notes = wk_gas_notes_of(wk_tile_in_order(&fire->grid, index));
        for (int axis = 0; axis < 3 && notes->occupied; axis++) {
            speed = fmax(speed, fmax(fabs((double)notes->slowest[axis] + wind.v[axis]),
                                     fabs((double)notes->fastest[axis] + wind.v[axis])));
        }
    }
    double steps =
        fmax(speed * seconds / (VOXELS_PER_STEP * fire->voxel_size), wk_steps_for_bodies(fire, time, seconds));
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
    return WICK_OK;
}

bool wk_fire_lives(const wk_fire *fire, double time)
{
    const wk_list *sources = &fire->take->scene->fire.sources;
    bool lives = false;
    for (int index = 0; index < sources->count; index++) {
        const wk_source *source = (const wk_source *)sources->items + index;
        lives |= !source->only_solid && time <= source->stop && time < fire->take->stop;
    }
    for (int index = 0; index < fire->grid.count && !lives; index++) {
        lives = wk_gas_notes_of(wk_tile_in_order(&fire->grid, index))->occupied;
    }
    return lives;
}

void wk_include_gas(const wk_fire *fire, wk_box *box)
{
    for (int index = 0; index < fire->grid.count; index++) {
        const wk_tile *tile = wk_tile_in_order(&fire->grid, index);
        const wk_gas_notes *notes = wk_gas_notes_of(tile);
        wk_vector centre;
        wk_vector half;
        for (int axis = 0; axis < 3; axis++) {
            half.v[axis] = (notes->high[axis] + 1 - notes->low[axis]) * fire->voxel_size / 2;
            centre.v[axis] = (tile->at[axis] * WK_SIDE + notes->low[axis]) * fire->voxel_size + half.v[axis];
        }
        if (notes->occupied) {
            wk_include(box, centre, half);
        }
    }
}
