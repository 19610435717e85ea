/* The smoke's shadow from a lamp. A point lamp is a ball, and the smoke near it hides only a part of that. Its shadow
 * map holds the mean transmittance over the ball, for each direction and for a few distances. Each level of the map
 * covers the smoke within a shell about the lamp, and one ray toward the lamp's centre covers the rest of the way. */
#ifndef WK_LIGHT_LAMPS_SHADOWS_H
#define WK_LIGHT_LAMPS_SHADOWS_H

#include "light/media/mixture.h"
#include "light/solids/rays.h"

#define DARK_DEPTH 3.0f

/* Each hemisphere is a stereographic projection, which has no creases. They overlap, and are blended at the equator. */
#define MAP_OVERLAP 0.08f /* along z */
#define MAP_TEXELS_PER_UNIT ((WK_MAP_SIDE - 3) / 2.2f)
#define MAP_MIDDLE (0.5f * (WK_MAP_SIDE - 1))

/* In the lamp's radii: the distance that a level is exact for, and its shell. Level -1 stands for no map. */
WK_INLINE real focus_of_level(integer level)
{
    return only_if(level >= 0, from_bits((level + 127) << 23));
}

WK_INLINE real shell_of_level(integer level)
{
    return choose(level > 0, 0.5f * focus_of_level(level), focus_of_level(level));
}

WK_INLINE shadow read_hemisphere(GLOBAL const float *map, integer level, real3 direction, bool lower)
{
    const real scale = MAP_TEXELS_PER_UNIT / at_least(1.0f + (lower ? -direction.z : direction.z), 0.5f);
    const real x = clamped(direction.x * scale + MAP_MIDDLE - 0.5f, 0.0f, WK_MAP_SIDE - 2.001f);
    const real y = clamped(direction.y * scale + MAP_MIDDLE - 0.5f, 0.0f, WK_MAP_SIDE - 2.001f);
    const integer first =
        (2 * level + (lower ? 1 : 0)) * WK_HEMISPHERE_TEXELS + truncated(y) * WK_MAP_SIDE + truncated(x);
    const spline at = {.node = first, .x = spline_weights(fraction(x)), .y = spline_weights(fraction(y))};
    return (shadow){smooth_plane(map, WK_MAP_SIDE, &at), smooth_plane(map + WK_MAP_TEXELS, WK_MAP_SIDE, &at)};
}

WK_SELDOM shadow read_shadow_map(GLOBAL const float *map, integer level, real3 direction)
{
    const real upper = eased(clamped(0.5f + direction.z * (0.5f / MAP_OVERLAP), 0.0f, 1.0f));
    const integer mapped = level >= 0;
    shadow sum = {only_if(inverted(mapped), splat(1.0f)), only_if(inverted(mapped), splat(1.0f))};
    for (int lower = 0; lower < 2; lower++) {
        const real weight = only_if(mapped, lower != 0 ? 1.0f - upper : upper);
        if (any_lane(weight > 0.0f)) {
            const shadow read = read_hemisphere(map, integer_if(mapped, level), direction, lower != 0);
            sum = (shadow){sum.direct + read.direct * weight, sum.scattered + read.scattered * weight};
        }
    }
    return sum;
}

/* A solid shows every error of a shadow ray, so its rays are exact all the way. Others may hurry once it is dark. */
WK_INLINE real depth_toward_lamp(const wk_world *world, const ray *toward, real far, integer active, bool on_solid)
{
    real sum = splat(0.0f);
    if (world->medium.brick_count == 0) {
        return sum;
    }
    EACH_MEDIUM (index, world) {
        const wk_medium *medium = medium_at(world, index);
        if (medium->extinction_per_soot == 0) {
            continue;
        }
        if (medium->coarse.cells != NULL) {
            sum += dense_depth(&medium->coarse, toward, far, active);
            continue;
        }
        real reached;
        real depth = exact_medium_depth(medium, toward, far, on_solid ? OPAQUE_DEPTH : DARK_DEPTH, active, &reached);
        const integer dark = active & (depth >= DARK_DEPTH);
        if (!on_solid && any_lane(dark)) {
            const ray onward = {along3(toward->origin, toward->direction, reached), toward->direction};
            depth += medium_depth(medium, &onward, far - reached, 2 * world->shadow_step, OPAQUE_DEPTH - depth, dark);
        }
        sum += depth;
    }
    return sum;
}

/* Blends the two levels whose distances lie on either side of the point's. */
WK_INLINE shadow shadow_of_ball(const wk_world *world, const wk_lamp *lamp, const light_sample *light, integer active,
                                bool on_solid)
{
    GLOBAL const float *map = world->shadow_maps + (ptrdiff_t)(lamp->map - 1) * 2 * WK_MAP_TEXELS;
    const real radii = clamped(light->distance / lamp->radius, 0.0f, 1 << (WK_MAP_LEVELS - 1));
    const integer inner =
        choose_integer(radii >= 1.0f, (bits_of(0.9999f * at_least(radii, 1.001f)) >> 23) - 127, splat_integer(-1));
    const real share = eased((radii - focus_of_level(inner)) / (focus_of_level(inner + 1) - focus_of_level(inner)));
    const real3 direction = minus3(zero3(), light->toward.direction);
    shadow sum = {splat(0.0f), splat(0.0f)};
    real gone = splat(0.0f);
    real depth = splat(0.0f);
    for (int outer = 1; outer >= 0 && any_lane(active); outer--) {
        const real until = at_least(light->distance - lamp->radius * shell_of_level(inner + outer), 0.0f);
        const ray onward = {along3(light->toward.origin, light->toward.direction, gone), light->toward.direction};
        depth += depth_toward_lamp(world, &onward, until - gone, active, on_solid);
        gone = until;
        const real weight = only_if(active, outer != 0 ? share : 1.0f - share);
        const shadow near = read_shadow_map(map, inner + outer, direction);
        const shadow far = shadow_behind(depth);
        sum = (shadow){sum.direct + near.direct * far.direct * weight,
                       sum.scattered + near.scattered * far.scattered * weight};
        active &= share < 1.0f;
    }
    return sum;
}

/* The share of a lamp's light that gets through the smoke and the particles that cast shadows. */
WK_INLINE real3 lamp_through_smoke(const wk_world *world, const wk_lamp *lamp, const light_sample *light, real3 albedo,
                                   integer active, bool on_solid)
{
    real depth = splat(0.0f);
    if (world->opacity.cells != NULL) {
        depth = dense_depth(&world->opacity, &light->toward, light->distance, active);
    }
    if (lamp->map == 0) {
        depth += depth_toward_lamp(world, &light->toward, light->distance, active, on_solid);
        return any_lane(depth > 0.0f) ? lamp_transmittance(shadow_behind(depth), albedo)
                                      : make3(splat(1.0f), splat(1.0f), splat(1.0f));
    }
    const shadow smoke = shadow_of_ball(world, lamp, light, active, on_solid);
    const shadow particles = shadow_behind(depth);
    return lamp_transmittance((shadow){smoke.direct * particles.direct, smoke.scattered * particles.scattered}, albedo);
}

#endif
