/* How far points lie from the solids, which neither the light in smoke nor a flame's folds may pass. */
#ifndef WK_LIGHT_SOLIDS_WALLS_H
#define WK_LIGHT_SOLIDS_WALLS_H

#include "light/solids/rays.h"

/* At most `limit`. Planes do not count, since there is nothing behind them. Thin solids count as thicker, so that no
 * lit node shares a voxel with their other side. */
static inline real wall_distance(const wk_world *world, real3 point, float limit)
{
    real nearest = splat(limit);
    const float most_padding = 1.25f * world->medium.voxel_size;
    for (traversal walk = {0}; next_near_point(world, &walk, point, splat(limit + most_padding));) {
        const wk_surface *surface = &world->surfaces[walk.solid];
        const float padding = fmaxf(most_padding - 2 * surface->shape.half_thickness, 0);
        const integer near =
            walk.lanes & (length3(minus3(point, splat3(surface->shape.centre))) < surface->reach + limit + padding);
        if (surface->shape.type != WK_PLANE && any_lane(near)) {
            nearest =
                choose(near, minimum(distance_to(&surface->shape, point, 1.01f * (limit + padding)) - padding, nearest),
                       nearest);
        }
    }
    return nearest;
}

#endif
