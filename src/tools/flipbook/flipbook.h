/* What the stages of a flipbook share. */
#ifndef WK_TOOLS_FLIPBOOK_H
#define WK_TOOLS_FLIPBOOK_H

#include "tools/playback.h"

/* As wick_sheet. Until they are finished, a sheet's first three channels are times its fourth: an alpha, or a weight.
 * NEGATIVE's are times POSITIVE's alpha, and its own fourth is the emission. */
enum { COLOR, MOTION, POSITIVE, NEGATIVE, EMISSION, NORMAL, DEPTH, SHEET_KINDS };

typedef float texel[4];

typedef struct wk_flipbook {
    wick_flipbook facts; /* first, since the caller's pointer is to this */
    unsigned maps;
    int width, height, count;   /* of the cells, as in the facts */
    int first, step, overlap;   /* frames; the last are those past the last cell, which a loop fades into the first */
    texel *sheets[SHEET_KINDS]; /* cell after cell, or NULL */
    void *atlas;                /* the pixels of `picture` */
    wick_picture picture;
} wk_flipbook;

static inline bool has_sheet(unsigned maps, int kind)
{
    const unsigned bits = kind == POSITIVE || kind == NEGATIVE ? 1u << POSITIVE | 1u << NEGATIVE : 1u << kind;
    return kind == COLOR || (maps & bits) != 0;
}

static inline size_t cell_pixels(const wk_flipbook *book)
{
    return (size_t)book->width * (size_t)book->height;
}

static inline texel *cell_of(const wk_flipbook *book, int kind, int cell)
{
    return book->sheets[kind] + (size_t)cell * cell_pixels(book);
}

/* Renders every cell. `depth_range` is then at what is to be added to a distance from the camera. */
wick_status wk_capture_cells(wk_flipbook *book, const wk_playback *play, const wick_flipbook_options *options,
                             const wick_scene *scene, wick_error *error);

/* Turns the rendered cells into what the files hold. False for want of memory, as is the next. */
bool wk_postprocess_cells(wk_flipbook *book);

/* Improves the pixels in `motion[0]` and `[1]`, to the right and down, by which `from` moves to `to`. */
bool wk_optical_flow(texel *from, texel *to, texel *motion, int width, int height);

#endif
