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

void wk_tabulate_colors(wk_renderer *renderer)
{
    for (int entry = 0; entry <= WK_GLOW_ENTRIES; entry++) {
        wk_to_floats(wk_color_of(&renderer->scene->fire.look, kelvin_of_entry(entry)), renderer->colors[entry]);
    }
}

static void set_look(wk_renderer *renderer, double voxel_size, const wk_moment *moment)
{
    const wk_look *look = renderer->look;
    wk_medium *medium = &renderer->shot.medium;
    double brightness = wk_number(&look->brightness, moment);
    double contrast = wk_number(&look->contrast, moment);
    int first_glowing = WK_GLOW_ENTRIES;
    for (int entry = WK_GLOW_ENTRIES; entry >= 0; entry--) {
        float strength = (float)fmin(wk_glow_strength(brightness, contrast, kelvin_of_entry(entry)), LARGEST_GLOW);
        for (int channel = 0; channel < 3; channel++) {
            medium->glow[channel][entry] = strength * renderer->colors[entry][channel];
            first_glowing = medium->glow[channel][entry] > 0 ? entry : first_glowing;
        }
    }
    /* Still air never glows, whatever the graph says: it would show the outline of the tiles. */
    medium->air_k = (float)renderer->scene->fire.air_temperature;
    medium->glow_from_k = fmaxf((float)kelvin_of_entry(wk_max(first_glowing - 1, 0)), medium->air_k);
    medium->voxel_size = (float)voxel_size;
    medium->extinction_per_soot = (float)(wk_number(&look->smoke_density, moment) * voxel_size);
    medium->edge = medium->extinction_per_soot * (float)wk_number(&look->edge, moment);
    medium->rim = (float)wk_number(&look->rim, moment);
    medium->gas_glow = (float)(wk_number(&look->gas_glow, moment) * voxel_size);
    medium->anisotropy = (float)wk_number(&look->anisotropy, moment);
}

/* Whether any occupied voxel lies among the nodes of the tile's brick. */
static bool needs_brick(const wk_grid *grid, const wk_tile *tile)
{
    for (int way = 0; way < 27; way++) {
        const wk_gas_notes *notes = wk_gas_notes_of(&grid->tiles[tile->near[way]]);
        const int away[3] = {way % 3 - 1, way / 3 % 3 - 1, way / 9 - 1};
        bool reaches = notes->occupied;
        for (int axis = 0; axis < 3; axis++) {
            reaches &=
                away[axis] * WK_SIDE + notes->high[axis] >= -2 && away[axis] * WK_SIDE + notes->low[axis] <= WK_SIDE;
        }
        if (reaches) {
            return true;
        }
    }
    return false;
}

static void list_bricks(wk_medium *medium, double voxel_size)
{
    int last_tile[3] = {INT32_MIN, INT32_MIN, INT32_MIN};
    medium->first_tile[0] = medium->first_tile[1] = medium->first_tile[2] = INT32_MAX;
    medium->brick_count = 0;
    for (int index = 0; index < medium->grid->count; index++) {
        const wk_tile *tile = wk_tile_in_order(medium->grid, index);
        if (medium->blurred || needs_brick(medium->grid, tile)) {
            medium->bricks[++medium->brick_count] = (wk_brick){.slot = medium->grid->order[index]};
            for (int axis = 0; axis < 3; axis++) {
                medium->first_tile[axis] = wk_min(medium->first_tile[axis], tile->at[axis]);
                last_tile[axis] = wk_max(last_tile[axis], tile->at[axis]);
            }
        }
    }
    for (int axis = 0; axis < 3 && medium->brick_count > 0; axis++) {
        int tiles = last_tile[axis] + 1 - medium->first_tile[axis];
        medium->block_counts[axis] = tiles / WK_SIDE + 1;
        medium->origin[axis] = (float)((medium->first_tile[axis] * WK_SIDE - 0.5) * voxel_size);
        medium->low[axis] = axis == 2 && medium->floor && medium->first_tile[2] == 0 ? 0.5f : 0;
        medium->high[axis] = (float)(tiles * WK_SIDE);
    }
}

static bool index_bricks(wk_renderer *renderer, size_t blocks)
{
    wk_medium *medium = &renderer->shot.medium;
    wk_budget *budget = &renderer->machine->budget;
    if (!wk_reserve(budget, &renderer->blocks, blocks * sizeof(int32_t))) {
        return false;
    }
    medium->blocks = memset(renderer->blocks.data, 0, blocks * sizeof(int32_t));
    int entries = WK_VOXELS;
    for (wk_brick *brick = medium->bricks + 1; brick <= medium->bricks + medium->brick_count; brick++) {
        const int32_t *at = medium->grid->tiles[brick->slot].at;
        int x = at[0] - medium->first_tile[0];
        int y = at[1] - medium->first_tile[1];
        int z = at[2] - medium->first_tile[2];
        int32_t *page = &medium->blocks[x / WK_SIDE + medium->block_counts[0] *
                                                          (y / WK_SIDE + medium->block_counts[1] * (z / WK_SIDE))];
        if (*page == 0) {
            *page = entries;
            entries += WK_VOXELS;
        }
        brick->entry = *page + wk_voxel(x % WK_SIDE, y % WK_SIDE, z % WK_SIDE);
    }
    if (!wk_reserve(budget, &renderer->pages, (size_t)entries * sizeof(int32_t))) {
        return false;
    }
    medium->pages = memset(renderer->pages.data, 0, (size_t)entries * sizeof(int32_t));
    return true;
}

static bool reserve_nodes(wk_renderer *renderer)
{
    wk_medium *medium = &renderer->shot.medium;
    const bool tinted = medium->tint != 0;
    const bool swept = medium->sweep_per_speed > 0;
    size_t channels = WK_TINT + (tinted ? 3U : 0U) + (swept ? 3U : 0U);
    size_t nodes = ((size_t)medium->brick_count + 1) * WK_BRICK_PITCH;
    if (!wk_reserve(&renderer->machine->budget, &renderer->nodes, channels * nodes * sizeof(float))) {
        return false;
    }
    for (size_t channel = 0; channel < channels; channel++) {
        medium->channels[channel >= WK_TINT && !tinted ? channel + 3 : channel] =
            memset((float *)renderer->nodes.data + channel * nodes, 0, WK_BRICK_PITCH * sizeof(float));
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
    set_look(renderer, fire->voxel_size, moment);
    if (!wk_reserve(&renderer->machine->budget, &renderer->bricks, ((size_t)fire->grid.count + 1) * sizeof(wk_brick))) {
        return wk_fire_too_large(fire, error);
    }
    const wk_vector air = wk_minus(wk_from_floats(fire->step.wind), wk_from_floats(renderer->shot.camera_velocity));
    const double unblurred = renderer->shot.layers[WK_MOTION_LAYER] != NULL ? 1 : 0;
    medium->blurred = renderer->shutter > 0;
    medium->sweep_per_speed = (float)((medium->blurred ? renderer->shutter : unblurred) / fire->voxel_size);
    wk_to_floats(wk_times(air, (double)medium->sweep_per_speed), medium->sweep_of_air);
    medium->grid = &fire->grid;
    medium->tint = fire->step.layout.tint;
    medium->floor = fire->step.floor;
    medium->bricks = renderer->bricks.data;
    list_bricks(medium, fire->voxel_size);
    if (medium->brick_count == 0) {
        return WICK_OK;
    }
    double blocks = (double)medium->block_counts[0] * medium->block_counts[1] * medium->block_counts[2];
    if (blocks > MOST_BLOCKS) {
        return WK_FAIL(error, WICK_OUT_OF_MEMORY,
                       "the fire is spread over too large a box to render; raise fire.voxel_size or give fire.bounds");
    }
    return index_bricks(renderer, (size_t)blocks) && reserve_nodes(renderer) ? WICK_OK : wk_fire_too_large(fire, error);
}
