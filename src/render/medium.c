/* Sets out the bricks that `fill_brick` fills, and the tables that turn their values into light. */
#include "render/colors.h"
#include "render/renderer.h"
#include "shape/affine.h"

#include <string.h>

#define MOST_BLOCKS 67108864.0
#define LARGEST_GLOW 1e12

static double kelvin_of_entry(int entry)
{
    double root = entry / (double)WK_GLOW_SPACING;
    return root * root;
}

static void tabulate_some_colors(const void *job, int item, __attribute__((unused)) void *scratch)
{
    wk_renderer *renderer = *(wk_renderer *const *)job;
    for (int entry = item * WK_BATCH; entry < wk_min((item + 1) * WK_BATCH, WK_GLOW_ENTRIES + 1); entry++) {
        wk_to_floats(wk_blackbody(kelvin_of_entry(entry)), renderer->blackbody[entry]);
    }
}

static void tabulate_glow(wk_renderer *renderer, const wk_look *look, wk_medium_store *store)
{
    const bool graph = look->colors.item.node != NULL;
    float(*glow)[WK_GLOW_ENTRIES + 1] = store->glow.data;
    int first_glowing = WK_GLOW_ENTRIES;
    if (!graph && !renderer->has_blackbody) {
        wk_run(renderer->machine, tabulate_some_colors, &renderer, wk_batches(WK_GLOW_ENTRIES + 1));
        renderer->has_blackbody = true;
    }
    for (int entry = WK_GLOW_ENTRIES; entry >= 0; entry--) {
        const double kelvin = kelvin_of_entry(entry);
        const float strength =
            (float)fmin(wk_glow_strength(store->glow_of[0], store->glow_of[1], kelvin), LARGEST_GLOW);
        const wk_vector color = graph ? wk_color_of(look, kelvin) : wk_from_floats(renderer->blackbody[entry]);
        for (int channel = 0; channel < 3; channel++) {
            glow[channel][entry] = strength * (float)color.v[channel];
            first_glowing = glow[channel][entry] > 0 ? entry : first_glowing;
        }
    }
    store->glow_from_k = (float)kelvin_of_entry(wk_max(first_glowing - 1, 0));
    wk_send(renderer->machine, glow, 3 * sizeof *glow);
}

static bool set_look(wk_renderer *renderer, const wk_gas *gas, wk_medium_store *store, const wk_moment *moment)
{
    const wk_look *look = &gas->look;
    const double voxel_size = gas->voxels->voxel_size;
    wk_medium *medium = &renderer->shot.medium;
    const double brightness = wk_number(&look->brightness, moment);
    const double contrast = wk_number(&look->contrast, moment);
    if (store->glow.data == NULL || brightness != store->glow_of[0] || contrast != store->glow_of[1]) {
        if (!wk_reserve(&renderer->machine->budget, &store->glow, 3 * sizeof *medium->glow)) {
            return false;
        }
        store->glow_of[0] = brightness;
        store->glow_of[1] = contrast;
        tabulate_glow(renderer, look, store);
    }
    medium->glow = store->glow.data;
    medium->air_k = (float)gas->air_k;
    /* Still air never glows, whatever the graph says: it would show the outline of the tiles. */
    medium->glow_from_k = fmaxf(store->glow_from_k, medium->air_k);
    medium->voxel_size = (float)voxel_size;
    medium->extinction_per_soot = (float)(wk_number(&look->smoke_density, moment) * voxel_size);
    medium->edge = medium->extinction_per_soot * (float)wk_number(&look->edge, moment);
    medium->rim = (float)wk_number(&look->rim, moment);
    medium->gas_glow = (float)(wk_number(&look->gas_glow, moment) * voxel_size);
    medium->anisotropy = (float)wk_number(&look->anisotropy, moment);
    return true;
}

static bool list_bricks(wk_renderer *renderer, const wk_gas *gas, wk_medium_store *store)
{
    wk_machine *machine = renderer->machine;
    wk_medium *medium = &renderer->shot.medium;
    const int count = medium->grid->count;
    if (!wk_reserve(&machine->budget, &store->bricks, ((size_t)count + 1) * sizeof(wk_brick)) ||
        !wk_reserve(&machine->budget, &renderer->places, ((size_t)count + 1) * sizeof(double))) {
        return false;
    }
    medium->bricks = store->bricks.data;
    const wk_bricking job = {&renderer->shot, renderer->places.data, renderer->answers.data};
    WK_RUN(machine, choose_bricks, &job, wk_batches(count));
    if (!wk_add_up(machine, job.places, count)) {
        return false;
    }
    WK_RUN(machine, list_bricks, &job, 1);
    wk_fetch(machine, job.answers, WK_ANSWERS * sizeof(double));
    medium->brick_count = (int)job.answers[6];
    for (int axis = 0; axis < 3 && medium->brick_count > 0; axis++) {
        medium->first_tile[axis] = (int)job.answers[axis];
        int tiles = (int)job.answers[3 + axis] + 1 - medium->first_tile[axis];
        medium->block_counts[axis] = tiles / WK_SIDE + 1;
        medium->origin[axis] = (float)((medium->first_tile[axis] * WK_SIDE - 0.5) * gas->voxels->voxel_size +
                                       (gas->offset.v[axis] - renderer->origin.v[axis]));
        medium->low[axis] = axis == 2 && medium->floor && medium->first_tile[2] == 0 ? 0.5f : 0;
        medium->high[axis] = (float)(tiles * WK_SIDE);
    }
    return true;
}

static bool index_bricks(wk_renderer *renderer, wk_medium_store *store, int blocks)
{
    wk_machine *machine = renderer->machine;
    wk_medium *medium = &renderer->shot.medium;
    const size_t entries = ((size_t)wk_min(blocks, medium->brick_count) + 1) * WK_VOXELS;
    if (!wk_reserve(&machine->budget, &store->blocks, (size_t)blocks * sizeof(int32_t)) ||
        !wk_reserve(&machine->budget, &store->pages, entries * sizeof(int32_t))) {
        return false;
    }
    medium->blocks = wk_zero(machine, store->blocks.data, (size_t)blocks * sizeof(int32_t));
    medium->pages = wk_zero(machine, store->pages.data, entries * sizeof(int32_t));
    WK_RUN(machine, index_bricks, &(wk_bricking){.shot = &renderer->shot}, 1);
    return true;
}

static bool reserve_nodes(wk_renderer *renderer, wk_medium_store *store)
{
    wk_medium *medium = &renderer->shot.medium;
    const bool tinted = medium->tint != 0;
    const bool swept = medium->sweep_per_speed > 0;
    size_t channels = WK_TINT + (tinted ? 3U : 0U) + (swept ? 3U : 0U);
    size_t nodes = ((size_t)medium->brick_count + 1) * WK_BRICK_PITCH;
    if (!wk_reserve(&renderer->machine->budget, &store->nodes, nodes * (channels * sizeof(float) + 1))) {
        return false;
    }
    medium->nearby = (uint8_t *)store->nodes.data + channels * nodes * sizeof(float);
    memset(medium->channels, 0, sizeof medium->channels);
    for (size_t channel = 0; channel < channels; channel++) {
        medium->channels[channel >= WK_TINT && !tinted ? channel + 3 : channel] =
            (float *)store->nodes.data + channel * nodes;
    }
    return true;
}

static void set_motion(wk_renderer *renderer, const wk_gas *gas)
{
    wk_medium *medium = &renderer->shot.medium;
    const wk_vector air =
        wk_minus(wk_from_floats(gas->voxels->step.wind), wk_from_floats(renderer->shot.camera_velocity));
    medium->sweep_per_speed = (float)(1 / gas->voxels->voxel_size);
    wk_to_floats(wk_times(air, (double)medium->sweep_per_speed), medium->sweep_of_air);
    if (gas->body != NULL) {
        medium->motion = wk_body_motion(renderer->scene, gas->body, renderer->time, (double)WK_GLIMPSE,
                                        wk_along(renderer->origin, wk_from_floats(medium->origin), 1));
    }
}

/* With no gas, the albedo still tints the shadows of particles. */
static void clear_medium(wk_renderer *renderer, const wk_look *look, bool has_gas, const wk_moment *moment)
{
    wk_medium *medium = &renderer->shot.medium;
    *medium = (wk_medium){0};
    wk_to_floats(wk_triple(&look->smoke_color, moment), medium->albedo);
    for (int channel = 0; channel < 3; channel++) {
        medium->soak[channel] = wk_has_photons(renderer->scene) && has_gas ? 0 : medium->albedo[channel];
    }
}

/* Leaves it in the shot. */
static wick_status fill_medium(wk_renderer *renderer, int index, const wk_moment *moment, wick_error *error)
{
    const wk_gas *gas = &renderer->gases[index];
    wk_medium_store *store = (wk_medium_store *)renderer->stores.data + index;
    wk_medium *medium = &renderer->shot.medium;
    clear_medium(renderer, &gas->look, true, moment);
    medium->gas = index;
    medium->grid = gas->voxels->step.grid;
    medium->tint = gas->voxels->step.layout.tint;
    medium->floor = gas->voxels->step.floor;
    wk_to_floats(wk_minus(gas->offset, renderer->origin), medium->offset);
    if (!set_look(renderer, gas, store, moment) || !list_bricks(renderer, gas, store)) {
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
    if (renderer->shot.layers[WK_MOTION_LAYER] != NULL) {
        set_motion(renderer, gas);
    }
    if (blocks > MOST_BLOCKS || !index_bricks(renderer, store, (int)blocks) || !reserve_nodes(renderer, store)) {
        return wk_gas_too_large(gas, error);
    }
    WK_RUN(renderer->machine, fill_brick, &renderer->shot, medium->brick_count);
    return wk_lay_out_sweep(renderer, gas, &store->sweep) ? WICK_OK : wk_gas_too_large(gas, error);
}

static bool make_stores(wk_renderer *renderer, int count)
{
    wk_budget *budget = &renderer->machine->budget;
    if (renderer->store_count == count) {
        return true;
    }
    if (!wk_reserve(budget, &renderer->stores, (size_t)count * sizeof(wk_medium_store)) ||
        !wk_reserve(budget, &renderer->media, (size_t)count * sizeof(wk_medium))) {
        return false;
    }
    memset(renderer->stores.data, 0, (size_t)count * sizeof(wk_medium_store));
    renderer->store_count = count;
    return true;
}

wick_status wk_fill_media(wk_renderer *renderer, int gas_count, wick_error *error)
{
    const wk_moment moment = wk_scene_moment(renderer->scene, renderer->time);
    wk_shot *shot = &renderer->shot;
    renderer->medium_count = shot->media_count = 0;
    clear_medium(renderer, &renderer->scene->fire.look, false, &moment);
    if (!make_stores(renderer, gas_count)) {
        return WK_NO_MEMORY(error);
    }
    for (int index = 0; index < gas_count; index++) {
        WK_TRY(fill_medium(renderer, index, &moment, error));
        if (shot->medium.brick_count > 0) {
            *wk_medium_at(renderer, renderer->medium_count++) = shot->medium;
        }
    }
    if (renderer->medium_count > 0) {
        wk_focus_on(renderer, 0);
    }
    shot->media = renderer->media.data;
    shot->media_count = renderer->medium_count > 1 ? renderer->medium_count : 0;
    return WICK_OK;
}

void wk_focus_on(wk_renderer *renderer, int index)
{
    renderer->shot.medium = *wk_medium_at(renderer, index);
    renderer->shot.focus = index;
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

void wk_free_media(wk_renderer *renderer)
{
    wk_budget *budget = &renderer->machine->budget;
    for (int index = 0; index < renderer->store_count; index++) {
        wk_medium_store *store = (wk_medium_store *)renderer->stores.data + index;
        WK_RELEASE_ALL(budget, &store->glow, &store->bricks, &store->nodes, &store->blocks, &store->pages,
                       &store->sweep);
    }
    WK_RELEASE_ALL(budget, &renderer->stores, &renderer->media);
}
