/* Sets out the bricks that `fill_brick` fills, and the tables that turn their values into light. */
#include "render/colors.h"
#include "render/renderer.h"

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
        wk_to_floats(wk_color_of(&renderer->scene->fire.look, kelvin_of_entry(entry)), renderer->colors[entry]);
    }
}

void wk_tabulate_colors(wk_renderer *renderer)
{
    wk_run(renderer->machine, tabulate_some_colors, &renderer, wk_batches(WK_GLOW_ENTRIES + 1));
}

static void tabulate_glow(wk_renderer *renderer, double brightness, double contrast)
{
    wk_medium *medium = &renderer->shot.medium;
    int first_glowing = WK_GLOW_ENTRIES;
    medium->glow = renderer->glow.data;
    for (int entry = WK_GLOW_ENTRIES; entry >= 0; entry--) {
        float strength = (float)fmin(wk_glow_strength(brightness, contrast, kelvin_of_entry(entry)), LARGEST_GLOW);
        for (int channel = 0; channel < 3; channel++) {
            medium->glow[channel][entry] = strength * renderer->colors[entry][channel];
            first_glowing = medium->glow[channel][entry] > 0 ? entry : first_glowing;
        }
    }
    /* Still air never glows, whatever the graph says: it would show the outline of the tiles. */
    medium->glow_from_k = fmaxf((float)kelvin_of_entry(wk_max(first_glowing - 1, 0)), medium->air_k);
    renderer->glow_of[0] = brightness;
    renderer->glow_of[1] = contrast;
    wk_send(renderer->machine, medium->glow, 3 * sizeof *medium->glow);
}

static void set_look(wk_renderer *renderer, double voxel_size, const wk_moment *moment)
{
    const wk_look *look = renderer->look;
    wk_medium *medium = &renderer->shot.medium;
    double brightness = wk_number(&look->brightness, moment);
    double contrast = wk_number(&look->contrast, moment);
    medium->air_k = (float)renderer->scene->fire.air_temperature;
    if (medium->glow == NULL || brightness != renderer->glow_of[0] || contrast != renderer->glow_of[1]) {
        tabulate_glow(renderer, brightness, contrast);
    }
    medium->voxel_size = (float)voxel_size;
    medium->extinction_per_soot = (float)(wk_number(&look->smoke_density, moment) * voxel_size);
    medium->edge = medium->extinction_per_soot * (float)wk_number(&look->edge, moment);
    medium->rim = (float)wk_number(&look->rim, moment);
    medium->gas_glow = (float)(wk_number(&look->gas_glow, moment) * voxel_size);
    medium->anisotropy = (float)wk_number(&look->anisotropy, moment);
}

static bool list_bricks(wk_renderer *renderer, double voxel_size)
{
    wk_machine *machine = renderer->machine;
    wk_medium *medium = &renderer->shot.medium;
    const int count = medium->grid->count;
    if (!wk_reserve(&machine->budget, &renderer->bricks, ((size_t)count + 1) * sizeof(wk_brick)) ||
        !wk_reserve(&machine->budget, &renderer->places, ((size_t)count + 1) * sizeof(double))) {
        return false;
    }
    medium->bricks = renderer->bricks.data;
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
        medium->origin[axis] = (float)((medium->first_tile[axis] * WK_SIDE - 0.5) * voxel_size);
        medium->low[axis] = axis == 2 && medium->floor && medium->first_tile[2] == 0 ? 0.5f : 0;
        medium->high[axis] = (float)(tiles * WK_SIDE);
    }
    return true;
}

static bool index_bricks(wk_renderer *renderer, int blocks)
{
    wk_machine *machine = renderer->machine;
    wk_medium *medium = &renderer->shot.medium;
    const size_t entries = ((size_t)wk_min(blocks, medium->brick_count) + 1) * WK_VOXELS;
    if (!wk_reserve(&machine->budget, &renderer->blocks, (size_t)blocks * sizeof(int32_t)) ||
        !wk_reserve(&machine->budget, &renderer->pages, entries * sizeof(int32_t))) {
        return false;
    }
    medium->blocks = wk_zero(machine, renderer->blocks.data, (size_t)blocks * sizeof(int32_t));
    medium->pages = wk_zero(machine, renderer->pages.data, entries * sizeof(int32_t));
    WK_RUN(machine, index_bricks, &(wk_bricking){.shot = &renderer->shot}, 1);
    return true;
}

static bool reserve_nodes(wk_renderer *renderer)
{
    wk_medium *medium = &renderer->shot.medium;
    const bool tinted = medium->tint != 0;
    const bool swept = medium->sweep_per_speed > 0;
    size_t channels = WK_TINT + (tinted ? 3U : 0U) + (swept ? 3U : 0U);
    size_t nodes = ((size_t)medium->brick_count + 1) * WK_BRICK_PITCH;
    if (!wk_reserve(&renderer->machine->budget, &renderer->nodes, nodes * (channels * sizeof(float) + 1))) {
        return false;
    }
    medium->nearby = (uint8_t *)renderer->nodes.data + channels * nodes * sizeof(float);
    memset(medium->channels, 0, sizeof medium->channels);
    for (size_t channel = 0; channel < channels; channel++) {
        medium->channels[channel >= WK_TINT && !tinted ? channel + 3 : channel] =
            (float *)renderer->nodes.data + channel * nodes;
    }
    return true;
}

wick_status wk_lay_out_medium(wk_renderer *renderer, const wk_fire *fire, const wk_moment *moment, wick_error *error)
{
    wk_medium *medium = &renderer->shot.medium;
    medium->brick_count = 0;
    wk_to_floats(wk_triple(&renderer->look->smoke_color, moment), medium->albedo);
    for (int channel = 0; channel < 3; channel++) {
        medium->soak[channel] = wk_has_photons(renderer->scene) && fire != NULL ? 0 : medium->albedo[channel];
    }
    if (fire == NULL) {
        return WICK_OK;
    }
    if (!wk_reserve(&renderer->machine->budget, &renderer->glow, 3 * sizeof *medium->glow)) {
        return wk_fire_too_large(fire, error);
    }
    set_look(renderer, fire->voxel_size, moment);
    const wk_vector air = wk_minus(wk_from_floats(fire->step.wind), wk_from_floats(renderer->shot.camera_velocity));
    const double unblurred = renderer->shot.layers[WK_MOTION_LAYER] != NULL ? 1 : 0;
    medium->blurred = renderer->shutter > 0;
    medium->sweep_per_speed = (float)((medium->blurred ? renderer->shutter : unblurred) / fire->voxel_size);
    wk_to_floats(wk_times(air, (double)medium->sweep_per_speed), medium->sweep_of_air);
    medium->grid = fire->step.grid;
    medium->tint = fire->step.layout.tint;
    medium->floor = fire->step.floor;
    if (!list_bricks(renderer, fire->voxel_size)) {
        return wk_fire_too_large(fire, error);
    }
    if (medium->brick_count == 0) {
        return WICK_OK;
    }
    double blocks = (double)medium->block_counts[0] * medium->block_counts[1] * medium->block_counts[2];
    if (blocks > MOST_BLOCKS) {
        return WK_FAIL(error, WICK_OUT_OF_MEMORY,
                       "the fire is spread over too large a box to render; raise fire.voxel_size or give fire.bounds");
    }
    return index_bricks(renderer, (int)blocks) && reserve_nodes(renderer) ? WICK_OK : wk_fire_too_large(fire, error);
}
