/* How photons turn, and how a cluster of them shines. */
#ifndef WK_LIGHT_PHOTONS_SAMPLING_H
#define WK_LIGHT_PHOTONS_SAMPLING_H

#include "compute/random.h"

WK_INLINE real sum3(real3 a)
{
    return a.x + a.y + a.z;
}

/* Drawn from Henyey and Greenstein's phase function. */
WK_INLINE real3 sample_henyey_greenstein(real3 before, float anisotropy, word draw, unsigned purpose)
{
    real cosine = random_signed(draw, purpose);
    if (anisotropy * anisotropy > 1e-4f) {
        const real ratio = (1.0f - anisotropy * anisotropy) / (1.0f + anisotropy * cosine);
        cosine = clamped((1.0f + anisotropy * anisotropy - ratio * ratio) / (2.0f * anisotropy), -1.0f, 1.0f);
    }
    const real3 own = on_sphere(cosine, random_unit(draw, purpose + 1U));
    const real3 aside = square_to3(before);
    return unit3(along3(along3(times3(before, own.z), aside, own.x), cross3(before, aside), own.y));
}

/* Drawn from Lambert's law. */
WK_INLINE real3 sample_cosine_hemisphere(real3 normal, word draw, unsigned purpose)
{
    return unit3(along3(normal, any_direction(draw, purpose), splat(0.999f)));
}

/* The intensity along a unit vector over its mean, from the first two moments of the photons' directions: their series
 * in spherical harmonics, up to the second order. */
WK_INLINE real intensity_share(GLOBAL const float *first, GLOBAL const float *second, real3 way)
{
    const real linear = first[0] * way.x + first[1] * way.y + first[2] * way.z;
    const real square = way.x * (second[0] * way.x + 2.0f * second[3] * way.y) +
                        way.y * (second[1] * way.y + 2.0f * second[4] * way.z) +
                        way.z * (second[2] * way.z + 2.0f * second[5] * way.x);
    return at_least(3.0f * linear + 7.5f * square - 1.5f, 0.0f);
}

/* Stands in for the squared distance in the inverse square law, for a source whose points have the variance `spread`.
 * It is within about a fifth of a ball's true value at the centre, and tends to the square far away. */
WK_INLINE real softened_square(real square, float spread)
{
    return square_root(square * square + 0.45f * spread * spread);
}

#endif
