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
WK_INLINE facet corner_velocities(const wk_shape *shape, int triangle)
{
    return (facet){corner_velocity(shape, triangle, 0), corner_velocity(shape, triangle, 1),
                   corner_velocity(shape, triangle, 2)};
}

WK_INLINE facet moved_facet(facet own, facet velocities, real seconds)
{
    return (facet){along3(own.a, velocities.a, seconds), along3(own.b, velocities.b, seconds),
                   along3(own.c, velocities.c, seconds)};
}

/* The gradients of a triangle's second and third barycentric coordinates; 0 if it has next to no area. */
typedef struct facet_basis {
    real3 b, c;
    integer sound;
} facet_basis;

WK_INLINE facet_basis basis_of(facet own)
{
    const real3 first = minus3(own.b, own.a);
    const real3 second = minus3(own.c, own.a);
    const real3 area = cross3(first, second);
    const real square = dot3(area, area);
    const integer sound = square > 1e-8f * dot3(first, first) * dot3(second, second) + 1e-36f;
    const real inverse = only_if(sound, 1.0f / at_least(square, 1e-36f));
    return (facet_basis){times3(cross3(second, area), inverse), times3(cross3(area, first), inverse), sound};
}

/* That of the origin's foot on the triangle's plane. */
WK_INLINE real3 foot_velocity(facet own, facet velocities, facet_basis basis)
{
    return along3(along3(velocities.a, minus3(velocities.b, velocities.a), -dot3(own.a, basis.b)),
                  minus3(velocities.c, velocities.a), -dot3(own.a, basis.c));
}

#endif
