#include "effect/volume.h"

#include <string.h>

/* A component of one grid over a tile, in the tile's own order and the scene's own units. */
static void read_component(const wk_exporter *exporter, const wk_tile *tile, int meaning, int axis, float *out)
{
    const wk_step *step = &exporter->fire->step;
    static const int channels[] = {
        [WK_GRID_DENSITY] = WK_SOOT,      [WK_GRID_TEMPERATURE] = WK_HEAT, [WK_GRID_FLAME] = WK_FLAME,
        [WK_GRID_VELOCITY] = WK_VELOCITY, [WK_GRID_SOOT] = WK_SOOT,        [WK_GRID_GAS] = WK_GAS};
    memset(out, 0, WK_VOXELS * sizeof *out);
    if (meaning == WK_GRID_FUEL) {
        for (int fuel = 0; fuel < step->layout.fuels; fuel++) {
            for (int voxel = 0; voxel < WK_VOXELS; voxel++) {
                out[voxel] += wk_channel(tile, WK_FUEL + fuel)[voxel];
            }
        }
        return;
    }
    if (meaning == WK_GRID_FLAME_COLOR && step->layout.tint == 0) {
        return;
    }
    int channel = WK_FUEL + meaning - WK_GRID_ONE_FUEL;
    if (meaning < WK_GRID_ONE_FUEL) {
        channel = (meaning == WK_GRID_FLAME_COLOR ? step->layout.tint : channels[meaning]) + axis;
    }
    memcpy(out, wk_channel(tile, channel), WK_VOXELS * sizeof *out);
    if (meaning == WK_GRID_TEMPERATURE || meaning == WK_GRID_VELOCITY) {
        float still_air = meaning == WK_GRID_TEMPERATURE ? step->air_k : exporter->wind[axis];
        for (int voxel = 0; voxel < WK_VOXELS; voxel++) {
            float gas =
                wk_channel(tile, WK_SOOT)[voxel] + wk_channel(tile, WK_HEAT)[voxel] + wk_channel(tile, WK_GAS)[voxel];
            out[voxel] = gas > 0 ? out[voxel] + still_air : 0;
        }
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

static void copy_block(const void *job, int block, void *scratch)
{
    const wk_exporter *exporter = job;
    const wk_export_settings *settings = &exporter->fire->take->scene->export;
    const wk_tile *tile = &exporter->fire->grid.tiles[((const int32_t *)exporter->slots.data)[block]];
    const bool y_up = settings->up_axis == WK_Y_UP;
    int32_t *corner = (int32_t *)exporter->corners.data + 3 * (ptrdiff_t)block;
    corner[0] = WK_SIDE * tile->at[0];
    corner[1] = WK_SIDE * (y_up ? tile->at[2] : tile->at[1]);
    corner[2] = WK_SIDE * (y_up ? -1 - tile->at[1] : tile->at[2]);
    for (int index = 0; index < settings->grids.count; index++) {
        const wick_grid *grid = &exporter->grids[index];
        for (int component = 0; component < grid->components; component++) {
            bool turned = y_up && grid->is_velocity && component > 0;
            read_component(exporter, tile, ((const wk_choice *)settings->grids.items)[index].meaning,
                           turned ? 3 - component : component, scratch);
            write_component(scratch, y_up,
                            turned && component == 2 ? -exporter->factors[index] : exporter->factors[index],
                            grid->components,
                            exporter->values[index] + (ptrdiff_t)block * WK_VOXELS * grid->components + component);
        }
    }
}

static double factor_of(const wick_scene *scene, int meaning, const wk_moment *moment)
{
    switch (meaning) {
    case WK_GRID_DENSITY:
        return wk_number(&scene->fire.look.smoke_density, moment) / scene->export.scale;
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

static bool lay_out_grids(wk_exporter *exporter, size_t blocks, const wk_moment *moment)
{
    const wick_scene *scene = exporter->fire->take->scene;
    const wk_choice *choices = scene->export.grids.items;
    size_t starts[WK_MOST_GRIDS + 1] = {0};
    for (int index = 0; index < scene->export.grids.count; index++) {
        bool is_velocity = choices[index].meaning == WK_GRID_VELOCITY;
        int components = is_velocity || choices[index].meaning == WK_GRID_FLAME_COLOR ? 3 : 1;
        exporter->grids[index] = (wick_grid){choices[index].name, components, is_velocity, NULL};
        exporter->factors[index] = (float)factor_of(scene, choices[index].meaning, moment);
        starts[index + 1] = starts[index] + blocks * WK_VOXELS * (size_t)components;
    }
    if (!wk_reserve(&exporter->fire->machine->budget, &exporter->memory,
                    starts[scene->export.grids.count] * sizeof(float))) {
        return false;
    }
    for (int index = 0; index < scene->export.grids.count; index++) {
        exporter->grids[index].values = exporter->values[index] = (float *)exporter->memory.data + starts[index];
    }
    return true;
}

static wick_look look_of(const wick_scene *scene, const wk_moment *moment)
{
    const wk_look *own = &scene->fire.look;
    wick_look look = {.known = true,
                      .floor = scene->fire.floor,
                      .brightness = wk_number(&own->brightness, moment),
                      .contrast = wk_number(&own->contrast, moment),
                      .gas_glow = wk_number(&own->gas_glow, moment),
                      .edge = wk_number(&own->edge, moment) * wk_number(&own->smoke_density, moment),
                      .rim = wk_number(&own->rim, moment),
                      .anisotropy = wk_number(&own->anisotropy, moment),
                      .air_temperature = scene->fire.air_temperature};
    memcpy(look.smoke_color, wk_triple(&own->smoke_color, moment).v, sizeof look.smoke_color);
    memcpy(look.graph, own->colors.channels, sizeof look.graph);
    return look;
}

wick_status wk_export(wk_exporter *exporter, const wk_fire *fire, double time, wick_error *error)
{
    const wick_scene *scene = fire->take->scene;
    const wk_moment moment = wk_scene_moment(scene, time);
    size_t tiles = (size_t)fire->grid.count;
    exporter->fire = fire;
    if (!wk_reserve(&fire->machine->budget, &exporter->slots, tiles * sizeof(int32_t)) ||
        !wk_reserve(&fire->machine->budget, &exporter->corners, 3 * tiles * sizeof(int32_t))) {
        return wk_fire_too_large(fire, error);
    }
    int blocks = 0;
    for (int index = 0; index < fire->grid.count; index++) {
        if (wk_gas_notes_of(wk_tile_in_order(&fire->grid, index))->occupied) {
            ((int32_t *)exporter->slots.data)[blocks++] = fire->grid.order[index];
        }
    }
    if (!lay_out_grids(exporter, (size_t)blocks, &moment)) {
        return wk_fire_too_large(fire, error);
    }
    wk_to_floats(wk_triple(&scene->fire.wind, &moment), exporter->wind);
    wk_parallel(fire->machine->pool, copy_block, exporter, blocks);
    exporter->volume = (wick_volume){.size = sizeof(wick_volume),
                                     .voxel_size = fire->voxel_size * scene->export.scale,
                                     .temperature_unit = scene->export.temperature_unit,
                                     .half = scene->export.half,
                                     .block_count = blocks,
                                     .corners = exporter->corners.data,
                                     .grid_count = scene->export.grids.count,
                                     .grids = exporter->grids,
                                     .look = look_of(scene, &moment),
                                     .y_up = scene->export.up_axis == WK_Y_UP,
                                     .scale = scene->export.scale};
    return WICK_OK;
}

void wk_exporter_free(wk_exporter *exporter, wk_budget *budget)
{
    wk_release(budget, &exporter->slots);
    wk_release(budget, &exporter->corners);
    wk_release(budget, &exporter->memory);
}
