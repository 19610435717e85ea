/* What is faded in a flipbook's cells, while they are still times their alpha. */
#include "tools/flipbook/flipbook.h"

#include <math.h>

#define BORDER 3    /* pixels from a cell's edge to where it is whole */
#define SEAM 1.5    /* times the largest step between other cells */
#define ENDING 0.2f /* of the cells */
#define WHITE 1.05f

static float smoothstep(float part)
{
    part = fminf(fmaxf(part, 0), 1);
    return part * part * (3 - 2 * part);
}

bool wk_has_seam(const wk_flipbook *book)
{
    double largest = 0;
    double step = 0;
    for (int cell = 0; cell < book->count; cell++) {
        const float *own = *cell_of(book, COLOR, cell);
        const float *next = *cell_of(book, COLOR, (cell + 1) % book->count);
        largest = fmax(largest, step);
        step = 0;
        for (size_t index = 0; index < 4 * cell_pixels(book); index++) {
            step += (double)fabsf(own[index] - next[index]);
        }
    }
    return step > SEAM * largest;
}

/* A flame whose light fades turns orange and red, and one whose toned yellow fades turns olive. The renderer's tone
 * curve mixes the channels and is optional, so the operator of Reinhard et al. 2002 stands in for it. */
static float mix_toned(float from, float to, float share, float gamma)
{
    const float ends[2] = {powf(from, gamma), powf(to, gamma)};
    const float light = (1 - share) * ends[0] / (WHITE - ends[0]) + share * ends[1] / (WHITE - ends[1]);
    return powf(WHITE * light / (1 + light), 1 / gamma);
}

/* `own` keeps that share, and takes the rest from `other`, or from nothing. */
static void mix_cell(const wk_flipbook *book, int kind, texel *own, texel *other, float share)
{
    const bool display = book->facts.encoding == WICK_ENCODING_DISPLAY;
    const bool toned = (display || book->facts.encoding == WICK_ENCODING_TONED) && is_light(kind);
    for (size_t pixel = 0; pixel < cell_pixels(book); pixel++) {
        for (int channel = 0; channel < 4; channel++) {
            const float from = other != NULL ? other[pixel][channel] : 0;
            own[pixel][channel] = toned && channel < 3 ? mix_toned(from, own[pixel][channel], share, display ? 2.2f : 1)
                                                       : from + (own[pixel][channel] - from) * share;
        }
    }
}

/* `way` is 0 across and 1 up. */
static float border_share(const wk_flipbook *book, int way, int place)
{
    const int side = way == 0 ? book->width : book->height;
    float share = 1;
    for (int end = 0; end < 2; end++) {
        const float inside = (float)(end == 0 ? place : side - 1 - place);
        const float clear = fmaxf(book->feathers[way][end].clear * (float)side, 1);
        const float whole = fmaxf(book->feathers[way][end].whole * (float)side, clear + BORDER - 1);
        share *= smoothstep((inside - clear) / (whole - clear));
    }
    return share;
}

static void clear_borders(const wk_flipbook *book, texel *cell)
{
    for (int y = 0; y < book->height; y++) {
        const float of_row = border_share(book, 1, book->height - 1 - y);
        for (int x = 0; x < book->width; x++) {
            const float share = of_row * border_share(book, 0, x);
            for (int channel = 0; channel < 4; channel++) {
                cell[x + book->width * y][channel] *= share;
            }
        }
    }
}

void wk_fade_cells(const wk_flipbook *book)
{
    const float ending = fmaxf(ENDING * (float)book->count, 1);
    for (int kind = COLOR; kind < SHEET_KINDS; kind++) {
        for (int cell = 0; cell < book->count && book->sheets[kind] != NULL; cell++) {
            texel *own = cell_of(book, kind, cell);
            const float left = (float)(book->count - 1 - cell) / ending;
            if (cell < book->overlap) {
                mix_cell(book, kind, own, cell_of(book, kind, book->count + cell),
                         smoothstep((float)cell / (float)book->overlap));
            }
            if (book->fades_out && left < 1) {
                mix_cell(book, kind, own, NULL, smoothstep(left));
            }
            if (book->facts.auto_framed) {
                clear_borders(book, own);
            }
        }
    }
}
