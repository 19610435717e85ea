/* Fills the point lamps' shadow maps, which light/lamps/shadows.h describes. */
#include "compute/random.h"
#include "light/lamps/shadows.h"

static real3 texel_direction(integer texel, bool lower)
{
    const real x = (to_real(texel % WK_MAP_SIDE) - MAP_MIDDLE) * (1.0f / MAP_TEXELS_PER_UNIT);
    const real y = (to_real(texel / WK_MAP_SIDE) - MAP_MIDDLE) * (1.0f / MAP_TEXELS_PER_UNIT);
    const real scale = 2.0f / (1.0f + x * x + y * y);
    return make3(x * scale, y * scale, lower ? 1.0f - scale : scale - 1.0f);
}

/* Points that fill the unit ball evenly: their radii go in even steps of volume, and their directions by the plastic
 * number's low-discrepancy sequence. */
static real3 point_in_ball(int index, int pairs)
{
    const integer pair = splat_integer(index / 2);
    const integer none = splat_integer(0);
    const real radius = cube_root((to_real(pair) + 0.5f) / (float)pairs);
    return times3(on_sphere(1.0f - 2.0f * pixel_jitter(pair + 1, none), pixel_jitter(none, pair + 1)),
                  index % 2 == 0 ? radius : -radius);
}

/* Each point of the ball counts by the inverse square law at the level's focus. */
static shadow mean_over_ball(const wk_world *world, const wk_lamp *lamp, int pairs, int level, real3 direction)
{
    const real3 focus = times3(direction, focus_of_level(splat_integer(level)));
    const real shell = shell_of_level(splat_integer(level));
    shadow sum = {splat(0.0f), splat(0.0f)};
    real total = splat(0.0f);
    for (int index = 0; index < 2 * pairs; index++) {
        const real3 point = point_in_ball(index, pairs);
        const real3 offset = minus3(focus, point);
        const ray outward = {along3(splat3(lamp->place), point, splat(lamp->radius)), unit3(offset)};
        const real along = dot3(point, outward.direction);
        const real to_shell = square_root(at_least(along * along + shell * shell - dot3(point, point), 0.0f)) - along;
        const shadow sampled =
            shadow_behind(smoke_depth(world, &outward, to_shell * lamp->radius, 0.5f * world->shadow_step, EVERY_LANE));
        const real weight = 1.0f / at_least(dot3(offset, offset), 0.25f);
        sum = (shadow){sum.direct + sampled.direct * weight, sum.scattered + sampled.scattered * weight};
        total += weight;
    }
    return (shadow){sum.direct / total, sum.scattered / total};
}

/* An item is a run of texels. */
WK_KERNEL(map_shadows, wk_shadow_map_args, args)
{
    const wk_world *world = args->world;
    const wk_lamp *lamp = &world->lamps[args->lamp];
    GLOBAL float *map = world->shadow_maps + (ptrdiff_t)(lamp->map - 1) * 2 * WK_MAP_TEXELS;
    const int hemisphere = item * WK_MAP_RUN / WK_HEMISPHERE_TEXELS;
    EACH_VECTOR_IN (texel, item * WK_MAP_RUN, (item + 1) * WK_MAP_RUN) {
        const real3 direction = texel_direction(lane_numbers() + texel % WK_HEMISPHERE_TEXELS, hemisphere % 2 != 0);
        const shadow mean = mean_over_ball(world, lamp, args->pairs, hemisphere / 2, direction);
        store(map + texel, mean.direct);
        store(map + WK_MAP_TEXELS + texel, mean.scattered);
    }
}
