/* From linear light to the display's bytes, over the background. */
#include "cpu/passes.h"
#include "cpu/render_jobs.h"
#include "kernels/light.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a pixel's bytes are packed as one word");

#define RUN 256     /* pixels at a time */
#define DITHER 0.9f /* under one level, so that a colour which has an exact byte keeps it */

typedef struct workspace {
    float light[4][RUN], behind[4][RUN];
    quad halo[RUN + 3]; /* the halo's own columns, at the row's height */
} workspace;

/* Returns the first column. */
static int read_halo(const wk_shot *shot, int left, int y, int count, workspace *work)
{
    const float down = fmaxf(((float)y + 0.5f) / (float)shot->halo_shrink - 0.5f, 0);
    const int row = (int)down;
    const int first = wk_max(left / shot->halo_shrink - 1, 0);
    const float *upper = shot->halo + 3 * (ptrdiff_t)shot->halo_width * row;
    const float *lower = upper + (row + 1 < shot->halo_height ? 3 * shot->halo_width : 0);
    for (int column = first; column <= (left + count) / shot->halo_shrink + 1; column++) {
        const ptrdiff_t at = 3 * (ptrdiff_t)wk_min(column, shot->halo_width - 1);
        const quad above = {upper[at], upper[at + 1], upper[at + 2], 0};
        work->halo[column - first] =
            above + ((quad){lower[at], lower[at + 1], lower[at + 2], 0} - above) * (down - (float)row);
    }
    return first;
}

WK_INLINE void take_apart(const quad pixels[4], float channels[4][RUN], int index)
{
    transpose_quads(pixels[0], pixels[1], pixels[2], pixels[3],
                    (quad *[4]){(quad *)(channels[0] + index), (quad *)(channels[1] + index),
                                (quad *)(channels[2] + index), (quad *)(channels[3] + index)});
}

/* Takes the pixels apart by channel, and completes the linear picture. */
WK_INLINE void read_run(const wk_shot *shot, int left, int y, int count, bool plain, workspace *work)
{
    const ptrdiff_t first = left + (ptrdiff_t)shot->width * y;
    const quad one_color = {shot->background[0], shot->background[1], shot->background[2],
                            shot->transparent ? 0.0f : 1.0f};
    const int first_halo = !plain && shot->halo != NULL ? read_halo(shot, left, y, count, work) : 0;
    quad *linear = (quad *)shot->linear + first;
    for (int index = 0; index < count; index += 4) {
        quad light[4] = {0};
        quad behind[4] = {0};
        _Pragma("GCC unroll 4") for (int part = 0; part < 4; part++)
        {
            const int at = index + part;
            if (!plain && at >= count) {
                break;
            }
            const float *plate = !plain && shot->plate != NULL ? shot->plate + 3 * (first + at) : NULL;
            light[part] = linear[at];
            behind[part] = (plate != NULL ? (quad){plate[0], plate[1], plate[2], 1} : one_color) * (1 - light[part][3]);
            linear[at] = light[part] + behind[part];
            if (!plain && shot->halo != NULL) {
                const float across = ((float)(left + at) + 0.5f) / (float)shot->halo_shrink - 0.5f;
                const quad *halo = work->halo + ((int)across - first_halo);
                const quad between = halo[0] + (halo[1] - halo[0]) * (across > 0 ? across - (float)(int)across : 0);
                light[part] += (between - light[part]) * (quad){shot->bloom, shot->bloom, shot->bloom, 0};
            }
        }
        take_apart(light, work->light, index);
        take_apart(behind, work->behind, index);
    }
}

/* Red is the lowest byte. */
WK_INLINE word developed(const wk_shot *shot, const workspace *work, int i, whole x, int y)
{
    real3 light = make3(at_most(load(work->light[0] + i) * shot->gain, 1e9f),
                        at_most(load(work->light[1] + i) * shot->gain, 1e9f),
                        at_most(load(work->light[2] + i) * shot->gain, 1e9f));
    real3 behind = make3(load(work->behind[0] + i), load(work->behind[1] + i), load(work->behind[2] + i));
    if (shot->filmic) {
        /* The background is not toned, so a plain sum would ring a bright cloud with a brighter fringe. */
        light = filmic(light);
        behind = minus3(behind, product3(behind, light));
    }
    real3 shown =
        make3(srgb_encoded(light.x + behind.x), srgb_encoded(light.y + behind.y), srgb_encoded(light.z + behind.z));
    whole alpha = splat_whole(255);
    real levels = splat(255.0f);
    if (shot->transparent) {
        /* Straight alpha cannot hold a colour brighter than itself, so it is raised until it can. */
        real least_alpha = largest3(shown) * 255.0f + 0.99f;
        alpha = truncated(at_most(maximum(load(work->light[3] + i) * 255.0f + 0.5f, least_alpha), 255.0f));
        levels = 255.0f * 255.0f / at_least(to_real(alpha), 1.0f);
    }
    real rounding = splat(0.5f);
    if (shot->filmic) {
        rounding += DITHER * (pixel_jitter(splat_whole(y), x) - 0.5f);
    }
    shown = along3(make3(rounding, rounding, rounding), shown, levels);
    return (word)truncated(at_most(shown.x, 255.0f)) | (word)truncated(at_most(shown.y, 255.0f)) << 8 |
           (word)truncated(at_most(shown.z, 255.0f)) << 16 | (word)alpha << 24;
}

void WK_PASS(develop)(const void *job, int item, void *scratch)
{
    const wk_shot *shot = job;
    workspace *work = scratch;
    for (int left = 0; left < shot->width; left += RUN) {
        const int count = wk_min(RUN, shot->width - left);
        if (shot->plate == NULL && shot->halo == NULL && count % 4 == 0) {
            read_run(shot, left, item, count, true, work);
        } else {
            read_run(shot, left, item, count, false, work);
        }
        int32_t pixels[RUN];
        for (int i = 0; i < count; i += WK_LANES) {
            store_whole(pixels + i, (whole)developed(shot, work, i, lane_numbers() + left + i, item));
        }
        memcpy(shot->display + 4 * (left + (ptrdiff_t)shot->width * item), pixels, (size_t)count * sizeof *pixels);
    }
}
