/* Tone-maps a row of pixels, taking them apart by channel so that each fills vectors. */
#include "render/post/tone_map.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a pixel's bytes are packed as one word");

#define RUN 256 /* pixels at a time */

typedef struct workspace {
    float light[4][RUN], behind[4][RUN];
    quad halo[RUN + 3]; /* the halo's own columns, at the row's height */
} workspace;

/* Returns the first column. */
static int read_halo(const wk_film *film, int left, int y, int count, workspace *work)
{
    const int first = wk_max(left / film->halo_shrink - 1, 0);
    for (int column = first; column <= (left + count) / film->halo_shrink + 1; column++) {
        work->halo[column - first] = halo_at(film, column, y);
    }
    return first;
}

WK_INLINE void take_apart(const quad pixels[4], float channels[4][RUN], int index)
{
    const quad front = __builtin_shufflevector(pixels[0], pixels[1], 0, 4, 1, 5);
    const quad back = __builtin_shufflevector(pixels[0], pixels[1], 2, 6, 3, 7);
    const quad other_front = __builtin_shufflevector(pixels[2], pixels[3], 0, 4, 1, 5);
    const quad other_back = __builtin_shufflevector(pixels[2], pixels[3], 2, 6, 3, 7);
    *(quad *)(channels[0] + index) = __builtin_shufflevector(front, other_front, 0, 1, 4, 5);
    *(quad *)(channels[1] + index) = __builtin_shufflevector(front, other_front, 2, 3, 6, 7);
    *(quad *)(channels[2] + index) = __builtin_shufflevector(back, other_back, 0, 1, 4, 5);
    *(quad *)(channels[3] + index) = __builtin_shufflevector(back, other_back, 2, 3, 6, 7);
}

/* Takes the pixels apart by channel, and completes the linear picture. */
WK_INLINE void read_run(const wk_film *film, int left, int y, int count, bool plain, workspace *work)
{
    const ptrdiff_t first = left + (ptrdiff_t)film->width * y;
    const quad one_color = background_color(film);
    const int first_halo = !plain && film->halo.rgb != NULL ? read_halo(film, left, y, count, work) : 0;
    quad *linear = (quad *)film->linear + first;
    for (int index = 0; index < count; index += 4) {
        quad light[4] = {0};
        quad behind[4] = {0};
        UNROLLED
        for (int part = 0; part < 4; part++) {
            const int at = index + part;
            if (!plain && at >= count) {
                break;
            }
            light[part] = linear[at];
            behind[part] =
                (!plain && film->plate != NULL ? plate_at(film, first + at) : one_color) * (1 - light[part][3]);
            linear[at] = light[part] + behind[part];
            if (!plain && film->halo.rgb != NULL) {
                const float across = across_halo(film, left + at);
                const quad *halo = work->halo + ((int)across - first_halo);
                light[part] = bloomed(film, light[part], halo[0], halo[1], across);
            }
        }
        take_apart(light, work->light, index);
        take_apart(behind, work->behind, index);
    }
}

WK_KERNEL_WITH(tone_map, wk_film, film, workspace)
{
    for (int left = 0; left < film->width; left += RUN) {
        const int count = wk_min(RUN, film->width - left);
        if (film->plate == NULL && film->halo.rgb == NULL && count % 4 == 0) {
            read_run(film, left, item, count, true, work);
        } else {
            read_run(film, left, item, count, false, work);
        }
        int32_t pixels[RUN];
        for (int i = 0; i < count; i += WK_LANES) {
            const real3 light = make3(load(work->light[0] + i), load(work->light[1] + i), load(work->light[2] + i));
            const real3 behind = make3(load(work->behind[0] + i), load(work->behind[1] + i), load(work->behind[2] + i));
            store_integer(pixels + i, (integer)tone_mapped(film, light, load(work->light[3] + i), behind,
                                                           lane_numbers() + left + i, item));
        }
        memcpy(film->display + 4 * (left + (ptrdiff_t)film->width * item), pixels, (size_t)count * sizeof *pixels);
    }
}
