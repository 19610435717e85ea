/* An item is a row of pixels. */
#include "render/post/tone_map.h"

WK_KERNEL(tone_map, wk_shot, shot)
{
    EACH_STRIDED (x, 0, shot->width) {
        const ptrdiff_t pixel = x + (ptrdiff_t)shot->width * item;
        quad light = ((GLOBAL quad *)shot->linear)[pixel];
        const quad behind = (shot->plate != NULL ? plate_at(shot, pixel) : background_color(shot)) * (1 - light.w);
        ((GLOBAL quad *)shot->linear)[pixel] = light + behind;
        if (shot->halo.rgb != NULL) {
            const float across = across_halo(shot, x);
            light =
                bloomed(shot, light, halo_at(shot, (int)across, item), halo_at(shot, (int)across + 1, item), across);
        }
        ((GLOBAL uint *)shot->display)[pixel] =
            tone_mapped(shot, make3(light.x, light.y, light.z), light.w, make3(behind.x, behind.y, behind.z), x, item);
    }
}
