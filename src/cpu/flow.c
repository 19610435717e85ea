/* Diffusion and forces. */
#include "kernels/flow.h"
#include "cpu/rows.h"

enum { SPIN = WK_SPARE, SPIN_LENGTH = WK_SPARE + 3 };

void WK_PASS(spread)(const void *job, int item, void *scratch)
{
    (void)scratch;
    const wk_spread *spread = job;
    const wk_tile *tile = wk_tile_in_order(spread->step->grid, item);
    const around cells = around_in_fire(spread->step, tile, WK_CELL);
    const float lowest_cell = spread->no_slip ? WK_CELL_SOLID : WK_CELL_OPEN_AIR;
    for (int index = 0; index < spread->count; index++) {
        const around field = around_of(spread->step->grid, tile, spread->from + index);
        EACH_VECTOR (i) {
            real own = load(field.own + i);
            real inflow = splat(0.0f);
            EACH_AXIS (axis) {
                inflow += only_if(beside(&cells, i, axis, -1) >= lowest_cell, beside(&field, i, axis, -1) - own) +
                          only_if(beside(&cells, i, axis, 1) >= lowest_cell, beside(&field, i, axis, 1) - own);
            }
            store(wk_channel(tile, spread->to + index) + i,
                  choose(load(cells.own + i) == WK_CELL_GAS, own + spread->ratio * inflow, own));
        }
    }
    /* Gas may have come in from a neighbour. */
    wk_gas_notes_of(tile)->occupied |= !spread->no_slip;
}

WK_INLINE real slope(const around *field, int i, int axis)
{
    return 0.5f * (beside(field, i, axis, 1) - beside(field, i, axis, -1));
}

static bool near_gas(const wk_grid *grid, const wk_tile *tile)
{
    bool found = wk_gas_notes_of(tile)->occupied;
    EACH_AXIS (axis) {
        found |= wk_gas_notes_of(wk_tile_beside(grid, tile, axis, -1))->occupied ||
                 wk_gas_notes_of(wk_tile_beside(grid, tile, axis, 1))->occupied;
    }
    return found;
}

void WK_PASS(curl)(const void *job, int item, void *scratch)
{
    (void)scratch;
    const wk_step *step = job;
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    if (!near_gas(step->grid, tile)) {
        return;
    }
    const around u = around_in_fire(step, tile, WK_VELOCITY);
    const around v = around_in_fire(step, tile, WK_VELOCITY + 1);
    const around w = around_in_fire(step, tile, WK_VELOCITY + 2);
    EACH_VECTOR (i) {
        real3 spin = make3(slope(&w, i, 1) - slope(&v, i, 2), slope(&u, i, 2) - slope(&w, i, 0),
                           slope(&v, i, 0) - slope(&u, i, 1));
        store3(tile, SPIN, i, spin);
        store(wk_channel(tile, SPIN_LENGTH) + i, length3(spin));
    }
}

/* Forces act only on gas. In the margin of air, confinement would take the rim of the tiles for an eddy. */
void WK_PASS(push)(const void *job, int item, void *scratch)
{
    (void)scratch;
    const wk_step *step = job;
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    if (!wk_gas_notes_of(tile)->occupied) {
        return;
    }
    const around spins = around_in_fire(step, tile, SPIN_LENGTH);
    EACH_VECTOR (i) {
        real heat = load(wk_channel(tile, WK_HEAT) + i);
        whole present = heat + load(wk_channel(tile, WK_SOOT) + i) + load(wk_channel(tile, WK_GAS) + i) > 0.0f;
        if (!any_lane(present)) {
            continue;
        }
        real3 acceleration = zero3();
        if (step->vorticity > 0) {
            real3 toward_core = make3(slope(&spins, i, 0), slope(&spins, i, 1), slope(&spins, i, 2));
            acceleration =
                confinement_acceleration(load3(tile, SPIN, i), load(spins.own + i), toward_core, step->vorticity);
        }
        if (step->turbulence > 0) {
            real3 stir = noise_vector(&step->turbulence_noise, voxel_centres(tile, i, step->voxel_size));
            acceleration = along3(acceleration, stir, step->turbulence * stirred_share(heat, step->range_k));
        }
        acceleration.z += buoyant_acceleration(heat, step->air_k, step->lightness, step->buoyancy);
        real3 velocity = load3(tile, WK_VELOCITY, i);
        store3(tile, WK_VELOCITY, i, choose3(present, along3(velocity, acceleration, splat(step->dt)), velocity));
    }
}
