/* Random numbers as hashes of a particle's draw and of what they are for, so that none depends on another's use. */
#ifndef WK_KERNELS_CHANCE_H
#define WK_KERNELS_CHANCE_H

#include "kernels/maths.h"

/* Each purpose has room for a few numbers after it. */
enum {
    WK_FOR_SPOT = 0,
    WK_FOR_AIM = 16,
    WK_FOR_OUTWARD = 32,
    WK_FOR_RANDOM_VELOCITY = 48,
    WK_FOR_FIRE = 64,
    WK_FOR_PUFF = 80,
    WK_FOR_FORCES = 96
};

/* One to one; the constants are those of Wellons's search for the least biased mix of this form. */
KERNEL word mixed(word x)
{
    x = (x ^ (x >> 16)) * 0x7feb352dU;
    x = (x ^ (x >> 15)) * 0x846ca68bU;
    return x ^ (x >> 16);
}

KERNEL word redrawn(word draw, unsigned purpose)
{
    return mixed(draw + (purpose + 1U) * 0x9e3779b9U);
}

/* `key` is a hash of the seed and the system's name. */
KERNEL word particle_draw(word id, unsigned key)
{
    return mixed(mixed(id) ^ key);
}

/* Uniform between 0 and 1, and never either. */
KERNEL real chance(word draw, unsigned purpose)
{
    return (to_real((whole)(redrawn(draw, purpose) >> 9)) + 0.5f) * (1.0f / 8388608.0f);
}

KERNEL real signed_chance(word draw, unsigned purpose)
{
    return 2.0f * chance(draw, purpose) - 1.0f;
}

/* The point of the unit sphere at height z; uniform numbers give uniform points. */
KERNEL real3 on_sphere(real z, real turns)
{
    turning about = turning_of(turns);
    real out = square_root(at_least(1.0f - z * z, 0.0f));
    return make3(out * about.cosine, out * about.sine, z);
}

KERNEL real3 any_direction(word draw, unsigned purpose)
{
    return on_sphere(signed_chance(draw, purpose), chance(draw, purpose + 1U));
}

KERNEL real cube_root(real x)
{
    real inverse = inverse_cube_root(at_least(x, 1e-30f));
    return x * inverse * inverse;
}

KERNEL real3 in_unit_ball(word draw, unsigned purpose)
{
    return times3(any_direction(draw, purpose), at_most(cube_root(chance(draw, purpose + 2U)), 1.0f));
}

/* Three normal deviates, by Box and Muller's transform. */
KERNEL real3 normal_deviates(word draw)
{
    real first = square_root(at_least(-2.0f * logarithm(chance(draw, 0U)), 0.0f));
    real second = square_root(at_least(-2.0f * logarithm(chance(draw, 1U)), 0.0f));
    turning about = turning_of(chance(draw, 2U));
    return make3(first * about.cosine, first * about.sine, second * turning_of(chance(draw, 3U)).sine);
}

#endif
