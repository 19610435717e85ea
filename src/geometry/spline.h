/* Curves through a scene's points: Catmull and Rom's spline (1974), as short straight pieces. */
#ifndef WK_GEOMETRY_SPLINE_H
#define WK_GEOMETRY_SPLINE_H

#include "data/body.h"
#include "geometry/mesh.h"

/* Threes of floats, to the same; a closed one ends with its first again. Both return false for want of memory. */
bool wk_flatten_spline(wk_arena *arena, const wk_list *knots, bool closed, wk_list *polyline);

/* The tube about a curve's spline, with caps on its ends. */
bool wk_mesh_of_curve(wk_arena *arena, const wk_geometry *curve, wk_mesh *mesh);

#endif
