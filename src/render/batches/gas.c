/* A gas's tiles as a few dense boxes, each a 3D texture. */
#include "compute/one_lane.h"
#include "fluid/refinement/whole.h"
#include "geometry/axes.h"
#include "light/blackbody.h"
#include "light/photons/sampling.h"
#include "light/sheet/args.h"
#include "light/solids/rays.h"
#include "render/batches/batches.h"

#include <string.h>

/* A box is halved, as in a k-d tree, while it is longer than the first in tiles, or is both larger than the second and
 * mostly empty. */
#define LONGEST_BOX 120
#define SMALL_BOX 256
#define SPARSEST 6

#define LOWEST_LAMP 0.3f /* the sine of the least elevation that shadows are cast from */

typedef struct gas_job {
    wick_batcher *batcher;
    const wk_gas *gas;
    wk_gas_look look;
    wk_tile_box tiles;
    int sides[3];
    uint16_t *texels;
} gas_job;

static const float (*colors_of(wick_batcher *batcher, const wk_gas *gas, int index))[WK_GLOW_COLORS + 1]
{
    float(*colors)[WK_GLOW_COLORS + 1] =
        (float(*)[WK_GLOW_COLORS + 1]) batcher->glow_colors.data + (ptrdiff_t)3 * index;
    for (int entry = 0; entry <= WK_GLOW_COLORS && index >= batcher->colored_gases; entry++) {
        const wk_vector color =
            wk_color_of(&gas->look, (double)WK_HOTTEST_GLOW * entry * entry / (WK_GLOW_COLORS * WK_GLOW_COLORS));
        for (int channel = 0; channel < 3; channel++) {
            colors[channel][entry] = (float)color.v[channel];
        }
    }
    batcher->colored_gases = wk_max(batcher->colored_gases, index + 1);
    return (const float(*)[WK_GLOW_COLORS + 1]) colors;
}

static wk_gas_look look_of(const wick_batcher *batcher, const wk_gas *gas)
{
    const wk_moment moment = wk_scene_moment(gas->voxels->instance->scene, batcher->time);
    const double side = gas->voxels->voxel_size;
    const double per_soot = wk_number(&gas->look.smoke_density, &moment) * side;
    wk_gas_look look = {.per_soot = (float)per_soot,
                        .edge = (float)(per_soot * wk_number(&gas->look.edge, &moment)),
                        .rim = (float)wk_number(&gas->look.rim, &moment),
                        .emissivity = (float)wk_emissivity(&gas->look, &moment),
                        .gas_glow = (float)(wk_number(&gas->look.gas_glow, &moment) * side),
                        .per_tint = (float)side * batcher->gain,
                        .gain = batcher->gain,
                        .air_k = (float)gas->air_k,
                        .brightness = (float)wk_gas_brightness(gas, &moment) * batcher->gain,
                        .contrast = (float)wk_number(&gas->look.contrast, &moment)};
    wk_to_floats(wk_triple(&gas->look.smoke_color, &moment), look.albedo);
    return look;
}

/* Beyond the fine tiles, gas is too cool to glow. */
static void spread_tile(const void *argument, int item, void *scratch)
{
    const gas_job *job = argument;
    const wk_fire *voxels = job->gas->voxels;
    const wk_layout *layout = &voxels->step.layout;
    const int across[2] = {job->sides[0] / WK_SIDE, job->sides[1] / WK_SIDE};
    const int place[3] = {item % across[0], item / across[0] % across[1], item / (across[0] * across[1])};
    wk_spread_args args = {.look = &job->look,
                           .grid = &voxels->grid,
                           .planes = job->batcher->planes.data,
                           .sheet_texels = job->texels + 4 * (ptrdiff_t)job->sides[0] * job->sides[1] * job->sides[2],
                           .moments = (wk_emission_moments *)job->batcher->moments.data + item};
    int32_t at[3];
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = job->tiles.low[axis] + place[axis];
        args.corner[axis] = WK_SIDE * place[axis];
        args.sides[axis] = job->sides[axis];
    }
    const int slot = wk_grid_find(wk_outline_of(voxels), at);
    wk_whole_tile *tile = scratch;
    if (slot != 0) {
        wk_open_whole_tile(tile, voxels, wk_tile_at(wk_outline_of(voxels), slot));
        args.soot = wk_whole_channel(tile, WK_SOOT);
    }
    for (int part = 0; part < WK_DYE_CHANNELS && layout->dye != 0; part++) {
        args.dye[part] =
            slot != 0 ? wk_whole_channel(tile, layout->dye + part) : wk_channel(voxels->grid.tiles, WK_SOOT);
    }
    if (slot != 0 && tile->own != NULL) {
        args.heat = wk_channel(tile->own, job->gas->has_sheet ? WK_SEEN_HEAT : WK_HEAT);
        args.sheet = job->gas->has_sheet ? tile->own : NULL;
        args.floor = voxels->step.floor && at[2] == 0;
        for (int channel = 0; channel < 3 && layout->tint != 0 && !job->gas->has_sheet; channel++) {
            args.tint[channel] = wk_channel(tile->own, layout->tint + channel);
        }
    }
    voxels->machine->table->tasks[WK_KERNEL_spread_tile](&args, 0, NULL);
}

/* From the batcher's origin. */
static real3 point_at(const gas_job *job, real3 voxel)
{
    float corner[3];
    const double side = job->gas->voxels->voxel_size;
    for (int axis = 0; axis < 3; axis++) {
        corner[axis] =
            (float)(job->gas->offset.v[axis] - job->batcher->origin.v[axis] + side * WK_SIDE * job->tiles.low[axis]);
    }
    return along3(splat3(corner), voxel, (float)side);
}

static void find_lamps(const gas_job *job, real3 middle, wk_texel_light_args *args)
{
    const wick_batcher *batcher = job->batcher;
    const wk_moment moment = wk_scene_moment(batcher->scene, batcher->time);
    const float anisotropy = (float)wk_number(&job->gas->look.anisotropy, &moment);
    real3 sum = zero3();
    real3 toward = make3(0, 0, 1);
    float brightest = 0;
    for (int index = 0; index < batcher->lamp_count; index++) {
        const wk_lamp *lamp = (const wk_lamp *)batcher->lamps.data + index;
        const light_sample light = toward_lamp(lamp, middle);
        const real3 arriving = times3(splat3(lamp->intensity), light.strength * batcher->gain);
        sum = along3(sum, arriving,
                     henyey_greenstein(dot3(sight_line(&batcher->camera, middle), light.toward.direction), anisotropy));
        toward = sum3(arriving) > brightest ? light.toward.direction : toward;
        brightest = maximum(brightest, sum3(arriving));
    }
    args->path = 1 / at_least(toward.z, LOWEST_LAMP);
    args->slant[0] = toward.x * args->path;
    args->slant[1] = toward.y * args->path;
    memcpy(args->lamps, &sum, sizeof sum);
    wk_to_floats(wk_times(wk_from_floats(batcher->ambient), (double)batcher->gain), args->ambient);
}

/* Lights the texels, and gives the batch its lamp. */
static void light_box(const gas_job *job, real3 middle, wick_batch *batch)
{
    const wk_fire *voxels = job->gas->voxels;
    const wick_scene *scene = voxels->instance->scene;
    double sums[7] = {0};
    for (int item = 0; item < (int)wk_tiles_in(job->tiles); item++) {
        const wk_emission_moments *own = (const wk_emission_moments *)job->batcher->moments.data + item;
        for (int axis = 0; axis < 3; axis++) {
            sums[axis] += (double)own->light[axis];
            sums[3 + axis] += (double)own->place[axis];
        }
        sums[6] += (double)own->square;
    }
    const double weight = fmax(sums[0] + sums[1] + sums[2], 1e-30);
    const wk_vector centre = wk_times(wk_from_doubles(sums + 3), 1 / weight);
    const wk_vector light = wk_times(wk_from_doubles(sums), wk_has_photons(scene) ? scene->render.photons.strength : 0);
    float escaping = 1;
    wk_texel_light_args args = {.look = &job->look,
                                .planes = job->batcher->planes.data,
                                .work = job->batcher->layers.data,
                                .texels = job->texels,
                                .escaping = &escaping,
                                .sides = {job->sides[0], job->sides[1], job->sides[2]},
                                .dyed = voxels->step.layout.dye != 0,
                                .fire_spread = (float)fmax(sums[6] / weight - wk_dot(centre, centre), 1)};
    wk_to_floats(centre, args.fire_place);
    wk_to_floats(wk_times(light, 1 / (4 * WK_PI)), args.fire);
    find_lamps(job, middle, &args);
    wk_run(voxels->machine, voxels->machine->table->tasks[WK_KERNEL_light_texels], &args, 1);
    wk_to_floats(wk_times(light, (double)escaping * voxels->voxel_size * voxels->voxel_size), batch->light);
    wk_set_position(job->batcher, point_at(job, splat3(args.fire_place)), batch->light_position);
    batch->light_radius = square_root(args.fire_spread) * (float)voxels->voxel_size;
}

static void set_matrix(const gas_job *job, float to_voxels[16])
{
    const double side = job->gas->voxels->voxel_size;
    for (ptrdiff_t axis = 0; axis < 3; axis++) {
        to_voxels[4 * axis + axis] = (float)(1 / side);
        wk_to_scene_axes(job->batcher->axes, to_voxels + 4 * axis);
        to_voxels[12 + axis] = (float)(-job->gas->offset.v[axis] / side - WK_SIDE * job->tiles.low[axis]);
    }
    to_voxels[15] = 1;
}

/* The corners are those of the part that the gas fills, in voxels. */
static void set_corners(const gas_job *job, const float ends[2][3], wick_vertex vertices[8], wk_gas_box *box)
{
    const wk_camera *camera = &job->batcher->camera;
    for (int corner = 0; corner < 8; corner++) {
        const real3 point = point_at(job, make3(ends[corner & 1][0], ends[corner >> 1 & 1][1], ends[corner >> 2][2]));
        vertices[corner] = (wick_vertex){0};
        wk_set_position(job->batcher, point, vertices[corner].position);
        if (corner == 0 || corner == 7) {
            const real3 sight = sight_line(camera, point);
            const unsigned away = (corner == 0 ? sight.x < 0 : sight.x > 0) |
                                  (unsigned)(corner == 0 ? sight.y < 0 : sight.y > 0) << 2 |
                                  (unsigned)(corner == 0 ? sight.z < 0 : sight.z > 0) << 4;
            box->far_sides |= away << corner / 7;
        }
    }
}

static void add_box(gas_job *job, wk_tile_box tiles, const wk_box *extent)
{
    wick_batcher *batcher = job->batcher;
    const double side = job->gas->voxels->voxel_size;
    const size_t count = (size_t)wk_tiles_in(tiles) * WK_VOXELS;
    float ends[2][3];
    job->tiles = tiles;
    for (int axis = 0; axis < 3; axis++) {
        const double corner = job->gas->offset.v[axis] / side + WK_SIDE * tiles.low[axis];
        job->sides[axis] = WK_SIDE * (tiles.high[axis] + 1 - tiles.low[axis]);
        ends[0][axis] = (float)wk_clamp(extent->low.v[axis] / side - corner, 0, job->sides[axis]);
        ends[1][axis] = (float)wk_clamp(extent->high.v[axis] / side - corner, 0, job->sides[axis]);
    }
    wk_budget *budget = &batcher->budget;
    batcher->full = batcher->full ||
                    !wk_grow(budget, &batcher->halves, (batcher->half_count + 8 * count) * sizeof(uint16_t)) ||
                    !wk_reserve(budget, &batcher->planes, WK_PLANES * count * sizeof(float)) ||
                    !wk_reserve(budget, &batcher->layers, 3 * (size_t)wk_bordered_layer(job->sides) * sizeof(float)) ||
                    !wk_reserve(budget, &batcher->moments, count / WK_VOXELS * sizeof(wk_emission_moments));
    wk_gas_box *box = WK_EXTEND(batcher, boxes, wk_gas_box, 1);
    wick_vertex *vertices = WK_EXTEND(batcher, vertices, wick_vertex, 8);
    if (vertices == NULL) {
        return;
    }
    const real3 middle = point_at(job, blend3(splat3(ends[0]), splat3(ends[1]), 0.5f));
    *box = (wk_gas_box){{WICK_BLEND_VOLUME, .texture = {-1, {job->sides[0], job->sides[1], 2 * job->sides[2]}, 1, NULL},
                         .distance = projected(&batcher->camera, middle).distance},
                        .first_vertex = batcher->vertices.count - 8,
                        .first_half = batcher->half_count};
    job->texels = (uint16_t *)batcher->halves.data + batcher->half_count;
    batcher->half_count += 8 * count;
    set_matrix(job, box->batch.to_voxels);
    set_corners(job, (const float(*)[3])ends, vertices, box);
    wk_run(job->gas->voxels->machine, spread_tile, job, (int)wk_tiles_in(tiles));
    light_box(job, middle, &box->batch);
}

static bool shows(const wk_gas *gas, const wk_tile *tile, wk_tile_box within)
{
    bool found = gas->body != NULL || wk_tile_info_of(tile)->occupied;
    for (int axis = 0; axis < 3; axis++) {
        found &= tile->at[axis] >= within.low[axis] && tile->at[axis] <= within.high[axis];
    }
    return found;
}

static void add_boxes(gas_job *job, wk_tile_box within, const wk_box *extent)
{
    const wk_grid *grid = wk_outline_of(job->gas->voxels);
    wk_tile_box tiles = wk_no_tiles();
    int count = 0;
    for (int index = 0; index < grid->count; index++) {
        const wk_tile *tile = wk_tile_in_order(grid, index);
        if (shows(job->gas, tile, within)) {
            tiles = wk_joined_tiles(
                tiles, (wk_tile_box){{tile->at[0], tile->at[1], tile->at[2]}, {tile->at[0], tile->at[1], tile->at[2]}});
            count++;
        }
    }
    if (count == 0 || job->batcher->full) {
        return;
    }
    int longest = 0;
    for (int axis = 1; axis < 3; axis++) {
        longest = tiles.high[axis] - tiles.low[axis] > tiles.high[longest] - tiles.low[longest] ? axis : longest;
    }
    if (tiles.high[longest] - tiles.low[longest] < LONGEST_BOX &&
        wk_tiles_in(tiles) <= wk_max(SMALL_BOX, SPARSEST * count)) {
        add_box(job, tiles, extent);
        return;
    }
    wk_tile_box upper = tiles;
    tiles.high[longest] = (tiles.low[longest] + tiles.high[longest]) >> 1;
    upper.low[longest] = tiles.high[longest] + 1;
    add_boxes(job, tiles, extent);
    add_boxes(job, upper, extent);
}

void wk_batch_gas(wick_batcher *batcher, const wk_gas *gas, int index)
{
    const size_t bytes = 3 * (size_t)(1 + batcher->scene->volumes.count) * sizeof(float[WK_GLOW_COLORS + 1]);
    batcher->full = batcher->full || !wk_reserve(&batcher->budget, &batcher->glow_colors, bytes);
    if (batcher->full) {
        return;
    }
    gas_job job = {batcher, gas, .look = look_of(batcher, gas)};
    job.look.colors = colors_of(batcher, gas, index);
    wk_box extent = wk_empty_box();
    if (gas->body == NULL) {
        wk_include_gas(gas->voxels, &extent);
    } else {
        extent = (wk_box){extent.high, extent.low};
    }
    wk_tile_box within;
    for (int axis = 0; axis < 3; axis++) {
        const double tile = WK_SIDE * gas->voxels->voxel_size;
        within.low[axis] = (int)wk_clamp(floor((extent.low.v[axis] - gas->offset.v[axis]) / tile + 0.01), -1e9, 1e9);
        within.high[axis] = (int)wk_clamp(floor((extent.high.v[axis] - gas->offset.v[axis]) / tile - 0.01), -1e9, 1e9);
    }
    add_boxes(&job, within, &extent);
}
