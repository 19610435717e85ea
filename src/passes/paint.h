/* The colour and alpha that one figure has at some pixels. */
#ifndef WK_PASSES_PAINT_H
#define WK_PASSES_PAINT_H

#include "passes/figure_jobs.h"
#include "passes/rays.h"
#include "passes/values.h"

#define MOST_BLUR_TAPS 12

/* Of a flame sprite's colour times its brightness. */
#define BRIGHTEST_SMOKE 0.25f
#define HOTTEST_FLAME 4.0f

/* A figure, and what is worked out once for all its pixels. */
typedef struct brush {
    const wk_figure *figure;
    const wk_draw_settings *draw;
    const wk_texture *texture;
    float cells[2];
    float edges[32][3];   /* of a polygon: how far inside one an offset lies */
    float length, way[2]; /* from the head to the tail */
    float blur_length, blur_way[2];
    float blur_reach; /* how far the figure extends along that */
    int taps;
} brush;

/* Premultiplied. */
typedef struct paint {
    real3 light;
    real alpha, distance;
} paint;

WK_INLINE void add_texel(real4 *sum, GLOBAL const int32_t *texels, whole index, real weight)
{
    const real_pair words = gather_pair((GLOBAL const float *)texels, 2 * index);
    sum->v[0] += weight * to_real(bits_of(words.low) & 65535);
    sum->v[1] += weight * to_real((whole)((word)bits_of(words.low) >> 16));
    sum->v[2] += weight * to_real(bits_of(words.high) & 65535);
    sum->v[3] += weight * to_real((whole)((word)bits_of(words.high) >> 16));
}

WK_INLINE void add_float_texel(real4 *sum, GLOBAL const int32_t *texels, whole index, real weight)
{
    const real_pair front = gather_pair((GLOBAL const float *)texels, 4 * index);
    const real_pair back = gather_pair((GLOBAL const float *)texels + 2, 4 * index);
    sum->v[0] += weight * front.low;
    sum->v[1] += weight * front.high;
    sum->v[2] += weight * back.low;
    sum->v[3] += weight * back.high;
}

/* u and v run from -1 to 1 over the figure's cell, whose neighbours never bleed in. */
static inline real4 texel_at(const brush *with, real u, real v)
{
    const wk_figure *figure = with->figure;
    const int width = wk_level_side(with->texture->width, figure->level);
    const int height = wk_level_side(with->texture->height, figure->level);
    const int column = figure->cell % (int)with->cells[0];
    const int row = figure->cell / (int)with->cells[0];
    const float wide = (float)width / with->cells[0];
    const float tall = (float)height / with->cells[1];
    const real x = (float)column * wide + clamped((0.5f + 0.5f * u) * wide - 0.5f, 0.0f, fmaxf(wide - 1, 0));
    const real y = (float)row * tall + clamped((0.5f + 0.5f * v) * tall - 0.5f, 0.0f, fmaxf(tall - 1, 0));
    const whole index = truncated(x) + width * truncated(y);
    const whole right = (truncated(x) < width - 1) & 1;
    const whole below = whole_if(truncated(y) < height - 1, width);
    const real across = x - to_real(truncated(x));
    const real down = (y - to_real(truncated(y))) * (1.0f / 65535);
    GLOBAL const int32_t *texels = with->texture->levels[figure->level];
    real4 sum = {0};
    if (with->texture->floats) {
        add_float_texel(&sum, texels, index, (1.0f - across) * (1.0f / 65535 - down));
        add_float_texel(&sum, texels, index + right, across * (1.0f / 65535 - down));
        add_float_texel(&sum, texels, index + below, (1.0f - across) * down);
        add_float_texel(&sum, texels, index + below + right, across * down);
        return sum;
    }
    add_texel(&sum, texels, index, (1.0f - across) * (1.0f / 65535 - down));
    add_texel(&sum, texels, index + right, across * (1.0f / 65535 - down));
    add_texel(&sum, texels, index + below, (1.0f - across) * down);
    add_texel(&sum, texels, index + below + right, across * down);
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
WK_INLINE real3 flame_color(const brush *with, real deep)
{
    const real3 color = splat3(with->figure->color);
    const bool adds = with->draw->blend == WK_ADD;
    const real smoke = at_most(minimum(color.x, minimum(color.y, color.z)), adds ? 0 : BRIGHTEST_SMOKE);
    const real3 grey = make3(smoke, smoke, smoke);
    const real blaze = adds ? splat(1.0f) : maximum(color.x, maximum(color.y, color.z)) * (1 / HOTTEST_FLAME);
    return plus3(grey, product3(minus3(color, grey), flame_tint(deep * square_root(clamped(blaze, 0.0f, 1.0f)))));
}

WK_INLINE paint flat_paint(const brush *with, real x, real y)
{
    const wk_figure *figure = with->figure;
    GLOBAL const float(*to_unit)[2] = figure->flat.to_unit;
    const real u = x * to_unit[0][0] + y * to_unit[0][1];
    const real v = x * to_unit[1][0] + y * to_unit[1][1];
    const real3 toward = splat3(figure->flat.toward);
    paint made = {splat3(figure->color), splat(1.0f), splat(figure->distance)};
    switch (figure->kind) {
    case WK_SPECK:
        made.alpha = speck_cover(x, y);
        break;
    case WK_SOFT_DISC:
        made.alpha = soft_disc_cover(u * u + v * v);
        break;
    case WK_POLYGON_FIGURE:
        for (int side = 0; side < with->draw->sides; side++) {
            made.alpha = minimum(
                made.alpha, edge_cover(with->edges[side][2] - x * with->edges[side][0] - y * with->edges[side][1]));
        }
        break;
    case WK_OVAL:
        made.alpha = oval_cover(to_unit, u, v);
        break;
    case WK_BALL: {
        const real3 normal = unit3(make3(u, v, square_root(at_least(1.0f - u * u - v * v, 0.0f))));
        made.light = along3(made.light, splat3(figure->flat.direct), matte_share(normal, toward));
        made.alpha = oval_cover(to_unit, u, v);
        made.distance -= figure->depth * normal.z;
        break;
    }
    case WK_PUFF: {
        const whole inside = u * u + v * v < 1.0f;
        if (!any_lane(inside)) {
            return (paint){zero3(), splat(0.0f), made.distance};
        }
        const real4 texel = texel_at(with, u, v);
        const real nx = 2.0f * texel.v[0] - 1.0f;
        const real ny = 2.0f * texel.v[1] - 1.0f;
        const real3 normal = make3(nx, ny, square_root(at_least(1.0f - nx * nx - ny * ny, 0.0f)));
        made.light = times3(along3(made.light, splat3(figure->flat.direct), puff_share(normal, toward)), texel.v[2]);
        if (!with->draw->lit) {
            /* It glows, and most where it is seen deepest. */
            const real deep = texel.v[2] * texel.v[2] * texel.v[2] * normal.z * normal.z;
            if (with->draw->sprite == WK_FLAME_SPRITE) {
                made.light = times3(flame_color(with, deep * texel.v[3]), texel.v[2]);
            }
            made.light = times3(made.light, 1.4f * deep);
        }
        made.alpha = only_if(inside, texel.v[3]);
        break;
    }
    default: {
        const real4 texel = texel_at(with, u, v);
        const real cover = figure->color[3] * square_cover(to_unit, u, v);
        return (paint){times3(product3(made.light, first3(texel)), cover), texel.v[3] * cover, made.distance};
    }
    }
    made.alpha *= figure->color[3];
    made.light = times3(made.light, made.alpha);
    return made;
}

WK_INLINE paint tailed_paint(const brush *with, real x, real y)
{
    const wk_figure *figure = with->figure;
    const real along = (x - figure->x) * with->way[0] + (y - figure->y) * with->way[1];
    const real aside = (y - figure->y) * with->way[0] - (x - figure->x) * with->way[1];
    const float growth = figure->tail.radius - figure->radius;
    const real share = nearest_circle(along, aside, with->length, figure->kind == WK_BAND ? 0 : growth);
    const real radius = figure->radius + growth * share;
    const real out = length2(along - share * with->length, aside);
    real cover = at_least(1.0f - out / radius, 0.0f);
    if (with->draw->falloff != WK_LINEAR_FALLOFF) {
        cover = with->draw->falloff == WK_NO_FALLOFF ? edge_cover(radius - out)
                                                     : gaussian_cover(out * out / (radius * radius));
    }
    if (figure->kind == WK_BAND) {
        /* Its neighbours make the same test with the opposite outcome, so a joint is painted once. */
        GLOBAL const float(*cuts)[2] = figure->tail.cuts;
        const whole open_head = lanes_if(cuts[0][0] == 0 && cuts[0][1] == 0);
        cover = only_if((open_head | ((x - figure->x) * cuts[0][0] + (y - figure->y) * cuts[0][1] < 0.0f)) &
                            ((x - figure->tail.x) * cuts[1][0] + (y - figure->tail.y) * cuts[1][1] >= 0.0f),
                        cover);
    }
    cover *= blend(splat(figure->color[3]), splat(figure->tail.color[3]), share);
    return (paint){times3(blend3(splat3(figure->color), splat3(figure->tail.color), share), cover), cover,
                   blend(splat(figure->distance), splat(figure->tail.distance), share)};
}

WK_INLINE paint still_paint(const brush *with, real x, real y)
{
    const wk_figure *figure = with->figure;
    return figure->kind >= WK_CAPSULE ? tailed_paint(with, x, y) : flat_paint(with, x - figure->x, y - figure->y);
}

/* The taps go only where the figure passes over the pixel, so a few serve however far it moves. */
static inline paint blurred_paint(const brush *with, real x, real y)
{
    const wk_figure *figure = with->figure;
    const bool tailed = figure->kind >= WK_CAPSULE;
    const real across = x - (tailed ? 0.5f * (figure->x + figure->tail.x) : figure->x);
    const real down = y - (tailed ? 0.5f * (figure->y + figure->tail.y) : figure->y);
    const real ahead = across * with->blur_way[0] + down * with->blur_way[1];
    const real first = at_least(ahead - with->blur_reach, -0.5f * with->blur_length);
    const real gap = at_least(at_most(ahead + with->blur_reach, 0.5f * with->blur_length) - first, 0.0f) *
                     (1.0f / (float)with->taps);
    const real aside = absolute(down * with->blur_way[0] - across * with->blur_way[1]);
    const whole passed =
        aside < (tailed ? 0.5f * with->length + fmaxf(figure->radius, figure->tail.radius) + 1 : figure->radius);
    const real weight = only_if(passed, gap * (1.0f / with->blur_length));
    paint sum = {zero3(), splat(0.0f), splat(NO_HIT)};
    for (int tap = 0; tap < with->taps && any_lane(weight > 0.0f); tap++) {
        const real shift = first + gap * ((float)tap + 0.5f);
        const paint one = still_paint(with, x - shift * with->blur_way[0], y - shift * with->blur_way[1]);
        sum = (paint){along3(sum.light, one.light, weight), sum.alpha + one.alpha * weight,
                      minimum(sum.distance, one.distance)};
    }
    return sum;
}

static inline float measure(float x, float y, float way[2])
{
    const float length = sqrtf(x * x + y * y);
    way[0] = length > 1e-3f ? x / length : 1;
    way[1] = length > 1e-3f ? y / length : 0;
    return length > 1e-3f ? length : 1e-3f;
}

static inline void take_up(brush *with, const wk_drawing *drawing, const wk_figure *figure)
{
    const bool puff = figure->kind == WK_PUFF;
    with->figure = figure;
    with->draw = &drawing->systems[figure->system].draw;
    with->texture = puff ? drawing->puffs : &with->draw->image;
    with->cells[0] = puff ? WK_PUFF_COLUMNS : (float)with->draw->cells[0];
    with->cells[1] = puff ? WK_PUFF_COLUMNS : (float)with->draw->cells[1];
    with->blur_length = measure(figure->blur[0], figure->blur[1], with->blur_way);
    with->blur_reach = figure->kind == WK_SPECK ? fabsf(with->blur_way[0]) + fabsf(with->blur_way[1]) : figure->radius;
    if (figure->kind >= WK_CAPSULE) {
        with->length = measure(figure->tail.x - figure->x, figure->tail.y - figure->y, with->way);
        with->blur_reach =
            fmaxf(figure->radius, figure->tail.radius) + 0.5f +
            0.5f * with->length * fabsf(with->way[0] * with->blur_way[0] + with->way[1] * with->blur_way[1]);
    }
    const float swept = with->blur_length < 2 * with->blur_reach ? with->blur_length : 2 * with->blur_reach;
    with->taps = with->blur_length > 0.3f ? wk_min(2 + 2 * (int)(0.7f * swept + 0.5f), MOST_BLUR_TAPS) : 0;
    for (int side = 0; side < with->draw->sides && figure->kind == WK_POLYGON_FIGURE; side++) {
        GLOBAL const float(*to_unit)[2] = figure->flat.to_unit;
        const turning out = turning_of(splat(((float)side + 0.5f) / (float)with->draw->sides));
        const float slope = measure(
            LANE(out.sine, 0) * to_unit[0][0] * 1e6f - LANE(out.cosine, 0) * to_unit[1][0] * 1e6f,
            LANE(out.sine, 0) * to_unit[0][1] * 1e6f - LANE(out.cosine, 0) * to_unit[1][1] * 1e6f, with->edges[side]);
        with->edges[side][2] = LANE(turning_of(splat(0.5f / (float)with->draw->sides)).cosine, 0) * 1e6f / slope;
    }
}

#endif
