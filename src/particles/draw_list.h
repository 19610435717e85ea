/* One system's particles, worked out for drawing. */
#ifndef WK_PARTICLES_DRAW_LIST_H
#define WK_PARTICLES_DRAW_LIST_H

#include "particles/particles.h"

/* Starts zeroed. */
typedef struct wk_draw_list {
    const wk_system *system;
    int index, count;
    const wick_particle *particles;
    const wk_style_data *style_data; /* NULL for the styles that need none */
    wk_link *links;                  /* of a ribbon */
    wk_buffer particle_memory, style_memory, link_memory, entries;
} wk_draw_list;

/* Places count from `origin`. False for want of memory. */
bool wk_fill_draw_list(wk_draw_list *draw_list, const wk_particles *particles, int system, wk_vector origin);
void wk_fetch_draw_list(const wk_draw_list *draw_list, const wk_machine *machine);
void wk_draw_list_free(wk_draw_list *draw_list, wk_budget *budget);

/* The share of its disc that a particle of alpha 1 covers. */
static inline float wk_solidity(const wk_draw_settings *draw)
{
    if (draw->style == WK_SPRITE_STYLE) {
        return wk_is_puff(draw) || draw->textured ? 0.55f : 0.33f;
    }
    return draw->style == WK_SURFACE_STYLE ? 0.5f : 1;
}

#endif
