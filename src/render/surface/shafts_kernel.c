/* Finds where each tile's shafts start. An item is a batch of tiles. */
#define WK_ONE_LANE

#include "compute/work_group.h"
#include "render/args.h"

WK_KERNEL(bound_screen_tiles, wk_gather_args, args)
{
    const wk_film *film = args->film;
    const int columns = wk_cache_tiles(film->width);
    EACH_OF_BATCH (tile, columns * wk_cache_tiles(film->height)) {
        const int left = tile % columns * WK_CACHE_SIDE;
        const int top = tile / columns * WK_CACHE_SIDE;
        real3 low = make3(HUGE_VALF, HUGE_VALF, HUGE_VALF);
        real3 high = minus3(zero3(), low);
        for (int y = top; y <= top + WK_CACHE_SIDE; y++) {
            for (int x = left; x <= left + WK_CACHE_SIDE; x++) {
                const ptrdiff_t pixel = wk_pixel_index(x, y, film->width, film->height);
                if (film->surface_ids[0][pixel] != 0) {
                    const real3 point = splat3(film->hits[0][pixel].point);
                    low = make3(minimum(low.x, point.x), minimum(low.y, point.y), minimum(low.z, point.z));
                    high = make3(maximum(high.x, point.x), maximum(high.y, point.y), maximum(high.z, point.z));
                }
            }
        }
        if (low.x <= high.x) {
            const real3 middle = blend3(low, high, 0.5f);
            args->shafts[tile].middle[0] = middle.x;
            args->shafts[tile].middle[1] = middle.y;
            args->shafts[tile].middle[2] = middle.z;
            args->shafts[tile].radius = 0.5f * length3(minus3(high, low));
        }
    }
}
