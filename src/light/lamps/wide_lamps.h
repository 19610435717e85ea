/* The parts of area lights and environments. They are many and their shadows soft, so their rays take long steps. */
#ifndef WK_LIGHT_LAMPS_WIDE_LAMPS_H
#define WK_LIGHT_LAMPS_WIDE_LAMPS_H

#include "light/lamps/shadows.h"

#define EACH_WIDE_LAMP(lamp, world) \
    for (const wk_lamp *lamp = (world)->lamps + (world)->sharp_count; lamp < (world)->lamps + (world)->lamp_count; \
         lamp++)

/* What gets through the smoke, times the lamp's intensity. `albedo` is 0 where photons bring the scattered light. */
WK_SELDOM real3 wide_lamp_through_smoke(const wk_world *world, const wk_lamp *lamp, const light_sample *light,
                                        real3 albedo, integer active)
{
    real depth = splat(0.0f);
    if (world->medium.brick_count > 0) {
        const real most = at_most(7.0f / square_root(at_least(1.0f - largest3(albedo), 1e-6f)), OPAQUE_DEPTH);
        depth = smoke_depth_up_to(world, &light->toward, light->distance, world->shadow_step, most, active);
    }
    if (world->opacity.cells != NULL) {
        depth += dense_depth(&world->opacity, &light->toward, light->distance, active);
    }
    return product3(splat3(lamp->intensity), lamp->is_sun ? transmittance3(times3(diffusion_rate(albedo), depth))
                                                          : lamp_transmittance(shadow_behind(depth), albedo));
}

#endif
