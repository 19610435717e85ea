#include "fluid/stages.h"

#include <string.h>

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

bool wk_start_grids(wk_fire *fire, int first_channel, int end_channel)
{
    wk_budget *budget = &fire->machine->budget;
    fire->far = (wk_grid){.budget = budget, .first_channel = first_channel, .end_channel = end_channel};
    fire->step.grid = fire->machine->backend->shares_memory ? &fire->grid : &fire->far;
    const bool started = wk_grid_start(&fire->grid, budget, first_channel, end_channel) &&
                         wk_reserve(budget, &fire->tally, sizeof(wk_tile_summary));
    fire->step.summary = fire->tally.data;
    return started;
}

void wk_summarize_tiles(wk_fire *fire)
{
    WK_RUN(fire->machine, summarize_tiles, &fire->step, 1);
    wk_fetch(fire->machine, fire->step.summary, sizeof fire->summary);
    fire->summary = *fire->step.summary;
}

void wk_summarize_levels(wk_fire *fire)
{
    for (wk_fire *level = fire->coarser; level != NULL; level = level->coarser) {
        WK_RUN(level->machine, summarize_tiles, &level->step, 1);
        wk_begin_fetch(level->machine, level->step.summary, sizeof level->summary);
    }
    wk_summarize_tiles(fire);
    for (wk_fire *level = fire->coarser; level != NULL; level = level->coarser) {
        level->summary = *level->step.summary;
    }
}

static bool fetch_tiles(wk_fire *fire)
{
    return fire->fetched || wk_tiling_of(fire)->fetch(fire);
}

wick_status wk_need_host_fire(wk_fire *fire, wick_error *error)
{
    bool here = true;
    for (wk_fire *level = fire; level != NULL && here; level = level->coarser) {
        here = fetch_tiles(level);
    }
    return wk_outcome(fire->machine, here ? WICK_OK : wk_fire_too_large(fire, error), false, error);
}

bool wk_send_fire(wk_fire *fire)
{
    if (!wk_tiling_of(fire)->send(fire)) {
        return false;
    }
    wk_send(fire->machine, fire->vents.data, (size_t)fire->vent_count * sizeof(wk_vent));
    wk_summarize_tiles(fire);
    fire->joined = false;
    return true;
}

wick_status wk_shift_fire(wk_fire *fire, wk_vector shift, wick_error *error)
{
    WK_TRY(fire->coarser != NULL ? wk_shift_fire(fire->coarser, shift, error) : WICK_OK);
    fire->checkpoint.open = false;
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

static bool reserve_zeros(wk_budget *budget, wk_buffer *buffer, size_t size)
{
    if (!wk_reserve(budget, buffer, size)) {
        return false;
    }
    memset(buffer->data, 0, size);
    return true;
}

/* Starts a resolution, and those that follow it up to the flow's. */
static bool start_levels(wk_fire *fire, const wk_instance *instance, wk_machine *machine, const wk_resolution *own)
{
    *fire = (wk_fire){.instance = instance,
                      .machine = machine,
                      .voxel_size = own->voxel_size,
                      .has_floor = instance->scene->fire.floor};
    wk_set_constants(fire, own);
    const size_t sources = (size_t)instance->scene->fire.sources.count;
    if (!wk_start_grids(fire, fire->step.layout.first, fire->step.layout.end) ||
        !reserve_zeros(&machine->budget, &fire->stocked, sources * sizeof(bool))) {
        return false;
    }
    if (own->level != WK_FINE_LEVEL) {
        return !instance->scene->has_water || reserve_zeros(&machine->budget, &fire->wetness, sources * sizeof(float));
    }
    fire->coarser = wk_allocate(machine->budget.allocator, sizeof *fire->coarser);
    if (fire->coarser == NULL || !start_levels(fire->coarser, instance, machine, own + 1)) {
        return false;
    }
    fire->flow = wk_flow_of(fire->coarser);
    fire->step.other = fire->flow->step.grid;
    fire->coarser->step.other = own->is_passive ? fire->coarser->step.other : fire->step.grid;
    return true;
}

wick_status wk_fire_start(wk_fire *fire, const wk_instance *instance, double voxel_size, wk_machine *machine,
                          wick_error *error)
{
    const wk_fire_settings *settings = &instance->scene->fire;
    const int scale = voxel_size == settings->voxel_size ? settings->velocity_voxel_scale : 1;
    const int upres = voxel_size == settings->voxel_size ? settings->upres : 1;
    const wk_resolution all[] = {
        {voxel_size / upres, WK_FINE_LEVEL, scale * upres, true},
        {voxel_size, scale > 1 ? WK_FINE_LEVEL : WK_ONLY_LEVEL, scale > 1 ? scale : upres, false},
        {voxel_size * scale, WK_COARSE_LEVEL, scale, false}};
    return start_levels(fire, instance, machine, upres > 1 ? all : all + 1) ? WICK_OK : wk_fire_too_large(fire, error);
}

bool wk_restart_fire(wk_fire *fire)
{
    const wk_fire_settings *settings = &fire->instance->scene->fire;
    fire->has_floor = settings->floor;
    fire->step.floor = wk_floor_is_near(fire);
    fire->step.oxygen = 0;
    fire->step.feed_count = fire->vent_count = 0;
    fire->last_dt = fire->solid_fuel = 0;
    fire->checkpoint.open = false;
    memset(fire->step.wind, 0, sizeof fire->step.wind);
    memset(fire->stocked.data, 0, fire->stocked.size);
    if (fire->wetness.data != NULL) {
        memset(fire->wetness.data, 0, fire->wetness.size);
    }
    wk_grid_clear(&fire->grid);
    return wk_send_fire(fire) && (fire->coarser == NULL || wk_restart_fire(fire->coarser));
}

void wk_fire_free(wk_fire *fire)
{
    if (fire == NULL || fire->machine == NULL) {
        return;
    }
    wk_fire_free(fire->coarser);
    wk_deallocate(fire->machine->budget.allocator, fire->coarser, sizeof *fire);
    WK_RELEASE_ALL(&fire->machine->budget, &fire->emitters, &fire->poses, &fire->obstacles, &fire->forces, &fire->sums,
                   &fire->flood, &fire->vents, &fire->requests, &fire->progress, &fire->tally, &fire->counters,
                   &fire->packets, &fire->stocked, &fire->hashed_poses, &fire->hashed_obstacles, &fire->fuel_parts,
                   &fire->moments, &fire->balances, &fire->checkpoint.bytes, &fire->snapshot.packets,
                   &fire->snapshot.vents, &fire->snapshot.stocked, &fire->wetness);
    for (int level = 0; level < WK_MOST_LEVELS; level++) {
        wk_grid_free(&fire->levels[level]);
    }
    wk_grid_free(&fire->grid);
    wk_grid_free(&fire->far);
    wk_grid_free(&fire->outline);
}

bool wk_fire_lives(const wk_fire *fire, double time)
{
    const wk_list *sources = &fire->instance->scene->fire.sources;
    bool lives = wk_flow_of(fire)->summary.occupied || fire->summary.occupied;
    for (int index = 0; index < sources->count; index++) {
        const wk_source *source = (const wk_source *)sources->items + index;
        lives |= !source->only_solid && time <= source->stop && time < fire->instance->stop &&
                 wk_undoused_share(fire, source) > 0;
    }
    return lives;
}

void wk_include_gas(const wk_fire *fire, wk_box *box)
{
    const wk_gas_extent *gas = &fire->summary.gas;
    if (fire->flow != NULL) {
        wk_include_gas(fire->flow, box);
    }
    for (int axis = 0; axis < 3 && fire->summary.occupied && gas->low[0] <= gas->high[0]; axis++) {
        const double origin = fire->instance->origin.v[axis];
        const int low = axis == 2 && fire->step.floor ? wk_max(gas->low[2] - 1, 0) : gas->low[axis] - 1;
        box->low.v[axis] = fmin(box->low.v[axis], origin + low * fire->voxel_size);
        box->high.v[axis] = fmax(box->high.v[axis], origin + (gas->high[axis] + 2) * fire->voxel_size);
    }
}
