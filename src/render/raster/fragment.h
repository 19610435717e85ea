/* The colour and alpha that one primitive has at some pixels. */
#ifndef WK_RENDER_RASTER_FRAGMENT_H
#define WK_RENDER_RASTER_FRAGMENT_H

#include "light/rays.h"
#include "particles/lanes.h"
#include "render/raster/args.h"

#define MOST_BLUR_TAPS 12
#define MOST_TEXTURE_TAPS 64 /* a texture may have detail all along the way */

/* A primitive, and what is worked out once for all its pixels. */
typedef struct fragment_setup {
    const wk_primitive *primitive;
    const wk_draw_settings *draw;
    const wk_texture *texture;
    float cells[2];
    float widened[2];           /* how far past its outline a flat one fades out, as a factor along each axis */
    float edges[32][3];         /* of a polygon: how far inside one an offset lies */
    float length, direction[2]; /* from the head to the tail */
    float blur_length, blur_axis[2];
    int taps;
    bool edged;    /* it comes and goes quickly, beside the time that it takes to pass */
    bool jittered; /* each pixel shifts its taps, which would else all miss the same texels */
} fragment_setup;

/* Premultiplied. */
typedef struct fragment {
    real3 light;
    real alpha, distance;
    real inside; /* of a piece of ribbon: for how much of the time the pixel is its own to draw */
} fragment;

WK_INLINE void add_texel(real4 *sum, GLOBAL const int32_t *texels, bool floats, integer index, real weight)
{
    if (floats) {
        const real_pair front = gather_pair((GLOBAL const float *)texels, 4 * index);
        const real_pair back = gather_pair((GLOBAL const float *)texels + 2, 4 * index);
        sum->v[0] += weight * front.low;
        sum->v[1] += weight * front.high;
        sum->v[2] += weight * back.low;
        sum->v[3] += weight * back.high;
        return;
    }
    const real_pair words = gather_pair((GLOBAL const float *)texels, 2 * index);
    sum->v[0] += weight * to_real(bits_of(words.low) & 65535);
    sum->v[1] += weight * to_real((integer)((word)bits_of(words.low) >> 16));
    sum->v[2] += weight * to_real(bits_of(words.high) & 65535);
    sum->v[3] += weight * to_real((integer)((word)bits_of(words.high) >> 16));
}

/* u and v run from -1 to 1 over the primitive's cell, whose neighbours never bleed in. */
static inline real4 texel_at(const fragment_setup *setup, real u, real v)
{
    const wk_primitive *primitive = setup->primitive;
    const int width = wk_level_side(setup->texture->width, primitive->level);
    const int height = wk_level_side(setup->texture->height, primitive->level);
    const int column = primitive->cell % (int)setup->cells[0];
    const int row = primitive->cell / (int)setup->cells[0];
    const float wide = (float)width / setup->cells[0];
    const float tall = (float)height / setup->cells[1];
    const real x = (float)column * wide + clamped((0.5f + 0.5f * u) * wide - 0.5f, 0.0f, fmaxf(wide - 1, 0));
    const real y = (float)row * tall + clamped((0.5f + 0.5f * v) * tall - 0.5f, 0.0f, fmaxf(tall - 1, 0));
    const integer index = truncated(x) + width * truncated(y);
    const integer right = (truncated(x) < width - 1) & 1;
    const integer below = integer_if(truncated(y) < height - 1, width);
    const real across = fraction(x);
    const real down = fraction(y) * (1.0f / 65535);
    GLOBAL const int32_t *texels = wk_texels(setup->texture, primitive->level);
    real4 sum = {0};
    const bool floats = setup->texture->floats;
    add_texel(&sum, texels, floats, index, (1.0f - across) * (1.0f / 65535 - down));
    add_texel(&sum, texels, floats, index + right, across * (1.0f / 65535 - down));
    add_texel(&sum, texels, floats, index + below, (1.0f - across) * down);
    add_texel(&sum, texels, floats, index + below + right, across * down);
    return sum;
}

WK_INLINE real oval_cover(GLOBAL const float to_unit[2][2], real u, real v)
{
    const real out = at_least(length2(u, v), 1e-6f);
    const real slope = length2(u * to_unit[0][0] + v * to_unit[1][0], u * to_unit[0][1] + v * to_unit[1][1]);
    return edge_cover((1.0f - out) * out / at_least(slope, 1e-20f));
}

WK_INLINE real square_cover(GLOBAL const float to_unit[2][2], real u, real v)
{
    return edge_cover((1.0f - absolute(u)) / length2(splat(to_unit[0][0]), splat(to_unit[0][1]))) *
           edge_cover((1.0f - absolute(v)) / length2(splat(to_unit[1][0]), splat(to_unit[1][1])));
}

/* The grey in a flame's colour is its smoke. The rest is fire, which cools toward the rim and as it dims. */
WK_INLINE real3 flame_color(const fragment_setup *setup, real deep)
{
    const real3 color = splat3(setup->primitive->color);
    const bool adds = setup->draw->blend == WK_ADD;
    const real smoke = at_most(minimum(color.x, minimum(color.y, color.z)), adds ? 0 : WK_BRIGHTEST_SMOKE);
    const real3 grey = make3(smoke, smoke, smoke);
    const real blaze = adds ? splat(1.0f) : maximum(color.x, maximum(color.y, color.z)) * (1 / WK_HOTTEST_FLAME);
    return plus3(grey, product3(minus3(color, grey), flame_tint(deep * square_root(clamped(blaze, 0.0f, 1.0f)))));
}

WK_INLINE fragment shade_flat(const fragment_setup *setup, real x, real y)
{
    const wk_primitive *primitive = setup->primitive;
    GLOBAL const float(*to_unit)[2] = primitive->flat.to_unit;
    const real u = x * to_unit[0][0] + y * to_unit[0][1];
    const real v = x * to_unit[1][0] + y * to_unit[1][1];
    const real3 toward = splat3(primitive->flat.toward);
    fragment made = {splat3(primitive->color), splat(1.0f), splat(primitive->distance), splat(0.0f)};
    switch (primitive->kind) {
    case WK_POINT_PRIMITIVE:
        made.alpha = point_cover(x, y);
        break;
    case WK_SOFT_DISC:
        made.alpha = soft_disc_cover(u * u + v * v);
        break;
    case WK_POLYGON_PRIMITIVE:
        for (int side = 0; side < setup->draw->sides; side++) {
            made.alpha = minimum(
                made.alpha, edge_cover(setup->edges[side][2] - x * setup->edges[side][0] - y * setup->edges[side][1]));
        }
        break;
    case WK_OVAL:
        made.alpha = oval_cover(to_unit, u, v);
        break;
    case WK_BALL: {
        const real3 normal = unit3(make3(u, v, square_root(at_least(1.0f - u * u - v * v, 0.0f))));
        made.light = along3(made.light, splat3(primitive->flat.direct), matte_share(normal, toward));
        made.alpha = oval_cover(to_unit, u, v);
        made.distance -= primitive->depth * normal.z;
        break;
    }
    case WK_PUFF: {
        const integer inside = u * u + v * v < 1.0f;
        if (!any_lane(inside)) {
            return (fragment){zero3(), splat(0.0f), made.distance, made.inside};
        }
        const real4 texel = texel_at(setup, u, v);
        const real nx = 2.0f * texel.v[0] - 1.0f;
        const real ny = 2.0f * texel.v[1] - 1.0f;
        const real3 normal = make3(nx, ny, square_root(at_least(1.0f - nx * nx - ny * ny, 0.0f)));
        made.light = times3(along3(made.light, splat3(primitive->flat.direct), puff_share(normal, toward)), texel.v[2]);
        if (!setup->draw->lit) {
            /* It glows, and most where it is seen deepest. */
            const real deep = texel.v[2] * texel.v[2] * texel.v[2] * normal.z * normal.z;
            if (setup->draw->sprite == WK_FLAME_SPRITE) {
                made.light = times3(flame_color(setup, deep * texel.v[3]), texel.v[2]);
            }
            made.light = times3(made.light, 1.4f * deep);
        }
        made.alpha = only_if(inside, texel.v[3]);
        break;
    }
    default: {
        const real4 texel = texel_at(setup, u, v);
        const real cover = primitive->color[3] * square_cover(to_unit, u, v);
        return (fragment){times3(product3(made.light, first3(texel)), cover), texel.v[3] * cover, made.distance,
                          made.inside};
    }
    }
    made.alpha *= primitive->color[3];
    made.light = times3(made.light, made.alpha);
    return made;
}

WK_INLINE fragment shade_capsule(const fragment_setup *setup, real x, real y)
{
    const wk_primitive *primitive = setup->primitive;
    const real along = (x - primitive->x) * setup->direction[0] + (y - primitive->y) * setup->direction[1];
    const real aside = (y - primitive->y) * setup->direction[0] - (x - primitive->x) * setup->direction[1];
    const float growth = primitive->tail.radius - primitive->radius;
    const real share = nearest_circle(along, aside, setup->length, primitive->kind == WK_RIBBON_PIECE ? 0 : growth);
    const real radius = primitive->radius + growth * share;
    const real out = length2(along - share * setup->length, aside);
    real cover = at_least(1.0f - out / radius, 0.0f);
    if (setup->draw->falloff != WK_LINEAR_FALLOFF) {
        cover = setup->draw->falloff == WK_NO_FALLOFF ? edge_cover(radius - out)
                                                      : gaussian_cover(out * out / (radius * radius));
    }
    if (primitive->kind == WK_RIBBON_PIECE) {
        /* Its neighbours make the same test with the opposite outcome, so a joint is drawn once. */
        GLOBAL const float(*cuts)[2] = primitive->tail.cuts;
        const integer open_head = lanes_if(cuts[0][0] == 0 && cuts[0][1] == 0);
        cover = only_if((open_head | ((x - primitive->x) * cuts[0][0] + (y - primitive->y) * cuts[0][1] < 0.0f)) &
                            ((x - primitive->tail.x) * cuts[1][0] + (y - primitive->tail.y) * cuts[1][1] >= 0.0f),
                        cover);
    }
    const real inside = only_if(cover > 0.0f, splat(1.0f));
    cover *= blend(splat(primitive->color[3]), splat(primitive->tail.color[3]), share);
    return (fragment){times3(blend3(splat3(primitive->color), splat3(primitive->tail.color), share), cover), cover,
                      blend(splat(primitive->distance), splat(primitive->tail.distance), share), inside};
}

WK_INLINE fragment shade_still(const fragment_setup *setup, real x, real y)
{
    const wk_primitive *primitive = setup->primitive;
    return primitive->kind >= WK_CAPSULE ? shade_capsule(setup, x, y)
                                         : shade_flat(setup, x - primitive->x, y - primitive->y);
}

/* Narrows a stretch of the sweep to where the pixel lies before a line of the primitive's. `past` is how far beyond it
 * the pixel is at the sweep's middle, along the normal (x, y). */
WK_INLINE void clip_to_line(const fragment_setup *setup, interval *span, real past, float x, float y)
{
    const float pace = x * setup->blur_axis[0] + y * setup->blur_axis[1];
    if (pace > 1e-12f) {
        span->near = maximum(span->near, past * (1 / pace));
    } else if (pace < -1e-12f) {
        span->far = minimum(span->far, past * (1 / pace));
    } else {
        span->far = choose(past > 0.0f, splat(-NO_HIT), span->far);
    }
}

/* The same, between two lines that lie `reach` to each side. */
WK_INLINE void clip_to_slab(const fragment_setup *setup, interval *span, real across, real down, float x, float y,
                            float reach)
{
    const real out = across * x + down * y;
    clip_to_line(setup, span, out - reach, x, y);
    clip_to_line(setup, span, -out - reach, -x, -y);
}

WK_INLINE void clip_to_capsule(const fragment_setup *setup, interval *span, real x, real y)
{
    const wk_primitive *primitive = setup->primitive;
    const real across = x - 0.5f * (primitive->x + primitive->tail.x);
    const real down = y - 0.5f * (primitive->y + primitive->tail.y);
    const float radius =
        fmaxf(primitive->radius, primitive->tail.radius) + (setup->draw->falloff == WK_NO_FALLOFF ? 0.5f : 0);
    clip_to_slab(setup, span, across, down, -setup->direction[1], setup->direction[0], radius);
    clip_to_slab(setup, span, across, down, setup->direction[0], setup->direction[1], 0.5f * setup->length + radius);
    if (primitive->kind == WK_RIBBON_PIECE) {
        GLOBAL const float(*cuts)[2] = primitive->tail.cuts;
        clip_to_line(setup, span, (x - primitive->x) * cuts[0][0] + (y - primitive->y) * cuts[0][1], cuts[0][0],
                     cuts[0][1]);
        clip_to_line(setup, span, (primitive->tail.x - x) * cuts[1][0] + (primitive->tail.y - y) * cuts[1][1],
                     -cuts[1][0], -cuts[1][1]);
    }
}

/* The chord of an ellipse whose unit circle is widened along each axis by a factor. */
WK_INLINE void clip_to_oval(const fragment_setup *setup, interval *span, real across, real down, const float widened[2])
{
    GLOBAL const float(*to_unit)[2] = setup->primitive->flat.to_unit;
    const float run_u = (setup->blur_axis[0] * to_unit[0][0] + setup->blur_axis[1] * to_unit[0][1]) / widened[0];
    const float run_v = (setup->blur_axis[0] * to_unit[1][0] + setup->blur_axis[1] * to_unit[1][1]) / widened[1];
    const float per_run = 1 / sqrtf(run_u * run_u + run_v * run_v);
    const real u = (across * to_unit[0][0] + down * to_unit[0][1]) * (per_run / widened[0]);
    const real v = (across * to_unit[1][0] + down * to_unit[1][1]) * (per_run / widened[1]);
    const real aside = u * run_v - v * run_u;
    const real half = square_root(at_least(1.0f - aside * aside, 0.0f));
    span->near = maximum(span->near, (u * run_u + v * run_v - half) * per_run);
    span->far = minimum(span->far, (u * run_u + v * run_v + half) * per_run);
}

WK_INLINE void clip_to_flat(const fragment_setup *setup, interval *span, real across, real down)
{
    const wk_primitive *primitive = setup->primitive;
    GLOBAL const float(*to_unit)[2] = primitive->flat.to_unit;
    if (primitive->kind == WK_POINT_PRIMITIVE) {
        clip_to_slab(setup, span, across, down, 1, 0, 1);
        clip_to_slab(setup, span, across, down, 0, 1, 1);
    } else if (primitive->kind == WK_TEXTURED) {
        clip_to_slab(setup, span, across, down, to_unit[0][0], to_unit[0][1], setup->widened[0]);
        clip_to_slab(setup, span, across, down, to_unit[1][0], to_unit[1][1], setup->widened[1]);
    } else if (primitive->kind == WK_POLYGON_PRIMITIVE) {
        clip_to_slab(setup, span, across, down, setup->blur_axis[0], setup->blur_axis[1], primitive->radius);
        clip_to_slab(setup, span, across, down, -setup->blur_axis[1], setup->blur_axis[0], primitive->radius);
        for (int side = 0; side < setup->draw->sides; side++) {
            const float *edge = setup->edges[side];
            clip_to_line(setup, span, across * edge[0] + down * edge[1] - (edge[2] + 0.5f), edge[0], edge[1]);
        }
    } else {
        clip_to_oval(setup, span, across, down, setup->widened);
    }
}

/* Between the moments at which its two axes pass, a point's cover is a quadratic, so Simpson's rule is exact. */
WK_INLINE fragment blurred_point(const fragment_setup *setup, real across, real down, interval span)
{
    const wk_primitive *primitive = setup->primitive;
    const real far = maximum(span.far, span.near);
    const real one = minimum(maximum(across * LANE(inverse_of(splat(setup->blur_axis[0])), 0), span.near), far);
    const real other = minimum(maximum(down * LANE(inverse_of(splat(setup->blur_axis[1])), 0), span.near), far);
    const real knots[4] = {span.near, minimum(one, other), maximum(one, other), far};
    real sum = splat(0.0f);
    for (int piece = 0; piece < 3; piece++) {
        for (int node = 0; node < 3; node++) {
            const real shift = blend(knots[piece], knots[piece + 1], splat(0.5f * (float)node));
            sum += point_cover(across - shift * setup->blur_axis[0], down - shift * setup->blur_axis[1]) *
                   (knots[piece + 1] - knots[piece]) * (node == 1 ? 4.0f : 1.0f);
        }
    }
    sum *= primitive->color[3] / (6 * setup->blur_length);
    return (fragment){times3(splat3(primitive->color), sum), sum, splat(primitive->distance), splat(0.0f)};
}

/* The taps go only where the primitive passes over the pixel, so a few serve however far it moves. If it has edges
 * there, they crowd toward the two ends by the substitution t = (3u - u^3) / 2. */
static inline fragment shade_blurred(const fragment_setup *setup, integer column, integer row)
{
    const wk_primitive *primitive = setup->primitive;
    const real x = to_real(column) + 0.5f;
    const real y = to_real(row) + 0.5f;
    interval span = {splat(-0.5f * setup->blur_length), splat(0.5f * setup->blur_length)};
    if (primitive->kind >= WK_CAPSULE) {
        clip_to_capsule(setup, &span, x, y);
    } else {
        clip_to_flat(setup, &span, x - primitive->x, y - primitive->y);
    }
    if (primitive->kind == WK_POINT_PRIMITIVE && any_lane(span.far > span.near)) {
        return blurred_point(setup, x - primitive->x, y - primitive->y, span);
    }
    const real half = 0.5f * at_least(span.far - span.near, 0.0f);
    const real middle = only_if(half > 0.0f, span.near + half);
    const float gap = 2 / (float)setup->taps;
    const bool even = !setup->edged || setup->taps <= 2;
    const real jitter = setup->jittered ? (pixel_jitter(column, row) - 0.5f) * gap : splat(0.0f);
    fragment sum = {zero3(), splat(0.0f), splat(NO_HIT), splat(0.0f)};
    for (int tap = 0; tap < setup->taps && any_lane(half > 0.0f); tap++) {
        const float u = gap * ((float)tap + 0.5f) - 1;
        const real shift = middle + half * (jitter + (even ? u : 0.5f * u * (3 - u * u)));
        const real weight = half * ((even ? gap : 1.5f * gap * (1 - u * u) / (1 + gap * gap / 8)) / setup->blur_length);
        const fragment one = shade_still(setup, x - shift * setup->blur_axis[0], y - shift * setup->blur_axis[1]);
        sum = (fragment){along3(sum.light, one.light, weight), sum.alpha + one.alpha * weight,
                         minimum(sum.distance, one.distance), sum.inside + one.inside * weight};
    }
    return sum;
}

static inline float length_and_direction(float x, float y, float direction[2])
{
    const float length = sqrtf(x * x + y * y);
    direction[0] = length > 1e-3f ? x / length : 1;
    direction[1] = length > 1e-3f ? y / length : 0;
    return length > 1e-3f ? length : 1e-3f;
}

static inline void plan_blur(fragment_setup *setup)
{
    const wk_primitive *primitive = setup->primitive;
    const bool flat = primitive->kind != WK_POINT_PRIMITIVE && primitive->kind < WK_CAPSULE;
    float extent = 2 * primitive->radius; /* the longest that it can take to pass a pixel */
    setup->edged = primitive->kind == WK_OVAL || primitive->kind == WK_POLYGON_PRIMITIVE || primitive->kind == WK_BALL;
    if (primitive->kind >= WK_CAPSULE) {
        const float radius = fmaxf(primitive->radius, primitive->tail.radius);
        const float along =
            fabsf(setup->direction[0] * setup->blur_axis[0] + setup->direction[1] * setup->blur_axis[1]);
        extent = 2 * radius + 1 + setup->length * along;
        setup->edged = setup->draw->falloff == WK_NO_FALLOFF || setup->length * along > 6 * radius;
    }
    for (int axis = 0; axis < 2 && flat; axis++) {
        GLOBAL const float *row = primitive->flat.to_unit[axis];
        const float fringe = primitive->kind == WK_SOFT_DISC || primitive->kind == WK_PUFF ? 0 : 0.5f;
        setup->widened[axis] = 1 + fringe * sqrtf(row[0] * row[0] + row[1] * row[1]);
    }
    const float swept = fminf(setup->blur_length, extent);
    const int wanted = 2 + 2 * (int)(0.7f * fminf(swept, 1e3f) + 0.5f);
    setup->taps = wk_min(wanted, primitive->kind == WK_TEXTURED ? MOST_TEXTURE_TAPS : MOST_BLUR_TAPS);
    setup->jittered = primitive->kind == WK_TEXTURED && swept > (float)setup->taps;
}

static inline void set_up_fragments(fragment_setup *setup, const wk_composite_args *args, const wk_primitive *primitive)
{
    const bool puff = primitive->kind == WK_PUFF;
    setup->primitive = primitive;
    setup->draw = &args->systems[primitive->system].draw;
    setup->texture = puff ? args->puffs : FOLLOW(setup->draw->image);
    setup->cells[0] = puff ? WK_PUFF_COLUMNS : (float)wk_narrow(setup->draw->cells[0]);
    setup->cells[1] = puff ? WK_PUFF_COLUMNS : (float)wk_narrow(setup->draw->cells[1]);
    setup->blur_length = length_and_direction(primitive->blur[0], primitive->blur[1], setup->blur_axis);
    if (primitive->kind >= WK_CAPSULE) {
        setup->length =
            length_and_direction(primitive->tail.x - primitive->x, primitive->tail.y - primitive->y, setup->direction);
    }
    setup->taps = 0;
    if (setup->blur_length > 0.3f) {
        plan_blur(setup);
    }
    for (int side = 0; side < setup->draw->sides && primitive->kind == WK_POLYGON_PRIMITIVE; side++) {
        GLOBAL const float(*to_unit)[2] = primitive->flat.to_unit;
        const rotation2 out = turning_of(splat(((float)side + 0.5f) / (float)setup->draw->sides));
        const float slope = length_and_direction(
            LANE(out.sine, 0) * to_unit[0][0] * 1e6f - LANE(out.cosine, 0) * to_unit[1][0] * 1e6f,
            LANE(out.sine, 0) * to_unit[0][1] * 1e6f - LANE(out.cosine, 0) * to_unit[1][1] * 1e6f, setup->edges[side]);
        setup->edges[side][2] = LANE(turning_of(splat(0.5f / (float)setup->draw->sides)).cosine, 0) * 1e6f / slope;
    }
}

#endif
