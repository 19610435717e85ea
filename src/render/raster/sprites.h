/* Which picture a sprite shows. For one particle at a time. */
#ifndef WK_RENDER_RASTER_SPRITES_H
#define WK_RENDER_RASTER_SPRITES_H

#include "compute/random.h"
#include "render/raster/args.h"

/* Of its flipbook, or among the puffs. */
static inline int wk_cell_of(const wk_system *system, const wick_particle *particle)
{
    const wk_draw_settings *draw = &system->draw;
    if (wk_is_puff(draw)) {
        return (int)(rehashed((uint32_t)particle->id, WK_FOR_PUFF) % (WK_PUFF_COLUMNS * WK_PUFF_COLUMNS));
    }
    const wk_wide cells = wk_narrow(draw->cells[0]) * wk_narrow(draw->cells[1]);
    const wk_wide age = (wk_wide)particle->age * (1 + 1e-6);
    if (wk_narrow(draw->cell_rate) > 0) {
        return (int)fmod(floor(age * wk_narrow(draw->cell_rate)), cells);
    }
    return (int)wk_clamp(age / (wk_wide)particle->life * cells, 0, cells - 1);
}

#endif
