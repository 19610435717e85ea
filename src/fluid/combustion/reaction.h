/* Min's combustion and cooling. Temperatures named `excess` are kelvin above the still air's. */
#ifndef WK_FLUID_COMBUSTION_REACTION_H
#define WK_FLUID_COMBUSTION_REACTION_H

#include "compute/maths.h"

typedef SHARED struct wk_fuel_law {
    float heat;   /* per unit burnt: kelvin, or a real fuel's kJ */
    float oxygen; /* needed per unit */
    float ignition_excess;
    float soot; /* made per unit burnt */
    float tint[3];
    float burn_rate;      /* the paper's, per second */
    float radiant_share;  /* a real fuel's */
    float sooting;        /* the most young soot in its flame, in g for each kg of it */
    float extra_capacity; /* its vapour's heat capacity over air's, less 1 */
    bool always_lit;
} wk_fuel_law;

/* The share of a voxel that a source covers, from the distance between its centre and the source's surface. */
WK_INLINE real source_cover(real distance, float voxel_size)
{
    return clamped(0.5f - distance / voxel_size, 0.0f, 1.0f);
}

/* A fuel's part of the oxygen is O F_x / F and it needs oxygen_x F_x, so F_x cancels out of the limiter. */
WK_INLINE real burnt_fuel(const wk_fuel_law *law, real fuel, real all_fuel, real oxygen, real excess, float dt)
{
    real need = law->oxygen * all_fuel;
    real limiter = choose(need > oxygen, oxygen / at_least(need, 1e-30f), splat(1.0f));
    return only_if(excess >= law->ignition_excess, fuel * (1.0f - exponential(-law->burn_rate * dt * limiter)));
}

/* Exact solution of dT/dt = -cooling * theta^4, so that long steps cannot overshoot the air's temperature. */
WK_INLINE real cooled_excess(real excess, float range_k, float cooling_k_per_s, float dt)
{
    real theta = excess * (1.0f / range_k);
    real growth = at_most(1.0f + 3.0f * cooling_k_per_s / range_k * dt * theta * theta * theta, 1e30f);
    return choose(growth > 1.0f, excess * inverse_cube_root(growth), excess);
}

#endif
