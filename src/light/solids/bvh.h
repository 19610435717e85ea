/* Lists the solids that some rays, beams or points may touch. The BVH is walked in one fixed order, and a lane heeds
 * only the nodes that it enters itself, so that no lane changes another's result. */
#ifndef WK_LIGHT_SOLIDS_BVH_H
#define WK_LIGHT_SOLIDS_BVH_H

#include "geometry/mesh_queries.h"
#include "light/rays.h"

/* In the solid's own bounding radii. A wider one would let a pebble put out a whole beam. */
#define WIDEST_PENUMBRA 1.0f

/* Starts zeroed. */
typedef struct traversal {
    int next;
    integer resume; /* for each lane, the node after the last subtree that it left out */
    int solid;      /* the one in hand */
    integer lanes;  /* those that may touch it */
} traversal;

/* For a few solids there is no BVH, and all are listed. */
WK_INLINE bool next_in_list(const wk_world *world, traversal *walk, integer active)
{
    walk->solid = walk->next++;
    walk->lanes = active;
    return walk->solid < world->surface_count;
}

/* Moves past a node that the lanes in `touches` reach. True if it is a leaf that some of them enter. */
WK_INLINE bool visit_node(traversal *walk, const wk_bvh_node *node, integer touches)
{
    const integer awake = walk->resume <= walk->next;
    walk->solid = node->solid;
    walk->lanes = touches & awake;
    walk->resume = choose_integer(awake ^ walk->lanes, splat_integer(node->skip), walk->resume);
    const bool entered = any_lane(walk->lanes);
    walk->next = entered ? walk->next + 1 : node->skip;
    return entered && node->solid >= 0;
}

WK_INLINE integer crosses_node(const wk_bvh_node *node, const ray *path, real3 inverse, real padding, real far)
{
    const real3 half = plus3(splat3(node->half), make3(padding, padding, padding));
    const bounds box = {minus3(splat3(node->middle), half), plus3(splat3(node->middle), half)};
    return crosses_bounds(box, path->origin, inverse, splat(0.0f), far);
}

/* What the two below are given as `inverse`. */
WK_INLINE real3 inverse_for_bvh(const wk_world *world, real3 direction)
{
    return world->bvh != NULL ? inverse3(direction) : direction;
}

WK_INLINE bool next_on_ray(const wk_world *world, traversal *walk, const ray *path, real3 inverse, real far,
                           integer active)
{
    if (world->bvh == NULL) {
        return next_in_list(world, walk, active);
    }
    while (walk->next < world->bvh_count) {
        const wk_bvh_node *node = &world->bvh[walk->next];
        if (visit_node(walk, node, active & crosses_node(node, path, inverse, splat(0.0f), far))) {
            return true;
        }
    }
    return false;
}

WK_INLINE bool next_in_beam(const wk_world *world, traversal *walk, const shadow_cone *light, real3 inverse,
                            integer active)
{
    if (world->bvh == NULL) {
        return next_in_list(world, walk, active);
    }
    const ray axis = {light->origin, light->direction};
    while (walk->next < world->bvh_count) {
        const wk_bvh_node *node = &world->bvh[walk->next];
        const real along = dot3(minus3(splat3(node->middle), axis.origin), axis.direction);
        const real padding = clamped(
            minimum(light->opening * (along + node->radius), light->closing * (light->length - along + node->radius)),
            0.0f, WIDEST_PENUMBRA * node->reach);
        if (visit_node(walk, node, active & crosses_node(node, &axis, inverse, padding, light->length))) {
            return true;
        }
    }
    return false;
}

WK_INLINE bool next_near_point(const wk_world *world, traversal *walk, real3 point, real within)
{
    if (world->bvh == NULL) {
        return next_in_list(world, walk, EVERY_LANE);
    }
    while (walk->next < world->bvh_count) {
        const wk_bvh_node *node = &world->bvh[walk->next];
        if (visit_node(walk, node, distance_to_box(point, splat3(node->middle), splat3(node->half)) < within)) {
            return true;
        }
    }
    return false;
}

#endif
