/* Rays against a mesh, distances from it, and what lies inside it. Each walks the mesh's BVH in one fixed
 * order, and a lane heeds only the triangles whose box it passes itself, so that no lane changes another's result. */
#ifndef WK_GEOMETRY_MESH_QUERIES_H
#define WK_GEOMETRY_MESH_QUERIES_H

#include "geometry/sdf.h"

typedef struct bounds {
    real3 low, high;
} bounds;

typedef struct facet {
    real3 a, b, c;
} facet;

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
WK_INLINE bounds branch_bounds(const wk_posed_mesh *mesh, int node)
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

WK_INLINE facet facet_of(const wk_posed_mesh *mesh, GLOBAL const float *values, int triangle)
{
    return (facet){corner_of(mesh, values, triangle, 0), corner_of(mesh, values, triangle, 1),
                   corner_of(mesh, values, triangle, 2)};
}

/* From this pose to the next. */
WK_INLINE real3 corner_shift(const wk_posed_mesh *mesh, int triangle, int corner)
{
    GLOBAL const float *at = FOLLOW_POSED(mesh->vertices) + 3L * FOLLOW_POSED(mesh->triangles)[3 * triangle + corner];
    return minus3(splat3(at + mesh->vertex_pitch), splat3(at));
}

/* The mean of its corners'. */
WK_INLINE real3 facet_velocity(const wk_posed_mesh *mesh, int triangle)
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
    const bounds box = branch_bounds(&shape->mesh, node);
    const real3 scale = splat3(shape->scale);
    const real3 padding = make3(margin, margin, margin);
    return (bounds){minus3(product3(box.low, scale), padding), plus3(product3(box.high, scale), padding)};
}

WK_INLINE facet scaled_facet(const wk_shape *shape, int triangle)
{
    facet own = facet_of(&shape->mesh, FOLLOW_POSED(shape->mesh.vertices), triangle);
    real3 scale = splat3(shape->scale);
    return (facet){product3(own.a, scale), product3(own.b, scale), product3(own.c, scale)};
}

WK_INLINE real3 facet_area(facet own)
{
    return cross3(minus3(own.b, own.a), minus3(own.c, own.a));
}

WK_INLINE facet seen_from(facet own, real3 origin)
{
    return (facet){minus3(own.a, origin), minus3(own.b, origin), minus3(own.c, origin)};
}

/* The corners' weights, to some scale, where a line through the origin meets the triangle's plane. Two triangles give
 * their common edge exactly opposite numbers, so no ray slips between them. */
WK_INLINE real3 corner_weights(facet own, real3 direction)
{
    return make3(dot3(direction, cross3(plus3(own.b, own.c), minus3(own.c, own.b))),
                 dot3(direction, cross3(plus3(own.c, own.a), minus3(own.a, own.c))),
                 dot3(direction, cross3(plus3(own.a, own.b), minus3(own.b, own.a))));
}

WK_INLINE integer of_one_sign(real3 weights)
{
    const real least = minimum(weights.x, minimum(weights.y, weights.z));
    const real most = largest3(weights);
    return (least >= 0.0f) | (most <= 0.0f);
}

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
        integer near =
            active & crosses_bounds(branch_bounds(mesh, index), origin, inverse, splat(0.0f), found.distance);
        index = any_lane(near) ? index + 1 : node.skip;
        for (int triangle = node.first; triangle < node.first + node.count && any_lane(near); triangle++) {
            const facet own = seen_from(facet_of(mesh, FOLLOW_POSED(mesh->vertices), triangle), origin);
            integer meets = near & of_one_sign(corner_weights(own, direction));
            if (any_lane(meets)) {
                const real3 area = facet_area(facet_of(mesh, FOLLOW_POSED(mesh->vertices), triangle));
                const real distance = dot3(own.a, area) / dot3(direction, area);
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
WK_INLINE real3 nearest_on_facet(facet own)
{
    const real3 normal = unit3(facet_area(own));
    const integer over = of_one_sign(corner_weights(own, normal)) & (dot3(normal, normal) > 0.5f);
    return choose3(over, times3(normal, dot3(own.a, normal)),
                   shorter3(nearest_on_edge(own.a, own.b),
                            shorter3(nearest_on_edge(own.b, own.c), nearest_on_edge(own.c, own.a))));
}

/* A shadow ray as a double cone, so that neither end is shaded by what it rests on. */
typedef struct beam {
    real3 origin, direction;
    real length;
    real opening, closing; /* radians */
} beam;

WK_INLINE real beam_radius(const beam *light, real distance)
{
    return at_least(minimum(light->opening * distance, light->closing * (light->length - distance)), 1e-12f);
}

/* How far a segment passes from the beam's axis, in radii. Its ends are given from the beam's origin. */
WK_INLINE real edge_clearance(const beam *light, real3 from, real3 to)
{
    const real3 start = across3(from, light->direction);
    const real3 run = minus3(across3(to, light->direction), start);
    const real share = clamped(-dot3(start, run) / at_least(dot3(run, run), 1e-30f), 0.0f, 1.0f);
    return length3(along3(start, run, share)) / beam_radius(light, dot3(blend3(from, to, share), light->direction));
}

/* The least of those over the mesh, and at most 1, for a beam in the shape's space whose axis misses it. A node that
 * is small beside the beam counts as one of its edges. */
WK_INLINE real mesh_clearance(const wk_shape *shape, const beam *light, integer active)
{
    const wk_posed_mesh *mesh = &shape->mesh;
    const real3 scale = splat3(shape->scale);
    const real3 inverse = inverse3(light->direction);
    integer resume = choose_integer(active, splat_integer(0), splat_integer(mesh->node_count));
    real open = splat(1.0f);
    for (int index = 0; index < mesh->node_count;) {
        const wk_mesh_node node = FOLLOW_POSED(mesh->nodes)[index];
        bounds box = branch_bounds(mesh, index);
        box.low = product3(box.low, scale);
        box.high = product3(box.high, scale);
        const real reach = 0.5f * length3(minus3(box.high, box.low));
        const real along = dot3(minus3(blend3(box.low, box.high, splat(0.5f)), light->origin), light->direction);
        const real widest =
            open *
            at_least(minimum(light->opening * (along + reach), light->closing * (light->length - along + reach)), 0.0f);
        box.low = minus3(box.low, make3(widest, widest, widest));
        box.high = plus3(box.high, make3(widest, widest, widest));
        const integer near =
            (resume <= index) & crosses_bounds(box, light->origin, inverse, splat(0.0f), light->length);
        const integer opens = near & (reach > 0.8f * beam_radius(light, along));
        for (int taken = 0; taken < (node.count > 0 ? node.count : 1); taken++) {
            const integer heeds = taken > 0 ? opens : node.count > 0 ? near : near ^ opens;
            if (any_lane(heeds)) {
                const facet own = seen_from(scaled_facet(shape, node.first + taken), light->origin);
                const real least =
                    minimum(edge_clearance(light, own.a, own.b),
                            minimum(edge_clearance(light, own.b, own.c), edge_clearance(light, own.c, own.a)));
                open = choose(heeds, minimum(least, open), open);
            }
        }
        resume = choose_integer(opens | (resume > index), resume, splat_integer(node.skip));
        index = any_lane(opens) ? index + 1 : node.skip;
    }
    return open;
}

WK_INLINE void keep_nearer(mesh_hit *found, integer heeds, real3 offset, int triangle)
{
    heeds &= dot3(offset, offset) < found->distance;
    found->distance = choose(heeds, dot3(offset, offset), found->distance);
    found->triangle = choose_integer(heeds, splat_integer(triangle), found->triangle);
    found->offset = choose3(heeds, offset, found->offset);
}

/* The point is in the shape's space. Looks no farther than `limit`, which it gives if it finds nothing. */
WK_INLINE mesh_hit nearest_of_mesh(const wk_shape *shape, real3 point, real limit)
{
    const wk_posed_mesh *mesh = &shape->mesh;
    const real3 scale = splat3(shape->scale);
    mesh_hit found = {limit * limit, splat_integer(-1), zero3()};
    for (int index = 0; index < mesh->node_count;) {
        const wk_mesh_node node = FOLLOW_POSED(mesh->nodes)[index];
        const bounds box = branch_bounds(mesh, index);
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
            keep_nearer(&found, near, nearest_on_facet(seen_from(scaled_facet(shape, triangle), point)), triangle);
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
        integer near = active & crosses_bounds(branch_bounds(mesh, index), point, inverse, splat(-1e30f), splat(1e30f));
        index = any_lane(near) ? index + 1 : node.skip;
        for (int triangle = node.first; triangle < node.first + node.count && any_lane(near); triangle++) {
            const facet own = facet_of(mesh, FOLLOW_POSED(mesh->vertices), triangle);
            const real3 area = facet_area(own);
            const real facing = dot3(area, direction);
            const integer meets =
                near & of_one_sign(corner_weights(seen_from(own, point), direction)) & (facing != 0.0f);
            const integer turn = choose_integer(
                meets, choose_integer(facing > 0.0f, splat_integer(1), splat_integer(-1)), splat_integer(0));
            const integer in_front = dot3(minus3(own.a, point), area) * facing > 0.0f;
            ahead += choose_integer(in_front, turn, splat_integer(0));
            behind += choose_integer(in_front, splat_integer(0), turn);
        }
    }
    return (ahead != 0) & (behind != 0);
}

/* Inside is what two of three lines find enclosed, so a hole, an overlap or a mesh turned inside out does no harm. The
 * lines lean a little, to miss the edges of meshes that were drawn on a grid. The point is before `scale`. */
WK_INLINE integer mesh_holds(const wk_posed_mesh *mesh, real3 point, integer active)
{
    const real one = splat(1.0f);
    const integer first = encloses_along(mesh, point, make3(one, splat(0.0137f), splat(0.0071f)), active);
    const integer second = encloses_along(mesh, point, make3(splat(-0.0089f), one, splat(0.0151f)), active);
    const integer split = first ^ second;
    if (!any_lane(split)) {
        return first;
    }
    return (first & second) | encloses_along(mesh, point, make3(splat(0.0113f), splat(-0.0059f), one), split);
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
        const integer inside = mesh_holds(&shape->mesh, product3(point, inverse), distance > 0.0f);
        const real3 beyond = product3(along3(point, nearest.offset, splat(1.5f)), inverse);
        const integer buried = mesh_holds(&shape->mesh, beyond, inside & (nearest.triangle >= 0));
        distance = choose(buried, splat(-limit), choose(inside, -distance, distance));
    }
    return distance - shape->padding;
}

#endif
