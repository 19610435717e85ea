/* What the parts of `wick flipbook` share. */
#ifndef WICK_CLI_FLIPBOOK_H
#define WICK_CLI_FLIPBOOK_H

#include "overwrites.h"
#include "player.h"

/* Until it is written, a sheet's first three channels are times its fourth: an alpha, or a weight. NEGATIVE's are times
 * POSITIVE's alpha, and its own fourth is the emission. */
typedef enum sheet_kind { COLOR, MOTION, POSITIVE, NEGATIVE, EMISSION, NORMAL, DEPTH, SHEET_KINDS } sheet_kind;

typedef float texel[4];

typedef struct flipbook {
    const options *given;
    input in;
    player play;
    const char *path;
    bool exr, premultiplied, framed; /* the last: the camera is the flipbook's, not the scene's */
    bool wanted[SHEET_KINDS];
    int columns, rows, width, height; /* the last two are of a cell */
    int count, overlap;               /* cells; and frames past the last, which a loop fades into the first */

    double position[3], look_at[3], metres; /* of the flipbook's camera */
    wick_state *kept;                       /* the first few frames, so that they need not be simulated twice */
    texel *sheets[SHEET_KINDS];             /* cell after cell, or NULL */
    double pixel_size, motion_scale, depths[2];
} flipbook;

static inline size_t cell_pixels(const flipbook *book)
{
    return (size_t)book->width * (size_t)book->height;
}

static inline texel *cell_of(const flipbook *book, sheet_kind kind, int cell)
{
    return book->sheets[kind] + (size_t)cell * cell_pixels(book);
}

/* shooting.c: these return false with the cause in the player's error, unless they have set `status`. */
bool frame_flipbook(flipbook *book, int *status);
bool shoot_flipbook(flipbook *book, int *status);

/* cells.c: turns the sheets into what the files hold. False for want of memory. */
bool finish_cells(flipbook *book);

/* optical_flow.c: improves the pixels in `motion[0]` and `[1]`, to the right and down, by which `from` moves to `to`.
 */
bool refine_motion(texel *from, texel *to, texel *motion, int width, int height);

/* atlas.c */
void note_atlases(file_uses *uses, const flipbook *book);
/* Fails only if none of the sheets can be written. */
int check_atlases(const flipbook *book);
/* A file that fails does not stop the others. */
int write_atlases(const flipbook *book);

#endif
