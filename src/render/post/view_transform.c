/* The display's bytes through the scene's view transform, which only the host can call. */
#define WK_ONE_LANE

#include "render/post/tone_map.h"
#include "render/renderer.h"

#define RUN 256 /* pixels at a time */

static quad exposed(const wk_film *film, int x, int y)
{
    const ptrdiff_t pixel = x + (ptrdiff_t)film->width * y;
    quad light = ((const quad *)film->linear)[pixel];
    const quad behind = (film->plate != NULL ? plate_at(film, pixel) : background_color(film)) * (1 - light[3]);
    if (film->halo.rgb != NULL) {
        const float across = across_halo(film, x);
        light = bloomed(film, light, halo_at(film, (int)across, y), halo_at(film, (int)across + 1, y), across);
    }
    return light * film->gain + behind * (film->lit_background ? film->gain : 1);
}

static void view_row(const void *context, int y, void *scratch)
{
    (void)scratch;
    const wk_renderer *renderer = context;
    const wk_film *film = &renderer->film;
    const wick_view_transform *view = &renderer->scene->view;
    for (int left = 0; left < film->width; left += RUN) {
        const ptrdiff_t first = left + (ptrdiff_t)film->width * y;
        const int count = wk_min(RUN, film->width - left);
        float rgb[RUN][3];
        for (int index = 0; index < count; index++) {
            const quad light = exposed(film, left + index, y);
            memcpy(rgb[index], &light, sizeof rgb[index]);
        }
        view->apply(view->transform, rgb[0], count);
        for (int index = 0; index < count; index++) {
            const real3 shown =
                make3(clamped(rgb[index][0], 0, 1), clamped(rgb[index][1], 0, 1), clamped(rgb[index][2], 0, 1));
            ((uint32_t *)renderer->viewed.data)[first + index] =
                quantised(film, shown, film->linear[4 * (first + index) + 3], left + index, y);
        }
    }
}

void wk_apply_view(wk_renderer *renderer)
{
    const wk_film *film = &renderer->film;
    wk_note_host_work(renderer->machine, WICK_APPLYING_THE_VIEW);
    wk_fetch_unfinished(renderer);
    if (film->halo.rgb != NULL) {
        wk_fetch(renderer->machine, film->halo.rgb,
                 (size_t)film->halo.width * (size_t)film->halo.height * sizeof(float[3]));
    }
    wk_run(renderer->machine, view_row, renderer, film->height);
}
