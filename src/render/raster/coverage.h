/* How much of a pixel the particles' shapes cover, and how they are shaded. Lengths are in pixels. */
#ifndef WK_RENDER_RASTER_COVERAGE_H
#define WK_RENDER_RASTER_COVERAGE_H

#include "compute/maths.h"

/* Its four pixels add up to 1 wherever it falls. */
WK_INLINE real point_cover(real x, real y)
{
    return at_least(1.0f - absolute(x), 0.0f) * at_least(1.0f - absolute(y), 0.0f);
}

/* From how far inside an edge the pixel's centre lies. */
WK_INLINE real edge_cover(real inside)
{
    return clamped(inside + 0.5f, 0.0f, 1.0f);
}

/* These two take the square of the share of the way to the rim. */
WK_INLINE real soft_disc_cover(real out)
{
    real rest = at_least(1.0f - out, 0.0f);
    return rest * rest;
}

/* The rim is three standard deviations out, and the curve is lowered to reach 0 there. */
WK_INLINE real gaussian_cover(real out)
{
    return at_least(exponential(-4.5f * out) - 0.011109f, 0.0f) * 1.011234f;
}

/* Of the circles that fill the hull of two, the share of the way from the first to the one whose rim is nearest to a
 * point that lies `along` and `aside` of the line between their centres. */
WK_INLINE real nearest_circle(real along, real aside, float length, float growth)
{
    if (growth >= length || growth <= -length) {
        return splat(growth > 0.0f ? 1.0f : 0.0f);
    }
    real sine = clamped(splat(growth / length), -0.9999f, 0.9999f);
    return clamped((along + absolute(aside) * sine / square_root(1.0f - sine * sine)) * (1.0f / length), 0.0f, 1.0f);
}

/* Lambert's law for the light that has one direction, and a ball's mean of a quarter for the rest. */
WK_INLINE real matte_share(real3 normal, real3 toward)
{
    return at_least(dot3(normal, toward), 0.0f) + 0.25f * (1.0f - length3(toward));
}

/* Wrap lighting: light scatters round a puff, so its shadow side starts later and more softly. */
WK_INLINE real puff_share(real3 normal, real3 toward)
{
    real wrapped = at_least(0.62f + 0.5f * dot3(normal, toward), 0.0f);
    return wrapped * wrapped * 0.85f + 0.1f;
}

/* Of a flame sprite's colour times its brightness. */
#define WK_BRIGHTEST_SMOKE 0.25f
#define WK_HOTTEST_FLAME 4.0f

/* As a glowing body cools, its blue fades first and its red last. `heat` runs from 0 to 1. */
WK_INLINE real3 flame_tint(real heat)
{
    real green = 0.04f + 0.7f * heat * heat;
    return times3(make3(splat(1.0f), green, green * green * green), at_most(0.1f + 2.0f * heat, 1.0f));
}

#endif
