/* One system's particles, worked out for drawing, and the quads that a game draws them with. */
#ifndef WK_RENDER_CAST_H
#define WK_RENDER_CAST_H

#include "particles/particles.h"
#include "passes/sprites.h"

/* Starts zeroed. */
typedef struct wk_cast {
    const wk_system *system;
    int index, count;
    const wick_particle *particles;
    const wk_traits *traits; /* NULL for the styles that need none */
    wk_link *links;          /* of a ribbon */
    wk_buffer particle_memory, trait_memory, link_memory, entries;
} wk_cast;

/* Places count from `origin`. False for want of memory. */
bool wk_cast_system(wk_cast *cast, const wk_particles *particles, int system, wk_vector origin);
void wk_fetch_cast(const wk_cast *cast, const wk_machine *machine);
void wk_cast_free(wk_cast *cast, wk_budget *budget);

/* The share of its disc that a particle of alpha 1 covers. */
static inline float wk_solidity(const wk_draw_settings *draw)
{
    if (draw->style == WK_SPRITE_STYLE) {
        return wk_is_puff(draw) || draw->texture != NULL ? 0.55f : 0.33f;
    }
    return draw->style == WK_SURFACE_STYLE ? 0.5f : 1;
}

/* quads.c: starts zeroed. */
typedef struct wk_quads {
    wk_cast cast;
    int count;
    wk_buffer unsorted, sorted;
} wk_quads;

bool wk_make_quads(wk_quads *quads, const wk_particles *particles, const wk_camera *camera);
void wk_quads_free(wk_quads *quads, wk_budget *budget);

#endif
