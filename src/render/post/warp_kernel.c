/* Shifts what lies behind hot air, and smears the flames along their motion by line integral convolution (Cabral and
 * Leedom 1993). An item is a row. */
#define WK_ONE_LANE

#include "light/rays.h"
#include "render/args.h"

#define UNSEEN 0.02f /* pixels */
#define FARTHEST_BEND 64.0f
#define TAP_SPACING 1.5f
#define MOST_TAPS 24

typedef struct between {
    ptrdiff_t corners[4];
    float weights[4];
} between;

WK_INLINE between between_pixels(float x, float y, int width, int height)
{
    x = clamped(x, 0, (float)(width - 1));
    y = clamped(y, 0, (float)(height - 1));
    const ptrdiff_t first = (int)x + (ptrdiff_t)width * (int)y;
    const int right = (int)x + 1 < width ? 1 : 0;
    const int down = (int)y + 1 < height ? width : 0;
    const float across = fraction(x);
    const float below = fraction(y);
    return (between){{first, first + right, first + down, first + down + right},
                     {(1 - across) * (1 - below), across * (1 - below), (1 - across) * below, across * below}};
}

WK_INLINE quad quad_between(GLOBAL const float *values, int pitch, const between *at)
{
    quad sum = {0, 0, 0, 0};
    UNROLLED
    for (int corner = 0; corner < 4; corner++) {
        GLOBAL const float *own = values + pitch * at->corners[corner];
        sum += (quad){own[0], own[1], own[2], pitch > 3 ? own[3] : 0} * at->weights[corner];
    }
    return sum;
}

/* Taps that fall on a solid in front of the flame are left out. */
WK_INLINE quad smeared(const wk_film *film, int x, int y, float across, float down, float depth)
{
    GLOBAL const quad *glow = (GLOBAL const quad *)film->glow;
    const ptrdiff_t own = x + (ptrdiff_t)film->width * y;
    const int taps = (int)at_most(length2(across, down) * (1 / TAP_SPACING) + 1.5f, MOST_TAPS);
    const float jitter = pixel_jitter(x, y);
    GLOBAL const int32_t *ids = film->surface_ids[0];
    quad sum = glow[own] * 0.01f;
    float count = 0.01f;
    for (int tap = 0; tap < taps; tap++) {
        const float share = ((float)tap + jitter) * (1 / (float)taps) - 0.5f;
        const ptrdiff_t other = wk_pixel_index((int)((float)x + 0.5f + share * across),
                                               (int)((float)y + 0.5f + share * down), film->width, film->height);
        if (ids == NULL || ids[other] == ids[own] ||
            minimum(film->hits[0][other].distance, film->hits[0][own].distance) > depth) {
            sum += glow[other];
            count++;
        }
    }
    return sum * (1 / count);
}

WK_INLINE void add_change(GLOBAL float *layer, ptrdiff_t pixel, quad change)
{
    for (int channel = 0; channel < 3 && layer != NULL; channel++) {
        layer[3 * pixel + channel] += change[channel];
    }
}

WK_INLINE void warp_pixel(const wk_hot_air_args *args, int x, int y)
{
    const wk_film *film = args->film;
    const ptrdiff_t pixel = x + (ptrdiff_t)film->width * y;
    const between ray_at =
        between_pixels((float)x / WK_SPARSE_RAYS, (float)y / WK_SPARSE_RAYS, args->columns, args->rows);
    const quad air = quad_between(args->rays, WK_AIR_NUMBERS, &ray_at);
    const between bent =
        between_pixels((float)x + clamped(air[WK_BENT], -FARTHEST_BEND, FARTHEST_BEND),
                       (float)y + clamped(air[WK_BENT + 1], -FARTHEST_BEND, FARTHEST_BEND), film->width, film->height);
    const quad sharp = ((GLOBAL const quad *)film->glow)[pixel];
    const quad behind = quad_between(film->linear, 4, &bent);
    quad glow = sharp;
    if (fabsf(air[WK_BLOWN]) + fabsf(air[WK_BLOWN + 1]) > 1) {
        float depth = 0;
        for (int corner = 0; corner < 4; corner++) {
            depth = maximum(depth, args->rays[WK_AIR_NUMBERS * ray_at.corners[corner] + WK_AIR_DEPTH]);
        }
        glow = smeared(film, x, y, clamped(air[WK_BLOWN], -1e4f, 1e4f), clamped(air[WK_BLOWN + 1], -1e4f, 1e4f), depth);
    }
    ((GLOBAL quad *)args->picture)[pixel] = behind + glow;
    if (film->plate != NULL) {
        const quad plate = quad_between(film->plate, 3, &bent);
        EACH_AXIS (channel) {
            args->plate[3 * pixel + channel] = plate[channel];
        }
    }
    add_change(film->layers[WK_EMISSION_LAYER], pixel, glow - sharp);
    add_change(film->layers[WK_SOLID_LAYER], pixel, behind - ((GLOBAL const quad *)film->linear)[pixel]);
}

/* Whether any of the four rays around a run of pixels meets hot air. */
WK_INLINE bool is_disturbed(const wk_hot_air_args *args, int column, int y)
{
    float most = 0;
    for (int corner = 0; corner < 4; corner++) {
        GLOBAL const float *numbers =
            args->rays + WK_AIR_NUMBERS * wk_pixel_index(column + corner % 2, y / WK_SPARSE_RAYS + corner / 2,
                                                         args->columns, args->rows);
        for (int which = 0; which < 4; which++) {
            most = maximum(most, fabsf(numbers[which]));
        }
    }
    return most > UNSEEN;
}

WK_KERNEL(warp_picture, wk_hot_air_args, args)
{
    const wk_film *film = args->film;
    EACH_STRIDED (column, 0, args->columns) {
        const bool disturbed = is_disturbed(args, column, item);
        for (int x = column * WK_SPARSE_RAYS; x < wk_min((column + 1) * WK_SPARSE_RAYS, film->width); x++) {
            const ptrdiff_t pixel = x + (ptrdiff_t)film->width * item;
            if (disturbed) {
                warp_pixel(args, x, item);
                continue;
            }
            ((GLOBAL quad *)args->picture)[pixel] =
                ((GLOBAL const quad *)film->linear)[pixel] + ((GLOBAL const quad *)film->glow)[pixel];
            if (film->plate != NULL) {
                COPY(args->plate + 3 * pixel, film->plate + 3 * pixel, 3);
            }
        }
    }
}
