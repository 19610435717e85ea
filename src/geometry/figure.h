/* A walking figure, to stand in for a character. */
#ifndef WK_GEOMETRY_FIGURE_H
#define WK_GEOMETRY_FIGURE_H

#include "base/memory.h"
#include "wick/assets.h"

/* Fills in the mesh of one stride, and the weights of the asset's `paint.material`, in `arena`. False for want of
 * memory. */
bool wk_make_figure(wk_arena *arena, wick_asset *asset);

#endif
