/* The motion layer of the gas and the solids: the mean of what each pixel shows, weighted by its opacity and its glow.
 */
#include "passes/marcher.h"
#include "passes/solid_rays.h"

/* x and y, each times the weight, and the weight. */
WK_INLINE real3 weighted_motion(const wk_shot *shot, real3 point, real3 velocity, real weight, whole active)
{
    const real3 moved = screen_motion(&shot->camera, &shot->earlier, point, velocity);
    return choose3(active,
                   times3(make3(moved.x * shot->frame_seconds, moved.y * shot->frame_seconds, splat(1.0f)), weight),
                   zero3());
}

static real3 velocity_of_solids(const wk_shot *shot, const meeting *met, real3 point)
{
    real3 velocity = zero3();
    EACH_DISTINCT (index, met->solid) {
        const wk_surface *surface = &shot->surfaces[index];
        const whole own = met->solid == index;
        real3 sum = plus3(splat3(surface->motion.centre),
                          transformed3(surface->motion.gradient, minus3(point, splat3(surface->shape.centre))));
        if (surface->shape.mesh.speed > 0) {
            sum = plus3(sum, warp_velocity(&surface->shape, choose_whole(own, met->triangle, splat_whole(-1))));
        }
        velocity = choose3(own, sum, velocity);
    }
    return velocity;
}

static real3 motion_along(const wk_shot *shot, const ray *eye, real jitter)
{
    const wk_medium *medium = &shot->medium;
    const meeting met = nearest_solid(shot, eye, splat(NO_HIT), EVERY_LANE, splat_whole(-1), true);
    marcher walk = {.sum.transmittance = splat(1.0f)};
    real3 sum = zero3();
    if (medium->brick_count > 0) {
        walk = start_march(shot, eye, met.distance, jitter);
    }
    while (any_lane(walk.active)) {
        const gathered before = walk.sum;
        const real distance = walk.count * shot->step;
        const real3 point = along3(walk.path.origin, walk.path.direction, distance);
        const place here = locate(medium, point, point, walk.active);
        march_one_step(shot, &walk);
        const real weight = before.transmittance - walk.sum.transmittance +
                            shot->gain * largest3(minus3(walk.sum.emission, before.emission));
        if (any_lane(weight > 0.0f)) {
            const real3 velocity = along3(splat3(shot->camera_velocity), sample3(medium, WK_SWEEP, &here),
                                          splat(1 / medium->sweep_per_speed));
            sum = plus3(sum, weighted_motion(shot, along3(splat3(medium->origin), point, splat(medium->voxel_size)),
                                             velocity, weight, weight > 0.0f));
        }
    }
    const real3 end = along3(eye->origin, eye->direction, only_if(met.solid >= 0, met.distance));
    return plus3(
        sum, weighted_motion(shot, end, velocity_of_solids(shot, &met, end), walk.sum.transmittance, met.solid >= 0));
}

WK_PASS(trace_motion, wk_shot, shot)
{
    EACH_VECTOR_IN (left, 0, shot->width) {
        const whole x = lane_numbers() + left;
        const ray eye = camera_ray(shot, to_real(x) + 0.5f, splat((float)item + 0.5f));
        const real3 sum = motion_along(shot, &eye, pixel_jitter(x, splat_whole(item)));
        for (int lane = 0; lane < wk_min(WK_LANES, shot->width - left); lane++) {
            get_lane(shot->layers[WK_MOTION_LAYER] + 3 * (left + lane + (ptrdiff_t)shot->width * item),
                     mean_motion(sum), lane);
        }
    }
}
