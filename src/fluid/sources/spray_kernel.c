/* What a spray's momentum and water do to the gas, once they have been laid in its voxels: the particle-source-in-cell
 * method of Crowe, Sharma and Stock (1977). */
#include "fluid/flow.h"
#include "fluid/stencil.h"

#define BOILING_K 373.15f
#define HEAT_TO_BOIL 2592.0f /* kJ/kg, from 293 K */

WK_KERNEL(clear_channels, wk_clear_args, args)
{
    GLOBAL float *values = wk_channel(wk_tile_in_order(args->grid, item), args->first);
    EACH_VECTOR_IN (i, 0, args->count * WK_VOXELS) {
        store(values + i, splat(0.0f));
    }
}

/* The particles felt the gas as it was before the step. Where they far outweigh it, all of their impulse would throw it
 * past them, so it takes on their velocity and no more. */
WK_KERNEL(push_gas, wk_step, step)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    EACH_VECTOR (i) {
        const real3 impulse = load3(tile, WK_IMPULSE, i);
        const real square = dot3(impulse, impulse);
        const real3 velocity = load3(tile, WK_VELOCITY, i);
        const real lead =
            load(wk_channel(tile, WK_IMPULSE + 3) + i) - dot3(impulse, plus3(velocity, splat3(step->wind)));
        const real per_density = gas_lightness(load(wk_channel(tile, WK_HEAT) + i), step->air_k, step->lightness) *
                                 (step->air_k / WK_AIR_KG_KELVIN);
        const real share = minimum(at_least(lead, 0.0f) / at_least(square, 1e-30f), per_density);
        const integer pushed = (square > 0.0f) & (load(wk_channel(tile, WK_CELL) + i) == WK_CELL_GAS);
        store3(tile, WK_VELOCITY, i, choose3(pushed, along3(velocity, impulse, share), velocity));
    }
}

/* As much boils as is offered, or as cools the gas to the boiling point. */
WK_KERNEL(boil_water, wk_step, step)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    EACH_VECTOR (i) {
        const real offered = load(wk_channel(tile, WK_WATER) + i);
        const real excess = load(wk_channel(tile, WK_HEAT) + i);
        const integer boils = (offered > 0.0f) & (excess > BOILING_K - step->air_k);
        if (!any_lane(boils)) {
            continue;
        }
        const real capacity = fuel_capacity_at(step, tile, i);
        const real lightness = lightness_of(excess, capacity, step->air_k);
        const real spare = lightness - lightness_of(splat(fmaxf(BOILING_K - step->air_k, 0)), capacity, step->air_k);
        const real boiled = only_if(boils, minimum(offered, spare * (WK_HEAT_PER_SWELLING / HEAT_TO_BOIL)));
        const real cooled =
            excess_of(lightness - boiled * (HEAT_TO_BOIL / WK_HEAT_PER_SWELLING), capacity, step->air_k);
        store(wk_channel(tile, WK_HEAT) + i, choose(boils, cooled, excess));
        if (step->steam > 0) {
            add_to(wk_channel(tile, WK_SOOT) + i, boiled * step->steam);
            add_dye(step, tile, i, make3(splat(WK_MIST_ALBEDO), splat(WK_MIST_ALBEDO), splat(WK_MIST_ALBEDO)),
                    boiled * step->steam);
        }
    }
}
