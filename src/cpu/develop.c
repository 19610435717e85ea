/* From linear light to the display's bytes, over the background. */
#include "cpu/passes.h"
#include "cpu/render_jobs.h"
#include "kernels/light.h"

#define RUN 256     /* pixels at a time */
#define DITHER 0.9f /* under one level, so that a colour which has an exact byte keeps it */

typedef struct workspace {
    float light[4][RUN], behind[3][RUN];
    int32_t bytes[4][RUN];
} workspace;

static void add_halo(const wk_shot *shot, int x, int y, float light[3])
{
    float across = fmaxf(((float)x + 0.5f) / (float)shot->halo_shrink - 0.5f, 0);
    float down = fmaxf(((float)y + 0.5f) / (float)shot->halo_shrink - 0.5f, 0);
    int column = (int)across;
    int row = (int)down;
    const float *upper = shot->halo + 3 * (column + (ptrdiff_t)shot->halo_width * row);
    const float *lower = upper + (row + 1 < shot->halo_height ? 3 * shot->halo_width : 0);
    int right = column + 1 < shot->halo_width ? 3 : 0;
    across -= (float)column;
    down -= (float)row;
    for (int channel = 0; channel < 3; channel++) {
        float halo = (upper[channel] * (1 - across) + upper[channel + right] * across) * (1 - down) +
                     (lower[channel] * (1 - across) + lower[channel + right] * across) * down;
        light[channel] += (halo - light[channel]) * shot->bloom;
    }
}

/* Takes the pixels apart by channel, and completes the linear picture. */
static void read_run(const wk_shot *shot, int left, int y, int count, workspace *work)
{
    for (int index = 0; index < count; index++) {
        ptrdiff_t pixel = left + index + (ptrdiff_t)shot->width * y;
        float *linear = shot->linear + 4 * pixel;
        const float *background = shot->plate != NULL ? shot->plate + 3 * pixel : shot->background;
        float light[3] = {linear[0], linear[1], linear[2]};
        if (shot->halo != NULL) {
            add_halo(shot, left + index, y, light);
        }
        for (int channel = 0; channel < 3; channel++) {
            work->light[channel][index] = light[channel];
            work->behind[channel][index] = background[channel] * (1 - linear[3]);
            linear[channel] += work->behind[channel][index];
        }
        linear[3] = shot->transparent ? linear[3] : 1;
        work->light[3][index] = linear[3];
    }
}

void WK_PASS(develop)(const void *job, int item, void *scratch)
{
    const wk_shot *shot = job;
    workspace *work = memset(scratch, 0, sizeof *work);
    for (int left = 0; left < shot->width; left += RUN) {
        int count = wk_min(RUN, shot->width - left);
        read_run(shot, left, item, count, work);
        for (int i = 0; i < count; i += WK_LANES) {
            real3 light = make3(at_most(load(work->light[0] + i) * shot->gain, 1e9f),
                                at_most(load(work->light[1] + i) * shot->gain, 1e9f),
                                at_most(load(work->light[2] + i) * shot->gain, 1e9f));
            light = shot->filmic ? filmic(light) : light;
            real3 shown = make3(srgb_encoded(light.x + load(work->behind[0] + i)),
                                srgb_encoded(light.y + load(work->behind[1] + i)),
                                srgb_encoded(light.z + load(work->behind[2] + i)));
            /* Straight alpha cannot hold a colour brighter than itself, so it is raised until it can. */
            real least_alpha = largest3(shown) * 255.0f + 0.99f;
            whole alpha = truncated(at_most(maximum(load(work->light[3] + i) * 255.0f + 0.5f, least_alpha), 255.0f));
            shown = times3(shown, 255.0f * 255.0f / at_least(to_real(alpha), 1.0f));
            real rounding = splat(0.5f);
            if (shot->filmic) {
                rounding += DITHER * (pixel_jitter(splat_whole(item), lane_numbers() + left + i) - 0.5f);
            }
            store_whole(work->bytes[0] + i, truncated(at_most(shown.x + rounding, 255.0f)));
            store_whole(work->bytes[1] + i, truncated(at_most(shown.y + rounding, 255.0f)));
            store_whole(work->bytes[2] + i, truncated(at_most(shown.z + rounding, 255.0f)));
            store_whole(work->bytes[3] + i, alpha);
        }
        uint8_t *display = shot->display + 4 * (left + (ptrdiff_t)shot->width * item);
        for (int index = 0; index < count; index++) {
            for (int channel = 0; channel < 4; channel++) {
                *display++ = (uint8_t)work->bytes[channel][index];
            }
        }
    }
}
