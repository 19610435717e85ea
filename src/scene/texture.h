/* A sprite's picture at every power of two of its size. */
#ifndef WK_SCENE_TEXTURE_H
#define WK_SCENE_TEXTURE_H

#include "base/maths.h"

#if !WK_ON_DEVICE
#include "wick/assets.h"
#endif

#define WK_MOST_TEXTURE_LEVELS 14

/* A texel is four 16-bit numbers in two words, the first of each pair in the low half: red and green, blue and alpha,
 * linear and premultiplied. With `floats` it is four of those, in the same unit of 1/65535, and may be brighter than 1.
 * Level n has its sides shifted right by n, and at least 1. */
typedef GLOBAL struct wk_texture {
    int width, height, level_count;
    bool floats;
    GLOBAL int32_t *levels[WK_MOST_TEXTURE_LEVELS];
} wk_texture;

static inline int wk_level_side(int side, int level)
{
    return side >> level > 0 ? side >> level : 1;
}

#if !WK_ON_DEVICE
bool wk_is_image(const wick_image *image, int most_side);

/* A picture's value, with 0 for NaN, and held to the range of half floats. */
static inline double wk_finite_light(float value)
{
    return isnan(value) ? 0 : wk_clamp((double)value, -65504, 65504);
}

size_t wk_texture_bytes(int width, int height, bool floats);
struct wk_texture wk_lay_out_texture(int width, int height, bool floats, void *memory);

/* Takes values from 0 to 1, for a texture without `floats`. */
void wk_set_texel(const wk_texture *texture, int x, int y, const float values[4]);

/* Fills every level from the first. */
void wk_shrink_texture(const wk_texture *texture);

void wk_fill_texture(const wk_texture *texture, const wick_asset *asset);
#endif

#endif
