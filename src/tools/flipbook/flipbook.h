/* What the stages of a flipbook share. */
#ifndef WK_TOOLS_FLIPBOOK_H
#define WK_TOOLS_FLIPBOOK_H

#include "tools/playback.h"

/* As wick_sheet. Until they are finished, a sheet's first three channels are times its fourth: an alpha, or a weight.
 * COLOR and EMISSION are in linear light, but for WICK_ENCODING_DISPLAY.
 * NEGATIVE's are times POSITIVE's alpha, and its own fourth is the emission. */
enum { COLOR, MOTION, POSITIVE, NEGATIVE, EMISSION, NORMAL, DEPTH, SHEET_KINDS };

typedef float texel[4];

/* Where gas that is cut off fades, in shares of the cell from one edge. */
typedef struct wk_feather {
    float clear, whole;
} wk_feather;

typedef struct wk_flipbook {
    wick_flipbook facts; /* first, since the caller's pointer is to this */
    unsigned maps;
    int width, height, count; /* of the cells, as in the facts */
    int first, step, overlap; /* frames; the last are those past the last cell, which a loop fades into the first */
    bool fits;                /* the cell's shape to the effect */
    bool fades_out;
    wk_feather feathers[2][2];  /* left and right; bottom and top */
    texel *sheets[SHEET_KINDS]; /* cell after cell, or NULL */
    void *atlas;                /* the pixels of `picture` */
    wick_picture picture;
} wk_flipbook;

static inline bool has_sheet(unsigned maps, int kind)
{
    const unsigned bits = kind == POSITIVE || kind == NEGATIVE ? 1u << POSITIVE | 1u << NEGATIVE : 1u << kind;
    return kind == COLOR || (maps & bits) != 0;
}

/* The others are data. */
static inline bool is_light(int kind)
{
    return kind == COLOR || kind == EMISSION;
}

static inline size_t cell_pixels(const wk_flipbook *book)
{
    return (size_t)book->width * (size_t)book->height;
}

static inline texel *cell_of(const wk_flipbook *book, int kind, int cell)
{
    return book->sheets[kind] + (size_t)cell * cell_pixels(book);
}

/* Allocates the sheets and renders every cell. `depth_range` is then at what is to be added to a distance from the
 * camera. */
wick_status wk_capture_cells(wk_flipbook *book, const wk_playback *play, const wick_flipbook_options *options,
                             const wick_scene *scene, wick_error *error);

/* Whether the step from the last rendered cell to the first stands out among the others. */
bool wk_has_seam(const wk_flipbook *book);

/* A loop's cross-fade, the fade at an effect's end, and the cells' clear borders. */
void wk_fade_cells(const wk_flipbook *book);

/* Turns the faded cells into what the files hold. False for want of memory, as is the next. */
bool wk_postprocess_cells(wk_flipbook *book);

/* Improves the pixels in `motion[0]` and `[1]`, to the right and down, by which `from` moves to `to`. */
bool wk_optical_flow(texel *from, texel *to, texel *motion, int width, int height);

#endif
