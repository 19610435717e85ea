/* A lens's halo: the mean of the picture blurred at several widths, each twice the last. */
#include "render/renderer.h"

#include <string.h>

#define LEVELS 6
#define FINEST_ROWS 270 /* the halo has about this many, so it looks the same at any picture size */

typedef struct image {
    float *rgb;
    int width, height;
} image;

static int shrink_of(const wk_shot *shot)
{
    return wk_max((shot->height + FINEST_ROWS / 2) / FINEST_ROWS, 1);
}

static image level_of(const wk_shot *shot, int level)
{
    int shrink = shrink_of(shot) << level;
    return (image){NULL, (shot->width + shrink - 1) / shrink, (shot->height + shrink - 1) / shrink};
}

static size_t floats_in(image level)
{
    return 3 * (size_t)level.width * (size_t)level.height;
}

size_t wk_halo_bytes(const wk_shot *shot)
{
    size_t floats = 0;
    for (int level = 0; level < LEVELS; level++) {
        floats += floats_in(level_of(shot, level));
    }
    return floats * sizeof(float);
}

static float *pixel_of(image in, int x, int y)
{
    return in.rgb +
           3 * (wk_min(wk_max(x, 0), in.width - 1) + (ptrdiff_t)in.width * wk_min(wk_max(y, 0), in.height - 1));
}

static void add_scaled(float *to, const float *from, float weight)
{
    for (int channel = 0; channel < 3; channel++) {
        to[channel] += from[channel] * weight;
    }
}

static void halve(image fine, image coarse)
{
    static const float weights[4] = {0.125f, 0.375f, 0.375f, 0.125f};
    for (int y = 0; y < coarse.height; y++) {
        for (int x = 0; x < coarse.width; x++) {
            for (int tap = 0; tap < 16; tap++) {
                add_scaled(pixel_of(coarse, x, y), pixel_of(fine, 2 * x - 1 + tap % 4, 2 * y - 1 + tap / 4),
                           weights[tap % 4] * weights[tap / 4]);
            }
        }
    }
}

/* Interpolates by a quadratic spline, since straight lines would show as a star in the widest blur. */
static void add_doubled(image coarse, image fine)
{
    static const float weights[2][3] = {{0.28125f, 0.6875f, 0.03125f}, {0.03125f, 0.6875f, 0.28125f}};
    for (int y = 0; y < fine.height; y++) {
        for (int x = 0; x < fine.width; x++) {
            for (int tap = 0; tap < 9; tap++) {
                add_scaled(pixel_of(fine, x, y), pixel_of(coarse, x / 2 - 1 + tap % 3, y / 2 - 1 + tap / 3),
                           weights[x % 2][tap % 3] * weights[y % 2][tap / 3]);
            }
        }
    }
}

void wk_make_halo(wk_shot *shot, float *memory)
{
    image levels[LEVELS];
    memset(memory, 0, wk_halo_bytes(shot));
    for (int level = 0; level < LEVELS; level++) {
        levels[level] = level_of(shot, level);
        levels[level].rgb = memory;
        memory += floats_in(levels[level]);
    }
    const int shrink = shrink_of(shot);
    const float weight = 1.0f / (float)(shrink * shrink * LEVELS);
    for (int y = 0; y < shot->height; y++) {
        const float *row = shot->linear + 4 * (ptrdiff_t)shot->width * y;
        for (int column = 0; column < levels[0].width; column++) {
            float *sum = pixel_of(levels[0], column, y / shrink);
            for (int x = column * shrink; x < (column + 1) * shrink; x++) {
                add_scaled(sum, row + 4 * (ptrdiff_t)wk_min(x, shot->width - 1), weight);
            }
        }
    }
    for (int level = 1; level < LEVELS; level++) {
        halve(levels[level - 1], levels[level]);
    }
    for (int level = LEVELS - 1; level > 0; level--) {
        add_doubled(levels[level], levels[level - 1]);
    }
    shot->halo = levels[0].rgb;
    shot->halo_width = levels[0].width;
    shot->halo_height = levels[0].height;
    shot->halo_shrink = shrink;
}
