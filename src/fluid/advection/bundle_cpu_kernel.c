/* Readies a tile for advection. */
#define WK_MOST_LANES 8

#include "fluid/advection/bundles.h"

WK_KERNEL_WITH(bundle, wk_step, step, centred_velocity)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    centre_velocity(step, tile, work);
    measure_before(step, tile, item, work);
    for (int bundle = 0; bundle < step->layout.bundles; bundle++) {
        const float *channels[WK_BUNDLE];
        for (int part = 0; part < WK_BUNDLE; part++) {
            channels[part] = part < bundle_width(&step->layout, bundle)
                                 ? wk_channel(tile, wk_carried_channel(bundle * WK_BUNDLE + part))
                                 : step->grid->tiles->data;
            channels[part] = bundle == 0 && part < 3 ? work->along[part] : channels[part];
        }
        pack(channels, wk_channel(tile, bundle_channel(&step->layout, bundle)));
    }
}
