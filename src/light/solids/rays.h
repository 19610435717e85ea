/* Rays against the solids: sphere tracing (Hart 1996) for the built-in shapes, and triangles for meshes. */
#ifndef WK_LIGHT_SOLIDS_RAYS_H
#define WK_LIGHT_SOLIDS_RAYS_H

#include "geometry/mesh_calls.h"
#include "light/solids/bvh.h"

#define SUN_SOFTNESS 0.02f /* the angle over which its shadows fade, in radians */
#define SKY_SOFTNESS 0.12f
#define MOST_SOFTNESS 0.2f /* a wider one would dim surfaces that are lit at a slant */
#define MOST_SURFACE_STEPS 128

WK_INLINE ray into_shape(const wk_shape *shape, const ray *world_ray)
{
    return (ray){shape_space(shape, world_ray->origin), transformed3(shape->axes, world_ray->direction)};
}

WK_INLINE interval near_shape(const wk_shape *shape, const ray *local, real padding, real far)
{
    real3 half = plus3(splat3(shape->half_size), make3(padding, padding, padding));
    return inside_box(local, minus3(zero3(), half), half, far);
}

/* How near counts as touching, for a shape whose centre is that far from where the ray starts. */
WK_INLINE real touching_distance(const wk_shape *shape, real away)
{
    return 2e-5f * (away + (shape->half_size[0] + shape->half_size[1] + shape->half_size[2]));
}

/* False for a ray that, widened by the angle `softness`, passes clear of the ball around the solid. */
WK_INLINE integer may_meet(const wk_surface *surface, const ray *world_ray, real far, real softness)
{
    if (surface->shape.type == WK_PLANE) {
        return EVERY_LANE;
    }
    real3 offset = minus3(splat3(surface->shape.centre), world_ray->origin);
    real along = minimum(at_least(dot3(offset, world_ray->direction), 0.0f), far);
    real3 aside = along3(offset, world_ray->direction, -along);
    real reach = surface->reach + (1.1f * softness + 1e-3f) * (along + surface->reach);
    return dot3(aside, aside) < reach * reach;
}

/* Where the mottling is read for a point in the shape's space. */
WK_INLINE real3 unstretched(const wk_shape *shape, real3 local)
{
    return product3(local, inverse3(splat3(shape->scale)));
}

/* Mottling displaces the surface a little inward. Only the camera sees that: shadows and the gas keep the whole shape.
 */
static inline real displaced_distance(const wk_surface *surface, real3 local)
{
    real distance = bare_distance(&surface->shape, local);
    integer near = distance < surface->displacement;
    if (surface->displacement == 0 || !any_lane(near)) {
        return distance;
    }
    real3 point = times3(unstretched(&surface->shape, local), splat(0.6f));
    real depth = surface->displacement * (0.5f + 0.5f * layer_noise(&surface->noise.layers[0], point).y);
    return choose(near, 0.55f * (distance + depth), distance);
}

static inline real sphere_trace(const wk_surface *surface, const ray *world_ray, real far, integer active,
                                bool displaced)
{
    const wk_shape *shape = &surface->shape;
    ray local = into_shape(shape, world_ray);
    real touching = touching_distance(shape, length3(local.origin));
    interval span = near_shape(shape, &local, 0.5f * touching, far);
    real distance = span.near;
    integer going = active & (distance < span.far);
    for (int step = 0; step < MOST_SURFACE_STEPS && any_lane(going); step++) {
        const real3 point = along3(local.origin, local.direction, distance);
        real gap = displaced ? displaced_distance(surface, point) : bare_distance(shape, point);
        going &= gap > touching;
        distance += only_if(going, gap - 0.5f * touching);
        going &= distance < span.far;
    }
    return choose(distance < span.far, distance, splat(NO_HIT));
}

WK_INLINE real hit_plane(const wk_shape *shape, const ray *world_ray, real far)
{
    const real height = dot3(minus3(world_ray->origin, splat3(shape->centre)), splat3(shape->axes[2]));
    const real climb = dot3(world_ray->direction, splat3(shape->axes[2]));
    const real distance = at_least(height / at_least(-climb, 1e-12f), 0.0f);
    return choose((height < 0.0f) | ((climb < -1e-9f) & (distance < far)), distance, splat(NO_HIT));
}

WK_SELDOM mesh_hit hit_triangles(const wk_shape *shape, const ray *world_ray, real far, integer active, bool any)
{
    const ray local = into_shape(shape, world_ray);
    return hit_mesh(shape, local.origin, local.direction, far, active, any);
}

/* Such a solid cannot shade or light itself. */
WK_INLINE bool is_convex(const wk_shape *shape)
{
    return shape->type != WK_TORUS && shape->type != WK_MESH;
}

typedef struct ray_hit {
    real distance;
    integer solid; /* -1 for none */
    integer triangle;
} ray_hit;

/* The nearest solid within `far`, other than the one that the ray `leaves`. */
WK_INLINE ray_hit nearest_solid(const wk_world *world, const ray *world_ray, real far, integer active, integer leaves,
                                bool displaced)
{
    ray_hit hit = {far, splat_integer(-1), splat_integer(-1)};
    const real3 inverse = inverse_for_bvh(world, world_ray->direction);
    for (traversal walk = {0}; next_on_ray(world, &walk, world_ray, inverse, hit.distance, active);) {
        const int index = walk.solid;
        const wk_surface *surface = &world->surfaces[index];
        integer near = walk.lanes & (leaves != index) & may_meet(surface, world_ray, hit.distance, splat(0.0f));
        if (!any_lane(near)) {
            continue;
        }
        mesh_hit found = {hit.distance, hit.triangle, zero3()};
        if (surface->shape.type == WK_MESH) {
            found = hit_triangles(&surface->shape, world_ray, hit.distance, near, false);
        } else {
            found.distance = surface->shape.type == WK_PLANE
                                 ? hit_plane(&surface->shape, world_ray, hit.distance)
                                 : sphere_trace(surface, world_ray, hit.distance, near, displaced);
        }
        near &= found.distance < hit.distance;
        hit =
            (ray_hit){choose(near, found.distance, hit.distance), choose_integer(near, splat_integer(index), hit.solid),
                      choose_integer(near, found.triangle, hit.triangle)};
    }
    return hit;
}

static inline real3 normal_at(const wk_surface *surface, real3 local, real reach, bool displaced)
{
    real3 sum = zero3();
    for (int corner = 0; corner < 4; corner++) {
        const real3 point = along3(local, tetrahedron(corner), reach);
        sum = along3(sum, tetrahedron(corner),
                     displaced ? displaced_distance(surface, point) : bare_distance(&surface->shape, point));
    }
    return unit3(sum);
}

/* Where a ray meets a solid, in the shape's space. */
typedef struct local_hit {
    real3 local;  /* just before the hit */
    real3 point;  /* just clear of the uncarved shape, where other rays may start */
    real3 normal; /* of that shape, on the ray's side */
    real lift;
} local_hit;

/* A smooth mesh's point is raised to where its corners' normals put the surface, or its facets would shade it. */
WK_SELDOM void local_hit_on_mesh(const wk_shape *shape, const ray *local, real distance, integer triangles,
                                 local_hit *on)
{
    const real3 hit = along3(local->origin, local->direction, distance);
    const real3 inverse = inverse3(splat3(shape->scale));
    EACH_DISTINCT (triangle, triangles) {
        const triangle3 face = relative_to(scaled_triangle(shape, triangle), hit);
        const real3 area = unit3(area_vector(face));
        const real3 flat = times3(area, choose(dot3(area, local->direction) > 0.0f, splat(-1.0f), splat(1.0f)));
        real3 normal = flat;
        real rise = splat(0.0f);
        if (FOLLOW_POSED(shape->mesh.normals) != NULL) {
            const triangle3 given = triangle_at(&shape->mesh, FOLLOW_POSED(shape->mesh.normals), triangle);
            const real3 corners[3][2] = {{face.a, given.a}, {face.b, given.b}, {face.c, given.c}};
            const real3 weights = corner_weights(face, area);
            const real shares[3] = {weights.x, weights.y, weights.z};
            normal = times3(flat, splat(1e-4f));
            for (int corner = 0; corner < 3; corner++) {
                real3 direction = unit3(product3(corners[corner][1], inverse));
                const real share = clamped(shares[corner] / (weights.x + weights.y + weights.z), 0.0f, 1.0f);
                direction = times3(direction, choose(dot3(direction, flat) < 0.0f, splat(-1.0f), splat(1.0f)));
                normal = along3(normal, direction, share);
                rise += share * at_least(dot3(corners[corner][0], direction), 0.0f) * dot3(direction, flat);
            }
        }
        on->normal = choose3(triangles == triangle, unit3(normal), on->normal);
        on->point = choose3(triangles == triangle, along3(on->local, flat, on->lift + 0.5f * rise), on->point);
    }
}

WK_INLINE local_hit local_hit_on(const wk_surface *surface, const ray *local, const ray_hit *hit, integer active)
{
    const wk_shape *shape = &surface->shape;
    const real distance = only_if(active, hit->distance);
    local_hit on;
    on.lift = 4.0f * touching_distance(shape, length3(local->origin) + distance);
    on.point = on.normal = zero3();
    on.local = along3(local->origin, local->direction, distance - on.lift);
    if (shape->type == WK_PLANE) {
        on.normal.z = splat(1.0f);
        on.point = make3(on.local.x, on.local.y, on.lift);
    } else if (shape->type == WK_MESH) {
        local_hit_on_mesh(shape, local, distance, choose_integer(active, hit->triangle, splat_integer(-1)), &on);
    } else {
        on.normal = normal_at(surface, on.local, 0.25f * on.lift, false);
        on.point =
            along3(on.local, on.normal,
                   surface->displacement > 0 ? on.lift - at_most(bare_distance(shape, on.local), 0.0f) : on.lift);
    }
    return on;
}

WK_INLINE real3 out_of_shape(const wk_shape *shape, real3 local)
{
    return plus3(splat3(shape->centre), combined3(shape->axes, local));
}

/* The same in the world, for whichever solid each lane meets. */
typedef struct surface_point {
    real3 point, normal;
    integer convex; /* the solid if it is, else -1 */
} surface_point;

static inline surface_point surface_point_at(const wk_world *world, const ray *world_ray, const ray_hit *hit)
{
    surface_point found = {.convex = splat_integer(-1)};
    EACH_DISTINCT (index, hit->solid) {
        const wk_shape *shape = &world->surfaces[index].shape;
        const integer on_it = hit->solid == index;
        const ray local = into_shape(shape, world_ray);
        const local_hit on = local_hit_on(&world->surfaces[index], &local, hit, on_it);
        found.point = choose3(on_it, out_of_shape(shape, on.point), found.point);
        found.normal = choose3(on_it, combined3(shape->axes, on.normal), found.normal);
        found.convex = choose_integer(on_it, splat_integer(is_convex(shape) ? index : -1), found.convex);
    }
    return found;
}

WK_SELDOM real mesh_visibility(const wk_shape *shape, const shadow_cone *light, integer active)
{
    active &= hit_mesh(shape, light->origin, light->direction, light->length, active, 1).triangle < 0;
    return only_if(active, mesh_clearance(shape, light, active));
}

/* Stretched space makes the shape a unit ball, whose nearest approach has a closed form. */
WK_INLINE real ball_visibility(const wk_shape *shape, const shadow_cone *light)
{
    const real3 inverse = inverse3(splat3(shape->half_size));
    const real3 origin = product3(light->origin, inverse);
    const real3 run = product3(light->direction, inverse);
    const real along = minimum(at_least(-dot3(origin, run) / dot3(run, run), 0.0f), light->length);
    const real3 nearest = along3(origin, run, along);
    const real level = length3(nearest);
    const real gap = at_least(level - 1.0f, 0.0f) * level / at_least(length3(product3(nearest, inverse)), 1e-20f);
    return gap / shadow_cone_radius(light, along);
}

/* A round cylinder comes nearest to a ray where that passes its axis, or crosses the plane of an end. */
WK_INLINE real cylinder_visibility(const wk_shape *shape, const shadow_cone *light)
{
    const real3 from = light->origin;
    const real3 way = light->direction;
    const real per_rise = inverse_of(way.z);
    const real ends[2] = {(-shape->half_size[2] - from.z) * per_rise, (shape->half_size[2] - from.z) * per_rise};
    const real passing = -(from.x * way.x + from.y * way.y) / at_least(way.x * way.x + way.y * way.y, 1e-12f);
    const real places[2] = {passing, maximum(minimum(passing, maximum(ends[0], ends[1])), minimum(ends[0], ends[1]))};
    real open = splat(1.0f);
    UNROLLED
    for (int index = 0; index < 2; index++) {
        const real along = minimum(at_least(places[index], 0.0f), light->length);
        const real3 point = along3(from, way, along);
        const real gap = length2(at_least(length2(point.x, point.y) - shape->half_size[0], 0.0f),
                                 at_least(absolute(point.z) - shape->half_size[2], 0.0f));
        open = minimum(open, gap / shadow_cone_radius(light, along));
    }
    return open;
}

static __attribute__((noinline)) real sdf_visibility(const wk_shape *shape, const shadow_cone *light, integer active)
{
    const real touching = touching_distance(shape, length3(light->origin));
    const ray axis = {light->origin, light->direction};
    const interval span =
        near_shape(shape, &axis, light->opening * minimum(touching * 5e4f, light->length), light->length);
    real distance = maximum(span.near, touching);
    real open = splat(1.0f);
    integer going = active & (distance < span.far);
    for (int step = 0; step < MOST_SURFACE_STEPS && any_lane(going); step++) {
        const real gap = bare_distance(shape, along3(light->origin, light->direction, distance));
        open = choose(going, minimum(open, only_if(gap > 0.1f * touching, gap) / shadow_cone_radius(light, distance)),
                      open);
        going &= open > 0.02f;
        distance += only_if(going, 0.8f * gap);
        going &= distance < span.far;
    }
    return open;
}

/* From 0 to 1: how much of a shadow cone one solid lets by. It is 0 if that blocks its axis. */
WK_INLINE real past_solid(const wk_surface *surface, const shadow_cone *light, integer active)
{
    const wk_shape *shape = &surface->shape;
    const ray world_ray = {light->origin, light->direction};
    const integer near = active & may_meet(surface, &world_ray, light->length, light->opening);
    if (!any_lane(near)) {
        return splat(1.0f);
    }
    if (shape->type == WK_PLANE) {
        return only_if(inverted(near) | (hit_plane(shape, &world_ray, light->length) == NO_HIT), splat(1.0f));
    }
    const ray local = into_shape(shape, &world_ray);
    const real widest =
        WIDEST_PENUMBRA * surface->reach / (at_least(-dot3(local.origin, local.direction), 0.0f) + surface->reach);
    const shadow_cone local_beam = {local.origin, local.direction, light->length, minimum(light->opening, widest),
                                    light->closing};
    const real open = shape->type == WK_SPHERE ? ball_visibility(shape, &local_beam)
                      : shape->type == WK_CYLINDER && shape->half_size[0] == shape->half_size[1]
                          ? cylinder_visibility(shape, &local_beam)
                      : shape->type == WK_MESH ? mesh_visibility(shape, &local_beam, near)
                                               : sdf_visibility(shape, &local_beam, near);
    return choose(near, eased(clamped((open - 0.02f) / 0.98f, 0.0f, 1.0f)), splat(1.0f));
}

/* The same of all the solids. Two may be ignored. */
static __attribute__((noinline)) real visibility(const wk_world *world, const shadow_cone *light, integer active,
                                                 integer ignored, int also_ignored)
{
    real passed = splat(1.0f);
    const real3 inverse = inverse_for_bvh(world, light->direction);
    for (traversal walk = {0}; next_in_beam(world, &walk, light, inverse, active & (passed > 0.0f));) {
        if (walk.solid != also_ignored) {
            passed *= past_solid(&world->surfaces[walk.solid], light, walk.lanes & (ignored != walk.solid));
        }
    }
    return passed;
}

/* What a lamp gives at some points, before the smoke's shadow. */
typedef struct light_sample {
    ray toward;
    real distance;
    real strength; /* times the lamp's intensity */
} light_sample;

/* The share of a spot's intensity that leaves at that cosine to its axis. */
WK_INLINE real spot_falloff(const wk_lamp *lamp, real cosine)
{
    return eased(clamped((cosine - lamp->rim) * lamp->per_blend, 0.0f, 1.0f));
}

/* Before the solids' shadows too. */
WK_INLINE light_sample toward_lamp(const wk_lamp *lamp, real3 point)
{
    light_sample light = {{point, splat3(lamp->place)}, splat(NO_HIT), splat(1.0f)};
    if (!lamp->is_sun) {
        real3 offset = minus3(splat3(lamp->place), point);
        light.toward.direction = unit3(offset);
        light.distance = length3(offset);
        real apart = at_least(light.distance, lamp->radius);
        light.strength = 1.0f / (apart * apart);
        if (lamp->beam != WK_ISOTROPIC) {
            const real cosine = -dot3(light.toward.direction, splat3(lamp->axis));
            light.strength *= lamp->beam == WK_SPOT_CONE ? spot_falloff(lamp, cosine) : at_least(cosine, 0.0f);
        }
    }
    return light;
}

WK_INLINE shadow_cone shaft_toward(const wk_lamp *lamp, const light_sample *light)
{
    const real softness = lamp->is_sun ? splat(lamp->solid_angle > 0 ? SKY_SOFTNESS : SUN_SOFTNESS)
                                       : at_most(lamp->radius / at_least(light->distance, lamp->radius), MOST_SOFTNESS);
    return (shadow_cone){light->toward.origin, light->toward.direction, light->distance, softness, 3.0f * softness};
}

/* `ignored` is a solid that casts no shadow on these points, or -1. */
WK_INLINE light_sample sample_lamp(const wk_world *world, const wk_lamp *lamp, real3 point, integer active, int ignored)
{
    light_sample light = toward_lamp(lamp, point);
    const shadow_cone shaft = shaft_toward(lamp, &light);
    if (world->shadows && world->surface_count > (ignored >= 0 ? 1 : 0)) {
        light.strength *= visibility(world, &shaft, active & (light.strength > 0.0f), splat_integer(-1), ignored);
    }
    return light;
}

/* The irradiance from a lamp of unit intensity, in clear air. */
WK_INLINE real lamp_on_solid(const wk_world *world, const wk_lamp *lamp, int solid, real3 point, real3 normal,
                             integer active)
{
    const light_sample light =
        sample_lamp(world, lamp, point, active, is_convex(&world->surfaces[solid].shape) ? solid : -1);
    return light.strength * at_least(dot3(normal, light.toward.direction), 0.0f);
}

#endif
