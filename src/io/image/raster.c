/* From a file's samples to upright pixels, as wick_asset holds them. */
#include "io/image/raster.h"
#include "base/srgb.h"

#include <math.h>
#include <stdlib.h>

#define LEVELS 65536

typedef struct conversion {
    const wk_raster *raster;
    uint32_t white;        /* the largest whole sample */
    float linear[LEVELS];  /* of each whole sample */
    uint8_t bytes[LEVELS]; /* the sRGB of each whole sample, or for floats of each 65535th of 1 */
} conversion;

static void tabulate_integers(conversion *with)
{
    const double gamma = with->raster->gamma;
    for (uint32_t level = 0; level <= with->white; level++) {
        const double value = (double)level / with->white;
        with->linear[level] = (float)(gamma > 0 ? pow(value, gamma) : wk_srgb_to_linear(value, pow));
        with->bytes[level] = (uint8_t)(255 * (gamma > 0 ? pow(value, gamma / 2.2) : value) + 0.5);
    }
}

static void tabulate_floats(conversion *with)
{
    for (int level = 0; level < LEVELS; level++) {
        with->bytes[level] = wk_srgb_byte(level / (LEVELS - 1.0));
    }
}

static uint32_t integer_sample(const wk_raster *raster, ptrdiff_t pixel, int channel)
{
    const ptrdiff_t at = pixel * raster->stride + raster->channels[channel];
    return raster->sample_bytes == 1 ? ((const uint8_t *)raster->samples)[at] : ((const uint16_t *)raster->samples)[at];
}

/* Whole numbers are premultiplied after their encoding, so that is undone first. */
static void convert_integers(const conversion *with, ptrdiff_t pixel, uint8_t rgba[4], float linear[4])
{
    const wk_raster *raster = with->raster;
    const uint32_t white = with->white;
    const uint32_t alpha = raster->channels[3] != WK_NO_CHANNEL ? integer_sample(raster, pixel, 3) : white;
    linear[3] = (float)alpha / (float)white;
    rgba[3] = (uint8_t)(255 * linear[3] + 0.5f);
    for (int channel = 0; channel < 3; channel++) {
        uint32_t level = integer_sample(raster, pixel, channel);
        if (raster->premultiplied && alpha < white) {
            level = level < alpha ? (level * white + alpha / 2) / alpha : white * (alpha > 0);
        }
        rgba[channel] = with->bytes[level];
        linear[channel] = with->linear[level] * linear[3];
    }
}

static void convert_floats(const conversion *with, ptrdiff_t pixel, uint8_t rgba[4], float linear[4])
{
    const wk_raster *raster = with->raster;
    const float *samples = (const float *)raster->samples + pixel * raster->stride;
    const float alpha =
        raster->channels[3] != WK_NO_CHANNEL ? (float)wk_clamp((double)samples[raster->channels[3]], 0, 1) : 1;
    linear[3] = alpha;
    rgba[3] = (uint8_t)(255 * alpha + 0.5f);
    for (int channel = 0; channel < 3; channel++) {
        const float value = raster->channels[channel] != WK_NO_CHANNEL ? samples[raster->channels[channel]] : 0;
        linear[channel] = raster->premultiplied ? value : value * alpha;
        const float straight = alpha > 0 ? (float)wk_clamp((double)(linear[channel] / alpha), 0, 1) : 0;
        rgba[channel] = with->bytes[(int)(straight * (LEVELS - 1) + 0.5f)];
    }
}

/* Where a pixel of the display window goes in the upright picture: Exif 2.32 (CIPA DC-008), tag 274. */
static ptrdiff_t upright_index(const wk_raster *raster, int x, int y)
{
    const int orientation = raster->orientation;
    const ptrdiff_t along =
        orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8 ? raster->width - 1 - x : x;
    const ptrdiff_t down =
        orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7 ? raster->height - 1 - y : y;
    return orientation >= 5 ? down + along * raster->height : along + down * raster->width;
}

/* What lies outside the data window is left clear. */
static void convert(const conversion *with, uint8_t *rgba, float *linear)
{
    const wk_raster *raster = with->raster;
    for (int y = raster->top > 0 ? raster->top : 0; y < raster->height && y - raster->top < raster->rows; y++) {
        for (int x = raster->left > 0 ? raster->left : 0; x < raster->width && x - raster->left < raster->columns;
             x++) {
            const ptrdiff_t from = x - raster->left + (ptrdiff_t)raster->columns * (y - raster->top);
            const ptrdiff_t to = 4 * upright_index(raster, x, y);
            float unwanted[4];
            if (raster->sample_bytes == 4) {
                convert_floats(with, from, rgba + to, linear != NULL ? linear + to : unwanted);
            } else {
                convert_integers(with, from, rgba + to, linear != NULL ? linear + to : unwanted);
            }
        }
    }
}

bool wk_convert_raster(const wk_raster *raster, wick_asset *asset)
{
    const size_t pixels = (size_t)raster->width * (size_t)raster->height;
    const bool deep = (raster->sample_bytes > 1 || raster->gamma > 0) && WK_HAS_FIELD(asset, linear_rgba);
    conversion *with = malloc(sizeof *with);
    uint8_t *rgba = calloc(pixels, 4);
    float *linear = deep ? calloc(pixels, sizeof(float[4])) : NULL;
    if (with == NULL || rgba == NULL || (deep && linear == NULL)) {
        free(with);
        free(rgba);
        free(linear);
        return false;
    }
    with->raster = raster;
    with->white = raster->sample_bytes == 1 ? 255 : LEVELS - 1;
    (raster->sample_bytes == 4 ? tabulate_floats : tabulate_integers)(with);
    convert(with, rgba, linear);
    free(with);
    const bool sideways = raster->orientation >= 5;
    asset->image =
        (wick_image){sideways ? raster->height : raster->width, sideways ? raster->width : raster->height, rgba};
    if (deep) {
        asset->linear_rgba = linear;
    }
    if (WK_HAS_FIELD(asset, in_working_space)) {
        memcpy(asset->chromaticities, raster->chromaticities, sizeof asset->chromaticities);
        asset->in_working_space = raster->in_working_space;
    }
    return true;
}
