/* Composites the primitives over a bin of the picture, keeping all its packets open. */
#include "render/raster/composite.h"

#define PACKETS_ACROSS (WK_BIN / PACKET_WIDTH)
#define PACKETS (WK_BIN * WK_BIN / WK_LANES)

typedef struct workspace {
    packet packets[PACKETS];
} workspace;

WK_KERNEL_WITH(composite_bins, wk_composite_args, args, workspace)
{
    const wk_film *film = args->film;
    const int bin = wk_first_bin(film) + item;
    const int left = bin % wk_bins(film->width) * WK_BIN;
    const int top = bin / wk_bins(film->width) * WK_BIN;
    const integer across = lane_numbers() % PACKET_WIDTH;
    const integer down = lane_numbers() / PACKET_WIDTH;
    packet *packets = work->packets;
    bool opened[PACKETS] = {false};
    fragment_setup setup;
    for (int64_t entry = args->starts[bin]; entry < args->starts[bin + 1]; entry++) {
        const wk_primitive *primitive = &args->primitives[args->lists[entry]];
        const int16_t *box = primitive->box;
        __builtin_prefetch(&args->primitives[args->lists[entry + 1 < args->starts[bin + 1] ? entry + 1 : entry]]);
        set_up_fragments(&setup, args, primitive);
        for (int row = wk_max(box[1] - top, 0) / PACKET_HEIGHT; row * PACKET_HEIGHT < wk_min(box[3] - top, WK_BIN);
             row++) {
            for (int column = wk_max(box[0] - left, 0) / PACKET_WIDTH;
                 column * PACKET_WIDTH < wk_min(box[2] - left, WK_BIN); column++) {
                const int which = column + PACKETS_ACROSS * row;
                const integer x = left + column * PACKET_WIDTH + across;
                const integer y = top + row * PACKET_HEIGHT + down;
                const integer shown = is_shown(primitive, x, y, opened[which], &packets[which]);
                if (any_lane(shown)) {
                    draw_packet(film, &setup, x, y, shown, &opened[which], &packets[which]);
                }
            }
        }
    }
    for (int which = 0; which < PACKETS; which++) {
        if (opened[which] && film->deep.slabs == NULL) {
            close_packet(film, left + which % PACKETS_ACROSS * PACKET_WIDTH + across,
                         top + which / PACKETS_ACROSS * PACKET_HEIGHT + down, &packets[which]);
        }
    }
}
