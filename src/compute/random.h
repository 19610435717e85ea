/* Random numbers as hashes of a particle's seed and of what they are for, so that none depends on another's use. */
#ifndef WK_COMPUTE_RANDOM_H
#define WK_COMPUTE_RANDOM_H

#include "compute/maths.h"

/* Each purpose has room for a few numbers after it. */
enum {
    WK_FOR_POSITION = 0,
    WK_FOR_AIM = 16,
    WK_FOR_OUTWARD = 32,
    WK_FOR_RANDOM_VELOCITY = 48,
    WK_FOR_FIRE = 64,
    WK_FOR_PUFF = 80,
    WK_FOR_FORCES = 96
};

/* One to one; the constants are those of Wellons's search for the least biased mix of this form. */
WK_INLINE word mixed(word x)
{
    x = (x ^ (x >> 16)) * 0x7feb352dU;
    x = (x ^ (x >> 15)) * 0x846ca68bU;
    return x ^ (x >> 16);
}

WK_INLINE word rehashed(word seed, unsigned purpose)
{
    return mixed(seed + (purpose + 1U) * 0x9e3779b9U);
}

/* `key` is a hash of the seed and the system's name. */
WK_INLINE word particle_seed(word id, unsigned key)
{
    return mixed(mixed(id) ^ key);
}

/* Uniform between 0 and 1, and never either. */
WK_INLINE real random_unit(word seed, unsigned purpose)
{
    return (to_real((integer)(rehashed(seed, purpose) >> 9)) + 0.5f) * (1.0f / 8388608.0f);
}

WK_INLINE real random_signed(word seed, unsigned purpose)
{
    return 2.0f * random_unit(seed, purpose) - 1.0f;
}

/* The point of the unit sphere at height z; uniform numbers give uniform points. */
WK_INLINE real3 on_sphere(real z, real turns)
{
    rotation2 about = turning_of(turns);
    real out = square_root(at_least(1.0f - z * z, 0.0f));
    return make3(out * about.cosine, out * about.sine, z);
}

WK_INLINE real3 any_direction(word seed, unsigned purpose)
{
    return on_sphere(random_signed(seed, purpose), random_unit(seed, purpose + 1U));
}

WK_INLINE real cube_root(real x)
{
    real inverse = inverse_cube_root(at_least(x, 1e-30f));
    return x * inverse * inverse;
}

WK_INLINE real3 in_unit_ball(word seed, unsigned purpose)
{
    return times3(any_direction(seed, purpose), at_most(cube_root(random_unit(seed, purpose + 2U)), 1.0f));
}

/* Three normal deviates, by Box and Muller's transform. */
WK_INLINE real3 normal_deviates(word seed)
{
    real first = square_root(at_least(-2.0f * logarithm(random_unit(seed, 0U)), 0.0f));
    real second = square_root(at_least(-2.0f * logarithm(random_unit(seed, 1U)), 0.0f));
    rotation2 about = turning_of(random_unit(seed, 2U));
    return make3(first * about.cosine, first * about.sine, second * turning_of(random_unit(seed, 3U)).sine);
}

#endif
