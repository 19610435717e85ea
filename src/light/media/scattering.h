/* Emission, absorption and scattering in smoke. */
#ifndef WK_LIGHT_MEDIA_SCATTERING_H
#define WK_LIGHT_MEDIA_SCATTERING_H

#include "compute/maths.h"

/* For x >= 0. */
WK_INLINE real fraction(real x)
{
    return x - to_real(truncated(x));
}

WK_INLINE real3 fraction3(real3 a)
{
    return make3(fraction(a.x), fraction(a.y), fraction(a.z));
}

/* The mean transmittance over a stretch of optical depth tau, (1 - e^-tau) / tau, so that what the stretch emits is
 * dimmed by the stretch itself and no result depends on the step. */
WK_INLINE real mean_transmittance(real tau, real transmittance)
{
    return choose(tau > 0.03f, (1.0f - transmittance) / at_least(tau, 0.03f),
                  1.0f - tau * (0.5f - tau * (1.0f / 6.0f)));
}

/* A quadratic B-spline's weights for three nodes, `share` of the way through the middle one's voxel. */
WK_INLINE real3 spline_weights(real share)
{
    return make3(0.5f * (1.0f - share) * (1.0f - share), 0.5f + share * (1.0f - share), 0.5f * share * share);
}

/* How much soot glows, on average, along a step over which the soot goes from `before` to `now`. Under `edge` only a
 * quarter of it does, and a thin shell at that edge shines more by `rim`. The shell is far thinner than a step, so
 * it is taken from the difference of its integral. */
WK_INLINE real glowing_soot(real before, real now, float edge, float rim)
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

/* Henyey and Greenstein's phase function (1941); `cosine` is 1 for light that goes straight on. */
WK_INLINE real henyey_greenstein_of(real cosine, real anisotropy)
{
    real base = 1.0f + anisotropy * anisotropy - 2.0f * anisotropy * cosine;
    return (1.0f - anisotropy * anisotropy) / (4.0f * WK_PI_F) / (base * square_root(base));
}

WK_INLINE real henyey_greenstein(real cosine, float anisotropy)
{
    return henyey_greenstein_of(cosine, splat(anisotropy));
}

/* The transmittance of some smoke, and that of a quarter of it, which stands for multiply scattered light. */
typedef struct shadow {
    real direct, scattered;
} shadow;

WK_INLINE shadow shadow_behind(real tau)
{
    return (shadow){exponential(-tau), exponential(-0.25f * tau)};
}

/* A lamp's light behind smoke. Light that has scattered on the way reaches deeper than the direct beam, the more so
 * the whiter the smoke; the term for it vanishes in thin smoke. */
WK_INLINE real3 lamp_transmittance(shadow behind, real3 albedo)
{
    return along3(make3(behind.direct, behind.direct, behind.direct), albedo,
                  0.8f * (behind.scattered - behind.direct));
}

/* Light from every side is lost only to absorption, at diffusion's rate of sqrt(1 - albedo). So white smoke under a
 * white sky is white, and black smoke casts its full shadow. */
WK_INLINE real3 diffusion_rate(real3 albedo)
{
    return make3(square_root(at_least(1.0f - albedo.x, 0.0f)), square_root(at_least(1.0f - albedo.y, 0.0f)),
                 square_root(at_least(1.0f - albedo.z, 0.0f)));
}

WK_INLINE real3 transmittance3(real3 tau)
{
    return make3(exponential(-tau.x), exponential(-tau.y), exponential(-tau.z));
}

/* From 0 to 1, and as unlike between neighbouring pixels as can be: the plastic number's low-discrepancy sequence. */
WK_INLINE real pixel_jitter(integer x, integer y)
{
    return to_real((integer)(((word)x * 0xc13fa9a9U + (word)y * 0x91e10da5U) >> 8)) * (1.0f / 16777216.0f);
}

#endif
