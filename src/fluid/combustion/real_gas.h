/* The gas of real fuels, at constant pressure. Its lightness is its heat in a cubic metre, and so is conserved and
 * mixes linearly. With a constant heat capacity that is 1 - density / air's, and the gas swells as if it were so. Its
 * temperature allows for the capacity's rise, and so is up to a fifth lower in a flame. */
#ifndef WK_FLUID_COMBUSTION_REAL_GAS_H
#define WK_FLUID_COMBUSTION_REAL_GAS_H

#include "compute/maths.h"
#include "data/real_fuels.h"

#define WK_USUAL_FLAME 2000.0f /* kelvin */
#define WK_SOOT_FORMING 6.0    /* per second */
#define WK_HOTTEST_GAS 2100.0  /* kelvin above the air, unless a source is hotter */

/* In the next two, `fuel` is the heat capacity that vapour adds, as kg/m^3 more of air. */
WK_INLINE real lightness_of(real excess, real fuel, float air_k)
{
    const real of_gas = excess * (1.0f + WK_CAPACITY_RISE / 2 / WK_HEAT_CAPACITY * excess);
    const real of_fuel = excess * fuel * (air_k / WK_AIR_KG_KELVIN);
    return (of_gas + of_fuel) / (of_gas + air_k);
}

WK_INLINE real excess_of(real lightness, real fuel, float air_k)
{
    const real density = at_least(1.0f - lightness, 1e-3f);
    const real linear = density + fuel * (air_k / WK_AIR_KG_KELVIN);
    const real heat = 2.0f * air_k * lightness;
    return heat / (linear +
                   square_root(at_least(linear * linear + WK_CAPACITY_RISE / WK_HEAT_CAPACITY * density * heat, 0.0f)));
}

/* Of heat and of species in air, in m^2/s. */
WK_INLINE real molecular_diffusivity(real kelvin)
{
    return 2.1e-5f * raised(kelvin * (1.0f / 293.0f), 1.7f);
}

#define WK_PRANDTL 0.7f

#endif
