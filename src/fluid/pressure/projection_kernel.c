/* The pressure equation on the staggered grid (Harlow and Welch 1965): its making, and the use of its solution. */
#include "fluid/flow.h"
#include "fluid/stencil.h"

WK_KERNEL(find_faces, wk_step, step)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    const neighborhood cells = around_in_fire(step, tile, WK_CELL);
    const neighborhood heat = around_of(step->grid, tile, WK_HEAT);
    const float air_k = step->air_k;
    const float lightness = step->lightness;
    const float floor_speed = -step->wind[2];
    const prefetch_targets next = upcoming_of(step->grid, item);
    EACH_AXIS (axis) {
        const neighborhood velocity = around_in_fire(step, tile, WK_VELOCITY + axis);
        GLOBAL float *faces = wk_channel(tile, WK_NEW_FACES + axis);
        GLOBAL float *couplings = wk_channel(tile, WK_COUPLING + axis);
        EACH_VECTOR_BY_PLANE (i) {
            prefetch_channels(axis == 2 ? next.above : next.own, WK_VELOCITY + axis, 1, i);
            prefetch_channels(next.own, WK_NEW_FACES + axis, 1, i);
            prefetch_channels(next.own, WK_COUPLING + axis, 1, i);
            prefetch_channels(next.own, axis == 0 ? WK_CELL : WK_HEAT, 1, i);
            const real low = beside(&velocity, i, axis, -1);
            const real high = load(velocity.own + i);
            const real between = midway(beside(&velocity, i, axis, -2), low, high, beside(&velocity, i, axis, 1));
            const real low_cell = beside(&cells, i, axis, -1);
            const real high_cell = load(cells.own + i);
            const real weight =
                face_weight(low_cell, high_cell, gas_lightness(beside(&heat, i, axis, -1), air_k, lightness),
                            gas_lightness(load(heat.own + i), air_k, lightness));
            store(faces + i, face_velocity(low_cell, high_cell, low, high, between, floor_speed));
            store(couplings + i, choose(low_cell == high_cell, weight, -weight));
        }
    }
}

/* What the flow out of a cell falls short of its expansion. */
typedef struct balance {
    neighborhood faces[3];
    GLOBAL const float *swelling;
    float speed; /* that carries a voxel's volume through a face in the step */
} balance;

WK_INLINE balance balance_of(const wk_step *step, const wk_tile *tile)
{
    return (balance){{around_of(step->grid, tile, WK_NEW_FACES), around_of(step->grid, tile, WK_NEW_FACES + 1),
                      around_of(step->grid, tile, WK_NEW_FACES + 2)},
                     wk_channel(tile, WK_SWELLING),
                     step->voxel_size / step->dt};
}

WK_INLINE real shortfall(const balance *of, int i)
{
    real sum = load(of->swelling + i) * of->speed;
    EACH_AXIS (axis) {
        sum -= beside(&of->faces[axis], i, axis, 1) - load(of->faces[axis].own + i);
    }
    return sum;
}

/* The residual takes the place of the cells' kinds, and the faces' velocity that of the centres'. */
WK_KERNEL_WITH(assemble, wk_step, step, spare_tile)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    const balance flow = balance_of(step, tile);
    const neighborhood pressure = around_of(step->grid, tile, WK_PRESSURE);
    const neighborhood couplings[3] = {around_of(step->grid, tile, WK_COUPLING),
                                       around_of(step->grid, tile, WK_COUPLING + 1),
                                       around_of(step->grid, tile, WK_COUPLING + 2)};
    GLOBAL float *diagonal = wk_channel(tile, WK_DIAGONAL);
    GLOBAL float *residual = wk_channel(tile, WK_RESIDUAL);
    GLOBAL float *velocity = wk_channel(tile, WK_VELOCITY);
    GLOBAL const float *next = wk_tile_data(tile_ahead(step->grid, item, 1));
    const bool walled = step->obstacle_count > 0;
    integer weighted = NO_LANE;
    marks sealed = {0};
    marks flooded = {0};
    EACH_VECTOR_BY_PLANE (i) {
        prefetch_channels(next, WK_VELOCITY, WK_FLAME - WK_VELOCITY, i);
        const real own = load(pressure.own + i);
        real weights = splat(0.0f);
        real inflow = splat(0.0f);
        real least = splat(0.0f);
        EACH_AXIS (axis) {
            const real low = load(couplings[axis].own + i);
            const real high = beside(&couplings[axis], i, axis, 1);
            weights += absolute(low) + absolute(high);
            inflow += absolute(low) * (beside(&pressure, i, axis, -1) - own) +
                      absolute(high) * (beside(&pressure, i, axis, 1) - own);
            least = minimum(least, minimum(low, high));
            weighted |= ((low > 0.0f) & (low != 1.0f)) | ((high > 0.0f) & (high != 1.0f));
            store(velocity + (axis * WK_VOXELS + i), load(flow.faces[axis].own + i));
        }
        const integer solved = (load(residual + i) == WK_CELL_GAS) & (weights > 0.0f);
        const real error = shortfall(&flow, i);
        store(diagonal + i, only_if(solved, weights));
        store(residual + i, only_if(solved, inflow + error));
        store(work->values + i, only_if(solved, error));
        if (walled) {
            mark(&sealed, i, solved);
            mark(&flooded, i, solved & (least < 0.0f));
        }
    }
    _Static_assert(WK_CELL == WK_RESIDUAL, "one is read where the other is written");
    note_sum(step->sums, item, 0, tile_dot(work_group, work->values, work->values));
    note_sum(step->sums, item, 1, tile_dot(work_group, residual, residual));
    const bool plain = !group_any(work_group, any_lane(weighted));
    const wk_mask masks[2] = {mask_of(work_group, &sealed), mask_of(work_group, &flooded)};
    if (IS_FIRST_IN_GROUP) {
        wk_tile_info *info = wk_tile_info_of(tile);
        info->plain = plain;
        info->sealed = masks[0];
        info->flooded = masks[1];
    }
}

WK_KERNEL(clear_pressure, wk_step, step)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    const balance flow = balance_of(step, tile);
    EACH_VECTOR_BY_PLANE (i) {
        const integer solved = load(wk_channel(tile, WK_DIAGONAL) + i) > 0.0f;
        store(wk_channel(tile, WK_RESIDUAL) + i, only_if(solved, shortfall(&flow, i)));
        store(wk_channel(tile, WK_PRESSURE) + i, splat(0.0f));
    }
}

WK_KERNEL(project, wk_step, step)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    const neighborhood pressure = around_of(step->grid, tile, WK_PRESSURE);
    EACH_AXIS (axis) {
        GLOBAL const float *couplings = wk_channel(tile, WK_COUPLING + axis);
        GLOBAL float *faces = wk_channel(tile, WK_VELOCITY + axis);
        EACH_VECTOR_BY_PLANE (i) {
            const real rise = load(pressure.own + i) - beside(&pressure, i, axis, -1);
            store(faces + i, load(faces + i) - absolute(load(couplings + i)) * rise);
        }
    }
}
