/* What a camera ray gets from the flame's sheet in one step. */
#ifndef WK_LIGHT_SHEET_CROSSING_H
#define WK_LIGHT_SHEET_CROSSING_H

#include "light/sheet/args.h"
#include "light/sheet/folds.h"

/* Behind the thin layer, a fainter one reaches so many voxels into the fuel. */
#define INNER_SHARE 0.35f
#define INNER_WIDTH 1.0f
#define FOLDED_WIDENING 1.3f /* the folds squeeze the thin one, which must stay as wide as a pixel */

/* The share of the sheet's light that lies within so many voxels of its surface. */
WK_INLINE real sheet_within(real depth, real per_width)
{
    const real rest = 1.0f - clamped(depth * (1 / INNER_WIDTH), 0.0f, 1.0f);
    return (1 - INNER_SHARE) * eased(clamped(depth * per_width, 0.0f, 1.0f)) + INNER_SHARE * (1.0f - rest * rest);
}

/* The mean of its slope between two depths. */
WK_INLINE real density_between(real from, real to, real per_width)
{
    const real depth = 0.5f * (from + to);
    const real half_way = at_least(0.5f * absolute(to - from), 0.005f);
    return (sheet_within(depth + half_way, per_width) - sheet_within(depth - half_way, per_width)) / (2.0f * half_way);
}

#define NO_RICHNESS 0.0f

typedef struct sheet_sample {
    real richness, steepness;
} sheet_sample;

/* What a ray keeps from step to step. It starts zeroed. */
typedef struct sheet_trail {
    folded_path path;
    sheet_sample last; /* where the last one ended, if that was beside the sheet */
} sheet_trail;

/* After a step that ends far from the sheet. */
WK_INLINE void lose_trail(sheet_trail *trail, integer lost)
{
    trail->path.known &= inverted(lost);
    trail->last.richness = choose(lost, splat(NO_RICHNESS), trail->last.richness);
}

/* Per voxel of a step, which goes along `way` in the voxels and ends at a point. The layer is integrated across it in
 * closed form, so that no step misses it. `width` is its own, in voxels. `last` is the richness where the step began,
 * and becomes this point's. */
WK_INLINE real3 crossing_emission(const wk_medium *medium, const brick_point *here, real3 way, real width,
                                  integer active, sheet_sample *last)
{
    const spline at = spline_at(here);
    const sloped richness = smooth_slope(medium->channels[WK_BRICK_RICHNESS], &at);
    const integer known = last->richness != NO_RICHNESS;
    const real change = choose(known, richness.value - last->richness, dot3(richness.slope, way));

    const real steepness = length3(richness.slope);
    const real per_richness =
        1.0f / wk_richness_of_layer(choose(known, 0.5f * (steepness + last->steepness), steepness));
    *last = (sheet_sample){richness.value, steepness};
    const real per_width = 1.0f / maximum(width, WK_LEVEL_SLOPE * INNER_WIDTH * per_richness);
    /* A parabola gives the middle, and two chords then follow a ray that grazes the sheet. */
    const real end = (richness.value - WK_BALANCED) * per_richness;
    const real middle = end - (0.25f * change + 0.25f * dot3(richness.slope, way)) * per_richness;
    const real density = 0.5f * (density_between(end - change * per_richness, middle, per_width) +
                                 density_between(middle, end, per_width));
    active &= density > 0.0f;
    if (!any_lane(active)) {
        return zero3();
    }
    /* The light is read where the step crosses the layer, or the jitter would show as a hatch. */
    const real centroid = 0.5f * (1 - INNER_SHARE) / per_width + INNER_SHARE * INNER_WIDTH / 3;
    const real back =
        clamped((richness.value - WK_BALANCED - centroid / per_richness) * inverse_of(change), 0.0f, 1.0f);
    const brick_point crossing = locate(medium, along3(here->point, way, -back), way, active);
    active &= (gather_bytes(medium->nearby, crossing.node) & WK_NEAR_SHEET) != 0;
    return choose3(active, times3(sample3(medium, WK_TINT, &crossing), density), zero3());
}

/* The same for a ray's step to a point, whose marks are `nearby`, through the folds. */
WK_INLINE real3 sheet_emission(const wk_medium *medium, const brick_point *here, integer nearby, real3 step, real width,
                               sheet_trail *trail)
{
    folded_path *path = &trail->path;
    start_step(medium, here, nearby, step, path);
    width = at_most(width * (1.0f + FOLDED_WIDENING * path->strength), INNER_WIDTH);
    real3 sum = zero3();
    real3 from = path->start;
    EACH_PART (part, path) {
        const integer taking = path->parts >= (float)part;
        const brick_point seen = end_of_part(medium, here, step, path, part, &nearby);
        const integer by_sheet = taking & ((nearby & WK_NEAR_SHEET) != 0);
        const integer crossed = by_sheet | (taking & (trail->last.richness != NO_RICHNESS) & (path->strength > 0.0f));
        sheet_sample last = trail->last;
        if (any_lane(crossed)) {
            sum = plus3(sum, crossing_emission(medium, &seen, minus3(seen.point, from), width, crossed, &last));
        }
        trail->last.richness =
            choose(taking, choose(by_sheet, last.richness, splat(NO_RICHNESS)), trail->last.richness);
        trail->last.steepness = choose(taking, last.steepness, trail->last.steepness);
        from = seen.point;
    }
    return times3(sum, 1.0f / at_least(path->parts, 1.0f));
}

#endif
