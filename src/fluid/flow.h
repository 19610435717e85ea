/* Forces on the gas, and its velocity and weight at the faces between cells. */
#ifndef WK_FLUID_FLOW_H
#define WK_FLUID_FLOW_H

#include "compute/maths.h"

/* What a cell is to the pressure solve. Absent tiles read as open air. */
#define WK_CELL_GAS 1.0f
#define WK_CELL_OPEN_AIR 0.0f
#define WK_CELL_SOLID (-1.0f)
#define WK_CELL_FLOOR (-2.0f)

/* How many times lighter than air the gas is. */
WK_INLINE real gas_lightness(real excess, float air_k, float most)
{
    return at_most(1.0f + excess * (1.0f / air_k), most);
}

/* Upward, in m/s^2. */
WK_INLINE real buoyant_acceleration(real excess, float air_k, float most_lightness, float buoyancy)
{
    return buoyancy * 9.81f * gas_lightness(excess, air_k, most_lightness) * excess / (excess + air_k);
}

/* `spin` is the curl times the voxel size, and `slope` the gradient of its length in any unit. Where that gradient
 * is lost in rounding the force fades out rather than pick a direction at random. */
WK_INLINE real3 confinement_acceleration(real3 spin, real spin_length, real3 slope, float vorticity)
{
    return times3(cross3(slope, spin), vorticity / (length3(slope) + 1e-3f * spin_length + 1e-12f));
}

/* Turbulence grows with the heat, and has its full strength from a quarter of the temperature range on. */
WK_INLINE real stirred_share(real excess, float range_k)
{
    return at_most(excess * (4.0f / range_k), 1.0f);
}

/* The cubic through four evenly spaced values, halfway between the middle two. A plain mean would blur small eddies
 * away within a few steps. */
WK_INLINE real midway(real far_low, real low, real high, real far_high)
{
    return 0.5625f * (low + high) - 0.0625f * (far_low + far_high);
}

/* 0 at a wall, and between two cells of open air. */
WK_INLINE real face_weight(real low_cell, real high_cell, real low_lightness, real high_lightness)
{
    return only_if(low_cell + high_cell > 0.0f, 0.5f * (low_lightness + high_lightness));
}

/* The velocity through a face before pressure acts: a wall's own, or at the rim that of the gas inside it. */
WK_INLINE real face_velocity(real low_cell, real high_cell, real low, real high, real interpolated, float floor_speed)
{
    real in_gas = choose(low_cell == high_cell, interpolated, choose(low_cell > high_cell, low, high));
    real at_wall = choose(low_cell == WK_CELL_FLOOR, splat(floor_speed), choose(low_cell < 0.0f, low, high));
    return choose(minimum(low_cell, high_cell) < 0.0f, at_wall, in_gas);
}

/* One damped Jacobi sweep. Cells with no diagonal are not solved for. */
WK_INLINE real relaxed(real value, real residual, real diagonal, float damping)
{
    return only_if(diagonal > 0.0f, value + damping * residual / at_least(diagonal, 1e-20f));
}

#endif
