/* From rendered cells to stored ones: a loop's cross-fade, clear borders, and values spread into clear pixels. */
#include "flipbook.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FADE 3 /* pixels from a cell's edge to where it is whole */
#define CLEAR (0.5f / 255)
#define GAMMA 2.2f
#define WHITE 1.05f

/* About the light that a shown value stands for. A flame whose light fades turns orange and red; one whose shown
 * yellow fades turns olive. */
static float light_of(float shown)
{
    const float linear = powf(shown, GAMMA);
    return linear / (WHITE - linear);
}

static float shown_as(float light)
{
    return powf(WHITE * light / (1 + light), 1 / GAMMA);
}

/* The frames that follow the last cell fade into the first ones. */
static void close_loop(const flipbook *book, sheet_kind kind)
{
    const bool toned = !book->exr && (kind == COLOR || kind == EMISSION);
    for (int cell = 0; cell < book->overlap; cell++) {
        const float part = (float)cell / (float)book->overlap;
        const float share = part * part * (3 - 2 * part);
        for (size_t pixel = 0; pixel < cell_pixels(book); pixel++) {
            float *own = cell_of(book, kind, cell)[pixel];
            const float *later = cell_of(book, kind, book->count + cell)[pixel];
            for (int channel = toned ? 3 : 0; channel < 4; channel++) {
                own[channel] = later[channel] + (own[channel] - later[channel]) * share;
            }
            for (int channel = 0; channel < 3 && toned; channel++) {
                own[channel] = shown_as(light_of(later[channel]) * (1 - share) + light_of(own[channel]) * share);
                own[3] = fmaxf(own[3], own[channel]);
            }
        }
    }
}

static void clear_borders(const flipbook *book, sheet_kind kind)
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

typedef struct flood {
    int width, height;
    int *rounds; /* in which each pixel gets its value: 0 if it has its own, and -1 before it is reached */
    int *queue;
    int count;
} flood;

static void flood_from(flood *own, texel *cell, int pixel)
{
    texel sum = {0};
    for (int way = 0; way < 9; way++) {
        const int x = pixel % own->width + way % 3 - 1;
        const int y = pixel / own->width + way / 3 - 1;
        const int other = x + own->width * y;
        if (x < 0 || x >= own->width || y < 0 || y >= own->height) {
            continue;
        }
        if (own->rounds[other] < 0) {
            own->rounds[other] = own->rounds[pixel] + 1;
            own->queue[own->count++] = other;
        }
        for (int channel = 0; channel < 4 && own->rounds[other] < own->rounds[pixel]; channel++) {
            sum[channel] += channel < 3 ? cell[other][channel] : 1;
        }
    }
    for (int channel = 0; channel < 3 && sum[3] > 0; channel++) {
        cell[pixel][channel] = sum[channel] / sum[3];
    }
}

/* Divides by the alpha of `by`, and gives each pixel that has none the mean of its nearer neighbours. */
static void straighten(const flipbook *book, flood *own, sheet_kind kind, sheet_kind by, float least)
{
    for (int index = 0; index < book->count; index++) {
        texel *cell = cell_of(book, kind, index);
        own->count = 0;
        for (int pixel = 0; pixel < own->width * own->height; pixel++) {
            const float alpha = cell_of(book, by, index)[pixel][3];
            own->rounds[pixel] = alpha > least ? 0 : -1;
            own->queue[own->count] = pixel;
            own->count += alpha > least ? 1 : 0;
            for (int channel = 0; channel < 3; channel++) {
                cell[pixel][channel] = alpha > least ? cell[pixel][channel] / alpha : 0;
            }
        }
        for (int next = 0; next < own->count; next++) {
            flood_from(own, cell, own->queue[next]);
        }
    }
}

static bool finish_motion(flipbook *book, flood *own)
{
    const size_t pixels = (size_t)book->count * cell_pixels(book);
    texel *motion = book->sheets[MOTION];
    float fastest = 1e-6f;
    straighten(book, own, MOTION, MOTION, 0.02f);
    for (int cell = 0; cell < book->count - (book->given->loop != 0 ? 0 : 1); cell++) {
        if (!refine_motion(cell_of(book, COLOR, cell), cell_of(book, COLOR, (cell + 1) % book->count),
                           cell_of(book, MOTION, cell), book->width, book->height)) {
            return false;
        }
    }
    for (size_t index = 0; index < pixels; index++) {
        motion[index][0] /= (float)book->width;
        motion[index][1] /= (float)(book->given->v_down != 0 ? book->height : -book->height);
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
    book->motion_scale = (double)fastest;
    return true;
}

/* A billow faces the sides that light it most. The brightest solid part of the sheets becomes 1. */
static void finish_sides(const flipbook *book, flood *own)
{
    const size_t pixels = (size_t)book->count * cell_pixels(book);
    texel *positive = book->sheets[POSITIVE];
    texel *negative = book->sheets[NEGATIVE];
    float brightest = 1e-9f;
    straighten(book, own, POSITIVE, POSITIVE, CLEAR);
    straighten(book, own, NEGATIVE, POSITIVE, CLEAR);
    for (size_t index = 0; index < 3 * pixels; index++) {
        const float light = fmaxf(positive[index / 3][index % 3], negative[index / 3][index % 3]);
        brightest = positive[index / 3][3] > 0.05f ? fmaxf(light, brightest) : brightest;
    }
    for (size_t index = 0; index < pixels; index++) {
        float way[3];
        for (int axis = 0; axis < 3; axis++) {
            positive[index][axis] = fminf(positive[index][axis] / brightest, 1);
            negative[index][axis] = fminf(negative[index][axis] / brightest, 1);
            way[axis] = axis < 2 ? positive[index][axis] - negative[index][axis] : 0.5f * negative[index][axis] + 1e-3f;
        }
        const float length = sqrtf(way[0] * way[0] + way[1] * way[1] + way[2] * way[2]);
        for (int axis = 0; axis < 3 && book->wanted[NORMAL]; axis++) {
            book->sheets[NORMAL][index][axis] =
                0.5f + (axis == 1 && book->given->v_down != 0 ? -0.5f : 0.5f) * way[axis] / length;
        }
    }
}

static void finish_depth(flipbook *book, flood *own)
{
    const size_t pixels = (size_t)book->count * cell_pixels(book);
    texel *depth = book->sheets[DEPTH];
    float near = HUGE_VALF;
    float far = 0;
    straighten(book, own, DEPTH, DEPTH, CLEAR);
    for (size_t index = 0; index < pixels; index++) {
        near = depth[index][0] > 0 ? fminf(depth[index][0], near) : near;
        far = fmaxf(depth[index][0], far);
    }
    near = fminf(near, far);
    for (size_t index = 0; index < pixels; index++) {
        const float share = depth[index][0] > 0 ? (depth[index][0] - near) / fmaxf(far - near, 1e-9f) : 1;
        memcpy(depth[index], (texel){share, share, share, 1}, sizeof(texel));
    }
    book->depths[0] = (double)near;
    book->depths[1] = (double)far;
}

static void straighten_color(const flipbook *book, flood *own)
{
    /* Straight alpha cannot hold light where nothing is hidden. A PNG's alpha has been raised for that already. */
    for (size_t index = 0; index < (size_t)book->count * cell_pixels(book) && book->exr; index++) {
        float *color = book->sheets[COLOR][index];
        color[3] = fmaxf(color[3], fminf(fmaxf(color[0], fmaxf(color[1], color[2])), 1));
    }
    straighten(book, own, COLOR, COLOR, book->exr ? 1e-4f : CLEAR);
}

bool finish_cells(flipbook *book)
{
    flood own = {book->width, book->height, malloc((2 * cell_pixels(book) + 1) * sizeof(int)), NULL, 0};
    if (own.rounds == NULL) {
        return false;
    }
    own.queue = own.rounds + cell_pixels(book);
    for (sheet_kind kind = COLOR; kind < SHEET_KINDS; kind++) {
        if (book->sheets[kind] != NULL) {
            close_loop(book, kind);
        }
        if (book->sheets[kind] != NULL && book->framed) {
            clear_borders(book, kind);
        }
    }
    const bool finished = !book->wanted[MOTION] || finish_motion(book, &own);
    if (book->sheets[POSITIVE] != NULL) {
        finish_sides(book, &own);
    }
    if (book->wanted[DEPTH]) {
        finish_depth(book, &own);
    }
    if (!book->premultiplied) {
        straighten_color(book, &own);
    }
    free(own.rounds);
    return finished;
}
