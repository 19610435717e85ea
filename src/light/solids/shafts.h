/* The solids' view of the cells that the fire's light comes from, by shaft culling (Haines and Wallace 1991). A shaft
 * holds every shadow cone from one tile of the screen to one cell. It is traced when a cone first needs it, and kept
 * with the G-buffer. Cones then try only the solids that reach into it, and where none does they are not traced at all.
 */
#ifndef WK_LIGHT_SOLIDS_SHAFTS_H
#define WK_LIGHT_SOLIDS_SHAFTS_H

#include "light/solids/rays.h"

#define SHAFT_BALLS 16 /* along it, which hold it between them */
#define WIDEST_CLOSING (2 * MOST_SOFTNESS)

WK_INLINE int bit_of_solid(int solid)
{
    return (int)(2U << solid % WK_SHAFT_BITS);
}

WK_SELDOM int trace_shaft(const wk_world *world, const wk_shafts *shafts, const int cell[3])
{
    const float side = world->shaft_grid.cell_size;
    const float middle[3] = {(float)cell[0] + 0.5f, (float)cell[1] + 0.5f, (float)cell[2] + 0.5f};
    const real3 way =
        minus3(along3(splat3(world->shaft_grid.low), splat3(middle), splat(side)), splat3(shafts->middle));
    const real length = length3(way);
    const real longest = length + (shafts->radius + WK_CELL_REACH * side);
    int solids = 1;
    for (int first = 0; first < SHAFT_BALLS; first += WK_LANES) {
        const real share = (to_real(lane_numbers() + first) + 0.5f) * (1.0f / SHAFT_BALLS);
        const real3 point = along3(splat3(shafts->middle), way, share);
        const real radius =
            blend(splat(shafts->radius), splat(WK_CELL_REACH * side), share) +
            longest * (minimum(MOST_SOFTNESS * share, WIDEST_CLOSING * (1.0f - share)) + 0.7f / SHAFT_BALLS);
        const float limit = 2 * (LANE(longest, 0) + shafts->radius);
        for (traversal walk = {0}; next_near_point(world, &walk, point, radius);) {
            const wk_surface *surface = &world->surfaces[walk.solid];
            const integer near =
                walk.lanes & (length3(minus3(point, splat3(surface->shape.centre))) < surface->reach + radius);
            if (any_lane(near) && any_lane(near & (distance_to(&surface->shape, point, limit) < radius))) {
                solids |= bit_of_solid(walk.solid);
            }
        }
    }
    return solids;
}

/* As wk_shafts has them; 0 for a point that is in no cell. */
WK_INLINE int solids_before(const wk_world *world, wk_shafts *shafts, GLOBAL const float point[3])
{
    int cell[3];
    EACH_AXIS (axis) {
        const float at = (point[axis] - world->shaft_grid.low[axis]) / world->shaft_grid.cell_size;
        if (!(at >= 0 && at < WK_SHAFT_SIDE)) {
            return 0;
        }
        cell[axis] = (int)at;
    }
    GLOBAL int32_t *entry = &shafts->cells[cell[0] + WK_SHAFT_SIDE * (cell[1] + WK_SHAFT_SIDE * cell[2])];
    const int known = atomic_mark(entry, 0);
    if (known != 0) {
        return known;
    }
    const int found = trace_shaft(world, shafts, cell);
    atomic_mark(entry, found);
    return found;
}

/* What `visibility` gives for a cone that ends at a point. With `shafts`, it starts in their tile. */
WK_SELDOM real visibility_of_point(const wk_world *world, wk_shafts *shafts, GLOBAL const float point[3],
                                   const shadow_cone *light, integer active, integer ignored, int also_ignored)
{
    const unsigned solids = shafts != NULL ? (unsigned)solids_before(world, shafts, point) : 0;
    if (solids == 0) {
        return visibility(world, light, active, ignored, also_ignored);
    }
    real passed = splat(1.0f);
    for (unsigned left = solids >> 1; left != 0 && any_lane(active); left &= left - 1) {
        for (int solid = lowest_bit(left); solid < world->surface_count; solid += WK_SHAFT_BITS) {
            const integer lanes = active & (ignored != solid);
            if (solid != also_ignored && any_lane(lanes)) {
                passed *= past_solid(&world->surfaces[solid], light, lanes);
                active &= passed > 0.0f;
            }
        }
    }
    return passed;
}

#endif
