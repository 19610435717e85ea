/* What a solid looks like where a camera ray has met it. */
#ifndef WK_RENDER_SURFACE_SHADING_H
#define WK_RENDER_SURFACE_SHADING_H

#include "light/lamps/shadows.h"
#include "render/surface/charring.h"

/* Which pixels' irradiance the rays take: each its own, or with `among` one pixel's and its neighbours'. */
typedef struct pixel_lookup {
    integer x, y;
    bool among;
} pixel_lookup;

static ptrdiff_t pixel_with_id(const wk_film *film, int x, int y, int surface_id)
{
    TABLE int offsets[9][2] = {{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    for (int mask = ~0; mask != 0; mask = mask == ~0 ? (1 << WK_SOLID_BITS) - 1 : 0) {
        for (int which = 0; which < 9; which++) {
            const ptrdiff_t pixel =
                wk_pixel_index(x + offsets[which][0], y + offsets[which][1], film->width, film->height);
            if (((film->surface_ids[0][pixel] ^ surface_id) & mask) == 0) {
                return pixel;
            }
        }
    }
    return x + (ptrdiff_t)film->width * y;
}

WK_INLINE void read_irradiances(const wk_film *film, const wk_irradiance *irradiances, const pixel_lookup *where,
                                integer surface_id, real3 out[2])
{
    integer pixels = pixel_numbers(film, where->x, where->y);
    for (int lane = 0; lane < WK_LANES && where->among; lane++) {
        LANE(pixels, lane) =
            (int)pixel_with_id(film, LANE(where->x, lane), LANE(where->y, lane), LANE(surface_id, lane));
    }
    UNROLLED
    for (int half_way = 0; half_way < 2; half_way++) {
        real parts[3];
        gather_three((GLOBAL const float *)irradiances + (ptrdiff_t)3 * half_way, 6 * pixels, parts);
        out[half_way] = make3(parts[0], parts[1], parts[2]);
    }
}

/* The lanes' entries of the G-buffer. */
typedef struct hit_lanes {
    real distance;
    real3 point, normal, bump;
    real tone, lamps[WK_KEPT_LAMPS];
} hit_lanes;

_Static_assert(sizeof(hit_lanes) == WK_LANES * sizeof(wk_hit), "it is their transpose");

WK_INLINE hit_lanes load_hits(const wk_hit *hits, integer index)
{
    enum { FLOATS = sizeof(wk_hit) / sizeof(float) };
    real all[FLOATS + 2];
    UNROLLED
    for (int first = 0; first < FLOATS; first += 3) {
        gather_three((GLOBAL const float *)hits + first, index * FLOATS, all + first);
    }
    return (hit_lanes){all[0],
                       make3(all[1], all[2], all[3]),
                       make3(all[4], all[5], all[6]),
                       make3(all[7], all[8], all[9]),
                       all[10],
                       {all[11], all[12]}};
}

WK_INLINE real3 lamps_on_solid(const wk_world *world, int solid, const hit_lanes *at, integer active)
{
    real3 sum = zero3();
    for (int index = 0; index < world->sharp_count; index++) {
        const wk_lamp *lamp = &world->lamps[index];
        const light_sample light = toward_lamp(lamp, at->point);
        const real irradiance =
            only_if(active, index < WK_KEPT_LAMPS
                                ? at->lamps[index]
                                : lamp_on_solid(world, lamp, solid, at->point, plus3(at->normal, at->bump), active));
        const integer lit = irradiance > 0.0f;
        if (any_lane(lit)) {
            const real3 albedo = shadow_albedo_along(world, &light.toward, light.distance, lit);
            const real3 passed = lamp_through_smoke(world, lamp, &light, albedo, lit, true);
            sum = choose3(lit, along3(sum, product3(splat3(lamp->intensity), passed), irradiance), sum);
        }
    }
    return sum;
}

/* A matte surface of colour c under irradiance E and ambient light A shows c (E / pi + A). */
WK_INLINE real3 shade_solid(const wk_film *film, int index, const hit_lanes *at, const pixel_lookup *where,
                            integer surface_id)
{
    const wk_surface *surface = &film->world.surfaces[index];
    const integer active = solid_of(surface_id) == index;
    if (surface->role == WK_HOLDOUT) {
        return zero3();
    }
    finish matter = {times3(splat3(surface->color), at->tone), zero3(), at->bump};
    if (surface->role != WK_CATCHER && film->charring.count > 0 && film->charring.glows[index] > 0) {
        char_solid(film, index, at->point, plus3(at->normal, at->bump), at->distance, active, &matter);
    }
    if (film->charring.scorching.cells != NULL && surface->role != WK_CATCHER) {
        const real3 soot = make3(minimum(matter.color.x, splat(CHARCOAL)), minimum(matter.color.y, splat(CHARCOAL)),
                                 minimum(matter.color.z, splat(CHARCOAL)));
        matter.color = blend3(times3(soot, splat(0.5f)), matter.color,
                              unscorched_share(&film->charring.scorching, at->point, at->tone, active));
    }
    real3 irradiance = zero3();
    if (film->on_solids != NULL) {
        real3 cached[2];
        read_irradiances(film, film->on_solids, where, surface_id, cached);
        irradiance = times3(cached[0], at_least(1.0f + dot3(cached[1], matter.bump), 0.1f));
    }
    if (surface->role == WK_CATCHER) {
        return product3(matter.color, times3(irradiance, splat(1.0f / WK_PI_F)));
    }
    irradiance = plus3(irradiance, lamps_on_solid(&film->world, index, at, active));
    return plus3(matter.glow,
                 product3(matter.color, along3(splat3(film->world.ambient), irradiance, splat(1.0f / WK_PI_F))));
}

#endif
