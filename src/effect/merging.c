/* Each new voxel takes the mean of each gas over its own extent, so nothing is gained or lost at any resolution. */
#include "effect/effect.h"
#include "geometry/affine.h"
#include "light/blackbody.h"
#include "light/media/scattering.h"

#include <string.h>

#define CHEAP_SIDE 256.0 /* a gas may be refined for another's sake until its box has this many voxels, cubed */
#define FIRE_SPAN 8.0    /* times its source's size: a guess at a fire's box that holds for every frame */
#define FARTHEST_TILE (WK_FARTHEST_VOXEL * 16.0)
#define GLOW_STEPS 512
#define HOTTEST 20000.0 /* kelvin */

/* What is resampled. Those that are no amounts are weighted, as the renderer weights the temperature. */
enum {
    EXTINCTION,
    HEATED, /* 1 where there is a temperature */
    HEAT,   /* above the first gas's air, times the extinction and the gas's glow */
    MASS,
    MOMENTUM,
    TINT = MOMENTUM + 3,
    SCATTERING = TINT + 3,
    FURTHER = SCATTERING + 3, /* one for each of `export.grids` */
    QUANTITIES = FURTHER + WK_MOST_GRIDS
};

typedef struct gas_input {
    const wk_gas *gas;
    wk_tile_box tiles;
    double ratio, shift[3]; /* from the new lattice to its own, in voxels */
    float per_soot, gas_glow, edge, emissivity, albedo[3];
    float glow[GLOW_STEPS + 1][3]; /* by the square root of the temperature */
} gas_input;

typedef struct merging {
    const wk_merger *merger;
    const wk_list *grids;
    const gas_input *sources;
    int count;
    bool adds_glow; /* whether the tint makes up for what the first gas's look does not give */
    wk_export_conditions now;
    float air_k;
} merging;

typedef struct workspace {
    float read[QUANTITIES][WK_VOXELS], one[QUANTITIES][WK_VOXELS], all[QUANTITIES][WK_VOXELS];
    float weight[WK_VOXELS], heaviest[WK_VOXELS], kelvin[WK_VOXELS], emission[3][WK_VOXELS];
    wk_whole_tile whole;
} workspace;

_Static_assert(sizeof(workspace) <= WK_SCRATCH_BYTES, "the workspace must fit");

static wk_vector greatest_scale(const wk_volume_settings *volume)
{
    const wk_value *scale = &volume->body.scale;
    return (wk_vector){{wk_greatest(scale, 0), wk_greatest(scale, 1), wk_greatest(scale, 2)}};
}

/* Its voxels' least side in any file, and the least that it could bear being refined to. */
static void range_of_sides(const wk_volume_settings *volume, double *finest, double *bearable)
{
    const wk_vector scale = greatest_scale(volume);
    const wk_vector sides = wk_minus(volume->box.high, volume->box.low);
    double coarsest = 0;
    double room = 1;
    *finest = HUGE_VAL;
    for (int file = 0; file <= (volume->last_frame - volume->lowest_frame) / volume->frame_step; file++) {
        const double side = wk_voxel_in_world(volume, volume->lattices[file].voxel_size, scale);
        *finest = side > 0 ? fmin(*finest, side) : *finest;
        coarsest = fmax(coarsest, side);
    }
    for (int axis = 0; axis < 3; axis++) {
        room *= fmax(sides.v[axis], 0) * fabs(scale.v[axis]);
    }
    *bearable = fmin(coarsest, wk_power(room, 1.0 / 3) / CHEAP_SIDE);
}

/* The corner of one of the first voxels that it has, at frame 1. */
static wk_vector first_corner(const wick_scene *scene, const wk_volume_settings *volume)
{
    const wk_frame place = wk_body_transform(&volume->body, wk_frame_time(scene, 1));
    const wk_volume_lattice *lattice = volume->lattices;
    while (lattice->voxel_size == 0 &&
           lattice - volume->lattices < (volume->last_frame - volume->lowest_frame) / volume->frame_step) {
        lattice++;
    }
    return wk_point_in(&place, wk_from_file_space(volume, lattice->corner));
}

/* That of the finest gas, unless another would then be too large. With a fire, it starts at the scene's origin. */
static void choose_lattice(wk_merger *merger, const wick_scene *scene)
{
    const wk_volume_settings *volumes = scene->volumes.items;
    double finest = scene->has_fire ? scene->fire.voxel_size : HUGE_VAL;
    double bearable = scene->has_fire ? fmin(finest, FIRE_SPAN * scene->source_size / CHEAP_SIDE) : 0;
    wk_vector corner = {{0}};
    for (int index = 0; index < scene->volumes.count; index++) {
        const wk_volume_settings *volume = &volumes[volumes[index].by_name];
        double sides[2];
        range_of_sides(volume, &sides[0], &sides[1]);
        corner = sides[0] < finest && !scene->has_fire ? first_corner(scene, volume) : corner;
        finest = fmin(finest, sides[0]);
        bearable = fmax(bearable, sides[1]);
    }
    const bool given = !scene->has_fire && wk_given(&scene->fire.item, "voxel_size");
    const double side = given || !isfinite(finest) ? scene->fire.voxel_size : fmax(finest, bearable);
    merger->voxel_size = side;
    for (int axis = 0; axis < 3; axis++) {
        const double rest = corner.v[axis] - side * floor(corner.v[axis] / side + 0.500001);
        merger->origin.v[axis] = fabs(rest) > 1e-6 * side ? rest : 0;
    }
}

static double snapped(double number, double tolerance)
{
    return fabs(number - floor(number + 0.5)) < tolerance ? floor(number + 0.5) : number;
}

static void describe(gas_input *input, const merging *args, const wk_moment *moment, bool raw_density)
{
    const wk_look *look = &input->gas->look;
    const wk_fire *voxels = input->gas->voxels;
    const double ratio = args->merger->voxel_size / voxels->voxel_size;
    input->ratio = fabs(ratio - 1) < 1e-6 ? 1 : ratio;
    for (int axis = 0; axis < 3; axis++) {
        input->shift[axis] =
            snapped((args->merger->origin.v[axis] - input->gas->offset.v[axis]) / voxels->voxel_size, 1e-3);
    }
    input->per_soot = raw_density ? 1 : (float)wk_number(&look->smoke_density, moment);
    input->gas_glow =
        (float)(wk_number(&look->gas_glow, moment) / (raw_density ? wk_number(&look->smoke_density, moment) : 1)) +
        1e-9f;
    input->edge = input->per_soot * (float)wk_number(&look->edge, moment);
    input->emissivity = (float)wk_emissivity(look, moment);
    wk_to_floats(wk_triple(&look->smoke_color, moment), input->albedo);
    for (int step = 0; step <= GLOW_STEPS && args->adds_glow; step++) {
        const double kelvin = HOTTEST * step * step / (GLOW_STEPS * GLOW_STEPS);
        const double strength =
            wk_glow_strength(wk_gas_brightness(input->gas, moment), wk_number(&look->contrast, moment), kelvin);
        wk_to_floats(wk_times(wk_color_of(look, kelvin), fmin(strength, 1e12)), input->glow[step]);
    }
}

/* How far past its own faces a voxel counts: a coarse one is a tent, so that finer voxels do not show it as a block. */
static double overhang(const gas_input *input)
{
    return input->ratio < 1 ? 0.5 : 0;
}

/* The share of a voxel that lies before a point, `past` its centre. */
static double share_before(const gas_input *input, double past)
{
    if (input->ratio >= 1) {
        return wk_clamp(past + 0.5, 0, 1);
    }
    past = wk_clamp(past, -1, 1);
    return 0.5 + past - 0.5 * past * fabs(past);
}

static bool add_tiles(wk_grid *grid, gas_input *input)
{
    const wk_grid *from = wk_outline_of(input->gas->voxels);
    input->tiles = wk_no_tiles();
    for (int index = 0; index < from->count; index++) {
        const wk_tile *tile = wk_tile_in_order(from, index);
        wk_tile_box box;
        int32_t at[3];
        if (input->gas->body == NULL && !wk_tile_info_of(tile)->occupied) {
            continue;
        }
        for (int axis = 0; axis < 3; axis++) {
            const double low = WK_SIDE * tile->at[axis] - input->shift[axis] - overhang(input);
            const double high = low + WK_SIDE + 2 * overhang(input);
            box.low[axis] = (int)wk_clamp(floor(low / input->ratio / WK_SIDE), -FARTHEST_TILE, FARTHEST_TILE);
            box.high[axis] = (int)wk_clamp(ceil(high / input->ratio / WK_SIDE) - 1, -FARTHEST_TILE, FARTHEST_TILE);
            input->tiles.low[axis] = wk_min(input->tiles.low[axis], tile->at[axis]);
            input->tiles.high[axis] = wk_max(input->tiles.high[axis], tile->at[axis]);
        }
        EACH_TILE_IN (at, box) {
            if (wk_grid_touch(grid, at) == 0) {
                return false;
            }
        }
    }
    return true;
}

static void read_grid(const merging *args, const gas_input *input, wk_whole_tile *tile, int meaning, int channel,
                      int axis, float *out)
{
    if (input->gas->body == NULL) {
        wk_read_fire(tile, &args->now, meaning, axis, out);
    } else {
        memcpy(out, wk_channel(tile->own, channel + axis), WK_VOXELS * sizeof *out);
    }
}

static void read_tile(const merging *args, const gas_input *input, wk_whole_tile *tile, float (*out)[WK_VOXELS])
{
    read_grid(args, input, tile, WK_GRID_DENSITY, WK_SOOT, 0, out[EXTINCTION]);
    read_grid(args, input, tile, WK_GRID_TEMPERATURE, WK_VOLUME_KELVIN, 0, out[HEAT]);
    for (int axis = 0; axis < 3; axis++) {
        read_grid(args, input, tile, WK_GRID_VELOCITY, WK_VELOCITY, axis, out[MOMENTUM + axis]);
        read_grid(args, input, tile, WK_GRID_FLAME_COLOR, WK_VOLUME_TINT, axis, out[TINT + axis]);
        if (input->gas->body == NULL) {
            wk_read_fire(tile, &args->now, WK_GRID_SMOKE_COLOR, axis, out[SCATTERING + axis]);
        }
    }
    for (int index = 0; index < args->grids->count; index++) {
        const int meaning = ((const wk_choice *)args->grids->items)[index].meaning;
        memset(out[FURTHER + index], 0, sizeof out[0]);
        if (wk_is_further_grid(meaning)) {
            read_grid(args, input, tile, meaning, wk_export_channel(index), 0, out[FURTHER + index]);
        }
    }
    for (int voxel = 0; voxel < WK_VOXELS; voxel++) {
        const float extinction = out[EXTINCTION][voxel] *= input->per_soot;
        const float glow = out[HEAT][voxel] + out[TINT][voxel] + out[TINT + 1][voxel] + out[TINT + 2][voxel];
        out[HEATED][voxel] = out[HEAT][voxel] > 0 ? 1 : 0;
        out[HEAT][voxel] = out[HEATED][voxel] * (out[HEAT][voxel] - args->air_k) * (extinction + input->gas_glow);
        out[MASS][voxel] = extinction + (glow > 0 ? input->gas_glow : 0);
        for (int axis = 0; axis < 3; axis++) {
            out[MOMENTUM + axis][voxel] *= out[MASS][voxel];
            out[SCATTERING + axis][voxel] =
                extinction * (input->gas->body == NULL ? out[SCATTERING + axis][voxel] : input->albedo[axis]);
        }
    }
}

/* Adds to `to` along the slowest axis, and makes that the fastest; so three calls resample all three. */
static void resample_axis(float weights[WK_SIDE][WK_SIDE], const float *from, float *to)
{
    for (int place = 0; place < WK_SIDE * WK_SIDE; place++) {
        const int made = place / WK_SIDE;
        const int read = place % WK_SIDE;
        for (int row = 0; row < WK_SIDE * WK_SIDE && weights[made][read] != 0; row++) {
            to[WK_SIDE * row + made] += weights[made][read] * from[WK_SIDE * WK_SIDE * read + row];
        }
    }
}

static void add_tile(const merging *args, const gas_input *input, const wk_tile *from, const wk_tile *to,
                     workspace *work)
{
    float weights[3][WK_SIDE][WK_SIDE];
    for (int index = 0; index < 3 * WK_SIDE * WK_SIDE; index++) {
        const int axis = wk_coordinate(index, 2);
        const int made = wk_coordinate(index, 1);
        const int read = wk_coordinate(index, 0);
        const double past = (WK_SIDE * to->at[axis] + made) * input->ratio + input->shift[axis] -
                            (WK_SIDE * from->at[axis] + read + 0.5);
        weights[axis][made][read] =
            (float)((share_before(input, past + input->ratio) - share_before(input, past)) / input->ratio);
    }
    wk_open_whole_tile(&work->whole, input->gas->voxels, from);
    read_tile(args, input, &work->whole, work->read);
    for (int quantity = 0; quantity < FURTHER + args->grids->count; quantity++) {
        float between[2][WK_VOXELS] = {{0}};
        resample_axis(weights[2], work->read[quantity], between[0]);
        resample_axis(weights[1], between[0], between[1]);
        resample_axis(weights[0], between[1], work->one[quantity]);
    }
}

/* Leaves one gas's quantities in `one`; false if it has none there. */
static bool resample(const merging *args, const gas_input *input, const wk_tile *to, workspace *work)
{
    const wk_grid *grid = wk_outline_of(input->gas->voxels);
    wk_tile_box box;
    int32_t at[3];
    bool found = false;
    for (int axis = 0; axis < 3; axis++) {
        const double low = WK_SIDE * to->at[axis] * input->ratio + input->shift[axis];
        box.low[axis] = (int)wk_clamp(floor((low - overhang(input)) / WK_SIDE), input->tiles.low[axis], INT32_MAX);
        box.high[axis] = (int)wk_clamp(ceil((low + WK_SIDE * input->ratio + overhang(input)) / WK_SIDE) - 1, -INT32_MAX,
                                       input->tiles.high[axis]);
    }
    EACH_TILE_IN (at, box) {
        const int slot = wk_grid_find(grid, at);
        if (slot != 0) {
            memset(work->one, 0, found ? 0 : (size_t)(FURTHER + args->grids->count) * sizeof work->one[0]);
            add_tile(args, input, &grid->tiles[slot], to, work);
            found = true;
        }
    }
    return found;
}

static float emission_of(const gas_input *input, float extinction, float kelvin, int channel)
{
    const float step = square_root(clamped(kelvin / (float)HOTTEST, 0, 0.9999f)) * GLOW_STEPS;
    const float glow =
        blend(input->glow[(int)step][channel], input->glow[(int)step + 1][channel], step - (float)(int)step);
    const float sooty = glowing_soot(extinction, extinction, input->edge, 0);
    return kelvin > (float)input->gas->air_k + 1 ? (input->emissivity * sooty + input->gas_glow) * glow : 0;
}

static void add_gas(const merging *args, const gas_input *input, workspace *work)
{
    for (int voxel = 0; voxel < WK_VOXELS; voxel++) {
        const float extinction = work->one[EXTINCTION][voxel];
        const float weight = extinction + (work->one[HEATED][voxel] > 0 ? input->gas_glow : 0);
        work->weight[voxel] += weight;
        work->heaviest[voxel] = maximum(work->heaviest[voxel], weight);
        for (int channel = 0; channel < 3 && args->adds_glow && weight > 0; channel++) {
            work->emission[channel][voxel] +=
                emission_of(input, extinction, args->air_k + work->one[HEAT][voxel] / weight, channel);
        }
    }
    for (int quantity = 0; quantity < FURTHER + args->grids->count; quantity++) {
        for (int voxel = 0; voxel < WK_VOXELS; voxel++) {
            work->all[quantity][voxel] += work->one[quantity][voxel];
        }
    }
}

static bool outshines(const merging *args, const workspace *work, int voxel, float kelvin)
{
    bool brighter = false;
    for (int channel = 0; channel < 3; channel++) {
        brighter |= emission_of(args->sources, work->all[EXTINCTION][voxel], kelvin, channel) >
                    1.001f * work->emission[channel][voxel];
    }
    return brighter;
}

/* The weighted mean. Where gases overlap it is lowered, if need be, until the blend glows no more than they did: a tint
 * can only add. */
static float merged_kelvin(const merging *args, const workspace *work, int voxel)
{
    if (work->all[HEATED][voxel] == 0) {
        return 0;
    }
    float high = at_least(args->air_k + work->all[HEAT][voxel] / work->weight[voxel], 0);
    if (!args->adds_glow || work->heaviest[voxel] > 0.99f * work->weight[voxel] ||
        !outshines(args, work, voxel, high)) {
        return high;
    }
    float low = args->air_k;
    for (int halving = 0; halving < 10; halving++) {
        const float middle = 0.5f * (low + high);
        *(outshines(args, work, voxel, middle) ? &high : &low) = middle;
    }
    return low;
}

static float merged_value(const merging *args, const workspace *work, int index, int axis, int voxel)
{
    const float(*all)[WK_VOXELS] = work->all;
    const float kelvin = work->kelvin[voxel];
    switch (((const wk_choice *)args->grids->items)[index].meaning) {
    case WK_GRID_DENSITY:
        return all[EXTINCTION][voxel];
    case WK_GRID_TEMPERATURE:
        return kelvin;
    case WK_GRID_VELOCITY:
        return all[MASS][voxel] > 0 ? all[MOMENTUM + axis][voxel] / all[MASS][voxel] : 0;
    case WK_GRID_SMOKE_COLOR:
        return all[EXTINCTION][voxel] > 0 ? all[SCATTERING + axis][voxel] / all[EXTINCTION][voxel] : 0;
    case WK_GRID_FLAME_COLOR: {
        const float wanted = work->emission[axis][voxel];
        const float lacking =
            wanted > 0 ? wanted - emission_of(args->sources, all[EXTINCTION][voxel], kelvin, axis) : 0;
        return all[TINT + axis][voxel] + (lacking > 1e-3f * wanted ? lacking : 0);
    }
    default:
        return all[FURTHER + index][voxel];
    }
}

static void merge_tile(const void *argument, int item, void *scratch)
{
    const merging *args = argument;
    const wk_tile *tile = wk_tile_in_order(&args->merger->grid, item);
    workspace *work = scratch;
    memset(work->all, 0, (size_t)(FURTHER + args->grids->count) * sizeof work->all[0]);
    memset(work->weight, 0, sizeof work->weight);
    memset(work->heaviest, 0, sizeof work->heaviest);
    memset(work->emission, 0, sizeof work->emission);
    for (const gas_input *input = args->sources; input < args->sources + args->count; input++) {
        if (resample(args, input, tile, work)) {
            add_gas(args, input, work);
        }
    }
    for (int voxel = 0; voxel < WK_VOXELS; voxel++) {
        work->kelvin[voxel] = merged_kelvin(args, work, voxel);
    }
    for (int index = 0, channel = 0; index < args->grids->count; index++) {
        const int components = wk_components_of_grid(((const wk_choice *)args->grids->items)[index].meaning);
        for (int axis = 0; axis < components; axis++, channel++) {
            for (int voxel = 0; voxel < WK_VOXELS; voxel++) {
                wk_channel(tile, channel)[voxel] = merged_value(args, work, index, axis, voxel);
                wk_tile_info_of(tile)->occupied |= wk_channel(tile, channel)[voxel] != 0;
            }
        }
    }
}

bool wk_merge_gases(wk_merger *merger, wick_effect *effect, bool raw_density)
{
    const wk_frame_gases *gases = &effect->extras->gases;
    const wick_scene *scene = effect->instance.scene;
    const wk_moment moment = wk_scene_moment(scene, effect->time);
    wk_budget *budget = &effect->machine.budget;
    merging args = {merger, &scene->export.grids, .count = gases->count, .air_k = (float)gases->gases->air_k};
    int channels = 0;
    for (int index = 0; index < args.grids->count; index++) {
        const int meaning = ((const wk_choice *)args.grids->items)[index].meaning;
        channels += wk_components_of_grid(meaning);
        args.adds_glow |= meaning == WK_GRID_FLAME_COLOR && gases->count > 1;
    }
    args.now = wk_export_conditions_at(scene, &moment);
    choose_lattice(merger, scene);
    if ((merger->grid.slots == 0 && !wk_grid_start(&merger->grid, budget, 0, channels)) ||
        !wk_reserve(budget, &merger->sources, (size_t)args.count * sizeof(gas_input))) {
        wk_grid_free(&merger->grid);
        return false;
    }
    wk_grid_clear(&merger->grid);
    gas_input *sources = merger->sources.data;
    for (int index = 0; index < args.count; index++) {
        sources[index].gas = &gases->gases[index];
        describe(&sources[index], &args, &moment, raw_density);
        if (!add_tiles(&merger->grid, &sources[index])) {
            return false;
        }
    }
    args.sources = sources;
    wk_parallel(effect->machine.pool, merge_tile, &args, merger->grid.count);
    return true;
}
