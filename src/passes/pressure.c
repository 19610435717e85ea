/* The pressure equation on the staggered grid: its making, and the use of its solution. */
#include "kernels/flow.h"
#include "passes/rows.h"

typedef struct fields {
    around cells, heat, pressure, velocity[3];
    float air_k, lightness, floor_speed;
} fields;

typedef struct face {
    real weight, velocity;
    real low_cell, high_cell;
} face;

WK_INLINE fields fields_around(const wk_step *step, const wk_tile *tile)
{
    return (fields){
        .cells = around_in_fire(step, tile, WK_CELL),
        .heat = around_of(step->grid, tile, WK_HEAT),
        .pressure = around_of(step->grid, tile, WK_PRESSURE),
        .velocity = {around_of(step->grid, tile, WK_VELOCITY), around_of(step->grid, tile, WK_VELOCITY + 1),
                     around_in_fire(step, tile, WK_VELOCITY + 2)},
        .air_k = step->air_k,
        .lightness = step->lightness,
        .floor_speed = -step->wind[2],
    };
}

/* The low face of the cells at i if `high` is 0, and their high face if it is 1. */
WK_INLINE face face_of(const fields *in, int i, int axis, int high)
{
    const around *velocity = &in->velocity[axis];
    real below = beside(velocity, i, axis, high - 1);
    real above = beside(velocity, i, axis, high);
    real between = midway(beside(velocity, i, axis, high - 2), below, above, beside(velocity, i, axis, high + 1));
    face made = {.low_cell = beside(&in->cells, i, axis, high - 1), .high_cell = beside(&in->cells, i, axis, high)};
    made.velocity = face_velocity(made.low_cell, made.high_cell, below, above, between, in->floor_speed);
    made.weight = face_weight(made.low_cell, made.high_cell,
                              gas_lightness(beside(&in->heat, i, axis, high - 1), in->air_k, in->lightness),
                              gas_lightness(beside(&in->heat, i, axis, high), in->air_k, in->lightness));
    return made;
}

/* Adds one axis's two faces to the equation, and says whether any coupling differs from 1. */
WK_INLINE bool assemble_axis(const fields *in, const wk_tile *tile, int axis, bool warm, SHARED float *error)
{
    GLOBAL float *diagonal = wk_channel(tile, WK_DIAGONAL);
    GLOBAL float *leak = wk_channel(tile, WK_LEAK);
    GLOBAL float *residual = wk_channel(tile, WK_RESIDUAL);
    whole weighted = splat_whole(0);
    EACH_VECTOR_BY_PLANE (i) {
        face low = face_of(in, i, axis, 0);
        face high = face_of(in, i, axis, 1);
        whole solved = low.high_cell == WK_CELL_GAS;
        whole low_joined = solved & (low.low_cell == WK_CELL_GAS);
        whole high_joined = solved & (high.high_cell == WK_CELL_GAS);
        weighted |= (low_joined & (low.weight != 1.0f)) | (high_joined & (high.weight != 1.0f));
        store(wk_channel(tile, WK_COUPLING + axis) + i, only_if(low_joined, low.weight));
        store(diagonal + i, load(diagonal + i) + only_if(solved, low.weight + high.weight));
        store(leak + i, load(leak + i) + only_if(solved, only_if(inverted(low_joined), low.weight) +
                                                             only_if(inverted(high_joined), high.weight)));
        store(error + i, load(error + i) - (high.velocity - low.velocity));
        if (warm) {
            real own = load(in->pressure.own + i);
            store(residual + i, load(residual + i) + low.weight * (beside(&in->pressure, i, axis, -1) - own) +
                                    high.weight * (beside(&in->pressure, i, axis, 1) - own));
        }
    }
    return any_lane(weighted);
}

WK_PASS_WITH(assemble, wk_step, step, spare_tile)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    wk_gas_notes *notes = wk_gas_notes_of(tile);
    const fields in = fields_around(step, tile);
    SHARED float *error = work->values;
    GLOBAL float *residual = wk_channel(tile, WK_RESIDUAL);
    GLOBAL float *pressure = wk_channel(tile, WK_PRESSURE);
    EACH_VECTOR (i) {
        store(error + i, load(wk_channel(tile, WK_FLAME) + i) * (step->expansion * step->voxel_size));
        store3(tile, WK_DIAGONAL, i, zero3());
    }
    _Static_assert(WK_LEAK == WK_DIAGONAL + 1 && WK_RESIDUAL == WK_DIAGONAL + 2, "they are cleared together");
    bool weighted = false;
    EACH_AXIS (axis) {
        weighted |= assemble_axis(&in, tile, axis, !step->cold_start, error);
    }
    marks sealed = {0};
    marks flooded = {0};
    EACH_VECTOR (i) {
        whole solved = load(wk_channel(tile, WK_DIAGONAL) + i) > 0.0f;
        store(residual + i, only_if(solved, load(residual + i) + load(error + i)));
        store(error + i, only_if(solved, load(error + i)));
        if (step->cold_start) {
            store(pressure + i, splat(0.0f));
        }
        if (step->obstacle_count > 0) {
            mark(&sealed, i, solved);
            mark(&flooded, i, load(wk_channel(tile, WK_LEAK) + i) > 0.0f);
        }
    }
    note_sum(step->sums, item, 0, tile_dot(crew, error, error));
    note_sum(step->sums, item, 1, tile_dot(crew, residual, residual));
    weighted = crew_any(crew, weighted);
    const wk_mask masks[2] = {mask_of(crew, &sealed), mask_of(crew, &flooded)};
    if (LEADS) {
        notes->plain = !weighted;
        notes->sealed = masks[0];
        notes->flooded = masks[1];
    }
}

WK_PASS(project, wk_step, step)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    const fields in = fields_around(step, tile);
    EACH_AXIS (axis) {
        EACH_VECTOR_BY_PLANE (i) {
            face low = face_of(&in, i, axis, 0);
            real rise = load(in.pressure.own + i) - beside(&in.pressure, i, axis, -1);
            store(wk_channel(tile, WK_FACE_VELOCITY + axis) + i, low.velocity - low.weight * rise);
        }
    }
}
