/* Packets of rays through the medium and against the solids. Lanes never affect each other's results. */
#ifndef WK_CPU_RAYS_H
#define WK_CPU_RAYS_H

#include "cpu/passes.h"
#include "cpu/render_jobs.h"
#include "kernels/light.h"

#define NO_HIT 1e30f
#define OPAQUE_DEPTH 24.0f /* an optical depth past which not even scattered light counts */
#define SUN_SOFTNESS 0.02f /* the angle over which its shadows fade, in radians */
#define MOST_SOFTNESS 0.2f /* a wider one would dim surfaces that are lit at a slant */
#define MOST_SURFACE_STEPS 128

typedef struct ray {
    real3 origin, direction;
} ray;

/* From where to where a ray is inside something. */
typedef struct stretch {
    real near, far;
} stretch;

WK_INLINE real inverse_of(real x)
{
    return 1.0f / choose(absolute(x) > 1e-12f, x, splat(1e-12f));
}

WK_INLINE real3 inverse3(real3 a)
{
    return make3(inverse_of(a.x), inverse_of(a.y), inverse_of(a.z));
}

WK_INLINE stretch inside_box(const ray *path, real3 low, real3 high, real far)
{
    real3 inverse = inverse3(path->direction);
    real3 a = product3(minus3(low, path->origin), inverse);
    real3 b = product3(minus3(high, path->origin), inverse);
    return (stretch){at_least(largest3(make3(minimum(a.x, b.x), minimum(a.y, b.y), minimum(a.z, b.z))), 0.0f),
                     minimum(minimum(maximum(a.x, b.x), maximum(a.y, b.y)), minimum(maximum(a.z, b.z), far))};
}

WK_INLINE ray into_medium(const wk_medium *medium, const ray *world)
{
    return (ray){times3(minus3(world->origin, splat3(medium->origin)), splat(1.0f / medium->voxel_size)),
                 world->direction};
}

/* A point in the medium. */
typedef struct place {
    whole filled; /* whether it lies in a brick */
    whole node;
    real3 share;
    real clear; /* if not, how far the ray goes before it may meet one */
} place;

WK_INLINE real to_cell_wall(real at, whole cell, whole side, real inverse)
{
    return (to_real((cell & ~(side - 1)) + (side & (inverse > 0.0f))) - at) * inverse;
}

WK_INLINE place locate(const wk_medium *medium, real3 point, real3 inverse, whole active)
{
    point = make3(clamped(point.x, 0.0f, medium->high[0]), clamped(point.y, 0.0f, medium->high[1]),
                  clamped(point.z, 0.0f, medium->high[2]));
    whole x = truncated(point.x);
    whole y = truncated(point.y);
    whole z = truncated(point.z);
    whole page = gather_whole(medium->blocks,
                              (x >> 6) + medium->block_counts[0] * ((y >> 6) + medium->block_counts[1] * (z >> 6)));
    whole brick = gather_whole(medium->pages, page + (x >> 3 & 7) + (y & 56) + ((z & 56) << 3));
    place here = {
        .filled = active & (brick != 0),
        .node = brick * WK_BRICK_PITCH + wk_brick_node(0, 0, 0) + (x & 7) +
                WK_BRICK_SIDE * ((y & 7) + WK_BRICK_SIDE * (z & 7)),
        .share = make3(point.x - to_real(x), point.y - to_real(y), point.z - to_real(z)),
    };
    if (any_lane(active & ~here.filled)) {
        whole side = choose_whole(page != 0, splat_whole(8), splat_whole(64));
        here.clear =
            minimum(minimum(to_cell_wall(point.x, x, side, inverse.x), to_cell_wall(point.y, y, side, inverse.y)),
                    to_cell_wall(point.z, z, side, inverse.z));
    }
    return here;
}

WK_INLINE real along_row(const float *nodes, const place *here)
{
    real_pair pair = gather_pair(nodes, here->node);
    return blend(pair.low, pair.high, here->share.x);
}

WK_INLINE real sample(const wk_medium *medium, int channel, const place *here)
{
    const float *low = medium->channels[channel];
    const float *high = low + (ptrdiff_t)WK_BRICK_SIDE * WK_BRICK_SIDE;
    return blend(blend(along_row(low, here), along_row(low + WK_BRICK_SIDE, here), here->share.y),
                 blend(along_row(high, here), along_row(high + WK_BRICK_SIDE, here), here->share.y), here->share.z);
}

/* A quadratic B-spline over 27 nodes. What the camera sees is read this way: straight lines between nodes would show
 * the voxels in every sharp edge. */
typedef struct spline {
    whole node; /* the first of the 27 */
    real3 x, y, z;
} spline;

WK_INLINE spline spline_at(const place *here)
{
    whole x = here->share.x < 0.5f;
    whole y = here->share.y < 0.5f;
    whole z = here->share.z < 0.5f;
    return (spline){here->node - (x & 1) - (y & WK_BRICK_SIDE) - (z & WK_BRICK_SIDE * WK_BRICK_SIDE),
                    spline_weights(here->share.x + choose(x, splat(0.5f), splat(-0.5f))),
                    spline_weights(here->share.y + choose(y, splat(0.5f), splat(-0.5f))),
                    spline_weights(here->share.z + choose(z, splat(0.5f), splat(-0.5f)))};
}

WK_INLINE real smooth_row(const float *nodes, const spline *at)
{
    real row[3];
    gather_three(nodes, at->node, row);
    return dot3(make3(row[0], row[1], row[2]), at->x);
}

WK_INLINE real smooth_plane(const float *nodes, const spline *at)
{
    const float *middle = nodes + WK_BRICK_SIDE;
    return dot3(make3(smooth_row(nodes, at), smooth_row(middle, at), smooth_row(middle + WK_BRICK_SIDE, at)), at->y);
}

static inline real smooth_sample(const wk_medium *medium, int channel, const spline *at)
{
    const ptrdiff_t plane = (ptrdiff_t)WK_BRICK_SIDE * WK_BRICK_SIDE;
    const float *nodes = medium->channels[channel];
    return dot3(make3(smooth_plane(nodes, at), smooth_plane(nodes + plane, at), smooth_plane(nodes + 2 * plane, at)),
                at->z);
}

/* Between voxels, the temperature is the mean over the matter that can glow. A plain mean would mix in the cold clear
 * air beside a thin sheet of flame, and ripple the sheet wherever it crosses a layer of voxels. */
WK_INLINE real glow_weight(const wk_medium *medium, real extinction)
{
    return extinction + (medium->gas_glow + 1e-12f);
}

/* Steps lengthen with the distance from where the ray enters the box, as shadows blur with it. Skipping empty space
 * keeps to the same steps, so tiles leave no marks. */
static inline real optical_depth(const wk_shot *shot, const ray *world, real far, float first_step, whole active)
{
    const float growth = 1.0f / 40.0f;
    const wk_medium *medium = &shot->medium;
    real depth = splat(0.0f);
    if (medium->brick_count == 0 || medium->extinction_per_soot == 0) {
        return depth;
    }
    ray path = into_medium(medium, world);
    stretch span = inside_box(&path, splat3(medium->low), splat3(medium->high), far * (1.0f / medium->voxel_size));
    path.origin = along3(path.origin, path.direction, span.near);
    real3 inverse = inverse3(path.direction);
    real count = splat(0.5f);
    for (;;) {
        real distance = first_step * count * (1.0f + growth * count);
        active &= (distance < span.far - span.near) & (depth < OPAQUE_DEPTH);
        if (!any_lane(active)) {
            return at_most(depth, OPAQUE_DEPTH);
        }
        place here = locate(medium, along3(path.origin, path.direction, distance), inverse, active);
        if (any_lane(here.filled)) {
            real length = first_step * (1.0f + 2.0f * growth * count);
            depth += only_if(here.filled, sample(medium, WK_EXTINCTION, &here) * length);
        }
        count += 1.0f;
        if (any_lane(active & ~here.filled)) {
            real steps = (distance + here.clear) * (4.0f * growth / first_step);
            real beyond = to_real(truncated((square_root(1.0f + steps) - 1.0f) * (0.5f / growth) + 0.5f)) + 0.5f;
            count = choose(here.filled, count, maximum(beyond, count));
        }
    }
}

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

/* The distance to the solid if that is under `far`, else NO_HIT. */
static inline real hit_surface(const wk_surface *surface, const ray *world, real far)
{
    const wk_shape *shape = &surface->shape;
    ray local = into_shape(shape, world);
    if (shape->type == WK_PLANE) {
        real distance = at_least(local.origin.z * -inverse_of(local.direction.z), 0.0f);
        whole inside = local.origin.z < 0.0f;
        return choose(inside | ((local.direction.z < -1e-9f) & (distance < far)), only_if(~inside, distance),
                      splat(NO_HIT));
    }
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
static inline lamplight light_from(const wk_shot *shot, const wk_lamp *lamp, real3 point, whole active, const wk_surface *ignored)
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
            light.strength *= choose(near, clearance(surface, &light.toward, light.distance, softness, near), splat(1.0f));
        }
    }
    return light;
}

#endif
