/* A sprite's picture at every power of two of its size: a mipmap (Williams 1983). */
#ifndef WK_DATA_TEXTURE_H
#define WK_DATA_TEXTURE_H

#include "base/dialect.h"

#define WK_MOST_TEXTURE_LEVELS 14

/* A texel is four 16-bit numbers in two words, the first of each pair in the low half: red and green, blue and alpha,
 * linear and premultiplied. With `floats` it is four of those, in the same unit of 1/65535, and may be brighter than 1.
 * Level n has its sides shifted right by n, and at least 1. The texels follow the struct. */
typedef GLOBAL struct wk_texture {
    int width, height, level_count;
    bool floats;
    int32_t starts[WK_MOST_TEXTURE_LEVELS]; /* in words */
} wk_texture;

static inline GLOBAL int32_t *wk_texels(const wk_texture *texture, int level)
{
    return (GLOBAL int32_t *)(texture + 1) + texture->starts[level];
}

static inline int wk_level_side(int side, int level)
{
    return side >> level > 0 ? side >> level : 1;
}

#endif
