#include "effect/scenery.h"

#include "render/colors.h"

#include <string.h>

#define TINT WK_FUEL
#define GLOW_STEPS 512
#define HOTTEST 20000.0 /* kelvin */

/* From a volume's own metres. */
static wk_vector in_world(const wick_scene *scene, const wk_volume_settings *volume, double time, wk_vector point)
{
    const wk_moment moment = wk_scene_moment(scene, time);
    const wk_frame place = wk_body_frame(scene, &volume->body, &moment);
    const wk_vector scale = wk_triple(&volume->body.scale, &moment);
    wk_vector sum = place.origin;
    for (int axis = 0; axis < 3; axis++) {
        sum = wk_along(sum, place.axes[axis], point.v[axis] * scale.v[axis]);
    }
    return sum;
}

void wk_include_volumes(const wick_scene *scene, double time, wk_box *box)
{
    for (int index = 0; index < 8 * scene->volumes.count; index++) {
        const wk_volume_settings *volume = (const wk_volume_settings *)scene->volumes.items + index / 8;
        wk_vector corner;
        for (int axis = 0; axis < 3; axis++) {
            corner.v[axis] = ((index >> axis & 1) != 0 ? volume->box.high : volume->box.low).v[axis];
        }
        if (!wk_is_empty(&volume->box)) {
            wk_include(box, in_world(scene, volume, time, corner), (wk_vector){{0}});
        }
    }
}

static bool copy_fire(wk_grid *grid, const wk_fire *fire)
{
    for (int index = 0; index < fire->grid.count; index++) {
        const wk_tile *from = wk_tile_in_order(&fire->grid, index);
        const int slot = wk_grid_touch(grid, from->at);
        if (slot == 0) {
            return false;
        }
        memcpy(wk_channel(&grid->tiles[slot], WK_VELOCITY), wk_channel(from, WK_VELOCITY),
               sizeof(float[WK_GAS - WK_VELOCITY][WK_PITCH]));
        if (fire->step.layout.tint != 0) {
            memcpy(wk_channel(&grid->tiles[slot], TINT), wk_channel(from, fire->step.layout.tint),
                   sizeof(float[3][WK_PITCH]));
        }
    }
    return true;
}

/* How one file's values become the grid's. */
typedef struct mixing {
    const float *density, *temperature, *tint, *velocity;
    bool leads; /* its look is the grid's */
    float per_density, extinction, per_unit, kelvin, air_k, gas_glow, absorbed[3];
    float turn[3][3], wind[3];
    float glow[GLOW_STEPS + 1][3]; /* by the square root of the temperature */
} mixing;

static void tabulate_glow(mixing *mix, const wk_look *look, const wk_moment *moment)
{
    for (int step = 0; step <= GLOW_STEPS; step++) {
        const double kelvin = HOTTEST * step * step / (GLOW_STEPS * GLOW_STEPS);
        const double strength =
            wk_glow_strength(wk_number(&look->brightness, moment), wk_number(&look->contrast, moment), kelvin);
        wk_to_floats(wk_times(wk_color_of(look, kelvin), fmin(strength, 1e12)), mix->glow[step]);
    }
    wk_to_floats(wk_minus((wk_vector){{1, 1, 1}}, wk_triple(&look->smoke_color, moment)), mix->absorbed);
    mix->gas_glow = (float)wk_number(&look->gas_glow, moment);
}

static void mix_voxel(const mixing *mix, ptrdiff_t from, const wk_tile *tile, int voxel)
{
    const float density = mix->density != NULL ? at_least(mix->density[from], 0) : 0;
    const float kelvin =
        mix->temperature != NULL ? clamped(mix->temperature[from] * mix->kelvin, 0, (float)HOTTEST - 1) : 0;
    const float step = square_root(kelvin / (float)HOTTEST) * GLOW_STEPS;
    wk_channel(tile, WK_SOOT)[voxel] += density * mix->per_density;
    if (mix->leads) {
        wk_channel(tile, WK_HEAT)[voxel] = at_least(kelvin - mix->air_k, 0);
    }
    for (int axis = 0; axis < 3; axis++) {
        float *tint = wk_channel(tile, TINT + axis) + voxel;
        *tint += mix->tint != NULL ? at_least(mix->tint[3 * from + axis], 0) * mix->per_unit : 0;
        if (!mix->leads && kelvin > mix->air_k + 1) {
            *tint += (mix->absorbed[axis] * density * mix->extinction + mix->gas_glow) *
                     blend(mix->glow[(int)step][axis], mix->glow[(int)step + 1][axis], step - (float)(int)step);
        }
        if (mix->velocity != NULL && density + kelvin > 0) {
            wk_channel(tile, WK_VELOCITY + axis)[voxel] =
                dot3(splat3(mix->turn[axis]), splat3(mix->velocity + 3 * from)) - mix->wind[axis];
        }
    }
}

static const float *grid_named(const wick_volume *volume, const char *name)
{
    for (int index = 0; index < volume->grid_count; index++) {
        if (strcmp(volume->grids[index].name, name) == 0) {
            return volume->grids[index].values;
        }
    }
    return NULL;
}

static bool mix_in(wk_scenery *scenery, const wk_sight *sight, const wk_volume_settings *volume,
                   const wick_asset *asset)
{
    const wick_scene *scene = sight->take->scene;
    const wick_volume *from = &asset->volume;
    const wk_moment moment = wk_scene_moment(scene, sight->time);
    wk_look look = volume->look;
    wk_take_look(&look, &from->look);
    mixing mix = {grid_named(from, "density"),
                  grid_named(from, "temperature"),
                  grid_named(from, "flame_color"),
                  grid_named(from, "vel"),
                  .leads = sight->fire == NULL && volume == scene->volumes.items,
                  .per_unit = (float)(1 / volume->unit),
                  .kelvin = (float)volume->temperature_unit,
                  .air_k = (float)scene->fire.air_temperature};
    if (mix.leads) {
        scenery->look = look;
    } else {
        tabulate_glow(&mix, &look, &moment);
    }
    mix.extinction = mix.per_unit * (float)wk_number(&look.smoke_density, &moment);
    mix.per_density = mix.extinction / (float)fmax(wk_number(&scenery->look.smoke_density, &moment), 1e-6);
    memcpy(mix.wind, scenery->all.step.wind, sizeof mix.wind);
    for (int index = 0; index < 9; index++) {
        mix.turn[index / 3][index % 3] = (float)asset->wish.to_world[index / 3][index % 3];
    }
    for (ptrdiff_t block = 0; block < from->block_count; block++) {
        const int32_t *corner = from->corners + 3 * block;
        const int slot =
            wk_grid_touch(&scenery->all.grid, (int32_t[3]){corner[0] >> 3, corner[1] >> 3, corner[2] >> 3});
        if (slot == 0) {
            return false;
        }
        for (int voxel = 0; voxel < WK_VOXELS; voxel++) {
            mix_voxel(&mix, block * WK_VOXELS + voxel, &scenery->all.grid.tiles[slot],
                      wk_voxel(wk_coordinate(voxel, 2), wk_coordinate(voxel, 1), wk_coordinate(voxel, 0)));
        }
    }
    return true;
}

static wick_status add_volume(wk_scenery *scenery, const wk_sight *sight, const wk_volume_settings *volume,
                              wick_error *error)
{
    const wick_scene *scene = sight->take->scene;
    const double number = volume->first_frame + fmax(floor(sight->time / wk_frame_time(scene, 1) + 0.5) - 1, 0);
    if (volume->numbered && (number < volume->lowest_frame || number > volume->last_frame)) {
        return WICK_OK;
    }
    wick_asset asset = {.size = sizeof asset,
                        .kind = WICK_VOLUME,
                        .file = volume->file,
                        .wish = {.number = volume->numbered ? (int)number : 0,
                                 .density = volume->density,
                                 .temperature = volume->temperature,
                                 .velocity = volume->velocity,
                                 .with_velocity = scene->render.shutter > 0 || scene->render.layers.count > 0,
                                 .voxel_size = scenery->all.voxel_size}};
    const wk_vector origin = in_world(scene, volume, sight->time, (wk_vector){{0}});
    for (int from = 0; from < 3; from++) {
        const wk_vector unit = {{from == 0, from == 1, from == 2}};
        const wk_vector way = wk_minus(in_world(scene, volume, sight->time, wk_from_file_space(volume, unit)), origin);
        for (int axis = 0; axis < 3; axis++) {
            asset.wish.to_world[axis][from] = way.v[axis];
        }
        asset.wish.to_world[from][3] = origin.v[from];
    }
    wick_error cause = {WICK_BAD_INPUT, "a scene with `volumes` needs a loader in its effect's options"};
    if (sight->loader == NULL || sight->loader->load(sight->loader->context, &asset, &cause) != WICK_OK) {
        return WK_FAIL(error, cause.status, "%s", cause.message);
    }
    const bool mixed = mix_in(scenery, sight, volume, &asset);
    if (sight->loader->unload != NULL) {
        sight->loader->unload(sight->loader->context, &asset);
    }
    return mixed ? WICK_OK : wk_fire_too_large(&scenery->all, error);
}

static void note_occupied(const void *job, int item, void *scratch)
{
    (void)scratch;
    const wk_tile *tile = wk_tile_in_order(job, item);
    wk_gas_notes *notes = wk_gas_notes_of(tile);
    memset(notes->low, WK_SIDE, sizeof notes->low);
    for (int voxel = 0; voxel < WK_VOXELS; voxel++) {
        const float tint =
            wk_channel(tile, TINT)[voxel] + wk_channel(tile, TINT + 1)[voxel] + wk_channel(tile, TINT + 2)[voxel];
        for (int axis = 0; axis < 3 && wk_channel(tile, WK_SOOT)[voxel] + wk_channel(tile, WK_HEAT)[voxel] + tint > 0;
             axis++) {
            notes->occupied = true;
            notes->low[axis] = (int8_t)wk_min(notes->low[axis], wk_coordinate(voxel, axis));
            notes->high[axis] = (int8_t)wk_max(notes->high[axis], wk_coordinate(voxel, axis));
        }
    }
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
    for (int index = 0; index < count; index++) {
        const wk_tile *tile = wk_tile_in_order(&all->grid, index);
        all->step.floor &= tile->at[2] >= 0 || !wk_gas_notes_of(tile)->occupied;
        for (int voxel = 0; voxel < 3 * WK_PITCH && all->step.layout.tint == 0; voxel++) {
            all->step.layout.tint = wk_channel(tile, TINT)[voxel] > 0 ? TINT : 0;
        }
    }
    for (int index = 0; index < 27 * count; index++) {
        const wk_tile *tile = wk_tile_in_order(&all->grid, index / 27);
        const wk_gas_notes *notes = wk_gas_notes_of(tile);
        const int away[3] = {index % 3 - 1, index / 3 % 3 - 1, index / 9 % 3 - 1};
        const int32_t at[3] = {tile->at[0] + away[0], tile->at[1] + away[1], tile->at[2] + away[2]};
        bool wanted = notes->occupied && tile->near[index % 27] == 0 && (at[2] >= 0 || !all->step.floor);
        for (int axis = 0; axis < 3; axis++) {
            wanted &= away[axis] == 0 || (away[axis] < 0 ? notes->low[axis] == 0 : notes->high[axis] >= WK_SIDE - 2);
        }
        if (wanted && wk_grid_touch(&all->grid, at) == 0) {
            return false;
        }
    }
    wk_grid_settle(&all->grid, keep_all);
    return true;
}

wick_status wk_gather_scenery(wk_scenery *scenery, const wk_sight *sight, wick_error *error)
{
    const wick_scene *scene = sight->take->scene;
    const wk_volume_settings *volumes = scene->volumes.items;
    wk_fire *all = &scenery->all;
    all->take = sight->take;
    all->machine = sight->machine;
    all->voxel_size = scene->fire.voxel_size;
    all->step.layout.tint = 0;
    all->step.floor = sight->fire != NULL ? scene->fire.floor : volumes->floor;
    scenery->look = scene->fire.look;
    if (all->grid.slots == 0 && !wk_start_grids(all, TINT + 3)) {
        wk_grid_free(&all->grid);
        return wk_fire_too_large(all, error);
    }
    wk_grid_clear(&all->grid);
    wk_note_host_work(sight->machine, WICK_LOADING_VOLUMES);
    if (sight->fire != NULL) {
        WK_TRY(wk_need_host_fire(sight->fire, error));
        memcpy(all->step.wind, sight->fire->step.wind, sizeof all->step.wind);
        if (!copy_fire(&all->grid, sight->fire)) {
            return wk_fire_too_large(all, error);
        }
    }
    for (int index = 0; index < scene->volumes.count; index++) {
        WK_TRY(add_volume(scenery, sight, &volumes[index], error));
    }
    return finish(all) && wk_send_fire(all) ? WICK_OK : wk_fire_too_large(all, error);
}
