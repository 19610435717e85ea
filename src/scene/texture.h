/* Makes textures. */
#ifndef WK_SCENE_TEXTURE_H
#define WK_SCENE_TEXTURE_H

#include "base/color.h"
#include "data/texture.h"
#include "wick/assets.h"

bool wk_is_image(const wick_image *image, int most_side);

/* A picture's value, with 0 for NaN, and held to the range of half floats. */
static inline double wk_finite_light(float value)
{
    return isnan(value) ? 0 : wk_clamp((double)value, -65504, 65504);
}

/* With the struct, which starts the memory. */
size_t wk_texture_bytes(int width, int height, bool floats);
wk_texture *wk_lay_out_texture(int width, int height, bool floats, void *memory);

/* Takes values from 0 to 1, for a texture without `floats`. */
void wk_set_texel(const wk_texture *texture, int x, int y, const float values[4]);

/* Fills every level from the first. */
void wk_shrink_texture(const wk_texture *texture);

void wk_fill_texture(const wk_texture *texture, const wick_asset *asset, const wk_color_matrix *conversion);

/* Linear, premultiplied, finite and not below 0. */
wk_vector wk_light_of_pixel(const wick_asset *asset, ptrdiff_t pixel);

#endif
