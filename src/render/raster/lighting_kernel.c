/* The light that reaches `lit` particles. */
#include "light/lamps/wide_lamps.h"
#include "light/photons/clusters.h"
#include "render/raster/args.h"

#define THROUGH_A_FACET 0.3f /* the share of the light on its back that shows */
#define WHITEST 0.85f        /* for the light that scatters through a cloud; at 1 the sky would never be shaded */

typedef struct shading_points {
    real3 position, normal, albedo;
    real radius;
} shading_points;

static shading_points load_shading_points(const wk_setup_args *args, int first)
{
    shading_points points = {0};
    WK_EACH_LANE (lane) {
        const int index = wk_min(first + lane, args->count - 1);
        set_lane(&points.position, lane, args->particles[index].position);
        set_lane(&points.albedo, lane, args->particles[index].color);
        LANE(points.radius, lane) = args->particles[index].size / 2;
        if (args->style_data != NULL) {
            set_lane(&points.normal, lane, args->style_data[index].normal);
        }
    }
    points.albedo =
        make3(at_most(points.albedo.x, WHITEST), at_most(points.albedo.y, WHITEST), at_most(points.albedo.z, WHITEST));
    const real facing = dot3(points.normal, sight_line(&args->film->world.camera, points.position));
    points.normal = times3(points.normal, choose(facing > 0.0f, splat(-1.0f), splat(1.0f)));
    return points;
}

typedef struct received_light {
    real3 even, direct, toward;
} received_light;

/* `toward` is shorter than 1 if the light comes from many sides. */
static void receive(const wk_setup_args *args, const shading_points *points, real3 light, real3 toward,
                    received_light *sum)
{
    if (args->system->draw.style == WK_SURFACE_STYLE) {
        const real cosine = dot3(points->normal, toward);
        sum->even = along3(sum->even, light,
                           maximum(cosine, -THROUGH_A_FACET * cosine) + 0.25f * at_least(1.0f - length3(toward), 0.0f));
    } else {
        sum->direct = plus3(sum->direct, light);
        sum->toward = along3(sum->toward, toward, sum3(light));
    }
}

static void light_vector(const wk_setup_args *args, int first)
{
    const wk_film *film = args->film;
    const shading_points points = load_shading_points(args, first);
    /* Rays start outside the particle's own share of the opacity grid. */
    const real clear =
        args->system->draw.shadows ? at_least(0.8f * points.radius, film->world.opacity.cell_size) : splat(0.0f);
    real3 open = make3(splat(1.0f), splat(1.0f), splat(1.0f));
    if (film->world.medium.brick_count > 0 || film->world.opacity.cells != NULL) {
        open = sky_visibility(&film->world, points.position, clear, points.albedo, EVERY_LANE);
    }
    received_light sum = {.even = product3(splat3(film->world.ambient), open)};
    for (const wk_lamp *lamp = film->world.lamps; lamp < film->world.lamps + film->world.lamp_count; lamp++) {
        light_sample light = sample_lamp(&film->world, lamp, points.position, EVERY_LANE, -1);
        light.toward.origin = along3(points.position, light.toward.direction, clear);
        light.distance -= clear;
        const integer lit = light.strength > 0.0f;
        const real3 passed = lamp >= film->world.lamps + film->world.sharp_count
                                 ? wide_lamp_through_smoke(&film->world, lamp, &light, points.albedo, lit)
                                 : product3(splat3(lamp->intensity),
                                            lamp_through_smoke(&film->world, lamp, &light, points.albedo, lit, false));
        const real3 arriving = times3(passed, light.strength * (1.0f / WK_PI_F));
        if (lamp->solid_angle > 0) {
            sum.even = along3(sum.even, arriving, splat(0.25f));
        } else {
            receive(args, &points, arriving, light.toward.direction, &sum);
        }
    }
    receivers lit = {.at = {.point = points.position, .convex = splat_integer(-1)},
                     .active = EVERY_LANE,
                     .fineness = {0.12f, 0.04f},
                     .clear = clear};
    for (int kind = 0; kind < WK_EMITTER_KINDS; kind++) {
        /* The lamps' bounced light comes from all around, so it is shaded as the sky's is. */
        lit.unshaded = kind == WK_FROM_LAMPS;
        incoming_light found = {0};
        gather_clusters(&film->world, &film->world.clusters[kind], &lit, &found);
        const real3 light = lit.unshaded ? product3(found.light, open) : found.light;
        receive(args, &points, times3(light, splat(1.0f / WK_PI_F)),
                times3(found.toward, 1.0f / at_least(sum3(found.light), 1e-30f)), &sum);
    }
    sum.toward = times3(sum.toward, 1.0f / at_least(sum3(sum.direct), 1e-20f));
    for (int lane = 0; lane < wk_min(WK_LANES, args->count - first); lane++) {
        get_lane(args->received[first + lane].even, sum.even, lane);
        get_lane(args->received[first + lane].direct, sum.direct, lane);
        get_lane(args->received[first + lane].toward, sum.toward, lane);
    }
}

WK_KERNEL(light_particles, wk_setup_args, args)
{
    EACH_VECTOR_IN (first, item * WK_BATCH, BATCH_END(args->count)) {
        light_vector(args, first);
    }
}
