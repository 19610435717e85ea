/* The motion of an animated mesh's triangles between two poses. */
#ifndef WK_GEOMETRY_DEFORMING_MESH_H
#define WK_GEOMETRY_DEFORMING_MESH_H

#include "geometry/mesh_queries.h"

WK_INLINE real3 corner_velocity(const wk_shape *shape, int triangle, int corner)
{
    return times3(product3(corner_shift(&shape->mesh, triangle, corner), splat3(shape->scale)),
                  splat(shape->mesh.pace));
}

/* After `scale`. The mesh must have a pace. */
WK_INLINE triangle3 corner_velocities(const wk_shape *shape, int triangle)
{
    return (triangle3){corner_velocity(shape, triangle, 0), corner_velocity(shape, triangle, 1),
                       corner_velocity(shape, triangle, 2)};
}

WK_INLINE triangle3 moved_triangle(triangle3 tri, triangle3 velocities, real seconds)
{
    return (triangle3){along3(tri.a, velocities.a, seconds), along3(tri.b, velocities.b, seconds),
                       along3(tri.c, velocities.c, seconds)};
}

/* The gradients of a triangle's second and third barycentric coordinates; 0 if it has next to no area. */
typedef struct barycentric_basis {
    real3 b, c;
    integer sound;
} barycentric_basis;

WK_INLINE barycentric_basis basis_of(triangle3 tri)
{
    const real3 first = minus3(tri.b, tri.a);
    const real3 second = minus3(tri.c, tri.a);
    const real3 area = cross3(first, second);
    const real square = dot3(area, area);
    const integer sound = square > 1e-8f * dot3(first, first) * dot3(second, second) + 1e-36f;
    const real inverse = only_if(sound, 1.0f / at_least(square, 1e-36f));
    return (barycentric_basis){times3(cross3(second, area), inverse), times3(cross3(area, first), inverse), sound};
}

/* That of the origin's foot on the triangle's plane. */
WK_INLINE real3 foot_velocity(triangle3 tri, triangle3 velocities, barycentric_basis basis)
{
    return along3(along3(velocities.a, minus3(velocities.b, velocities.a), -dot3(tri.a, basis.b)),
                  minus3(velocities.c, velocities.a), -dot3(tri.a, basis.c));
}

#endif
