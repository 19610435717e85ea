/* The painted part of a mesh, cut out as a mesh of its own that bends with the whole. */
#ifndef WK_GEOMETRY_PAINT_H
#define WK_GEOMETRY_PAINT_H

#include "base/memory.h"
#include "data/body.h"
#include "wick/assets.h"

/* `texture` has no pixels if the paint names none. The part's arrays are in `arena`, and it has no normals. Past the
 * limits on a mesh's size it has only its counts. False for want of memory. */
bool wk_cut_painted_part(wk_arena *arena, const wick_asset *whole, const wk_paint *paint, const wick_image *texture,
                         wick_mesh *part);

#endif
