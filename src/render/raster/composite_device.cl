/* Draws the particles with a thread for each pixel, or for each point of light. */
#include "render/raster/composite.h"
#include "render/raster/points.h"

#define PART_HEIGHT (WK_MOST_THREADS_IN_GROUP / GROUP_WIDTH)

WK_INLINE void composite_pixel(const wk_composite_args *args, int bin, int x, int y)
{
    const wk_film *film = args->film;
    packet state;
    bool opened = false;
    for (int64_t entry = args->starts[bin]; entry < args->starts[bin + 1]; entry++) {
        const wk_primitive *primitive = &args->primitives[args->lists[entry]];
        if (is_shown(primitive, x, y, opened, &state)) {
            fragment_setup setup;
            set_up_fragments(&setup, args, primitive);
            draw_packet(film, &setup, x, y, true, &opened, &state);
        }
    }
    if (opened && film->deep.slabs == NULL) {
        close_packet(film, x, y, &state);
    }
}

/* A bin is shared among WK_BIN_PARTS items. */
WK_KERNEL(composite_bins, wk_composite_args, args)
{
    const int bin = wk_first_bin(args->film) + item / WK_BIN_PARTS;
    const int part = item % WK_BIN_PARTS;
    const int left = bin % wk_bins(args->film->width) * WK_BIN + part % (WK_BIN / GROUP_WIDTH) * GROUP_WIDTH;
    const int top = bin / wk_bins(args->film->width) * WK_BIN + part / (WK_BIN / GROUP_WIDTH) * PART_HEIGHT;
    for (int row = 0; row < PART_HEIGHT; row += GROUP_HEIGHT) {
        composite_pixel(args, bin, left + MEMBER_X, top + row + MEMBER_Y);
    }
}

/* An item is a block of particles. */
WK_KERNEL(scatter_points, wk_point_args, args)
{
    wk_block *block = wk_block_at(args->storage, item);
    EACH_STRIDED (i, 0, block->count) {
        const point_lanes seen = project_lanes(args, block, i);
        const wk_light_point point = {{seen.light.x, seen.light.y, seen.light.z}, seen.distance, seen.x, seen.y};
        const splat_weights on = splat_weights_of(&point);
        if (seen.shown && wk_point_shows(args->film, on.x, on.y, point.distance)) {
            splat_point_clipped(args->film, &point, &on);
        }
    }
}
