/* Readies a tile for advection. */
#define WK_MOST_LANES 8

#include "cpu/bundles.h"
#include "kernels/flow.h"

void WK_PASS(bundle)(const void *job, int item, void *scratch)
{
    (void)scratch;
    const wk_step *step = job;
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    EACH_AXIS (axis) {
        const around faces = around_in_fire(step, tile, WK_FACE_VELOCITY + axis);
        float *velocity = wk_channel(tile, WK_VELOCITY + axis);
        EACH_VECTOR (i) {
            real cell = load(wk_channel(tile, WK_CELL) + i);
            real centred = midway(beside(&faces, i, axis, -1), load(faces.own + i), beside(&faces, i, axis, 1),
                                  beside(&faces, i, axis, 2));
            store(velocity + i, choose(cell == WK_CELL_GAS, centred, only_if(cell < 0.0f, load(velocity + i))));
        }
    }
    for (int bundle = 0; bundle < step->layout.bundles; bundle++) {
        pack(wk_channel(tile, WK_VELOCITY + bundle * WK_BUNDLE), bundle_width(&step->layout, bundle),
             wk_channel(tile, bundle_channel(&step->layout, bundle)));
    }
}
