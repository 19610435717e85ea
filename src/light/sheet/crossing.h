/* What a camera ray gets from the flame's sheet in one step. */
#ifndef WK_LIGHT_SHEET_CROSSING_H
#define WK_LIGHT_SHEET_CROSSING_H

#include "light/media/rays.h"
#include "light/sheet/args.h"

/* Behind the thin layer, a fainter one reaches so many voxels into the fuel. */
#define INNER_SHARE 0.35f
#define INNER_WIDTH 1.0f

/* The share of the sheet's light that lies within so many voxels of its surface. */
WK_INLINE real sheet_within(real depth, real per_width)
{
    const real rest = 1.0f - clamped(depth * (1 / INNER_WIDTH), 0.0f, 1.0f);
    return (1 - INNER_SHARE) * eased(clamped(depth * per_width, 0.0f, 1.0f)) + INNER_SHARE * (1.0f - rest * rest);
}

#define NO_RICHNESS (-1.0f)

/* Per voxel of a step of that length, which ends at a point. The layer is integrated across the step in closed form, so
 * that no step misses it. `width` is its own, in voxels. `last` is the richness where the step began, or NO_RICHNESS,
 * and becomes this point's. */
WK_INLINE real3 sheet_emission(const wk_medium *medium, const brick_point *here, const spline *at, real3 direction,
                               float step, real width, integer active, real *last)
{
    const sloped richness = smooth_slope(medium->channels[WK_BRICK_RICHNESS], at);
    const real change = choose(*last != NO_RICHNESS, richness.value - *last, dot3(richness.slope, direction) * step);
    *last = choose(active, richness.value, *last);

    const real per_richness = 1.0f / wk_richness_of_layer(length3(richness.slope));
    const real per_width = 1.0f / maximum(width, WK_LEVEL_SLOPE * INNER_WIDTH * per_richness);
    const real depth = (richness.value - 0.5f * change - WK_BALANCED) * per_richness;
    const real half_way = at_least(0.5f * absolute(change) * per_richness, 0.005f);
    const real density =
        (sheet_within(depth + half_way, per_width) - sheet_within(depth - half_way, per_width)) / (2.0f * half_way);
    active &= density > 0.0f;
    if (!any_lane(active)) {
        return zero3();
    }
    /* The light is read where the step crosses the layer, or the jitter would show as a hatch. */
    const real back =
        clamped((richness.value - WK_BALANCED - WK_MIDDLE_OF_LAYER / per_richness) * inverse_of(change), 0.0f, 1.0f);
    const brick_point crossing = moved(here, times3(direction, back * -fminf(step, 1)));
    return choose3(active, times3(sample3(medium, WK_TINT, &crossing), density), zero3());
}

#endif
