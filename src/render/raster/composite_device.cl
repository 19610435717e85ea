/* Draws the particles with a thread for each pixel, or for each point of light. */
#include "render/raster/composite.h"
#include "render/raster/points.h"

/* A bin is shared among WK_BIN_PARTS items. */
WK_KERNEL(composite_bins, wk_composite_args, drawing)
{
    const wk_shot *shot = drawing->shot;
    const int bin = item / WK_BIN_PARTS;
    const int part = item % WK_BIN_PARTS;
    const int x = bin % wk_bins(shot->width) * WK_BIN + part % (WK_BIN / GROUP_WIDTH) * GROUP_WIDTH + MEMBER_X;
    const int y = bin / wk_bins(shot->width) * WK_BIN + part / (WK_BIN / GROUP_WIDTH) * GROUP_HEIGHT + MEMBER_Y;
    packet state;
    bool opened = false;
    for (int64_t entry = drawing->starts[bin]; entry < drawing->starts[bin + 1]; entry++) {
        const wk_primitive *primitive = &drawing->primitives[drawing->lists[entry]];
        if (is_shown(primitive, x, y, opened, &state)) {
            fragment_setup with;
            take_up(&with, drawing, primitive);
            paint_packet(shot, &with, x, y, true, &opened, &state);
        }
    }
    if (opened) {
        close_packet(shot, x, y, &state);
    }
}

/* An item is a block of particles. */
WK_KERNEL(scatter_points, wk_point_args, dotting)
{
    wk_block *block = wk_block_at(dotting->storage, item);
    EACH_STRIDED (i, 0, block->count) {
        const point_lanes seen = dots_at(dotting, block, i);
        const wk_light_point dot = {{seen.light.x, seen.light.y, seen.light.z}, seen.distance, seen.x, seen.y};
        const splat_weights on = splash_of(&dot);
        if (seen.shown && wk_point_shows(dotting->shot, on.x, on.y, dot.distance)) {
            draw_dot_with_care(dotting->shot, &dot, &on);
        }
    }
}
