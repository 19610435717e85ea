/* Flames do not move with their gas: they burn away as it rises. So the gas's motion is only the first guess, and
 * optical flow (Horn and Schunck 1981), with coarse-to-fine warping (Brox et al. 2004), finds what else it takes to
 * carry one cell onto the next. The motion is that halfway between the two, so it serves to push the first forward and
 * to pull the second back. */
#include "tools/flipbook/flipbook.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SMALLEST_SIDE 12
#define SWEEPS 24
#define SMOOTHNESS 0.012f /* Horn and Schunck's alpha squared */

/* Of the pyramid. A pixel is the two pictures' brightness, and then the motion. */
typedef struct level {
    texel *pixels;
    int width, height;
} level;

static float sample_bilinear(const level *own, int channel, float x, float y)
{
    x = x > 0 ? (x < (float)own->width - 1.001f ? x : (float)own->width - 1.001f) : 0;
    y = y > 0 ? (y < (float)own->height - 1.001f ? y : (float)own->height - 1.001f) : 0;
    const float *upper = own->pixels[(int)x + own->width * (int)y] + channel;
    const float *lower = upper + 4 * (ptrdiff_t)own->width;
    const float right = x - (float)(int)x;
    const float top = upper[0] + (upper[4] - upper[0]) * right;
    return top + (lower[0] + (lower[4] - lower[0]) * right - top) * (y - (float)(int)y);
}

/* Both pictures where they meet halfway. */
static void warp(const level *own, const level *to)
{
    for (int y = 0; y < own->height; y++) {
        for (int x = 0; x < own->width; x++) {
            const float *pixel = own->pixels[x + own->width * y];
            const texel warped = {sample_bilinear(own, 0, (float)x - pixel[2] / 2, (float)y - pixel[3] / 2),
                                  sample_bilinear(own, 1, (float)x + pixel[2] / 2, (float)y + pixel[3] / 2), 0, 0};
            memcpy(to->pixels[x + own->width * y], warped, sizeof warped);
        }
    }
}

/* Red-black Gauss-Seidel. `warped` has no motion at first, and gets that which carries one of its pictures onto the
 * other. */
static void relax(const level *warped)
{
    texel *pixels = warped->pixels;
    const int row = warped->width;
    for (int pass = 0; pass < 2 * SWEEPS; pass++) {
        for (int y = 1; y < warped->height - 1; y++) {
            for (int at = row * y + 1 + (y + pass) % 2; at < row * (y + 1) - 1; at += 2) {
                const float across =
                    (pixels[at + 1][0] + pixels[at + 1][1] - pixels[at - 1][0] - pixels[at - 1][1]) / 4;
                const float down =
                    (pixels[at + row][0] + pixels[at + row][1] - pixels[at - row][0] - pixels[at - row][1]) / 4;
                const float x_mean =
                    (pixels[at - 1][2] + pixels[at + 1][2] + pixels[at - row][2] + pixels[at + row][2]) / 4;
                const float y_mean =
                    (pixels[at - 1][3] + pixels[at + 1][3] + pixels[at - row][3] + pixels[at + row][3]) / 4;
                const float residual = (across * x_mean + down * y_mean + pixels[at][1] - pixels[at][0]) /
                                       (SMOOTHNESS + across * across + down * down);
                pixels[at][2] = x_mean - across * residual;
                pixels[at][3] = y_mean - down * residual;
            }
        }
    }
}

static void downsample(const level *fine, const level *coarse)
{
    for (int y = 0; y < coarse->height; y++) {
        for (int x = 0; x < 2 * coarse->width; x++) {
            float sum = 0;
            for (int corner = 0; corner < 4; corner++) {
                sum += sample_bilinear(fine, x % 2, (float)(x - x % 2) + (corner % 2 == 0 ? -0.25f : 1.25f),
                                       (float)(2 * y) + (corner < 2 ? -0.25f : 1.25f));
            }
            coarse->pixels[x / 2 + coarse->width * y][x % 2] = sum / 4;
            coarse->pixels[x / 2 + coarse->width * y][2 + x % 2] = 0;
        }
    }
}

/* Adds to the level's motion. `scratch` has room for two levels of its size. */
static void coarse_to_fine(const level *own, texel *scratch)
{
    const level warped = {scratch, own->width, own->height};
    const level coarse = {scratch + (ptrdiff_t)own->width * own->height, own->width / 2, own->height / 2};
    if (coarse.width >= SMALLEST_SIDE && coarse.height >= SMALLEST_SIDE) {
        warp(own, &warped);
        downsample(&warped, &coarse);
        coarse_to_fine(&coarse, coarse.pixels + (ptrdiff_t)coarse.width * coarse.height);
        for (int y = 0; y < own->height; y++) {
            for (int x = 0; x < own->width; x++) {
                own->pixels[x + own->width * y][2] +=
                    2 * sample_bilinear(&coarse, 2, (float)x / 2 - 0.25f, (float)y / 2 - 0.25f);
                own->pixels[x + own->width * y][3] +=
                    2 * sample_bilinear(&coarse, 3, (float)x / 2 - 0.25f, (float)y / 2 - 0.25f);
            }
        }
    }
    warp(own, &warped);
    relax(&warped);
    for (int index = 0; index < own->width * own->height; index++) {
        own->pixels[index][2] += warped.pixels[index][2];
        own->pixels[index][3] += warped.pixels[index][3];
    }
}

/* Of the first picture, pushed the whole way, from the second. */
static float warp_error(const level *own)
{
    float sum = 0;
    for (int y = 0; y < own->height; y++) {
        for (int x = 0; x < own->width; x++) {
            const float *pixel = own->pixels[x + own->width * y];
            sum += fabsf(sample_bilinear(own, 0, (float)x - pixel[2], (float)y - pixel[3]) - pixel[1]);
        }
    }
    return sum;
}

static float brightness_of(const texel color)
{
    const float sum = sqrtf(fmaxf(color[0] + color[1] + color[2], 0) / 3) + color[3] / 3;
    return sum < 1 ? sum : 2 - 1 / sum;
}

bool wk_optical_flow(texel *from, texel *to, texel *motion, int width, int height)
{
    const size_t count = (size_t)width * (size_t)height;
    const level own = {calloc(4 * count, sizeof(texel)), width, height};
    float least = HUGE_VALF;
    /* The guess as it is, which suits sparks best; the guess improved; and a fresh start. */
    for (int trial = 0; trial < 3 && own.pixels != NULL; trial++) {
        for (size_t index = 0; index < count && trial != 1; index++) {
            const float guessed = trial == 0 ? 1 : 0;
            const texel start = {brightness_of(from[index]), brightness_of(to[index]), guessed * motion[index][0],
                                 guessed * motion[index][1]};
            memcpy(own.pixels[index], start, sizeof start);
        }
        if (trial > 0) {
            coarse_to_fine(&own, own.pixels + count);
        }
        const float error = warp_error(&own);
        for (size_t index = 0; index < count && error < least; index++) {
            memcpy(motion[index], own.pixels[index] + 2, 2 * sizeof(float));
        }
        least = fminf(error, least);
    }
    const bool done = own.pixels != NULL;
    free(own.pixels);
    return done;
}
