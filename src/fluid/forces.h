/* The forces on the gas, for a vector of a tile's voxels. */
#ifndef WK_FLUID_FORCES_H
#define WK_FLUID_FORCES_H

#include "fluid/flow.h"
#include "fluid/stencil.h"
#include "geometry/forces/sampled_fields.h"

enum { SPIN = WK_COUPLING, SPIN_LENGTH = SPIN + 3 };

WK_INLINE integer has_gas(const wk_tile *tile, int i)
{
    return load(wk_channel(tile, WK_HEAT) + i) + load(wk_channel(tile, WK_SOOT) + i) +
               load(wk_channel(tile, WK_GAS) + i) >
           0.0f;
}

/* `spins` is about SPIN_LENGTH. */
WK_INLINE real3 confinement_at(const wk_tile *tile, const neighborhood *spins, int i, float vorticity)
{
    const real3 toward_core = make3(slope(spins, i, 0), slope(spins, i, 1), slope(spins, i, 2));
    return confinement_acceleration(load3(tile, SPIN, i), load(spins->own + i), toward_core, vorticity);
}

WK_INLINE real3 turbulence_at(const wk_step *step, const wk_tile *tile, int i, float strength)
{
    return times3(noise_vector(&step->tables->turbulence, voxel_centres(tile, i, step->voxel_size)),
                  strength * stirred_share(load(wk_channel(tile, WK_HEAT) + i), step->range_k));
}

static inline real3 forced_velocity(const wk_step *step, const wk_gas_force *on_gas, real3 point, real3 velocity)
{
    const wk_force *force = &on_gas->placed.force;
    if (is_acceleration_field(force)) {
        return along3(velocity, field_acceleration(force, point), splat(on_gas->strength * step->dt));
    }
    if (force->type == WK_FLOW) {
        real3 flow = flow_at(&on_gas->placed, splat3(on_gas->velocity), point);
        return blend3(velocity, minus3(flow, splat3(step->wind)), splat(on_gas->share));
    }
    /* Only across the axis, or a vortex would hold a plume down. */
    real3 swirl = minus3(vortex_velocity(force, point, splat(on_gas->strength)), splat3(step->wind));
    return along3(velocity, across3(minus3(swirl, velocity), splat3(force->axis)), splat(on_gas->share));
}

#endif
