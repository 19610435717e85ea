/* An item is a row of pixels. */
#include "render/post/tone_map.h"

WK_KERNEL(tone_map, wk_film, film)
{
    EACH_STRIDED (x, 0, film->width) {
        const ptrdiff_t pixel = x + (ptrdiff_t)film->width * item;
        quad light = ((GLOBAL quad *)film->linear)[pixel];
        const quad behind = (film->plate != NULL ? plate_at(film, pixel) : background_color(film)) * (1 - light.w);
        ((GLOBAL quad *)film->linear)[pixel] = light + behind;
        if (film->halo.rgb != NULL) {
            const float across = across_halo(film, x);
            light =
                bloomed(film, light, halo_at(film, (int)across, item), halo_at(film, (int)across + 1, item), across);
        }
        ((GLOBAL uint *)film->display)[pixel] =
            tone_mapped(film, make3(light.x, light.y, light.z), light.w, make3(behind.x, behind.y, behind.z), x, item);
    }
}
