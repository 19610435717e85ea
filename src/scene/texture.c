#include "scene/texture.h"
#include "base/srgb.h"

bool wk_is_image(const wick_image *image, int most_side)
{
    return image->rgba != NULL && wk_min(image->width, image->height) >= 1 &&
           wk_max(image->width, image->height) <= most_side;
}

static size_t words_in(int width, int height, bool floats, int level)
{
    return (floats ? 4U : 2U) * (size_t)wk_level_side(width, level) * (size_t)wk_level_side(height, level);
}

size_t wk_texture_bytes(int width, int height, bool floats)
{
    size_t words = 0;
    for (int level = 0; wk_max(width, height) >> level > 0; level++) {
        words += words_in(width, height, floats, level);
    }
    return sizeof(wk_texture) + words * sizeof(int32_t);
}

wk_texture *wk_lay_out_texture(int width, int height, bool floats, void *memory)
{
    wk_texture *texture = memory;
    *texture = (wk_texture){.width = width, .height = height, .floats = floats};
    for (size_t next = 0; wk_max(width, height) >> texture->level_count > 0; texture->level_count++) {
        texture->starts[texture->level_count] = (int32_t)next;
        next += words_in(width, height, floats, texture->level_count);
    }
    return texture;
}

static int32_t *texel_at(const wk_texture *texture, int level, int x, int y)
{
    int width = wk_level_side(texture->width, level);
    int height = wk_level_side(texture->height, level);
    return wk_texels(texture, level) +
           (texture->floats ? 4 : 2) * (wk_min(x, width - 1) + (ptrdiff_t)width * wk_min(y, height - 1));
}

void wk_set_texel(const wk_texture *texture, int x, int y, const float values[4])
{
    for (int half = 0; half < 4; half += 2) {
        uint32_t low = (uint32_t)(wk_clamp((double)values[half], 0, 1) * 65535 + 0.5);
        uint32_t high = (uint32_t)(wk_clamp((double)values[half + 1], 0, 1) * 65535 + 0.5);
        texel_at(texture, 0, x, y)[half / 2] = (int32_t)(low | high << 16);
    }
}

static void shrink_texel(const wk_texture *texture, int level, int x, int y)
{
    for (int half = 0; half < 2; half++) {
        uint32_t low = 2;
        uint32_t high = 2;
        for (int corner = 0; corner < 4; corner++) {
            uint32_t pair = (uint32_t)texel_at(texture, level - 1, 2 * x + corner % 2, 2 * y + corner / 2)[half];
            low += pair & 65535;
            high += pair >> 16;
        }
        texel_at(texture, level, x, y)[half] = (int32_t)(low / 4 | high / 4 << 16);
    }
}

static void shrink_float_texel(const wk_texture *texture, int level, int x, int y)
{
    for (int channel = 0; channel < 4; channel++) {
        float sum = 0;
        for (int corner = 0; corner < 4; corner++) {
            sum += ((const float *)texel_at(texture, level - 1, 2 * x + corner % 2, 2 * y + corner / 2))[channel];
        }
        ((float *)texel_at(texture, level, x, y))[channel] = sum / 4;
    }
}

void wk_shrink_texture(const wk_texture *texture)
{
    for (int level = 1; level < texture->level_count; level++) {
        for (int y = 0; y < wk_level_side(texture->height, level); y++) {
            for (int x = 0; x < wk_level_side(texture->width, level); x++) {
                (texture->floats ? shrink_float_texel : shrink_texel)(texture, level, x, y);
            }
        }
    }
}

static void fill_from_floats(const wk_texture *texture, const float *rgba, const wk_color_matrix *conversion)
{
    float *texels = (float *)wk_texels(texture, 0);
    for (int left = texture->width * texture->height; left > 0; left--, texels += 4, rgba += 4) {
        const wk_vector light = {{wk_finite_light(rgba[0]), wk_finite_light(rgba[1]), wk_finite_light(rgba[2])}};
        for (int channel = 0; channel < 3; channel++) {
            texels[channel] = (float)(65535 * fmax(wk_dot(conversion->rows[channel], light), 0));
        }
        /* Nothing is drawn where alpha is 0, and an EXR's flames may glow with none. */
        const double least = texels[0] + texels[1] + texels[2] > 0 ? 1e-8 : 0;
        texels[3] = (float)(65535 * wk_clamp(wk_finite_light(rgba[3]), least, 1));
    }
}

static void fill_from_bytes(const wk_texture *texture, const wick_image *image, const wk_color_matrix *conversion)
{
    float linear[256];
    for (int byte = 0; byte < 256; byte++) {
        linear[byte] = (float)wk_srgb_to_linear(byte / 255.0, wk_power);
    }
    const uint8_t *rgba = image->rgba;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++, rgba += 4) {
            const float light[3] = {linear[rgba[0]], linear[rgba[1]], linear[rgba[2]]};
            float texel[4] = {[3] = (float)rgba[3] / 255};
            for (int channel = 0; channel < 3; channel++) {
                texel[channel] =
                    (float)wk_clamp(wk_dot(conversion->rows[channel], wk_from_floats(light)), 0, 1) * texel[3];
            }
            wk_set_texel(texture, x, y, texel);
        }
    }
}

void wk_fill_texture(const wk_texture *texture, const wick_asset *asset, const wk_color_matrix *conversion)
{
    if (texture->floats) {
        fill_from_floats(texture, asset->linear_rgba, conversion);
    } else {
        fill_from_bytes(texture, &asset->image, conversion);
    }
    wk_shrink_texture(texture);
}

wk_vector wk_light_of_pixel(const wick_asset *asset, ptrdiff_t pixel)
{
    const uint8_t *rgba = asset->image.rgba + 4 * pixel;
    wk_vector light;
    for (int channel = 0; channel < 3; channel++) {
        light.v[channel] = asset->linear_rgba != NULL
                               ? wk_clamp((double)asset->linear_rgba[4 * pixel + channel], 0, 1e9)
                               : wk_srgb_to_linear(rgba[channel] / 255.0, wk_power) * rgba[3] / 255;
    }
    return light;
}
