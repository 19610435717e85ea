/* The light that reaches `lit` particles. */
#include "cpu/figure_jobs.h"
#include "cpu/medium_rays.h"
#include "cpu/solid_rays.h"

#define THROUGH_A_FACET 0.3f /* the share of the light on its back that shows */
#define WHITEST 0.85f        /* for the light that soaks through a cloud; at 1 the sky would never be shaded */

typedef struct sitters {
    real3 position, normal, albedo;
    real radius;
} sitters;

WK_INLINE void set_lane(real3 *vectors, int lane, const float *from)
{
    vectors->x[lane] = from[0];
    vectors->y[lane] = from[1];
    vectors->z[lane] = from[2];
}

static sitters sitters_from(const wk_lighting *lighting, int first)
{
    sitters who = {0};
    WK_EACH_LANE (lane) {
        const int index = wk_min(first + lane, lighting->count - 1);
        set_lane(&who.position, lane, lighting->particles[index].position);
        set_lane(&who.albedo, lane, lighting->particles[index].color);
        who.radius[lane] = lighting->particles[index].size / 2;
        if (lighting->traits != NULL) {
            set_lane(&who.normal, lane, lighting->traits[index].normal);
        }
    }
    who.albedo = make3(at_most(who.albedo.x, WHITEST), at_most(who.albedo.y, WHITEST), at_most(who.albedo.z, WHITEST));
    const real facing = dot3(who.normal, sight_line(&lighting->shot->camera, who.position));
    who.normal = times3(who.normal, choose(facing > 0.0f, splat(-1.0f), splat(1.0f)));
    return who;
}

static void light_vector(const wk_lighting *lighting, int first)
{
    const wk_shot *shot = lighting->shot;
    const sitters who = sitters_from(lighting, first);
    const whole all = splat_whole(-1);
    /* Rays start outside the particle's own share of the shade. */
    const real clear =
        lighting->system->draw.shadows ? at_least(0.8f * who.radius, shot->shade.cell_size) : splat(0.0f);
    real3 even = splat3(shot->ambient);
    if (shot->medium.brick_count > 0 || shot->shade.cells != NULL) {
        even = product3(even, sky_share(shot, who.position, clear, who.albedo, all));
    }
    real3 direct = zero3();
    real3 toward = zero3();
    for (const wk_lamp *lamp = shot->lamps; lamp < shot->lamps + shot->lamp_count; lamp++) {
        lamplight light = light_from(shot, lamp, who.position, all, NULL);
        light.toward.origin = along3(who.position, light.toward.direction, clear);
        const real depth =
            optical_depth(shot, &light.toward, light.distance - clear, shot->shadow_step, light.strength > 0.0f);
        const real3 arriving = times3(product3(splat3(lamp->intensity), lamp_transmittance(depth, who.albedo)),
                                      light.strength * (1.0f / KERNEL_PI));
        if (lighting->system->draw.style == WK_SURFACE_STYLE) {
            const real cosine = dot3(who.normal, light.toward.direction);
            even = along3(even, arriving, maximum(cosine, -THROUGH_A_FACET * cosine));
        } else {
            direct = plus3(direct, arriving);
            toward = along3(toward, light.toward.direction, arriving.x + arriving.y + arriving.z);
        }
    }
    toward = times3(toward, 1.0f / at_least(direct.x + direct.y + direct.z, 1e-20f));
    for (int lane = 0; lane < wk_min(WK_LANES, lighting->count - first); lane++) {
        lighting->received[first + lane] = (wk_received){{even.x[lane], even.y[lane], even.z[lane]},
                                                         {direct.x[lane], direct.y[lane], direct.z[lane]},
                                                         {toward.x[lane], toward.y[lane], toward.z[lane]}};
    }
}

void WK_PASS(light_particles)(const void *job, int item, void *scratch)
{
    (void)scratch;
    const wk_lighting *lighting = job;
    for (int first = item * WK_LIT_AT_ONCE; first < wk_min((item + 1) * WK_LIT_AT_ONCE, lighting->count);
         first += WK_LANES) {
        light_vector(lighting, first);
    }
}
