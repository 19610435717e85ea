/* A sprite's picture at every power of two of its size. */
#ifndef WK_SCENE_TEXTURE_H
#define WK_SCENE_TEXTURE_H

#include "base/dialect.h"
#include "wick/assets.h"

#define WK_MOST_TEXTURE_LEVELS 14

/* A texel is four 16-bit numbers in two words, the first of each pair in the low half: red and green, blue and alpha,
 * linear and premultiplied. Level n has its sides shifted right by n, and at least 1. */
typedef GLOBAL struct wk_texture {
    int width, height, level_count;
    GLOBAL int32_t *levels[WK_MOST_TEXTURE_LEVELS];
} wk_texture;

static inline int wk_level_side(int side, int level)
{
    return side >> level > 0 ? side >> level : 1;
}

#if !WK_ON_DEVICE
size_t wk_texture_bytes(int width, int height);
struct wk_texture wk_lay_out_texture(int width, int height, void *memory);

/* Takes values from 0 to 1. */
void wk_set_texel(const wk_texture *texture, int x, int y, const float values[4]);

/* Fills every level from the first. */
void wk_shrink_texture(const wk_texture *texture);

void wk_fill_texture(const wk_texture *texture, const wick_image *image);
#endif

#endif
