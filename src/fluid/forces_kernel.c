/* Diffusion, and forces with vorticity confinement (Fedkiw, Stam and Jensen 2001). */
#include "fluid/forces.h"

#define FAINTEST_STIRRED 0.1f /* lightness */

/* Then nothing crosses any of its faces, and its neighbours take nothing from its spare channels. */
WK_INLINE bool is_finished(const wk_diffusion_args *spread, const wk_tile *tile)
{
    bool finished = true;
    for (int face = 0; face < 7; face++) {
        const wk_tile *other = face < 6 ? wk_tile_beside(spread->step->grid, tile, face / 2, face % 2 * 2 - 1) : tile;
        finished &= spread->ratio + spread->seconds * wk_tile_info_of(other)->most_diffusivity <= spread->done;
    }
    return finished;
}

WK_KERNEL(diffuse, wk_diffusion_args, spread)
{
    const wk_tile *tile = wk_tile_in_order(spread->step->grid, item);
    if (spread->done > 0 && is_finished(spread, tile)) {
        return;
    }
    const neighborhood cells = around_in_fire(spread->step, tile, WK_CELL);
    const neighborhood varying = around_of(spread->step->grid, tile, spread->varying != 0 ? spread->varying : WK_CELL);
    /* Beyond the fine tiles there is more gas, which the flow mixes. */
    const float lowest_cell = spread->no_slip                        ? WK_CELL_SOLID
                              : spread->step->level == WK_FINE_LEVEL ? WK_CELL_GAS
                                                                     : WK_CELL_OPEN_AIR;
    const float half_seconds = spread->varying != 0 ? 0.5f * spread->seconds : 0;
    neighborhood fields[WK_CELL - WK_SPARE];
    for (int index = 0; index < spread->count; index++) {
        fields[index] = around_of(spread->step->grid, tile, spread->from + index);
    }
    EACH_VECTOR_BY_PLANE (i) {
        const integer gas = load(cells.own + i) == WK_CELL_GAS;
        real ratios[6];
        UNROLLED
        for (int face = 0; face < 6; face++) {
            const real both = load(varying.own + i) + beside(&varying, i, face / 2, face % 2 * 2 - 1);
            ratios[face] = only_if(gas & (beside(&cells, i, face / 2, face % 2 * 2 - 1) >= lowest_cell),
                                   clamped(spread->ratio + half_seconds * both - spread->done, 0.0f, WK_STABLE_RATIO));
        }
        for (int index = 0; index < spread->count; index++) {
            const real own = load(fields[index].own + i);
            real inflow = splat(0.0f);
            UNROLLED
            for (int face = 0; face < 6; face++) {
                inflow += ratios[face] * (beside(&fields[index], i, face / 2, face % 2 * 2 - 1) - own);
            }
            store(wk_channel(tile, spread->to + index) + i, flushed(own + inflow));
        }
    }
    /* Gas may have come in from a neighbour. */
    if (IS_FIRST_IN_GROUP && !spread->no_slip) {
        wk_tile_info_of(tile)->occupied = true;
    }
}

static bool near_gas(const wk_grid *grid, const wk_tile *tile)
{
    bool found = wk_tile_info_of(tile)->occupied;
    EACH_AXIS (axis) {
        found |= wk_tile_info_of(wk_tile_beside(grid, tile, axis, -1))->occupied ||
                 wk_tile_info_of(wk_tile_beside(grid, tile, axis, 1))->occupied;
    }
    return found;
}

WK_KERNEL(curl, wk_step, step)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    if (!near_gas(step->grid, tile)) {
        return;
    }
    const neighborhood u = around_in_fire(step, tile, WK_VELOCITY);
    const neighborhood v = around_in_fire(step, tile, WK_VELOCITY + 1);
    const neighborhood w = around_in_fire(step, tile, WK_VELOCITY + 2);
    EACH_VECTOR (i) {
        real3 spin = make3(slope(&w, i, 1) - slope(&v, i, 2), slope(&u, i, 2) - slope(&w, i, 0),
                           slope(&v, i, 0) - slope(&u, i, 1));
        store3(tile, SPIN, i, spin);
        store(wk_channel(tile, SPIN_LENGTH) + i, length3(spin));
    }
}

/* Forces act only on gas. In the margin of air, confinement would take the rim of the tiles for an eddy. */
WK_KERNEL(apply_forces, wk_step, step)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    if (!wk_tile_info_of(tile)->occupied) {
        return;
    }
    const neighborhood spins = around_in_fire(step, tile, SPIN_LENGTH);
    EACH_VECTOR (i) {
        real heat = load(wk_channel(tile, WK_HEAT) + i);
        integer present = has_gas(tile, i);
        if (!any_lane(present)) {
            continue;
        }
        real3 acceleration = zero3();
        if (step->vorticity > 0) {
            acceleration = confinement_at(tile, &spins, i, step->vorticity);
        }
        if (step->turbulence > 0) {
            acceleration = plus3(acceleration, turbulence_at(step, tile, i, step->turbulence));
        }
        const real lightness = heat / (heat + step->air_k);
        if (step->backscatter > 0 && any_lane(lightness > FAINTEST_STIRRED)) {
            real3 stir = noise_vector(&step->tables->backscatter, voxel_centres(tile, i, step->voxel_size));
            acceleration = along3(acceleration, stir, step->backscatter * at_least(lightness - FAINTEST_STIRRED, 0.0f));
        }
        acceleration.z += buoyant_acceleration(heat, step->air_k, step->lifted_lightness, step->lift);
        real3 velocity = load3(tile, WK_VELOCITY, i);
        real3 pushed = along3(velocity, acceleration, splat(step->dt));
        for (int index = 0; index < step->force_count; index++) {
            pushed = forced_velocity(step, &step->forces[index], voxel_centres(tile, i, step->voxel_size), pushed);
        }
        store3(tile, WK_VELOCITY, i, choose3(present, pushed, velocity));
    }
}
