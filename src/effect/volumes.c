#include "effect/effect.h"

#include "geometry/affine.h"
#include "geometry/projection.h"
#include "light/sheet/sheet.h"

#include <string.h>

#define HOTTEST 20000.0f    /* kelvin */
#define MOST_REFINEMENT 3.0 /* along each axis, for a volume that is squashed along one */
#define FEWEST_ACROSS 128.0 /* voxels; `fire.voxel_size` makes no volume coarser than this */
#define SMALLEST_VOXEL 1e-9 /* metres; a volume that is scaled to less is gone */

void wk_include_volumes(const wick_scene *scene, double time, wk_box *box)
{
    for (int index = 0; index < scene->volumes.count; index++) {
        const wk_volume_settings *volume = (const wk_volume_settings *)scene->volumes.items + index;
        const wk_frame place = wk_body_transform(&volume->body, time);
        for (int corner = 0; corner < 8 && !wk_is_empty(&volume->box); corner++) {
            wk_include(box, wk_point_in(&place, wk_corner_of(&volume->box, corner)), (wk_vector){{0}});
        }
    }
}

double wk_voxel_in_world(const wk_volume_settings *volume, double side, wk_vector scale)
{
    const double least = fmin(fabs(scale.v[0]), fmin(fabs(scale.v[1]), fabs(scale.v[2])));
    const double mean = wk_power(fabs(scale.v[0] * scale.v[1] * scale.v[2]), 1.0 / 3);
    return side * volume->unit * fmax(least, mean / MOST_REFINEMENT);
}

/* One volume's frame on its way into tiles. */
typedef struct loading {
    wick_effect *effect;
    const wk_volume_settings *volume;
    wk_gas *gas;
    wk_frame place;
    wick_asset asked;
    wk_motion motion; /* of its body about the gas's offset, to be added to the velocity */
    int channel;      /* of a further grid; WK_SOOT for the usual ones */
} loading;

/* The file's own voxels are kept wherever the volume is put, unless it is turned. False if there are none. */
static bool choose_lattice(loading *args, const wk_volume_lattice *lattice)
{
    const wick_scene *scene = args->effect->instance.scene;
    const wk_volume_settings *volume = args->volume;
    const wk_moment moment = wk_scene_moment(scene, args->effect->time);
    const wk_vector scale = wk_triple(&volume->body.scale, &moment);
    double side = wk_voxel_in_world(volume, lattice->voxel_size, scale);
    if (!(side > SMALLEST_VOXEL) || wk_is_empty(&volume->box)) {
        return false;
    }
    if (!scene->has_fire && wk_given(&scene->fire.item, "voxel_size")) {
        const double width = wk_largest(wk_minus(volume->box.high, volume->box.low)) * wk_largest(scale);
        side = fmin(scene->fire.voxel_size, fmax(side, width / FEWEST_ACROSS));
    }
    wk_fire *voxels = args->gas->voxels;
    voxels->voxel_size = args->asked.wish.voxel_size = side;
    voxels->step.floor = volume->floor && args->place.axes[2].v[2] > 0.9999 * wk_length(args->place.axes[2]);
    /* Tiles count from near the gas, where floats are finest; or up from the floor. */
    const wk_vector corner = wk_point_in(&args->place, wk_from_file_space(volume, lattice->corner));
    const wk_vector away = wk_minus(wk_point_in(&args->place, wk_middle(&volume->box)), corner);
    for (int axis = 0; axis < 3; axis++) {
        const double tiles = axis == 2 && voxels->step.floor ? 0 : floor(away.v[axis] / (WK_SIDE * side));
        args->gas->offset.v[axis] = corner.v[axis] + tiles * WK_SIDE * side;
    }
    for (int from = 0; from < 3; from++) {
        const wk_vector unit = {{from == 0, from == 1, from == 2}};
        const wk_vector way = wk_turned_by(&args->place, wk_from_file_space(volume, unit));
        for (int axis = 0; axis < 3; axis++) {
            args->asked.wish.to_world[axis][from] = way.v[axis];
        }
        args->asked.wish.to_world[from][3] = args->place.origin.v[from] - args->gas->offset.v[from];
    }
    return true;
}

static const float *grid_named(const wick_asset *asset, const char *name)
{
    const size_t stride = asset->grid_stride > 0 ? asset->grid_stride : sizeof(wick_grid);
    for (int index = 0; index < asset->volume.grid_count; index++) {
        const wick_grid *grid = WICK_ELEMENT(const wick_grid, asset->volume.grids, stride, index);
        if (strcmp(grid->name, name) == 0) {
            return grid->values;
        }
    }
    return NULL;
}

typedef struct file_grids {
    const float *density, *temperature, *tint, *velocity;
} file_grids;

static void copy_voxel(const loading *args, const file_grids *grids, ptrdiff_t from, const wk_tile *tile, int voxel)
{
    const float per_unit = (float)(1 / args->volume->unit);
    const float density = grids->density != NULL ? at_least(grids->density[from], 0) : 0;
    const float kelvin = grids->temperature != NULL
                             ? clamped(grids->temperature[from] * (float)args->volume->temperature_unit, 0, HOTTEST - 1)
                             : 0;
    float all = density + kelvin;
    wk_channel(tile, WK_SOOT)[voxel] = density * per_unit;
    wk_channel(tile, WK_HEAT)[voxel] = at_least(kelvin - (float)args->gas->air_k, 0);
    wk_channel(tile, WK_VOLUME_KELVIN)[voxel] = kelvin;
    for (int axis = 0; axis < 3 && grids->tint != NULL; axis++) {
        all += wk_channel(tile, WK_VOLUME_TINT + axis)[voxel] = at_least(grids->tint[3 * from + axis], 0) * per_unit;
    }
    for (int axis = 0; axis < 3 && all > 0; axis++) {
        double speed = (double)args->motion.centre[axis];
        for (int other = 0; other < 3; other++) {
            const double at =
                (tile->at[other] * WK_SIDE + wk_coordinate(voxel, other) + 0.5) * args->asked.wish.voxel_size;
            const double in_file = grids->velocity != NULL ? (double)grids->velocity[3 * from + other] : 0;
            speed += args->asked.wish.to_world[axis][other] * in_file + (double)args->motion.gradient[axis][other] * at;
        }
        wk_channel(tile, WK_VELOCITY + axis)[voxel] = (float)speed;
    }
}

static bool copy_blocks(const loading *args, const wick_asset *asset)
{
    const wick_volume *from = &asset->volume;
    wk_grid *grid = &args->gas->voxels->grid;
    const file_grids grids = {grid_named(asset, "density"), grid_named(asset, "temperature"),
                              grid_named(asset, "flame_color"), grid_named(asset, "vel")};
    for (ptrdiff_t block = 0; block < from->block_count; block++) {
        const int32_t *corner = from->corners + 3 * block;
        const int slot = wk_grid_touch(grid, (int32_t[3]){corner[0] >> 3, corner[1] >> 3, corner[2] >> 3});
        if (slot == 0) {
            return false;
        }
        for (int index = 0; index < WK_VOXELS; index++) {
            const int voxel = wk_voxel(wk_coordinate(index, 2), wk_coordinate(index, 1), wk_coordinate(index, 0));
            if (args->channel == WK_SOOT) {
                copy_voxel(args, &grids, block * WK_VOXELS + index, &grid->tiles[slot], voxel);
            } else if (grids.density != NULL) {
                wk_channel(&grid->tiles[slot], args->channel)[voxel] =
                    at_least(grids.density[block * WK_VOXELS + index], 0);
            }
        }
    }
    return true;
}

static wick_status load(const loading *args, wick_error *error)
{
    const wick_loader *loader = args->effect->loader;
    wick_asset asset = args->asked;
    wick_error cause = {WICK_BAD_INPUT, "a scene with `volumes` needs a loader in its effect's options"};
    if (loader == NULL || loader->load(loader->context, &asset, &cause) != WICK_OK) {
        /* The file has just been read, so it only lacks a further grid. */
        return args->channel != WK_SOOT && cause.status == WICK_BAD_INPUT
                   ? WICK_OK
                   : WK_FAIL(error, cause.status, "%s", cause.message);
    }
    wk_take_look(&args->gas->look, &asset.volume.look);
    const bool copied = copy_blocks(args, &asset);
    if (loader->unload != NULL) {
        loader->unload(loader->context, &asset);
    }
    return copied ? WICK_OK : wk_gas_too_large(args->gas, error);
}

/* Each is asked for as if it were the smoke. */
static wick_status load_further_grids(loading args, wick_error *error)
{
    const wk_list *grids = &args.effect->instance.scene->export.grids;
    args.asked.wish.with_velocity = false;
    for (int index = 0; index < grids->count; index++) {
        const wk_choice *choice = (const wk_choice *)grids->items + index;
        if (wk_is_further_grid(choice->meaning)) {
            args.channel = wk_export_channel(index);
            args.asked.wish.density = choice->name;
            WK_TRY(load(&args, error));
        }
    }
    return WICK_OK;
}

static wick_status load_volume(wick_effect *effect, const wk_volume_settings *volume, bool exporting, wk_gas *gas,
                               wick_error *error)
{
    const wick_scene *scene = effect->instance.scene;
    const double number = volume->first_frame + fmax(floor(effect->time / wk_frame_time(scene, 1) + 0.5) - 1, 0);
    if (volume->numbered &&
        (number < volume->lowest_frame || number >= volume->last_frame + (double)volume->frame_step)) {
        return WICK_OK;
    }
    const int file = volume->numbered ? (int)((number - volume->lowest_frame) / volume->frame_step) : 0;
    loading args = {
        effect,
        volume,
        gas,
        wk_body_transform(&volume->body, effect->time),
        {.size = sizeof(wick_asset),
         .kind = WICK_VOLUME,
         .file = volume->file,
         .wish = {.number = volume->lowest_frame + file * volume->frame_step,
                  .density = volume->density,
                  .temperature = volume->temperature,
                  .velocity = volume->velocity,
                  .with_velocity = exporting || scene->render.shutter > 0 || scene->render.layers.count > 0}},
        .channel = WK_SOOT};
    if (!choose_lattice(&args, &volume->lattices[file])) {
        return WICK_OK;
    }
    if (exporting) {
        args.motion = wk_body_motion(&volume->body, effect->time, (double)WK_VELOCITY_DT, gas->offset);
    }
    WK_TRY(load(&args, error));
    return exporting ? load_further_grids(args, error) : WICK_OK;
}

static bool is_occupied(const wk_tile *tile, int voxel)
{
    const float *tint = wk_channel(tile, WK_VOLUME_TINT) + voxel;
    return wk_channel(tile, WK_SOOT)[voxel] + wk_channel(tile, WK_HEAT)[voxel] + tint[0] + tint[WK_VOXELS] +
               tint[WK_VOXELS + WK_VOXELS] >
           0;
}

static void note_occupied(const void *args, int item, void *scratch)
{
    (void)scratch;
    const wk_tile *tile = wk_tile_in_order(args, item);
    wk_tile_info *info = wk_tile_info_of(tile);
    memset(info->low, WK_SIDE, sizeof info->low);
    for (int voxel = 0; voxel < WK_VOXELS; voxel++) {
        if (!is_occupied(tile, voxel)) {
            continue;
        }
        for (int axis = 0; axis < 3; axis++) {
            const float speed = wk_channel(tile, WK_VELOCITY + axis)[voxel];
            info->low[axis] = (int8_t)wk_min(info->low[axis], wk_coordinate(voxel, axis));
            info->high[axis] = (int8_t)wk_max(info->high[axis], wk_coordinate(voxel, axis));
            info->slowest[axis] = info->occupied ? minimum(info->slowest[axis], speed) : speed;
            info->fastest[axis] = info->occupied ? maximum(info->fastest[axis], speed) : speed;
        }
        info->occupied = true;
    }
}

static void subtract_wind(const void *args, int item, void *scratch)
{
    (void)scratch;
    const wk_fire *voxels = args;
    const wk_tile *tile = wk_tile_in_order(&voxels->grid, item);
    for (int axis = 0; axis < 3; axis++) {
        float *speeds = wk_channel(tile, WK_VELOCITY + axis);
        wk_tile_info_of(tile)->slowest[axis] -= voxels->step.wind[axis];
        wk_tile_info_of(tile)->fastest[axis] -= voxels->step.wind[axis];
        for (int voxel = 0; voxel < WK_VOXELS; voxel++) {
            speeds[voxel] = is_occupied(tile, voxel) ? speeds[voxel] - voxels->step.wind[axis] : 0;
        }
    }
}

/* As a fire's, the velocity is kept relative to a wind. That is the middle of its range, so that gas which moves as
 * one has none left. */
static void find_wind(wk_fire *voxels)
{
    wk_box range = wk_empty_box();
    for (int index = 0; index < voxels->grid.count; index++) {
        const wk_tile_info *info = wk_tile_info_of(wk_tile_in_order(&voxels->grid, index));
        if (info->occupied) {
            wk_include_box(&range, (wk_box){wk_from_floats(info->slowest), wk_from_floats(info->fastest)});
        }
    }
    const wk_vector wind = wk_is_empty(&range) ? (wk_vector){{0}} : wk_middle(&range);
    wk_to_floats(wind, voxels->step.wind);
    wk_run(voxels->machine, subtract_wind, voxels, wk_length(wind) > 0 ? voxels->grid.count : 0);
}

static bool keep_all(const wk_tile *tile)
{
    (void)tile;
    return true;
}

/* Adds the empty tiles that the gas's edge is drawn in, and finds whether any is tinted or lies under the floor. */
static bool finish(wk_fire *all)
{
    const int count = all->grid.count;
    wk_run(all->machine, note_occupied, &all->grid, count);
    find_wind(all);
    for (int index = 0; index < count; index++) {
        const wk_tile *tile = wk_tile_in_order(&all->grid, index);
        all->step.floor &= tile->at[2] >= 0 || !wk_tile_info_of(tile)->occupied;
        for (int voxel = 0; voxel < 3 * WK_VOXELS && all->step.layout.tint == 0; voxel++) {
            all->step.layout.tint = wk_channel(tile, WK_VOLUME_TINT)[voxel] > 0 ? WK_VOLUME_TINT : 0;
        }
    }
    for (int index = 0; index < 27 * count; index++) {
        const wk_tile *tile = wk_tile_in_order(&all->grid, index / 27);
        const wk_tile_info *info = wk_tile_info_of(tile);
        const int away[3] = {index % 3 - 1, index / 3 % 3 - 1, index / 9 % 3 - 1};
        const int32_t at[3] = {tile->at[0] + away[0], tile->at[1] + away[1], tile->at[2] + away[2]};
        bool wanted = info->occupied && tile->near[index % 27] == 0 && (at[2] >= 0 || !all->step.floor);
        for (int axis = 0; axis < 3; axis++) {
            wanted &= away[axis] == 0 || (away[axis] < 0 ? info->low[axis] == 0 : info->high[axis] >= WK_SIDE - 2);
        }
        if (wanted && wk_grid_touch(&all->grid, at) == 0) {
            return false;
        }
    }
    wk_grid_settle(&all->grid, keep_all);
    return true;
}

static bool make_room(wk_frame_gases *gases, wick_effect *effect)
{
    const int volumes = effect->instance.scene->volumes.count;
    wk_budget *budget = &effect->machine.budget;
    if (gases->gases != NULL) {
        return true;
    }
    if ((volumes > 0 && !wk_reserve(budget, &gases->volumes, (size_t)volumes * sizeof(wk_fire))) ||
        !wk_reserve(budget, &gases->gas_memory, ((size_t)volumes + 1) * sizeof(wk_gas))) {
        return false;
    }
    for (int index = 0; index < volumes; index++) {
        memset((wk_fire *)gases->volumes.data + index, 0, sizeof(wk_fire));
    }
    gases->volume_count = volumes;
    gases->gases = gases->gas_memory.data;
    return true;
}

static bool clear_voxels(wk_fire *voxels, wick_effect *effect)
{
    const int channels =
        WK_VOLUME_TINT + 3 + wk_max(effect->instance.scene->export.grids.count - WK_UNUSED_CHANNELS, 0);
    voxels->instance = &effect->instance;
    voxels->machine = &effect->machine;
    voxels->voxel_size = effect->instance.scene->fire.voxel_size;
    voxels->step.layout.tint = 0;
    if (voxels->grid.slots == 0 && !wk_start_grids(voxels, WK_VELOCITY, channels)) {
        wk_grid_free(&voxels->grid);
        return false;
    }
    wk_grid_clear(&voxels->grid);
    return true;
}

wick_status wk_load_gases(wick_effect *effect, wk_gas_use use, wick_error *error)
{
    const bool exporting = use != WK_TO_RENDER;
    wk_frame_gases *gases = &effect->extras->gases;
    const wk_list *list = &effect->instance.scene->volumes;
    const wk_volume_settings *volumes = list->items;
    if (!make_room(gases, effect)) {
        return WK_NO_MEMORY(error);
    }
    gases->count = 0;
    if (effect->instance.scene->has_fire) {
        WK_TRY(exporting ? wk_need_whole_fire(effect->fire, error) : WICK_OK);
        gases->gases[0] = wk_gas_of_fire(effect->fire);
        wk_shape_sheet(&gases->gases[gases->count++], effect->time, use);
    }
    for (int index = 0; index < list->count; index++) {
        const wk_volume_settings *volume = &volumes[volumes[index].by_name];
        wk_gas *gas = &gases->gases[gases->count++];
        wk_note_host_work(&effect->machine, WICK_LOADING_VOLUMES);
        *gas = (wk_gas){.voxels = (wk_fire *)gases->volumes.data + index,
                        .body = &volume->body,
                        .look = volume->look,
                        .air_k = volume->air_temperature,
                        .volume_share = 1};
        WK_TRY(clear_voxels(gas->voxels, effect) ? load_volume(effect, volume, exporting, gas, error)
                                                 : wk_gas_too_large(gas, error));
        if (!exporting && !(finish(gas->voxels) && wk_send_fire(gas->voxels))) {
            return wk_gas_too_large(gas, error);
        }
    }
    return WICK_OK;
}

void wk_frame_gases_free(wk_frame_gases *gases, wk_budget *budget)
{
    for (int index = 0; index < gases->volume_count; index++) {
        wk_fire_free((wk_fire *)gases->volumes.data + index);
    }
    WK_RELEASE_ALL(budget, &gases->gas_memory, &gases->volumes);
}
