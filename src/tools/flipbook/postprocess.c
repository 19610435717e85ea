/* From rendered cells to stored ones: their ranges, their alpha, and values dilated into clear pixels. */
#include "tools/flipbook/flipbook.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CLEAR (0.5f / 255)
#define DARKEST (CLEAR / 12.92f) /* half of sRGB's first step, in linear light */
#define CLIPPED 0.003            /* the share of the light that a scaled sheet may lose */
#define SCALES_PER_STOP 4
#define SCALES (16 * SCALES_PER_STOP)

/* A breadth-first search outward from the pixels that have a value. */
typedef struct dilation {
    int width, height;
    int *distances; /* in pixels: 0 for one with its own value, and -1 for one that is not reached yet */
    int *queue;
    int count;
} dilation;

static void dilate_from(dilation *own, texel *cell, int pixel)
{
    texel sum = {0};
    for (int neighbor = 0; neighbor < 9; neighbor++) {
        const int x = pixel % own->width + neighbor % 3 - 1;
        const int y = pixel / own->width + neighbor / 3 - 1;
        const int other = x + own->width * y;
        if (x < 0 || x >= own->width || y < 0 || y >= own->height) {
            continue;
        }
        if (own->distances[other] < 0) {
            own->distances[other] = own->distances[pixel] + 1;
            own->queue[own->count++] = other;
        }
        for (int channel = 0; channel < 4 && own->distances[other] < own->distances[pixel]; channel++) {
            sum[channel] += channel < 3 ? cell[other][channel] : 1;
        }
    }
    for (int channel = 0; channel < 3 && sum[3] > 0; channel++) {
        cell[pixel][channel] = sum[channel] / sum[3];
    }
}

/* Divides by the alpha of `by`, and gives each pixel that has none the mean of its nearer neighbours. */
static void unpremultiply(const wk_flipbook *book, dilation *own, int kind, int by, float least)
{
    for (int index = 0; index < book->count; index++) {
        texel *cell = cell_of(book, kind, index);
        own->count = 0;
        for (int pixel = 0; pixel < own->width * own->height; pixel++) {
            const float alpha = cell_of(book, by, index)[pixel][3];
            own->distances[pixel] = alpha > least ? 0 : -1;
            own->queue[own->count] = pixel;
            own->count += alpha > least ? 1 : 0;
            for (int channel = 0; channel < 3; channel++) {
                cell[pixel][channel] = alpha > least ? cell[pixel][channel] / alpha : 0;
            }
        }
        for (int next = 0; next < own->count; next++) {
            dilate_from(own, cell, own->queue[next]);
        }
    }
}

static bool finish_motion(wk_flipbook *book, dilation *own)
{
    const size_t pixels = (size_t)book->count * cell_pixels(book);
    texel *motion = book->sheets[MOTION];
    float fastest = 1e-6f;
    unpremultiply(book, own, MOTION, MOTION, 0.02f);
    for (int cell = 0; cell < book->count - (book->facts.loop ? 0 : 1); cell++) {
        if (!wk_optical_flow(cell_of(book, COLOR, cell), cell_of(book, COLOR, (cell + 1) % book->count),
                             cell_of(book, MOTION, cell), book->width, book->height)) {
            return false;
        }
    }
    for (size_t index = 0; index < pixels; index++) {
        motion[index][0] /= (float)book->width;
        motion[index][1] /= (float)(book->facts.v_down ? book->height : -book->height);
        fastest =
            motion[index][3] > 0.1f ? fmaxf(fastest, fmaxf(fabsf(motion[index][0]), fabsf(motion[index][1]))) : fastest;
    }
    fastest = fminf(fastest, 0.5f);
    for (size_t index = 0; index < pixels; index++) {
        for (int channel = 0; channel < 2; channel++) {
            motion[index][channel] = fminf(fmaxf(0.5f + 0.5f * motion[index][channel] / fastest, 0), 1);
        }
        motion[index][2] = 0;
    }
    book->facts.motion_scale = (double)fastest;
    return true;
}

/* A billow faces the sides that light it most. The brightest solid part of the sheets becomes 1. */
static void finish_six_way(const wk_flipbook *book, dilation *own)
{
    const size_t pixels = (size_t)book->count * cell_pixels(book);
    texel *positive = book->sheets[POSITIVE];
    texel *negative = book->sheets[NEGATIVE];
    float brightest = 1e-9f;
    unpremultiply(book, own, POSITIVE, POSITIVE, CLEAR);
    unpremultiply(book, own, NEGATIVE, POSITIVE, CLEAR);
    for (size_t index = 0; index < 3 * pixels; index++) {
        const float light = fmaxf(positive[index / 3][index % 3], negative[index / 3][index % 3]);
        brightest = positive[index / 3][3] > 0.05f ? fmaxf(light, brightest) : brightest;
    }
    for (size_t index = 0; index < pixels; index++) {
        float normal[3];
        for (int axis = 0; axis < 3; axis++) {
            positive[index][axis] = fminf(positive[index][axis] / brightest, 1);
            negative[index][axis] = fminf(negative[index][axis] / brightest, 1);
            normal[axis] =
                axis < 2 ? positive[index][axis] - negative[index][axis] : 0.5f * negative[index][axis] + 1e-3f;
            positive[index][axis] *= book->facts.premultiplied ? positive[index][3] : 1;
            negative[index][axis] *= book->facts.premultiplied ? positive[index][3] : 1;
        }
        const float length = sqrtf(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
        for (int axis = 0; axis < 3 && book->sheets[NORMAL] != NULL; axis++) {
            book->sheets[NORMAL][index][axis] =
                0.5f + (axis == 1 && book->facts.green_down ? -0.5f : 0.5f) * normal[axis] / length;
        }
    }
}

static void finish_depth(wk_flipbook *book, dilation *own)
{
    const size_t pixels = (size_t)book->count * cell_pixels(book);
    texel *depth = book->sheets[DEPTH];
    float near = HUGE_VALF;
    float far = 0;
    unpremultiply(book, own, DEPTH, DEPTH, CLEAR);
    for (size_t index = 0; index < pixels; index++) {
        near = depth[index][0] > 0 ? fminf(depth[index][0], near) : near;
        far = fmaxf(depth[index][0], far);
    }
    near = fminf(near, far);
    for (size_t index = 0; index < pixels; index++) {
        const float share = depth[index][0] > 0 ? (depth[index][0] - near) / fmaxf(far - near, 1e-9f) : 1;
        memcpy(depth[index], (texel){share, share, share, 1}, sizeof(texel));
    }
    book->facts.depth_range[0] += (double)near;
    book->facts.depth_range[1] += (double)far;
}

static float brightest_of(const texel color)
{
    return fmaxf(color[0], fmaxf(color[1], color[2]));
}

/* The least that clips next to none of the light. A few sparks would else cost the smoke its precision. */
static double find_scale(const wk_flipbook *book)
{
    double sums[SCALES + 1] = {0};
    double counts[SCALES + 1] = {0};
    double total = 0;
    for (size_t index = 0; index < (size_t)book->count * cell_pixels(book); index++) {
        const double light = (double)brightest_of(book->sheets[COLOR][index]);
        const int bin = light > 1 ? (int)fmin(ceil(SCALES_PER_STOP * log2(light)), SCALES) : 0;
        sums[bin] += light;
        counts[bin]++;
        total += light;
    }
    int bin = SCALES;
    for (; bin > 0 && sums[bin] - counts[bin] * exp2((bin - 1.0) / SCALES_PER_STOP) <= CLIPPED * total; bin--) {
        sums[bin - 1] += sums[bin];
        counts[bin - 1] += counts[bin];
    }
    return wk_round_to_digits(exp2((double)bin / SCALES_PER_STOP), 3);
}

static void scale_light(wk_flipbook *book)
{
    book->facts.scale = find_scale(book);
    const float scale = (float)book->facts.scale;
    for (size_t index = 0; index < (size_t)book->count * cell_pixels(book); index++) {
        for (int channel = 0; channel < 3; channel++) {
            book->sheets[COLOR][index][channel] = fminf(book->sheets[COLOR][index][channel] / scale, 1);
            if (book->sheets[EMISSION] != NULL) {
                book->sheets[EMISSION][index][channel] /= scale;
            }
        }
        if (book->sheets[NEGATIVE] != NULL) {
            book->sheets[NEGATIVE][index][3] /= scale;
        }
    }
}

/* Straight alpha cannot hold light where nothing is hidden, so it is raised until it can. The colour is divided by the
 * alpha as it will be stored. */
static void unpremultiply_color(const wk_flipbook *book, dilation *own)
{
    const float darkest = book->facts.encoding == WICK_ENCODING_DISPLAY ? 0 : DARKEST;
    for (size_t index = 0; index < (size_t)book->count * cell_pixels(book); index++) {
        float *color = book->sheets[COLOR][index];
        const float light = fminf(brightest_of(color), 1);
        color[3] = book->facts.linear
                       ? fmaxf(color[3], light)
                       : fmaxf(roundf(255 * color[3]), light > darkest ? ceilf(255 * light - 1e-3f) : 0) / 255;
    }
    unpremultiply(book, own, COLOR, COLOR, book->facts.linear ? 1e-4f : CLEAR);
}

bool wk_postprocess_cells(wk_flipbook *book)
{
    dilation own = {book->width, book->height, malloc((2 * cell_pixels(book) + 1) * sizeof(int)), NULL, 0};
    if (own.distances == NULL) {
        return false;
    }
    own.queue = own.distances + cell_pixels(book);
    if (book->facts.encoding == WICK_ENCODING_SCALED) {
        scale_light(book);
    }
    const bool finished = book->sheets[MOTION] == NULL || finish_motion(book, &own);
    if (book->sheets[POSITIVE] != NULL) {
        finish_six_way(book, &own);
    }
    if (book->sheets[DEPTH] != NULL) {
        finish_depth(book, &own);
    }
    if (!book->facts.premultiplied) {
        unpremultiply_color(book, &own);
    }
    free(own.distances);
    return finished;
}
