/* From rendered cells to stored ones: a loop's cross-fade, clear borders, and values dilated into clear pixels. */
#include "tools/flipbook/flipbook.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FADE 3 /* pixels from a cell's edge to where it is whole */
#define CLEAR (0.5f / 255)
#define GAMMA 2.2f
#define WHITE 1.05f

/* A loop is cross-faded in roughly linear light: a flame whose light fades turns orange and red, and one whose
 * displayed yellow fades turns olive. The renderer's tone curve mixes the channels and is optional, so the operator of
 * Reinhard et al. 2002 stands in for it. */
static float inverse_reinhard(float shown)
{
    const float linear = powf(shown, GAMMA);
    return linear / (WHITE - linear);
}

static float reinhard(float light)
{
    return powf(WHITE * light / (1 + light), 1 / GAMMA);
}

/* The frames that follow the last cell fade into the first ones, by a smoothstep. */
static void crossfade_loop(const wk_flipbook *book, int kind)
{
    const bool tone_mapped = !book->facts.linear && (kind == COLOR || kind == EMISSION);
    for (int cell = 0; cell < book->overlap; cell++) {
        const float part = (float)cell / (float)book->overlap;
        const float share = part * part * (3 - 2 * part);
        for (size_t pixel = 0; pixel < cell_pixels(book); pixel++) {
            float *own = cell_of(book, kind, cell)[pixel];
            const float *later = cell_of(book, kind, book->count + cell)[pixel];
            for (int channel = tone_mapped ? 3 : 0; channel < 4; channel++) {
                own[channel] = later[channel] + (own[channel] - later[channel]) * share;
            }
            for (int channel = 0; channel < 3 && tone_mapped; channel++) {
                own[channel] =
                    reinhard(inverse_reinhard(later[channel]) * (1 - share) + inverse_reinhard(own[channel]) * share);
                own[3] = fmaxf(own[3], own[channel]);
            }
        }
    }
}

static void clear_borders(const wk_flipbook *book, int kind)
{
    for (size_t index = 0; index < (size_t)book->count * cell_pixels(book); index++) {
        const float x = (float)(index % (size_t)book->width);
        const float y = (float)(index / (size_t)book->width % (size_t)book->height);
        const float inside = fminf(fminf(x, (float)book->width - 1 - x), fminf(y, (float)book->height - 1 - y));
        for (int channel = 0; channel < 4 && inside < FADE; channel++) {
            book->sheets[kind][index][channel] *= fmaxf(inside - 1, 0) / (FADE - 1);
        }
    }
}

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
        }
        const float length = sqrtf(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
        for (int axis = 0; axis < 3 && book->sheets[NORMAL] != NULL; axis++) {
            book->sheets[NORMAL][index][axis] =
                0.5f + (axis == 1 && book->facts.v_down ? -0.5f : 0.5f) * normal[axis] / length;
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

static void unpremultiply_color(const wk_flipbook *book, dilation *own)
{
    /* Straight alpha cannot hold light where nothing is hidden. A PNG's alpha has been raised for that already. */
    for (size_t index = 0; index < (size_t)book->count * cell_pixels(book) && book->facts.linear; index++) {
        float *color = book->sheets[COLOR][index];
        color[3] = fmaxf(color[3], fminf(fmaxf(color[0], fmaxf(color[1], color[2])), 1));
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
    for (int kind = COLOR; kind < SHEET_KINDS; kind++) {
        if (book->sheets[kind] != NULL) {
            crossfade_loop(book, kind);
        }
        if (book->sheets[kind] != NULL && book->facts.auto_framed) {
            clear_borders(book, kind);
        }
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
