/* Readies a tile for advection. */
#define WK_MOST_LANES 8

#include "cpu/bundles.h"

WK_PASS(bundle, wk_step, step)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    centre_velocity(step, tile);
    for (int bundle = 0; bundle < step->layout.bundles; bundle++) {
        pack(wk_channel(tile, WK_VELOCITY + bundle * WK_BUNDLE), bundle_width(&step->layout, bundle),
             wk_channel(tile, bundle_channel(&step->layout, bundle)));
    }
}
