/* Rays against the solids, by sphere tracing. */
#ifndef WK_CPU_SOLID_RAYS_H
#define WK_CPU_SOLID_RAYS_H

#include "cpu/rays.h"

#define SUN_SOFTNESS 0.02f /* the angle over which its shadows fade, in radians */
#define MOST_SOFTNESS 0.2f /* a wider one would dim surfaces that are lit at a slant */
#define MOST_SURFACE_STEPS 128

WK_INLINE ray into_shape(const wk_shape *shape, const ray *world)
{
    return (ray){shape_space(shape, world->origin), transformed3(shape->axes, world->direction)};
}

WK_INLINE stretch near_shape(const wk_shape *shape, const ray *local, real padding, real far)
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
WK_INLINE whole may_meet(const wk_surface *surface, const ray *world, real far, real softness)
{
    if (surface->shape.type == WK_PLANE) {
        return splat_whole(-1);
    }
    real3 offset = minus3(splat3(surface->shape.centre), world->origin);
    real along = minimum(at_least(dot3(offset, world->direction), 0.0f), far);
    real3 aside = along3(offset, world->direction, -along);
    real reach = surface->reach + (1.1f * softness + 1e-3f) * (along + surface->reach);
    return dot3(aside, aside) < reach * reach;
}

/* Where the mottling is read for a point in the shape's space. */
WK_INLINE real3 unstretched(const wk_shape *shape, real3 local)
{
    return product3(local, inverse3(splat3(shape->scale)));
}

/* Mottling carves a little into the shape. Only the camera sees that: shadows and the gas keep the whole shape. */
static inline real carved_distance(const wk_surface *surface, real3 local)
{
    real distance = bare_distance(&surface->shape, local);
    whole near = distance < surface->carving;
    if (surface->carving == 0 || !any_lane(near)) {
        return distance;
    }
    real3 point = times3(unstretched(&surface->shape, local), splat(0.6f));
    real depth = surface->carving * (0.5f + 0.5f * layer_noise(&surface->noise.layers[0], point).y);
    return choose(near, 0.55f * (distance + depth), distance);
}

static inline real hit_by_steps(const wk_surface *surface, const ray *world, real far)
{
    const wk_shape *shape = &surface->shape;
    ray local = into_shape(shape, world);
    real touching = touching_distance(shape, length3(local.origin));
    stretch span = near_shape(shape, &local, 0.5f * touching, far);
    real distance = span.near;
    whole going = distance < span.far;
    for (int step = 0; step < MOST_SURFACE_STEPS && any_lane(going); step++) {
        real gap = carved_distance(surface, along3(local.origin, local.direction, distance));
        going &= gap > touching;
        distance += only_if(going, gap - 0.5f * touching);
        going &= distance < span.far;
    }
    return choose(distance < span.far, distance, splat(NO_HIT));
}

/* The distance to the solid if that is under `far`, else NO_HIT. */
WK_INLINE real hit_surface(const wk_surface *surface, const ray *world, real far)
{
    const wk_shape *shape = &surface->shape;
    if (shape->type != WK_PLANE) {
        return hit_by_steps(surface, world, far);
    }
    const real height = dot3(minus3(world->origin, splat3(shape->centre)), splat3(shape->axes[2]));
    const real climb = dot3(world->direction, splat3(shape->axes[2]));
    const real distance = at_least(height / at_least(-climb, 1e-12f), 0.0f);
    return choose((height < 0.0f) | ((climb < -1e-9f) & (distance < far)), distance, splat(NO_HIT));
}

/* From 0 to 1: how narrowly the ray misses the shape, as a share of the angle `softness`. */
static inline real clearance(const wk_surface *surface, const ray *world, real far, real softness, whole active)
{
    const wk_shape *shape = &surface->shape;
    if (shape->type == WK_PLANE) {
        return only_if(hit_surface(surface, world, far) == NO_HIT, splat(1.0f));
    }
    ray local = into_shape(shape, world);
    real away = length3(local.origin);
    real touching = touching_distance(shape, away);
    stretch span = near_shape(shape, &local, softness * minimum(touching * 5e4f, far), far);
    real distance = maximum(span.near, touching);
    real open = splat(1.0f);
    whole going = active & (distance < span.far);
    for (int step = 0; step < MOST_SURFACE_STEPS && any_lane(going); step++) {
        real gap = bare_distance(shape, along3(local.origin, local.direction, distance));
        open = choose(going, minimum(open, gap / (softness * distance)), open);
        going &= open > 0.02f;
        distance += only_if(going, 0.7f * gap);
        going &= distance < span.far;
    }
    return eased(clamped((open - 0.02f) / 0.98f, 0.0f, 1.0f));
}

/* What a lamp gives at some points, before the smoke's shadow. */
typedef struct lamplight {
    ray toward;
    real distance;
    real strength; /* times the lamp's intensity */
} lamplight;

/* `ignored` is a solid that casts no shadow on these points, or NULL. */
static inline lamplight light_from(const wk_shot *shot, const wk_lamp *lamp, real3 point, whole active,
                                   const wk_surface *ignored)
{
    lamplight light = {{point, splat3(lamp->place)}, splat(NO_HIT), splat(1.0f)};
    real softness = splat(SUN_SOFTNESS);
    if (!lamp->is_sun) {
        real3 offset = minus3(splat3(lamp->place), point);
        light.toward.direction = unit3(offset);
        light.distance = length3(offset);
        real apart = at_least(light.distance, lamp->radius);
        light.strength = 1.0f / (apart * apart);
        softness = at_most(lamp->radius / apart, MOST_SOFTNESS);
    }
    for (const wk_surface *surface = shot->surfaces; surface < shot->surfaces + shot->surface_count; surface++) {
        whole near = active & (light.strength > 0.0f) & may_meet(surface, &light.toward, light.distance, softness);
        if (surface != ignored && any_lane(near)) {
            light.strength *=
                choose(near, clearance(surface, &light.toward, light.distance, softness, near), splat(1.0f));
        }
    }
    return light;
}

#endif
