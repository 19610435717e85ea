/* The light that reaches `lit` particles. */
#include "light/lamps/shadows.h"
#include "light/photons/clusters.h"
#include "render/raster/args.h"

#define THROUGH_A_FACET 0.3f /* the share of the light on its back that shows */
#define WHITEST 0.85f        /* for the light that soaks through a cloud; at 1 the sky would never be shaded */

typedef struct shading_points {
    real3 position, normal, albedo;
    real radius;
} shading_points;

static shading_points sitters_from(const wk_particle_light_args *lighting, int first)
{
    shading_points who = {0};
    WK_EACH_LANE (lane) {
        const int index = wk_min(first + lane, lighting->count - 1);
        set_lane(&who.position, lane, lighting->particles[index].position);
        set_lane(&who.albedo, lane, lighting->particles[index].color);
        LANE(who.radius, lane) = lighting->particles[index].size / 2;
        if (lighting->style_data != NULL) {
            set_lane(&who.normal, lane, lighting->style_data[index].normal);
        }
    }
    who.albedo = make3(at_most(who.albedo.x, WHITEST), at_most(who.albedo.y, WHITEST), at_most(who.albedo.z, WHITEST));
    const real facing = dot3(who.normal, sight_line(&lighting->shot->stage.camera, who.position));
    who.normal = times3(who.normal, choose(facing > 0.0f, splat(-1.0f), splat(1.0f)));
    return who;
}

typedef struct received_light {
    real3 even, direct, toward;
} received_light;

/* `toward` is shorter than 1 if the light comes from many sides. */
static void receive(const wk_particle_light_args *lighting, const shading_points *who, real3 light, real3 toward,
                    received_light *sum)
{
    if (lighting->system->draw.style == WK_SURFACE_STYLE) {
        const real cosine = dot3(who->normal, toward);
        sum->even = along3(sum->even, light,
                           maximum(cosine, -THROUGH_A_FACET * cosine) + 0.25f * at_least(1.0f - length3(toward), 0.0f));
    } else {
        sum->direct = plus3(sum->direct, light);
        sum->toward = along3(sum->toward, toward, sum3(light));
    }
}

static void light_vector(const wk_particle_light_args *lighting, int first)
{
    const wk_shot *shot = lighting->shot;
    const shading_points who = sitters_from(lighting, first);
    const integer all = EVERY_LANE;
    /* Rays start outside the particle's own share of the opacity grid. */
    const real clear =
        lighting->system->draw.shadows ? at_least(0.8f * who.radius, shot->stage.opacity.cell_size) : splat(0.0f);
    real3 open = make3(splat(1.0f), splat(1.0f), splat(1.0f));
    if (shot->stage.medium.brick_count > 0 || shot->stage.opacity.cells != NULL) {
        open = sky_share(&shot->stage, who.position, clear, who.albedo, all);
    }
    received_light sum = {.even = product3(splat3(shot->stage.ambient), open)};
    for (const wk_lamp *lamp = shot->stage.lamps; lamp < shot->stage.lamps + shot->stage.lamp_count; lamp++) {
        light_sample light = light_from(&shot->stage, lamp, who.position, all, -1);
        light.toward.origin = along3(who.position, light.toward.direction, clear);
        light.distance -= clear;
        const real3 passed = lamp_through_smoke(&shot->stage, lamp, &light, who.albedo, light.strength > 0.0f, false);
        const real3 arriving = times3(product3(splat3(lamp->intensity), passed), light.strength * (1.0f / WK_PI_F));
        receive(lighting, &who, arriving, light.toward.direction, &sum);
    }
    receivers places = {.at = {.point = who.position, .convex = splat_integer(-1)},
                        .active = all,
                        .fineness = {0.12f, 0.04f},
                        .clear = clear};
    for (int kind = 0; kind < WK_EMITTER_KINDS; kind++) {
        /* The lamps' bounced light comes from all around, so it is shaded as the sky's is. */
        places.unshaded = kind == WK_FROM_LAMPS;
        incoming_light found = {0};
        gather_clusters(&shot->stage, &shot->stage.clusters[kind], &places, &found);
        const real3 light = places.unshaded ? product3(found.light, open) : found.light;
        receive(lighting, &who, times3(light, splat(1.0f / WK_PI_F)),
                times3(found.toward, 1.0f / at_least(sum3(found.light), 1e-30f)), &sum);
    }
    sum.toward = times3(sum.toward, 1.0f / at_least(sum3(sum.direct), 1e-20f));
    for (int lane = 0; lane < wk_min(WK_LANES, lighting->count - first); lane++) {
        get_lane(lighting->received[first + lane].even, sum.even, lane);
        get_lane(lighting->received[first + lane].direct, sum.direct, lane);
        get_lane(lighting->received[first + lane].toward, sum.toward, lane);
    }
}

WK_KERNEL(light_particles, wk_particle_light_args, lighting)
{
    EACH_VECTOR_IN (first, item * WK_BATCH, BATCH_END(lighting->count)) {
        light_vector(lighting, first);
    }
}
