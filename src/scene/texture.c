#include "scene/texture.h"

#include "base/maths.h"

static size_t words_in(int width, int height, int level)
{
    return 2 * (size_t)wk_level_side(width, level) * (size_t)wk_level_side(height, level);
}

size_t wk_texture_bytes(int width, int height)
{
    size_t words = 0;
    for (int level = 0; wk_max(width, height) >> level > 0; level++) {
        words += words_in(width, height, level);
    }
    return words * sizeof(int32_t);
}

wk_texture wk_lay_out_texture(int width, int height, void *memory)
{
    wk_texture texture = {.width = width, .height = height};
    for (int32_t *next = memory; wk_max(width, height) >> texture.level_count > 0; texture.level_count++) {
        texture.levels[texture.level_count] = next;
        next += words_in(width, height, texture.level_count);
    }
    return texture;
}

static int32_t *texel_at(const wk_texture *texture, int level, int x, int y)
{
    int width = wk_level_side(texture->width, level);
    int height = wk_level_side(texture->height, level);
    return texture->levels[level] + 2 * (wk_min(x, width - 1) + (ptrdiff_t)width * wk_min(y, height - 1));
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

void wk_shrink_texture(const wk_texture *texture)
{
    for (int level = 1; level < texture->level_count; level++) {
        for (int y = 0; y < wk_level_side(texture->height, level); y++) {
            for (int x = 0; x < wk_level_side(texture->width, level); x++) {
                shrink_texel(texture, level, x, y);
            }
        }
    }
}

void wk_fill_texture(const wk_texture *texture, const wick_image *image)
{
    float linear[256];
    for (int byte = 0; byte < 256; byte++) {
        linear[byte] = (float)wk_linear_from_srgb(byte / 255.0);
    }
    const uint8_t *rgba = image->rgba;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++, rgba += 4) {
            float alpha = (float)rgba[3] / 255;
            wk_set_texel(texture, x, y,
                         (float[4]){linear[rgba[0]] * alpha, linear[rgba[1]] * alpha, linear[rgba[2]] * alpha, alpha});
        }
    }
    wk_shrink_texture(texture);
}
