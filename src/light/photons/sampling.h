/* How photons turn, and how a cluster of them shines. */
#ifndef WK_LIGHT_PHOTONS_SAMPLING_H
#define WK_LIGHT_PHOTONS_SAMPLING_H

#include "compute/random.h"

WK_INLINE real sum3(real3 a)
{
    return a.x + a.y + a.z;
}

/* Drawn from Henyey and Greenstein's phase function (1941). */
WK_INLINE real3 sample_henyey_greenstein(real3 before, float anisotropy, word seed, unsigned purpose)
{
    real cosine = random_signed(seed, purpose);
    if (anisotropy * anisotropy > 1e-4f) {
        const real ratio = (1.0f - anisotropy * anisotropy) / (1.0f + anisotropy * cosine);
        cosine = clamped((1.0f + anisotropy * anisotropy - ratio * ratio) / (2.0f * anisotropy), -1.0f, 1.0f);
    }
    const real3 sampled = on_sphere(cosine, random_unit(seed, purpose + 1U));
    const real3 aside = square_to3(before);
    return unit3(along3(along3(times3(before, sampled.z), aside, sampled.x), cross3(before, aside), sampled.y));
}

/* Drawn from Lambert's law. */
WK_INLINE real3 sample_cosine_hemisphere(real3 normal, word seed, unsigned purpose)
{
    return unit3(along3(normal, any_direction(seed, purpose), splat(0.999f)));
}

/* The intensity along a unit vector over its mean, from the first two moments of the photons' directions: their series
 * in spherical harmonics, up to the second order. */
WK_INLINE real intensity_share(GLOBAL const float *first, GLOBAL const float *second, real3 direction)
{
    const real linear = first[0] * direction.x + first[1] * direction.y + first[2] * direction.z;
    const real square = direction.x * (second[0] * direction.x + 2.0f * second[3] * direction.y) +
                        direction.y * (second[1] * direction.y + 2.0f * second[4] * direction.z) +
                        direction.z * (second[2] * direction.z + 2.0f * second[5] * direction.x);
    return at_least(3.0f * linear + 7.5f * square - 1.5f, 0.0f);
}

/* Stands in for the squared distance in the inverse square law, for a source whose points have the variance `spread`.
 * It is within about a fifth of a ball's true value at the centre, and tends to the square far away. */
WK_INLINE real softened_square(real square, float spread)
{
    return square_root(square * square + 0.45f * spread * spread);
}

#endif
