/* The mesh kernels as calls, so that the loops which seldom need them stay small. */
#ifndef WK_GEOMETRY_MESH_CALLS_H
#define WK_GEOMETRY_MESH_CALLS_H

#include "compute/work_group.h"
#include "geometry/mesh_queries.h"

#define WK_SELDOM static __attribute__((noinline, unused))

/* Runs once for each different number, of those from 0 on, that the lanes hold. */
#define EACH_DISTINCT(one, numbers) \
    for (integer one##_left = (numbers) >= 0; any_lane(one##_left);) \
        for (int one = LANE(numbers, first_lane(lane_bits(one##_left))); (one) >= 0; \
             one##_left &= (numbers) != (one), (one) = -1)

WK_SELDOM real mesh_distance(const wk_shape *shape, real3 world, float limit)
{
    return distance_within(shape, world, limit);
}

WK_INLINE real distance_to(const wk_shape *shape, real3 world, float limit)
{
    return shape->type == WK_MESH ? mesh_distance(shape, world, limit) : shape_distance(shape, world);
}

WK_SELDOM integer nearest_triangles(const wk_shape *shape, real3 world, float limit)
{
    return nearest_of_mesh(shape, shape_space(shape, world), splat(limit)).triangle;
}

/* What an animated mesh's own motion adds, in the world. */
WK_SELDOM real3 warp_velocity(const wk_shape *shape, integer triangles)
{
    real3 velocity = zero3();
    EACH_DISTINCT (triangle, triangles) {
        velocity = choose3(triangles == triangle, triangle_velocity(&shape->mesh, triangle), velocity);
    }
    return combined3(shape->axes, product3(velocity, splat3(shape->scale)));
}

#endif
