/* Light in smoke and on surfaces, and its way onto a display. */
#ifndef WK_KERNELS_LIGHT_H
#define WK_KERNELS_LIGHT_H

#include "kernels/maths.h"

/* The mean transmittance over a stretch of optical depth tau, (1 - e^-tau) / tau, so that what the stretch emits is
 * dimmed by the stretch itself and no result depends on the step. */
KERNEL real mean_transmittance(real tau, real transmittance)
{
    return choose(tau > 0.03f, (1.0f - transmittance) / at_least(tau, 0.03f),
                  1.0f - tau * (0.5f - tau * (1.0f / 6.0f)));
}

/* A quadratic B-spline's weights for three nodes, `share` of the way through the middle one's voxel. */
KERNEL real3 spline_weights(real share)
{
    return make3(0.5f * (1.0f - share) * (1.0f - share), 0.5f + share * (1.0f - share), 0.5f * share * share);
}

/* How much soot glows, on average, along a step over which the soot goes from `before` to `now`. Under `edge` only a
 * quarter of it does, and a thin shell at that edge shines more by `rim`. The shell is far thinner than a step, so
 * it is taken from the difference of its integral. */
KERNEL real glowing_soot(real before, real now, float edge, float rim)
{
    if (edge <= 0.0f) {
        return now;
    }
    real low = minimum(before, now) * (1.0f / edge) - 0.01f;
    real high = maximum(before, now) * (1.0f / edge) + 0.01f;
    real shell = eased(clamped(1.6f * high - 1.3f, 0.0f, 1.0f)) - eased(clamped(1.6f * low - 1.3f, 0.0f, 1.0f));
    real inside = at_least(high * high - 1.0f, 0.0f) - at_least(at_least(low, 0.0f) * low - 1.0f, 0.0f);
    return 0.25f * now + edge * (0.375f * inside + rim * shell) / (high - low);
}

/* Henyey and Greenstein's phase function; `cosine` is 1 for light that goes straight on. */
KERNEL real scattered_share(real cosine, float anisotropy)
{
    real base = 1.0f + anisotropy * anisotropy - 2.0f * anisotropy * cosine;
    return (1.0f - anisotropy * anisotropy) / (4.0f * KERNEL_PI) / (base * square_root(base));
}

/* The transmittance of some smoke, and that of a quarter of it, which stands for the light that soaks through. */
typedef struct shadow {
    real direct, soaked;
} shadow;

KERNEL shadow shadow_behind(real tau)
{
    shadow made = {exponential(-tau), exponential(-0.25f * tau)};
    return made;
}

/* A lamp's light behind smoke. Light that has scattered on the way reaches deeper than the direct beam, the more so
 * the whiter the smoke; the term for it vanishes in thin smoke. */
KERNEL real3 lamp_transmittance(shadow behind, real3 albedo)
{
    return along3(make3(behind.direct, behind.direct, behind.direct), albedo, 0.8f * (behind.soaked - behind.direct));
}

/* Light from every side is lost only to absorption, at diffusion's rate of sqrt(1 - albedo). So white smoke under a
 * white sky is white, and black smoke casts its full shadow. */
KERNEL real ambient_transmittance(real tau, real albedo)
{
    return exponential(-tau * square_root(1.0f - albedo));
}

/* Linear near black, with a long shoulder. */
KERNEL real film_response(real x)
{
    return x * (x + 0.35f) / (x * (x + 0.65f) + 0.4f);
}

/* Each channel saturates on its own, as in a camera, which turns bright orange into yellow. Strong light also spills
 * into the other channels, which makes the hottest yellow pale; deep red spills no blue, or it would turn pink. */
KERNEL real3 filmic(real3 light)
{
    real peak = largest3(light);
    real spill = peak * peak / (peak + 8.0f);
    return make3(film_response(light.x + 0.02f * spill), film_response(light.y + 0.16f * spill),
                 film_response(light.z + 0.11f * spill * at_most(4.0f * light.y / at_least(peak, 1e-9f), 1.0f)));
}

/* Clips to the range from 0 to 1. The power is a polynomial in the fourth root, within a hundredth of a byte's step. */
KERNEL real srgb_encoded(real x)
{
    x = clamped(x, 0.0f, 1.0f);
    real root = square_root(square_root(x));
    real curved =
        1.0f + (root - 1.0f) * (1.06480586f + root * (0.86695629f + root * (-0.25049921f + root * 0.07843722f)));
    return choose(x > 0.0031308f, curved, 12.92f * x);
}

/* From 0 to 1, and as unlike between neighbouring pixels as can be: the plastic number's low-discrepancy sequence. */
KERNEL real pixel_jitter(whole x, whole y)
{
    return to_real((whole)(((word)x * 0xc13fa9a9U + (word)y * 0x91e10da5U) >> 8)) * (1.0f / 16777216.0f);
}

#endif
