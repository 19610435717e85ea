/* From linear light to the display's bytes, over the background. */
#ifndef WK_RENDER_POST_TONE_MAP_H
#define WK_RENDER_POST_TONE_MAP_H

#include "compute/work_group.h"
#include "light/media/scattering.h"
#include "render/args.h"
#include "render/post/tone_curve.h"

#define DITHER 0.9f /* under one level, so that a colour which has an exact byte keeps it */

/* One of the halo's own columns, at the height of a row of the picture. */
WK_INLINE quad halo_at(const wk_film *film, int column, int y)
{
    const float down = fmaxf(((float)y + 0.5f) / (float)film->halo_shrink - 0.5f, 0);
    const int row = (int)down;
    GLOBAL const float *upper =
        film->halo.rgb + 3 * ((ptrdiff_t)film->halo.width * row + wk_min(column, film->halo.width - 1));
    GLOBAL const float *lower = upper + (row + 1 < film->halo.height ? 3 * film->halo.width : 0);
    const quad above = {upper[0], upper[1], upper[2], 0};
    return above + ((quad){lower[0], lower[1], lower[2], 0} - above) * (down - (float)row);
}

/* Where a column of the picture lies among the halo's. */
WK_INLINE float across_halo(const wk_film *film, int x)
{
    return ((float)x + 0.5f) / (float)film->halo_shrink - 0.5f;
}

WK_INLINE quad bloomed(const wk_film *film, quad light, quad left, quad right, float across)
{
    const quad between = left + (right - left) * (across > 0 ? across - (float)(int)across : 0);
    return light + (between - light) * (quad){film->bloom, film->bloom, film->bloom, 0};
}

WK_INLINE quad background_color(const wk_film *film)
{
    return (quad){film->background[0], film->background[1], film->background[2], film->transparent ? 0.0f : 1.0f};
}

WK_INLINE quad plate_at(const wk_film *film, ptrdiff_t pixel)
{
    return (quad){film->plate[3 * pixel], film->plate[3 * pixel + 1], film->plate[3 * pixel + 2], 1};
}

WK_INLINE real3 in_rec709(const wk_film *film, real3 color)
{
    color = transformed3(film->to_rec709, color);
    return make3(at_least(color.x, 0.0f), at_least(color.y, 0.0f), at_least(color.z, 0.0f));
}

/* From the display's values. Red is the lowest byte. */
WK_INLINE word quantised(const wk_film *film, real3 shown, real cover, integer x, int y)
{
    integer alpha = splat_integer(255);
    real levels = splat(255.0f);
    if (film->transparent) {
        /* Straight alpha cannot hold a colour brighter than itself, so it is raised until it can. */
        real least_alpha = largest3(shown) * 255.0f + 0.99f;
        alpha = truncated(at_most(maximum(cover * 255.0f + 0.5f, least_alpha), 255.0f));
        levels = 255.0f * 255.0f / at_least(to_real(alpha), 1.0f);
    }
    real rounding = splat(0.5f);
    if (film->filmic) {
        rounding += DITHER * (pixel_jitter(splat_integer(y), x) - 0.5f);
    }
    shown = along3(make3(rounding, rounding, rounding), shown, levels);
    return (word)truncated(at_most(shown.x, 255.0f)) | (word)truncated(at_most(shown.y, 255.0f)) << 8 |
           (word)truncated(at_most(shown.z, 255.0f)) << 16 | (word)alpha << 24;
}

WK_INLINE word tone_mapped(const wk_film *film, real3 light, real cover, real3 behind, integer x, int y)
{
    if (film->lit_background) {
        light = plus3(light, behind);
        behind = zero3();
    }
    if (film->wide_gamut) {
        light = in_rec709(film, light);
        behind = in_rec709(film, behind);
    }
    light = make3(at_most(light.x * film->gain, 1e9f), at_most(light.y * film->gain, 1e9f),
                  at_most(light.z * film->gain, 1e9f));
    if (film->filmic) {
        /* The background is not toned, so a plain sum would ring a bright cloud with a brighter fringe. */
        light = filmic(light);
        behind = minus3(behind, product3(behind, light));
    }
    const real3 shown =
        make3(srgb_encoded(light.x + behind.x), srgb_encoded(light.y + behind.y), srgb_encoded(light.z + behind.z));
    return quantised(film, shown, cover, x, y);
}

#endif
