/* Draws the particles with a thread for each pixel, or for each point of light. */
#include "passes/dots.h"
#include "passes/laying.h"

/* A bin is shared among WK_BIN_PARTS items. */
WK_PASS(draw_figures, wk_drawing, drawing)
{
    const wk_shot *shot = drawing->shot;
    const int bin = item / WK_BIN_PARTS;
    const int part = item % WK_BIN_PARTS;
    const int x = bin % wk_bins(shot->width) * WK_BIN + part % (WK_BIN / CREW_WIDTH) * CREW_WIDTH + MEMBER_X;
    const int y = bin / wk_bins(shot->width) * WK_BIN + part / (WK_BIN / CREW_WIDTH) * CREW_HEIGHT + MEMBER_Y;
    packet state;
    bool opened = false;
    for (int64_t entry = drawing->starts[bin]; entry < drawing->starts[bin + 1]; entry++) {
        const wk_figure *figure = &drawing->figures[drawing->lists[entry]];
        if (is_shown(figure, x, y, opened, &state)) {
            brush with;
            take_up(&with, drawing, figure);
            paint_packet(shot, &with, x, y, true, &opened, &state);
        }
    }
    if (opened) {
        close_packet(shot, x, y, &state);
    }
}

/* An item is a block of particles. */
WK_PASS(scatter_dots, wk_dotting, dotting)
{
    wk_block *block = wk_block_at(dotting->swarm, item);
    EACH_SHARE (i, 0, block->count) {
        const dots seen = dots_at(dotting, block, i);
        const wk_dot_of_light dot = {{seen.light.x, seen.light.y, seen.light.z}, seen.distance, seen.x, seen.y};
        const splash on = splash_of(&dot);
        if (seen.shown && wk_point_shows(dotting->shot, on.x, on.y, dot.distance)) {
            draw_dot_with_care(dotting->shot, &dot, &on);
        }
    }
}
