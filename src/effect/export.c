#include "effect/effect.h"

#include "fluid/combustion/real_gas.h"
#include "grid/dye.h"
#include "light/sheet/args.h"
#include "light/sheet/sheet.h"

#include <string.h>

#define SHEET_IN_VOXELS 0.5 /* about the sheet's light, over what its soot would give at the voxels' temperatures */

/* The sum of the fuels, each times its weight or 1. */
static void sum_fuels(wk_whole_tile *tile, bool by_capacity, float *restrict out)
{
    const wk_step *step = &tile->fire->step;
    memset(out, 0, WK_VOXELS * sizeof *out);
    for (int fuel = 0; fuel < step->layout.fuels; fuel++) {
        const float weight = by_capacity ? step->fuels[fuel].extra_capacity : 1;
        const float *amounts = wk_whole_channel(tile, WK_FUEL + fuel);
        for (int voxel = 0; voxel < WK_VOXELS; voxel++) {
            out[voxel] += weight * amounts[voxel];
        }
    }
}

static void read_oxygen(wk_whole_tile *tile, float *out)
{
    const wk_step *step = &tile->fire->step;
    const float *heat = wk_whole_channel(tile, WK_HEAT);
    const float *gas = wk_whole_channel(tile, WK_GAS);
    sum_fuels(tile, true, out);
    for (int voxel = 0; voxel < WK_VOXELS; voxel++) {
        const float density = step->layout.is_real ? 1 - lightness_of(heat[voxel], out[voxel], step->air_k) : 1;
        out[voxel] = step->oxygen * fminf((1 - gas[voxel]) / density, 1);
    }
}

/* And leaves 0 where there is only still air. */
static void add_in_gas(wk_whole_tile *tile, float amount, float *restrict out)
{
    const float *soot = wk_whole_channel(tile, WK_SOOT);
    const float *heat = wk_whole_channel(tile, WK_HEAT);
    const float *gas = wk_whole_channel(tile, WK_GAS);
    for (int voxel = 0; voxel < WK_VOXELS; voxel++) {
        out[voxel] = (out[voxel] + amount) * (soot[voxel] + heat[voxel] + gas[voxel] > 0 ? 1.0f : 0.0f) + 0.0f;
    }
}

static int channel_of(const wk_fire *fire, int meaning)
{
    static const int channels[] = {
        [WK_GRID_DENSITY] = WK_SOOT,      [WK_GRID_TEMPERATURE] = WK_HEAT, [WK_GRID_FLAME] = WK_FLAME,
        [WK_GRID_VELOCITY] = WK_VELOCITY, [WK_GRID_SOOT] = WK_SOOT,        [WK_GRID_GAS] = WK_GAS,
        [WK_GRID_HEAT_RELEASE] = WK_FLAME};
    if (meaning == WK_GRID_FLAME_COLOR) {
        return wk_has_real_flames(fire->instance->scene) ? WK_SHEET_LIGHT : fire->step.layout.tint;
    }
    return meaning < WK_GRID_ONE_FUEL ? channels[meaning] : WK_FUEL + meaning - WK_GRID_ONE_FUEL;
}

static void read_smoke_color(wk_whole_tile *tile, float plain, int axis, float *out)
{
    const int dye = tile->fire->step.layout.dye;
    const float *soot = wk_whole_channel(tile, WK_SOOT);
    const float *dyed = dye != 0 ? wk_whole_channel(tile, dye) : NULL;
    const float *color = dye != 0 ? wk_whole_channel(tile, dye + 1 + axis) : NULL;
    for (int voxel = 0; voxel < WK_VOXELS; voxel++) {
        out[voxel] = soot[voxel] <= 0 ? 0
                     : dye != 0       ? wk_dyed_albedo(soot[voxel], dyed[voxel], color[voxel], plain)
                                      : plain;
    }
}

wk_export_conditions wk_export_conditions_at(const wick_scene *scene, const wk_moment *moment)
{
    wk_export_conditions now;
    wk_to_floats(wk_triple(&scene->fire.wind, moment), now.wind);
    wk_to_floats(wk_triple(&scene->fire.look.smoke_color, moment), now.smoke_color);
    return now;
}

void wk_read_fire(wk_whole_tile *tile, const wk_export_conditions *now, int meaning, int axis, float *out)
{
    if (meaning == WK_GRID_SMOKE_COLOR) {
        read_smoke_color(tile, now->smoke_color[axis], axis, out);
    } else if (meaning == WK_GRID_FUEL) {
        sum_fuels(tile, false, out);
    } else if (meaning == WK_GRID_OXYGEN) {
        read_oxygen(tile, out);
    } else if (meaning == WK_GRID_FLAME_COLOR && channel_of(tile->fire, meaning) == 0) {
        memset(out, 0, WK_VOXELS * sizeof *out);
    } else {
        memcpy(out, wk_whole_channel(tile, channel_of(tile->fire, meaning) + axis), WK_VOXELS * sizeof *out);
    }
    for (int voxel = 0; voxel < WK_VOXELS && meaning == WK_GRID_HEAT_RELEASE; voxel++) {
        out[voxel] *= WK_HEAT_PER_FLAME;
    }
    if (meaning == WK_GRID_TEMPERATURE || meaning == WK_GRID_VELOCITY || meaning == WK_GRID_OXYGEN) {
        add_in_gas(tile,
                   meaning == WK_GRID_TEMPERATURE ? tile->fire->step.air_k
                   : meaning == WK_GRID_VELOCITY  ? now->wind[axis]
                                                  : 0,
                   out);
    }
}

static void write_component(const float *from, bool y_up, float factor, int components, float *to)
{
    for (int x = 0; x < WK_SIDE; x++) {
        for (int y = 0; y < WK_SIDE; y++) {
            for (int z = 0; z < WK_SIDE; z++, to += components) {
                *to = factor * from[y_up ? wk_voxel(x, WK_SIDE - 1 - z, y) : wk_voxel(x, y, z)];
            }
        }
    }
}

static void copy_block(const void *args, int block, void *scratch)
{
    const wk_exporter *exporter = args;
    const wk_export_settings *settings = &exporter->scene->export;
    const wk_tile *tile = &exporter->grid->tiles[((const int32_t *)exporter->slots.data)[block]];
    const bool y_up = settings->up_axis == WK_Y_UP;
    int32_t *corner = (int32_t *)exporter->corners.data + 3 * (ptrdiff_t)block;
    int32_t at[3];
    for (int axis = 0; axis < 3; axis++) {
        const wk_fire *fire = exporter->fire;
        const double tiles = fire != NULL ? fire->instance->origin.v[axis] / (WK_SIDE * fire->voxel_size) : 0;
        at[axis] = tile->at[axis] + (int32_t)wk_clamp(floor(tiles + 0.5), -WK_FARTHEST_TILE, WK_FARTHEST_TILE);
    }
    corner[0] = WK_SIDE * at[0];
    corner[1] = WK_SIDE * (y_up ? at[2] : at[1]);
    corner[2] = WK_SIDE * (y_up ? -1 - at[1] : at[2]);
    float values[WK_VOXELS];
    if (exporter->fire != NULL) {
        wk_open_whole_tile(scratch, exporter->fire, tile);
    }
    for (int index = 0, channel = 0; index < settings->grids.count; channel += exporter->grids[index++].components) {
        const wick_grid *grid = &exporter->grids[index];
        for (int component = 0; component < grid->components; component++) {
            bool turned = y_up && grid->is_velocity && component > 0;
            const int axis = turned ? 3 - component : component;
            if (exporter->fire != NULL) {
                wk_read_fire(scratch, &exporter->now, ((const wk_choice *)settings->grids.items)[index].meaning, axis,
                             values);
            }
            write_component(exporter->fire != NULL ? values : wk_channel(tile, channel + axis), y_up,
                            turned && component == 2 ? -exporter->factors[index] : exporter->factors[index],
                            grid->components,
                            exporter->values[index] + (ptrdiff_t)block * WK_VOXELS * grid->components + component);
        }
    }
}

static double factor_of(const wick_scene *scene, int meaning, double per_soot)
{
    switch (meaning) {
    case WK_GRID_DENSITY:
        return per_soot / scene->export.scale;
    case WK_GRID_TEMPERATURE:
        return 1 / scene->export.temperature_unit;
    case WK_GRID_VELOCITY:
        return scene->export.scale;
    case WK_GRID_FLAME_COLOR:
        return 1 / scene->export.scale;
    default:
        return 1;
    }
}

static bool lay_out_grids(wk_exporter *exporter, wk_budget *budget, size_t blocks, double per_soot)
{
    const wick_scene *scene = exporter->scene;
    const wk_choice *choices = scene->export.grids.items;
    size_t starts[WK_MOST_GRIDS + 1] = {0};
    for (int index = 0; index < scene->export.grids.count; index++) {
        bool is_velocity = choices[index].meaning == WK_GRID_VELOCITY;
        int components = wk_components_of_grid(choices[index].meaning);
        exporter->grids[index] = (wick_grid){choices[index].name, components, is_velocity, NULL};
        exporter->factors[index] = (float)factor_of(scene, choices[index].meaning, per_soot);
        starts[index + 1] = starts[index] + blocks * WK_VOXELS * (size_t)components;
    }
    if (!wk_reserve(budget, &exporter->memory, starts[scene->export.grids.count] * sizeof(float))) {
        return false;
    }
    for (int index = 0; index < scene->export.grids.count; index++) {
        exporter->grids[index].values = exporter->values[index] = (float *)exporter->memory.data + starts[index];
    }
    return true;
}

static bool exports_tint(const wick_scene *scene)
{
    bool found = false;
    for (int index = 0; index < scene->export.grids.count; index++) {
        found |= ((const wk_choice *)scene->export.grids.items)[index].meaning == WK_GRID_FLAME_COLOR;
    }
    return found;
}

/* Without the sheet's light, the voxels glow more. `per_soot` is the exported density for the gas's soot of 1.
 */
static wick_look look_of(const wk_gas *gas, bool floor, double per_soot, const wk_moment *moment)
{
    const double of_sheet = exports_tint(gas->voxels->instance->scene) ? 0 : SHEET_IN_VOXELS * (1 - gas->volume_share);
    const wk_look *settings = &gas->look;
    wick_look look = {.known = true,
                      .floor = floor,
                      .brightness = (gas->volume_share + of_sheet) * wk_number(&settings->brightness, moment),
                      .contrast = wk_number(&settings->contrast, moment),
                      .gas_glow = wk_number(&settings->gas_glow, moment),
                      .edge = wk_number(&settings->edge, moment) * per_soot,
                      .rim = wk_number(&settings->rim, moment),
                      .anisotropy = wk_number(&settings->anisotropy, moment),
                      .air_temperature = gas->air_k};
    memcpy(look.smoke_color, wk_triple(&settings->smoke_color, moment).v, sizeof look.smoke_color);
    memcpy(look.graph, settings->colors.channels, sizeof look.graph);
    return look;
}

/* `grid` and `fire` are set. */
static bool copy_tiles(wk_exporter *exporter, wk_machine *machine, double voxel_size, double per_soot, wick_look look)
{
    const wk_export_settings *settings = &exporter->scene->export;
    const wk_grid *grid = exporter->grid;
    if (!wk_reserve(&machine->budget, &exporter->slots, (size_t)grid->count * sizeof(int32_t)) ||
        !wk_reserve(&machine->budget, &exporter->corners, 3 * (size_t)grid->count * sizeof(int32_t))) {
        return false;
    }
    int blocks = 0;
    for (int index = 0; index < grid->count; index++) {
        if (wk_tile_info_of(wk_tile_in_order(grid, index))->occupied) {
            ((int32_t *)exporter->slots.data)[blocks++] = grid->order[index];
        }
    }
    if (!lay_out_grids(exporter, &machine->budget, (size_t)blocks, per_soot)) {
        return false;
    }
    wk_parallel(machine->pool, copy_block, exporter, blocks);
    exporter->volume = (wick_volume){.size = sizeof(wick_volume),
                                     .voxel_size = voxel_size * settings->scale,
                                     .temperature_unit = settings->temperature_unit,
                                     .half = settings->half,
                                     .block_count = blocks,
                                     .corners = exporter->corners.data,
                                     .grid_count = settings->grids.count,
                                     .grids = exporter->grids,
                                     .look = look,
                                     .y_up = settings->up_axis == WK_Y_UP,
                                     .scale = settings->scale};
    return true;
}

wick_status wk_export(wk_exporter *exporter, wk_fire *fire, double time, wick_error *error)
{
    const wick_scene *scene = fire->instance->scene;
    const wk_moment moment = wk_scene_moment(scene, time);
    wk_gas gas = wk_gas_of_fire(fire);
    const double per_soot = wk_number(&gas.look.smoke_density, &moment);
    exporter->scene = scene;
    exporter->fire = fire;
    if (exports_tint(scene)) {
        wk_shape_sheet(&gas, time, WK_TO_EXPORT);
    }
    exporter->grid = wk_outline_of(fire);
    exporter->metadata =
        (wick_volume_metadata){.size = sizeof exporter->metadata, .smoke_density = 1, .exposure = scene->metered};
    exporter->now = wk_export_conditions_at(scene, &moment);
    return copy_tiles(exporter, fire->machine, fire->voxel_size, per_soot,
                      look_of(&gas, fire->step.floor, per_soot, &moment))
               ? WICK_OK
               : wk_fire_too_large(fire, error);
}

wick_status wk_export_gases(wick_effect *effect, wick_error *error)
{
    WK_TRY(wk_load_gases(effect, WK_TO_EXPORT, error));
    wk_exporter *exporter = &effect->extras->exporter;
    const wk_frame_gases *gases = &effect->extras->gases;
    const wick_scene *scene = effect->instance.scene;
    const wk_moment moment = wk_scene_moment(scene, effect->time);
    const wk_gas *lead = gases->gases;
    wk_merger *merger = &exporter->merger;
    const double per_soot = wk_number(&lead->look.smoke_density, &moment);
    /* A density that was only fitted belongs to the look, and not in the voxels. */
    const bool as_read = gases->count == 1 && !wk_given(&lead->look.item, "smoke_density") && per_soot > 0;
    exporter->scene = scene;
    exporter->fire = NULL;
    exporter->grid = &merger->grid;
    const bool merged = wk_merge_gases(merger, effect, as_read);
    const wk_vector origin = wk_times(merger->origin, scene->export.scale);
    const bool y_up = scene->export.up_axis == WK_Y_UP;
    const bool floor = lead->voxels->step.floor && origin.v[2] == 0;
    exporter->metadata =
        (wick_volume_metadata){sizeof exporter->metadata,
                               {origin.v[0], origin.v[y_up ? 2 : 1], y_up ? -origin.v[1] : origin.v[2]},
                               as_read ? per_soot : 1,
                               scene->metered,
                               0};
    if (!merged || !copy_tiles(exporter, &effect->machine, merger->voxel_size, 1,
                               look_of(lead, floor, as_read ? 1 : per_soot, &moment))) {
        return WK_FAIL(error, WICK_OUT_OF_MEMORY, "no memory is left to export the volumes in voxels of %g m",
                       merger->voxel_size);
    }
    return WICK_OK;
}

void wk_exporter_free(wk_exporter *exporter, wk_budget *budget)
{
    WK_RELEASE_ALL(budget, &exporter->slots, &exporter->corners, &exporter->memory, &exporter->merger.sources);
    wk_grid_free(&exporter->merger.grid);
}
