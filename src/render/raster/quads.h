/* The quads that a game draws particles with. */
#ifndef WK_RENDER_RASTER_QUADS_H
#define WK_RENDER_RASTER_QUADS_H

#include "particles/draw_list.h"

/* Starts zeroed. */
typedef struct wk_quads {
    wk_draw_list draw_list;
    int count;
    wk_buffer unsorted, sorted;
} wk_quads;

bool wk_make_quads(wk_quads *quads, const wk_particles *particles, const wk_camera *camera);
void wk_quads_free(wk_quads *quads, wk_budget *budget);

#endif
