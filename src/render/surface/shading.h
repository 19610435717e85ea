/* What a solid looks like where a camera ray meets it. */
#ifndef WK_RENDER_SURFACE_SHADING_H
#define WK_RENDER_SURFACE_SHADING_H

#include "light/lamps/shadows.h"
#include "render/args.h"

#define MOTTLE_OCTAVES 4
#define SOLID_BITS 16 /* of a surface ID; they hold the solid's number from 1, and the rest tell its sides apart */

/* Features fade out as they shrink to the `footprint` of a pixel, in metres, where they would glitter. */
static real3 mottle_at(const wk_surface *surface, real3 local, real footprint)
{
    real3 point = unstretched(&surface->shape, plus3(local, splat3(surface->slide)));
    real blur = footprint * length3(splat3(surface->noise.layers[0].to_lattice[0]));
    real3 sum = zero3();
    float weight = 0.7f * surface->mottle;
    for (int octave = 0; octave < MOTTLE_OCTAVES; octave++) {
        real3 noise = layer_noise(&surface->noise.layers[octave % WK_NOISE_LAYERS], point);
        sum = along3(sum, noise, weight / (1.0f + 4.0f * blur * blur));
        point = times3(point, splat(2.3f));
        blur *= 2.3f;
        weight *= 0.8f;
    }
    return sum;
}

/* A mesh may hide itself, so its sides go by their distance too. */
WK_INLINE integer side_of(const wk_shape *shape, real3 normal, real distance)
{
    if (shape->type != WK_MESH) {
        return choose_integer(absolute(normal.z) > 0.7f, splat_integer(2), (absolute(normal.y) > 0.999f) & 1);
    }
    const integer facing =
        choose_integer(absolute(normal.z) > 0.65f, splat_integer(2), (absolute(normal.y) > absolute(normal.x)) & 1);
    return facing + 4 * (bits_of(distance) >> 20 & 31);
}

/* Which pixels' irradiance the rays take: each its own, or with `among` one pixel's and its neighbours'. */
typedef struct pixel_lookup {
    integer x, y;
    bool among;
} pixel_lookup;

static ptrdiff_t pixel_with_id(const wk_film *film, int x, int y, int surface_id)
{
    TABLE int offsets[9][2] = {{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    for (int mask = ~0; mask != 0; mask = mask == ~0 ? (1 << SOLID_BITS) - 1 : 0) {
        for (int which = 0; which < 9; which++) {
            const ptrdiff_t pixel =
                wk_pixel_index(x + offsets[which][0], y + offsets[which][1], film->width, film->height);
            if (((film->surface_ids[pixel] ^ surface_id) & mask) == 0) {
                return pixel;
            }
        }
    }
    return x + (ptrdiff_t)film->width * y;
}

WK_INLINE void read_irradiances(const wk_film *film, const wk_irradiance *irradiances, const pixel_lookup *where,
                                integer surface_id, real3 out[2])
{
    float numbers[6][WK_LANES];
    WK_EACH_LANE (lane) {
        const int x = wk_min(LANE(where->x, lane), film->width - 1);
        const int y = wk_min(LANE(where->y, lane), film->height - 1);
        const wk_irradiance *irradiance = &irradiances[where->among ? pixel_with_id(film, x, y, LANE(surface_id, lane))
                                                                    : x + (ptrdiff_t)film->width * y];
        for (int channel = 0; channel < 3; channel++) {
            numbers[channel][lane] = irradiance->light[channel];
            numbers[3 + channel][lane] = irradiance->gradient[channel];
        }
    }
    out[0] = make3(load(numbers[0]), load(numbers[1]), load(numbers[2]));
    out[1] = make3(load(numbers[3]), load(numbers[4]), load(numbers[5]));
}

WK_INLINE real3 lamps_on_solid(const wk_film *film, int ignored, real3 point, real3 normal, integer active)
{
    real3 sum = zero3();
    for (const wk_lamp *lamp = film->world.lamps; lamp < film->world.lamps + film->world.lamp_count; lamp++) {
        light_sample light = sample_lamp(&film->world, lamp, point, active, ignored);
        real irradiance = light.strength * at_least(dot3(normal, light.toward.direction), 0.0f);
        const integer lit = active & (irradiance > 0.0f);
        const real3 albedo = shadow_albedo_along(&film->world, &light.toward, light.distance, lit);
        const real3 passed = lamp_through_smoke(&film->world, lamp, &light, albedo, lit, true);
        sum = along3(sum, product3(splat3(lamp->intensity), passed), irradiance);
    }
    return sum;
}

/* What shading needs of a hit, in the world. */
typedef struct surface_interaction {
    real3 point, normal, color;
    real3 bump; /* the part of the normal that displacement and mottling add */
    integer side;
} surface_interaction;

WK_INLINE surface_interaction plane_interaction(const wk_surface *surface, const ray *eye, real distance)
{
    const wk_shape *shape = &surface->shape;
    const real lift = 4.0f * touching_distance(shape, length3(minus3(eye->origin, splat3(shape->centre))) + distance);
    const real3 normal = splat3(shape->axes[2]);
    return (surface_interaction){along3(along3(eye->origin, eye->direction, distance), normal, lift), normal,
                                 splat3(surface->color), zero3(), splat_integer(0)};
}

static __attribute__((noinline)) surface_interaction interaction_of(const wk_film *film, const wk_surface *surface,
                                                                    const ray *eye, const ray_hit *hit, integer active)
{
    const wk_shape *shape = &surface->shape;
    const real distance = only_if(active, hit->distance);
    const ray local_eye = into_shape(shape, eye);
    const local_hit on = local_hit_on(surface, &local_eye, hit, active);
    real3 normal = surface->displacement > 0 ? normal_at(surface, on.local, 0.25f * on.lift, true) : on.normal;
    real3 color = splat3(surface->color);
    if (surface->mottle > 0) {
        real pixel =
            length3(splat3(film->world.camera.right)) * (film->world.camera.orthographic ? splat(1.0f) : distance);
        real3 mottle =
            mottle_at(surface, on.local, pixel / square_root(at_least(-dot3(normal, local_eye.direction), 1e-4f)));
        color = times3(color, clamped(1.0f + mottle.x, 0.05f, 2.0f));
        normal = unit3(along3(normal, make3(mottle.y, mottle.z, mottle.x), splat(0.6f)));
    }
    const bool has_sides = surface->displacement == 0 && shape->type != WK_PLANE;
    return (surface_interaction){out_of_shape(shape, on.point), combined3(shape->axes, normal), color,
                                 combined3(shape->axes, minus3(normal, on.normal)),
                                 has_sides ? side_of(shape, on.normal, distance) : splat_integer(0)};
}

/* A matte surface of colour c under irradiance E and ambient light A shows c (E / pi + A). */
WK_INLINE real3 shade_solid(const wk_film *film, int index, const ray *eye, const ray_hit *hit,
                            const pixel_lookup *where, integer *surface_id)
{
    const wk_surface *surface = &film->world.surfaces[index];
    const integer active = hit->solid == index;
    const surface_interaction at = surface->shape.type == WK_PLANE && surface->mottle == 0
                                       ? plane_interaction(surface, eye, only_if(active, hit->distance))
                                       : interaction_of(film, surface, eye, hit, active);
    *surface_id = 1 + index + (at.side << SOLID_BITS);
    if (surface->role == WK_HOLDOUT) {
        return zero3();
    }
    real3 irradiance = zero3();
    if (film->on_solids != NULL) {
        real3 cached[2];
        read_irradiances(film, film->on_solids, where, *surface_id, cached);
        irradiance = times3(cached[0], at_least(1.0f + dot3(cached[1], at.bump), 0.1f));
    }
    if (surface->role == WK_CATCHER) {
        return product3(at.color, times3(irradiance, splat(1.0f / WK_PI_F)));
    }
    irradiance =
        plus3(irradiance, lamps_on_solid(film, is_convex(&surface->shape) ? index : -1, at.point, at.normal, active));
    return product3(at.color, along3(splat3(film->world.ambient), irradiance, splat(1.0f / WK_PI_F)));
}

#endif
