/* Rays against a mesh, distances from it, and what lies inside it. Each walks the mesh's BVH in one fixed
 * order, and a lane tests only the triangles whose box it passes itself, so that no lane changes another's result. */
#ifndef WK_GEOMETRY_MESH_QUERIES_H
#define WK_GEOMETRY_MESH_QUERIES_H

#include "geometry/sdf.h"

typedef struct bounds {
    real3 low, high;
} bounds;

typedef struct triangle3 {
    real3 a, b, c;
} triangle3;

/* How far, and which triangle; -1 for none within the limit. */
typedef struct mesh_hit {
    real distance;
    integer triangle;
    real3 offset; /* to the nearest point, if that was sought */
} mesh_hit;

/* From this pose toward the next, which lies `pitch` floats on. */
WK_INLINE real3 between_poses(GLOBAL const float *at, int pitch, float share)
{
    if (share == 0.0f) {
        return splat3(at);
    }
    return make3(splat(at[0] + (at[pitch] - at[0]) * share), splat(at[1] + (at[pitch + 1] - at[1]) * share),
                 splat(at[2] + (at[pitch + 2] - at[2]) * share));
}

/* These five are in the mesh's own space, before `scale`. */
WK_INLINE bounds node_bounds(const wk_posed_mesh *mesh, int node)
{
    GLOBAL const float *box = FOLLOW_POSED(mesh->boxes) + 6L * node;
    return (bounds){between_poses(box, mesh->box_pitch, mesh->share),
                    between_poses(box + 3, mesh->box_pitch, mesh->share)};
}

WK_INLINE real3 corner_of(const wk_posed_mesh *mesh, GLOBAL const float *values, int triangle, int corner)
{
    return between_poses(values + 3L * FOLLOW_POSED(mesh->triangles)[3 * triangle + corner], mesh->vertex_pitch,
                         mesh->share);
}

WK_INLINE triangle3 triangle_at(const wk_posed_mesh *mesh, GLOBAL const float *values, int triangle)
{
    return (triangle3){corner_of(mesh, values, triangle, 0), corner_of(mesh, values, triangle, 1),
                       corner_of(mesh, values, triangle, 2)};
}

/* From this pose to the next. */
WK_INLINE real3 corner_shift(const wk_posed_mesh *mesh, int triangle, int corner)
{
    GLOBAL const float *at = FOLLOW_POSED(mesh->vertices) + 3L * FOLLOW_POSED(mesh->triangles)[3 * triangle + corner];
    return minus3(splat3(at + mesh->vertex_pitch), splat3(at));
}

/* The mean of its corners'. */
WK_INLINE real3 triangle_velocity(const wk_posed_mesh *mesh, int triangle)
{
    real3 sum = zero3();
    for (int corner = 0; corner < 3 && mesh->pace > 0.0f; corner++) {
        sum = plus3(sum, corner_shift(mesh, triangle, corner));
    }
    return times3(sum, splat(mesh->pace / 3.0f));
}

/* After `scale`, and wider by `margin` on every side. */
WK_INLINE bounds padded_bounds(const wk_shape *shape, int node, real margin)
{
    const bounds box = node_bounds(&shape->mesh, node);
    const real3 scale = splat3(shape->scale);
    const real3 padding = make3(margin, margin, margin);
    return (bounds){minus3(product3(box.low, scale), padding), plus3(product3(box.high, scale), padding)};
}

WK_INLINE triangle3 scaled_triangle(const wk_shape *shape, int triangle)
{
    triangle3 tri = triangle_at(&shape->mesh, FOLLOW_POSED(shape->mesh.vertices), triangle);
    real3 scale = splat3(shape->scale);
    return (triangle3){product3(tri.a, scale), product3(tri.b, scale), product3(tri.c, scale)};
}

WK_INLINE real3 area_vector(triangle3 tri)
{
    return cross3(minus3(tri.b, tri.a), minus3(tri.c, tri.a));
}

WK_INLINE triangle3 relative_to(triangle3 tri, real3 origin)
{
    return (triangle3){minus3(tri.a, origin), minus3(tri.b, origin), minus3(tri.c, origin)};
}

/* The corners' weights, to some scale, where a line through the origin meets the triangle's plane. Two triangles give
 * their common edge exactly opposite numbers, so no ray slips between them. */
WK_INLINE real3 corner_weights(triangle3 tri, real3 direction)
{
    return make3(dot3(direction, cross3(plus3(tri.b, tri.c), minus3(tri.c, tri.b))),
                 dot3(direction, cross3(plus3(tri.c, tri.a), minus3(tri.a, tri.c))),
                 dot3(direction, cross3(plus3(tri.a, tri.b), minus3(tri.b, tri.a))));
}

WK_INLINE integer of_one_sign(real3 weights)
{
    const real least = minimum(weights.x, minimum(weights.y, weights.z));
    const real most = largest3(weights);
    return (least >= 0.0f) | (most <= 0.0f);
}

/* The slab test (Kay and Kajiya 1986). */
WK_INLINE integer crosses_bounds(bounds box, real3 origin, real3 inverse, real near, real far)
{
    real3 a = product3(minus3(box.low, origin), inverse);
    real3 b = product3(minus3(box.high, origin), inverse);
    near = maximum(near, largest3(make3(minimum(a.x, b.x), minimum(a.y, b.y), minimum(a.z, b.z))));
    far = minimum(minimum(maximum(a.x, b.x), maximum(a.y, b.y)), minimum(maximum(a.z, b.z), far));
    return near <= far + 1e-6f * absolute(far);
}

/* The ray is in the shape's space. With `any`, a lane stops at the first triangle that it finds. */
WK_INLINE mesh_hit hit_mesh(const wk_shape *shape, real3 origin, real3 direction, real far, integer active, int any)
{
    const wk_posed_mesh *mesh = &shape->mesh;
    origin = product3(origin, inverse3(splat3(shape->scale)));
    direction = product3(direction, inverse3(splat3(shape->scale)));
    const real3 inverse = inverse3(direction);
    mesh_hit found = {far, splat_integer(-1), zero3()};
    for (int index = 0; index < mesh->node_count;) {
        const wk_mesh_node node = FOLLOW_POSED(mesh->nodes)[index];
        integer near = active & crosses_bounds(node_bounds(mesh, index), origin, inverse, splat(0.0f), found.distance);
        index = any_lane(near) ? index + 1 : node.skip;
        for (int triangle = node.first; triangle < node.first + node.count && any_lane(near); triangle++) {
            const triangle3 tri = relative_to(triangle_at(mesh, FOLLOW_POSED(mesh->vertices), triangle), origin);
            integer meets = near & of_one_sign(corner_weights(tri, direction));
            if (any_lane(meets)) {
                const real3 area = area_vector(triangle_at(mesh, FOLLOW_POSED(mesh->vertices), triangle));
                const real distance = dot3(tri.a, area) / dot3(direction, area);
                meets &= (distance > 0.0f) & (distance < found.distance);
                found.distance = choose(meets, distance, found.distance);
                found.triangle = choose_integer(meets, splat_integer(triangle), found.triangle);
                active &= any != 0 ? found.triangle < 0 : active;
            }
        }
    }
    return found;
}

WK_INLINE real3 nearest_on_edge(real3 from, real3 to)
{
    const real3 run = minus3(to, from);
    return along3(from, run, clamped(-dot3(from, run) / at_least(dot3(run, run), 1e-30f), 0.0f, 1.0f));
}

WK_INLINE real3 shorter3(real3 a, real3 b)
{
    return choose3(dot3(b, b) < dot3(a, a), b, a);
}

/* The triangle's nearest point to the origin. */
WK_INLINE real3 nearest_on_triangle(triangle3 tri)
{
    const real3 normal = unit3(area_vector(tri));
    const integer over = of_one_sign(corner_weights(tri, normal)) & (dot3(normal, normal) > 0.5f);
    return choose3(over, times3(normal, dot3(tri.a, normal)),
                   shorter3(nearest_on_edge(tri.a, tri.b),
                            shorter3(nearest_on_edge(tri.b, tri.c), nearest_on_edge(tri.c, tri.a))));
}

/* A shadow ray as a double cone, so that neither end is shaded by what it rests on. */
typedef struct shadow_cone {
    real3 origin, direction;
    real length;
    real opening, closing; /* radians */
} shadow_cone;

WK_INLINE real shadow_cone_radius(const shadow_cone *cone, real distance)
{
    return at_least(minimum(cone->opening * distance, cone->closing * (cone->length - distance)), 1e-12f);
}

/* How far a segment passes from the cone's axis, in radii. Its ends are given from the cone's origin. */
WK_INLINE real edge_clearance(const shadow_cone *cone, real3 from, real3 to)
{
    const real3 start = across3(from, cone->direction);
    const real3 run = minus3(across3(to, cone->direction), start);
    const real share = clamped(-dot3(start, run) / at_least(dot3(run, run), 1e-30f), 0.0f, 1.0f);
    return length3(along3(start, run, share)) /
           shadow_cone_radius(cone, dot3(blend3(from, to, share), cone->direction));
}

/* The least of those over the mesh, and at most 1, for a cone in the shape's space whose axis misses it. A node that
 * is small beside the cone counts as one of its edges. */
WK_INLINE real mesh_clearance(const wk_shape *shape, const shadow_cone *cone, integer active)
{
    const wk_posed_mesh *mesh = &shape->mesh;
    const real3 scale = splat3(shape->scale);
    const real3 inverse = inverse3(cone->direction);
    integer resume = choose_integer(active, splat_integer(0), splat_integer(mesh->node_count));
    real open = splat(1.0f);
    for (int index = 0; index < mesh->node_count;) {
        const wk_mesh_node node = FOLLOW_POSED(mesh->nodes)[index];
        bounds box = node_bounds(mesh, index);
        box.low = product3(box.low, scale);
        box.high = product3(box.high, scale);
        const real reach = 0.5f * length3(minus3(box.high, box.low));
        const real along = dot3(minus3(blend3(box.low, box.high, splat(0.5f)), cone->origin), cone->direction);
        const real widest =
            open *
            at_least(minimum(cone->opening * (along + reach), cone->closing * (cone->length - along + reach)), 0.0f);
        box.low = minus3(box.low, make3(widest, widest, widest));
        box.high = plus3(box.high, make3(widest, widest, widest));
        const integer near = (resume <= index) & crosses_bounds(box, cone->origin, inverse, splat(0.0f), cone->length);
        const integer opens = near & (reach > 0.8f * shadow_cone_radius(cone, along));
        for (int taken = 0; taken < (node.count > 0 ? node.count : 1); taken++) {
            const integer wanted_lanes = taken > 0 ? opens : node.count > 0 ? near : near ^ opens;
            if (any_lane(wanted_lanes)) {
                const triangle3 tri = relative_to(scaled_triangle(shape, node.first + taken), cone->origin);
                const real least =
                    minimum(edge_clearance(cone, tri.a, tri.b),
                            minimum(edge_clearance(cone, tri.b, tri.c), edge_clearance(cone, tri.c, tri.a)));
                open = choose(wanted_lanes, minimum(least, open), open);
            }
        }
        resume = choose_integer(opens | (resume > index), resume, splat_integer(node.skip));
        index = any_lane(opens) ? index + 1 : node.skip;
    }
    return open;
}

WK_INLINE void keep_nearer(mesh_hit *found, integer wanted_lanes, real3 offset, int triangle)
{
    wanted_lanes &= dot3(offset, offset) < found->distance;
    found->distance = choose(wanted_lanes, dot3(offset, offset), found->distance);
    found->triangle = choose_integer(wanted_lanes, splat_integer(triangle), found->triangle);
    found->offset = choose3(wanted_lanes, offset, found->offset);
}

/* The point is in the shape's space. Looks no farther than `limit`, which it gives if it finds nothing. */
WK_INLINE mesh_hit nearest_of_mesh(const wk_shape *shape, real3 point, real limit)
{
    const wk_posed_mesh *mesh = &shape->mesh;
    const real3 scale = splat3(shape->scale);
    mesh_hit found = {limit * limit, splat_integer(-1), zero3()};
    for (int index = 0; index < mesh->node_count;) {
        const wk_mesh_node node = FOLLOW_POSED(mesh->nodes)[index];
        const bounds box = node_bounds(mesh, index);
        const real3 below = minus3(product3(box.low, scale), point);
        const real3 above = minus3(point, product3(box.high, scale));
        const real3 gap = make3(at_least(maximum(below.x, above.x), 0.0f), at_least(maximum(below.y, above.y), 0.0f),
                                at_least(maximum(below.z, above.z), 0.0f));
        const integer near = dot3(gap, gap) < found.distance;
        if (!any_lane(near)) {
            index = node.skip;
            continue;
        }
        index++;
        if (node.count == 0) {
            /* A glance at the second half keeps a far first half from being searched to the end. */
            const int later = FOLLOW_POSED(mesh->nodes)[FOLLOW_POSED(mesh->nodes)[index].skip].first;
            keep_nearer(&found, near,
                        minus3(product3(corner_of(mesh, FOLLOW_POSED(mesh->vertices), later, 0), scale), point), later);
        }
        for (int triangle = node.first; triangle < node.first + node.count; triangle++) {
            keep_nearer(&found, near, nearest_on_triangle(relative_to(scaled_triangle(shape, triangle), point)),
                        triangle);
        }
    }
    found.distance = choose(found.triangle < 0, limit, square_root(found.distance));
    return found;
}

/* Whether the mesh winds about the point both ahead of it and behind it along a line. */
WK_INLINE integer encloses_along(const wk_posed_mesh *mesh, real3 point, real3 direction, integer active)
{
    const real3 inverse = inverse3(direction);
    integer ahead = splat_integer(0);
    integer behind = splat_integer(0);
    for (int index = 0; index < mesh->node_count;) {
        const wk_mesh_node node = FOLLOW_POSED(mesh->nodes)[index];
        integer near = active & crosses_bounds(node_bounds(mesh, index), point, inverse, splat(-1e30f), splat(1e30f));
        index = any_lane(near) ? index + 1 : node.skip;
        for (int triangle = node.first; triangle < node.first + node.count && any_lane(near); triangle++) {
            const triangle3 tri = triangle_at(mesh, FOLLOW_POSED(mesh->vertices), triangle);
            const real3 area = area_vector(tri);
            const real facing = dot3(area, direction);
            const integer meets =
                near & of_one_sign(corner_weights(relative_to(tri, point), direction)) & (facing != 0.0f);
            const integer turn = choose_integer(
                meets, choose_integer(facing > 0.0f, splat_integer(1), splat_integer(-1)), splat_integer(0));
            const integer in_front = dot3(minus3(tri.a, point), area) * facing > 0.0f;
            ahead += choose_integer(in_front, turn, splat_integer(0));
            behind += choose_integer(in_front, splat_integer(0), turn);
        }
    }
    return (ahead != 0) & (behind != 0);
}

/* Inside is what two of three lines find enclosed, so a hole, an overlap or a mesh turned inside out does no harm. The
 * lines lean a little, to miss the edges of meshes that were drawn on a grid. The point is before `scale`. */
WK_INLINE integer mesh_contains(const wk_posed_mesh *mesh, real3 point, integer active)
{
    integer enclosed = NO_LANE;
    integer split = NO_LANE;
    ROLLED
    for (int line = 0; line < 3 && any_lane(active); line++, READ_AGAIN()) {
        const real3 direction = make3(splat(line == 0   ? 1
                                            : line == 1 ? -0.0089f
                                                        : 0.0113f),
                                      splat(line == 0   ? 0.0137f
                                            : line == 1 ? 1
                                                        : -0.0059f),
                                      splat(line == 0   ? 0.0071f
                                            : line == 1 ? 0.0151f
                                                        : 1));
        const integer found = encloses_along(mesh, point, direction, active);
        enclosed |= found & split;
        split ^= found;
        active = line == 1 ? split : active;
    }
    return enclosed;
}

/* The distance to any shape, meshes too; negative inside. Past `limit` either way, it may give only that. */
WK_INLINE real distance_within(const wk_shape *shape, real3 world, float limit)
{
    if (shape->type != WK_MESH) {
        return shape_distance(shape, world);
    }
    const real3 point = shape_space(shape, world);
    const mesh_hit nearest = nearest_of_mesh(shape, point, splat(limit + shape->padding));
    real distance = nearest.distance;
    if (shape->mesh.filled != 0) {
        /* Where parts overlap, a face with the inside on both its sides is no surface. */
        const real3 inverse = inverse3(splat3(shape->scale));
        integer inside = distance > 0.0f;
        ROLLED
        for (int side = 0; side < 2; side++) {
            const real3 at = side == 0 ? point : along3(point, nearest.offset, splat(1.5f));
            inside = mesh_contains(&shape->mesh, product3(at, inverse), inside);
            distance = choose(inside, side == 0 ? -distance : splat(-limit), distance);
            inside &= nearest.triangle >= 0;
        }
    }
    return distance - shape->padding;
}

#endif
