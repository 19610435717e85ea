/* Signed distances to the built-in shapes. They are exact, except that stretching a round shape makes them close. */
#ifndef WK_GEOMETRY_SDF_H
#define WK_GEOMETRY_SDF_H

#include "compute/maths.h"
#include "data/kinds.h"
#include "geometry/posed_mesh.h"

/* A shape at one moment, in metres. */
WK_POSED(wk_shape,
    PLAIN(int type;
          float centre[3];
          float axes[3][3]; /* its own x, y and z in the world */
          float scale[3];
          float radius, tube;   /* before scaling; the tube's radius is half the thickness of a ring or torus */
          float half_size[3];   /* after scaling, along its own axes */
          float half_thickness; /* after scaling, where it is thinnest */
          float padding;        /* added all round */
          int corner_count;),
    BUFFER(GLOBAL const float *, corners), /* x and y of a polygon's */
    EMBEDDED(wk_posed_mesh, mesh));

/* Joins the distances from two pairs of faces that meet at right angles. */
WK_INLINE real edge_distance(real a, real b)
{
    return length2(at_least(a, 0.0f), at_least(b, 0.0f)) + at_most(maximum(a, b), 0.0f);
}

/* Distance to the unit sphere stretched by `radii`. */
WK_INLINE real ellipsoid_distance(real3 point, real3 radii)
{
    real3 inverse = make3(1.0f / radii.x, 1.0f / radii.y, 1.0f / radii.z);
    real3 unit = product3(make3(absolute(point.x) + 1e-9f, point.y, point.z), inverse);
    real level = length3(unit);
    return (level - 1.0f) * level / length3(product3(unit, inverse));
}

WK_INLINE real segment_distance(real x, real y, real run_x, real run_y)
{
    real share = clamped((x * run_x + y * run_y) / at_least(run_x * run_x + run_y * run_y, 1e-20f), 0.0f, 1.0f);
    return length2(x - run_x * share, y - run_y * share);
}

/* `out` is the distance from the axis, and `up` the height above the base. */
WK_INLINE real cone_distance(real out, real up, real radius, float height)
{
    real to_base = length2(at_least(out - radius, 0.0f), up);
    real nearest = minimum(to_base, segment_distance(out - radius, up, -radius, splat(height)));
    return choose((up > 0.0f) & (out * height < radius * (height - up)), -nearest, nearest);
}

/* In the polygon's plane; 0 inside it, by the even-odd rule. */
WK_INLINE real polygon_distance(const wk_shape *shape, real x, real y)
{
    GLOBAL const float *corners = FOLLOW_POSED(shape->corners);
    real nearest = splat(1e18f);
    integer crossings = splat_integer(0);
    int last = 2 * shape->corner_count - 2;
    for (int to = 0, from = last; to <= last; from = to, to += 2) {
        float from_x = corners[from] * shape->scale[0];
        float from_y = corners[from + 1] * shape->scale[1];
        float to_y = corners[to + 1] * shape->scale[1];
        float run_x = corners[to] * shape->scale[0] - from_x;
        float run_y = to_y - from_y;
        nearest = minimum(nearest, segment_distance(x - from_x, y - from_y, splat(run_x), splat(run_y)));
        integer to_the_left = ((y - from_y) * run_x - (x - from_x) * run_y) * run_y > 0.0f;
        crossings ^= ((y < from_y) ^ (y < to_y)) & to_the_left;
    }
    return only_if(crossings == 0, nearest);
}

/* The shapes that are a profile turned about z. */
WK_INLINE real revolution_distance(const wk_shape *shape, real3 point)
{
    real x = (absolute(point.x) + 1e-9f) / shape->scale[0];
    real y = point.y / shape->scale[1];
    real unscaled = length2(x, y);
    real stretch = shape->scale[0] == shape->scale[1] ? splat(shape->scale[0])
                                                      : unscaled / length2(x / shape->scale[0], y / shape->scale[1]);
    real past_radius = (unscaled - shape->radius) * stretch;
    switch (shape->type) {
    case WK_RING:
        return length2(at_least(absolute(past_radius) - shape->tube * stretch, 0.0f), point.z);
    case WK_TORUS:
        return ellipsoid_distance(make3(past_radius, splat(0.0f), point.z),
                                  make3(shape->tube * stretch, splat(1.0f), splat(shape->half_size[2])));
    case WK_CONE:
        return cone_distance(unscaled * stretch, point.z + shape->half_size[2], shape->radius * stretch,
                             2.0f * shape->half_size[2]);
    default:
        return edge_distance(past_radius, absolute(point.z) - shape->half_size[2]);
    }
}

WK_INLINE real3 shape_space(const wk_shape *shape, real3 world)
{
    return transformed3(shape->axes, minus3(world, splat3(shape->centre)));
}

WK_INLINE real bare_distance(const wk_shape *shape, real3 point)
{
    switch (shape->type) {
    case WK_PLANE:
        return point.z;
    case WK_SPHERE:
        return ellipsoid_distance(point, splat3(shape->half_size));
    case WK_POLYGON:
        return length2(polygon_distance(shape, point.x, point.y), point.z);
    case WK_POINT:
    case WK_LINE:
    case WK_RECTANGLE:
    case WK_BOX:
    case WK_MESH:
        return edge_distance(
            edge_distance(absolute(point.x) - shape->half_size[0], absolute(point.y) - shape->half_size[1]),
            absolute(point.z) - shape->half_size[2]);
    default:
        return revolution_distance(shape, point);
    }
}

/* Negative inside. */
WK_INLINE real shape_distance(const wk_shape *shape, real3 world)
{
    return bare_distance(shape, shape_space(shape, world)) - shape->padding;
}

#endif
