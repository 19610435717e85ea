/* Sets out the bricks that `fill_brick` fills, and the tables that turn their values into light. */
#include "geometry/affine.h"
#include "light/blackbody.h"
#include "light/transport.h"

#define MOST_BLOCKS 67108864.0
#define MOST_COARSE_CELLS 1e6
#define MOST_LEAPS 128.0 /* entries for each brick */
#define LARGEST_GLOW 1e12
#define THINNEST_SHEET 0.15 /* voxels */

static double kelvin_of_entry(int entry)
{
    double root = entry / (double)WK_GLOW_SPACING;
    return root * root;
}

static void tabulate_some_colors(const void *args, int item, __attribute__((unused)) void *scratch)
{
    wk_transport *light = *(wk_transport *const *)args;
    for (int entry = item * WK_BATCH; entry < wk_min((item + 1) * WK_BATCH, WK_GLOW_ENTRIES + 1); entry++) {
        wk_to_floats(wk_blackbody(&light->scene->space, kelvin_of_entry(entry)), light->blackbody[entry]);
    }
}

static void tabulate_glow(wk_transport *light, const wk_look *look, wk_medium_store *store)
{
    const bool graph = look->colors.item.node != NULL;
    float(*glow)[WK_GLOW_ENTRIES + 1] = store->glow.data;
    int first_glowing = WK_GLOW_ENTRIES;
    if (!graph && !light->has_blackbody) {
        wk_run(light->machine, tabulate_some_colors, &light, wk_batches(WK_GLOW_ENTRIES + 1));
        light->has_blackbody = true;
    }
    for (int entry = WK_GLOW_ENTRIES; entry >= 0; entry--) {
        const double kelvin = kelvin_of_entry(entry);
        const float strength =
            (float)fmin(wk_glow_strength(store->glow_of[0], store->glow_of[1], kelvin), LARGEST_GLOW);
        const wk_vector color = graph ? wk_color_of(look, kelvin) : wk_from_floats(light->blackbody[entry]);
        for (int channel = 0; channel < 3; channel++) {
            glow[channel][entry] = strength * (float)color.v[channel];
            first_glowing = glow[channel][entry] > 0 ? entry : first_glowing;
        }
    }
    store->glow_from_k = (float)kelvin_of_entry(wk_max(first_glowing - 1, 0));
    wk_send(light->machine, glow, 3 * sizeof *glow);
}

/* Beside a flame, cooler soot is not seen to glow. */
static float unseen_k(double contrast)
{
    return (float)(2000 * wk_power(1e-4, 1 / fmax(contrast, 0.1)));
}

static bool set_look(wk_transport *light, const wk_gas *gas, wk_medium_store *store, const wk_moment *moment)
{
    const wk_look *look = &gas->look;
    const double voxel_size = gas->voxels->voxel_size;
    wk_medium *medium = &light->world->medium;
    const double brightness = wk_gas_brightness(gas, moment);
    const double contrast = wk_number(&look->contrast, moment);
    if (store->glow.data == NULL || brightness != store->glow_of[0] || contrast != store->glow_of[1]) {
        if (!wk_reserve(&light->machine->budget, &store->glow, 3 * sizeof *medium->glow)) {
            return false;
        }
        store->glow_of[0] = brightness;
        store->glow_of[1] = contrast;
        tabulate_glow(light, look, store);
    }
    medium->glow = store->glow.data;
    medium->air_k = (float)gas->air_k;
    /* Still air never glows, whatever the graph says: it would show the outline of the tiles. */
    medium->glow_from_k = fmaxf(fmaxf(store->glow_from_k, medium->air_k), gas->has_sheet ? unseen_k(contrast) : 0);
    medium->voxel_size = (float)voxel_size;
    medium->extinction_per_soot = (float)(wk_number(&look->smoke_density, moment) * voxel_size);
    medium->edge = medium->extinction_per_soot * (float)wk_number(&look->edge, moment);
    medium->rim = (float)wk_number(&look->rim, moment);
    medium->gas_glow = (float)(wk_number(&look->gas_glow, moment) * voxel_size);
    medium->anisotropy = (float)wk_number(&look->anisotropy, moment);
    return true;
}

static bool list_bricks(wk_transport *light, const wk_gas *gas, wk_medium_store *store)
{
    wk_machine *machine = light->machine;
    wk_medium *medium = &light->world->medium;
    const int count = medium->grid->count;
    if (!wk_reserve(&machine->budget, &store->bricks, ((size_t)count + 1) * sizeof(wk_brick)) ||
        !wk_reserve(&machine->budget, &light->offsets, ((size_t)count + 1) * sizeof(int64_t))) {
        return false;
    }
    medium->bricks = store->bricks.data;
    const wk_brick_index_args args = {light->world, light->offsets.data, light->results.data};
    WK_RUN(machine, choose_bricks, &args, wk_batches(count));
    if (!wk_prefix_sum(machine, args.offsets, count)) {
        return false;
    }
    WK_RUN(machine, list_bricks, &args, 1);
    wk_fetch(machine, args.results, WK_RESULTS * sizeof(int64_t));
    medium->brick_count = (int)args.results[6];
    for (int axis = 0; axis < 3 && medium->brick_count > 0; axis++) {
        medium->first_tile[axis] = (int)args.results[axis];
        int tiles = (int)args.results[3 + axis] + 1 - medium->first_tile[axis];
        medium->block_counts[axis] = tiles / WK_SIDE + 1;
        medium->origin[axis] = (float)((medium->first_tile[axis] * WK_SIDE - 0.5) * gas->voxels->voxel_size +
                                       (gas->offset.v[axis] - light->origin.v[axis]));
        medium->low[axis] = axis == 2 && medium->floor && medium->first_tile[2] == 0 ? 0.5f : 0;
        medium->high[axis] = (float)(tiles * WK_SIDE);
    }
    return true;
}

static bool index_bricks(wk_transport *light, wk_medium_store *store, int blocks)
{
    wk_machine *machine = light->machine;
    wk_medium *medium = &light->world->medium;
    const size_t entries = ((size_t)wk_min(blocks, medium->brick_count) + 1) * WK_VOXELS;
    if (!wk_reserve(&machine->budget, &store->blocks, (size_t)blocks * sizeof(int32_t)) ||
        !wk_reserve(&machine->budget, &store->pages, entries * sizeof(int32_t))) {
        return false;
    }
    medium->blocks = wk_zero(machine, store->blocks.data, (size_t)blocks * sizeof(int32_t));
    medium->pages = wk_zero(machine, store->pages.data, entries * sizeof(int32_t));
    WK_RUN(machine, index_bricks, &(wk_brick_index_args){.world = light->world}, 1);
    return true;
}

static bool reserve_nodes(wk_transport *light, wk_medium_store *store)
{
    wk_medium *medium = &light->world->medium;
    const bool tinted = medium->tint != 0;
    const bool swept = medium->sweep_per_speed > 0;
    bool used[WK_BRICK_CHANNELS];
    size_t channels = 0;
    for (int channel = 0; channel < WK_BRICK_CHANNELS; channel++) {
        used[channel] = channel >= WK_ALBEDO           ? medium->dye != 0
                        : channel >= WK_SWEEP          ? swept
                        : channel == WK_BRICK_RICHNESS ? medium->has_sheet
                                                       : channel < WK_TINT || tinted;
        channels += used[channel] ? 1 : 0;
    }
    size_t nodes = ((size_t)medium->brick_count + 1) * WK_BRICK_PITCH;
    if (!wk_reserve(&light->machine->budget, &store->nodes, nodes * (channels * sizeof(float) + 1))) {
        return false;
    }
    float *next = store->nodes.data;
    for (int channel = 0; channel < WK_BRICK_CHANNELS; channel++) {
        medium->channels[channel] = used[channel] ? next : NULL;
        next += used[channel] ? nodes : 0;
    }
    medium->nearby = (uint8_t *)next;
    return true;
}

static bool find_leaps(wk_transport *light, wk_medium_store *store)
{
    wk_medium *medium = &light->world->medium;
    double entries = 1;
    for (int axis = 0; axis < 3; axis++) {
        medium->leaps.counts[axis] = (int)medium->high[axis] / WK_LEAP_SIDE + 1;
        entries *= medium->leaps.counts[axis];
    }
    if (entries > MOST_LEAPS * medium->brick_count) {
        return true;
    }
    if (!wk_reserve(&light->machine->budget, &store->leaps, 2 * (size_t)entries * sizeof(int32_t))) {
        return false;
    }
    wk_leap_args args = {light->world, (int32_t *)store->leaps.data + (size_t)entries, store->leaps.data, 0};
    WK_RUN(light->machine, find_empty_space, &args, medium->leaps.counts[2]);
    while (args.level + 1 < WK_LEAP_LEVELS) {
        args = (wk_leap_args){light->world, args.to, args.from, args.level + 1};
        WK_RUN(light->machine, double_leaps, &args, medium->leaps.counts[2]);
    }
    medium->leaps.entries = args.to;
    return true;
}

static bool coarsen(wk_transport *light, wk_medium_store *store)
{
    wk_medium *medium = &light->world->medium;
    wk_opacity_grid grid = {.cell_size = WK_SIDE * medium->voxel_size};
    double cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        grid.counts[axis] = (int)medium->high[axis] / WK_SIDE + 2;
        grid.origin[axis] = medium->origin[axis] + (0.5f - 0.5f * WK_SIDE) * medium->voxel_size;
        cells *= grid.counts[axis];
    }
    if (cells > MOST_COARSE_CELLS) {
        return true;
    }
    const size_t bytes = ((size_t)cells + 1) * sizeof(float);
    if (!wk_reserve(&light->machine->budget, &store->coarse, bytes)) {
        return false;
    }
    grid.cells = wk_zero(light->machine, store->coarse.data, bytes);
    medium->coarse = grid;
    WK_RUN(light->machine, coarsen_bricks, light->world, wk_batches(medium->brick_count));
    return true;
}

static void set_motion(wk_transport *light, const wk_gas *gas)
{
    wk_medium *medium = &light->world->medium;
    const wk_vector air =
        wk_minus(wk_from_floats(gas->voxels->step.wind), wk_from_floats(light->world->camera_velocity));
    medium->sweep_per_speed = (float)(1 / gas->voxels->voxel_size);
    wk_to_floats(wk_times(air, (double)medium->sweep_per_speed), medium->sweep_of_air);
    if (gas->body != NULL) {
        medium->motion = wk_body_motion(gas->body, light->time, (double)WK_VELOCITY_DT,
                                        wk_along(light->origin, wk_from_floats(medium->origin), 1));
    }
}

/* With no gas, the albedo still tints the shadows of particles. */
static void clear_medium(wk_transport *light, const wk_look *look, bool has_gas, const wk_moment *moment)
{
    wk_medium *medium = &light->world->medium;
    *medium = (wk_medium){0};
    wk_to_floats(wk_triple(&look->smoke_color, moment), medium->albedo);
    medium->palest = (float)wk_largest(wk_from_floats(medium->albedo));
    medium->emissivity = (float)wk_emissivity(look, moment);
    for (int channel = 0; channel < 3; channel++) {
        medium->shadow_albedo[channel] = wk_has_photons(light->scene) && has_gas ? 0 : medium->albedo[channel];
    }
}

static double palest_of(const wk_value *color)
{
    return fmax(wk_greatest(color, 0), fmax(wk_greatest(color, 1), wk_greatest(color, 2)));
}

static float palest_dye(const wick_scene *scene)
{
    double palest = scene->has_water ? (double)WK_MIST_ALBEDO : 0;
    for (int index = 0; index < scene->fire.sources.count; index++) {
        palest = fmax(palest, palest_of(&((const wk_source *)scene->fire.sources.items)[index].smoke_color));
    }
    for (int index = 0; index < scene->particles.count; index++) {
        palest = fmax(palest, palest_of(&wk_system_at(scene, index)->feeds_fire.smoke_color));
    }
    return (float)palest;
}

/* Leaves it in the world. */
static wick_status fill_medium(wk_transport *light, int index, const wk_moment *moment, wick_error *error)
{
    const wk_gas *gas = &light->gases[index];
    wk_medium_store *store = (wk_medium_store *)light->stores.data + index;
    wk_medium *medium = &light->world->medium;
    clear_medium(light, &gas->look, true, moment);
    medium->gas = index;
    medium->grid = gas->voxels->step.grid;
    medium->flow = (wk_air){
        wk_flow_of(gas->voxels)->step.grid, (float)wk_flow_of(gas->voxels)->voxel_size, gas->voxels->step.floor, {0}};
    memcpy(medium->flow.wind, gas->voxels->step.wind, sizeof medium->flow.wind);
    medium->refinement = gas->voxels->step.refinement;
    medium->has_sheet = gas->has_sheet;
    medium->sheet_width = (float)wk_clamp(WK_SHEET_WIDTH / gas->voxels->voxel_size, THINNEST_SHEET, 1);
    medium->tint = gas->has_sheet ? WK_SHEET_LIGHT : gas->voxels->step.layout.tint;
    medium->dye = gas->voxels->step.layout.dye;
    medium->palest = fmaxf(medium->palest, medium->dye != 0 ? palest_dye(light->scene) : 0);
    medium->floor = gas->voxels->step.floor;
    wk_to_floats(wk_minus(gas->offset, light->origin), medium->offset);
    if (!set_look(light, gas, store, moment) || !list_bricks(light, gas, store)) {
        return wk_gas_too_large(gas, error);
    }
    if (medium->brick_count == 0) {
        return WICK_OK;
    }
    const double blocks = (double)medium->block_counts[0] * medium->block_counts[1] * medium->block_counts[2];
    if (blocks > MOST_BLOCKS && gas->body == NULL) {
        return WK_FAIL(error, WICK_OUT_OF_MEMORY,
                       "the fire is spread over too large a box to render; raise fire.voxel_size or give fire.bounds");
    }
    if (light->keeps_motion) {
        set_motion(light, gas);
    }
    if (blocks > MOST_BLOCKS || !index_bricks(light, store, (int)blocks) || !reserve_nodes(light, store)) {
        return wk_gas_too_large(gas, error);
    }
    wk_choose_folds(light, gas);
    WK_RUN(light->machine, fill_brick, light->world, medium->brick_count);
    const bool thin = gas->has_sheet && wk_has_thin_smoke(light->scene);
    if (!wk_add_folds(light, gas, store) || !find_leaps(light, store) ||
        !(thin ? coarsen(light, store) : wk_add_billows(light, gas, store))) {
        return wk_gas_too_large(gas, error);
    }
    return !light->sweeps || wk_lay_out_sweep(light, gas, &store->sweep) ? WICK_OK : wk_gas_too_large(gas, error);
}

wick_status wk_fill_media(wk_transport *light, int gas_count, wick_error *error)
{
    const wk_moment moment = wk_scene_moment(light->scene, light->time);
    wk_world *world = light->world;
    light->medium_count = world->media_count = 0;
    clear_medium(light, &light->scene->fire.look, false, &moment);
    if (light->store_count != gas_count) {
        if (!wk_reserve(&light->machine->budget, &light->stores, (size_t)gas_count * sizeof(wk_medium_store)) ||
            !wk_reserve(&light->machine->budget, &light->media, (size_t)gas_count * sizeof(wk_medium))) {
            return WK_NO_MEMORY(error);
        }
        memset(light->stores.data, 0, (size_t)gas_count * sizeof(wk_medium_store));
        light->store_count = gas_count;
    }
    for (int index = 0; index < gas_count; index++) {
        WK_TRY(fill_medium(light, index, &moment, error));
        if (world->medium.brick_count > 0) {
            *wk_medium_at(light, light->medium_count++) = world->medium;
        }
    }
    if (light->medium_count > 0) {
        wk_select_medium(light, 0);
    }
    world->media = light->media.data;
    world->media_count = light->medium_count > 1 ? light->medium_count : 0;
    return WICK_OK;
}

void wk_select_medium(wk_transport *light, int index)
{
    light->world->medium = *wk_medium_at(light, index);
    light->world->current = index;
}

wk_box wk_box_of_medium(const wk_medium *medium)
{
    wk_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.low.v[axis] = (double)(medium->origin[axis] + medium->low[axis] * medium->voxel_size);
        box.high.v[axis] = (double)(medium->origin[axis] + medium->high[axis] * medium->voxel_size);
    }
    return box;
}
