/* The motion layer of the gas and the solids: the mean of what each pixel shows, weighted by its opacity and its glow.
 */
#include "light/solids/rays.h"
#include "render/volume/marcher.h"

/* x and y, each times the weight, and the weight. */
WK_INLINE real3 weighted_motion(const wk_shot *shot, real3 point, real3 velocity, real weight, integer active)
{
    const real3 moved = screen_motion(&shot->stage.camera, &shot->earlier, point, velocity);
    return choose3(active,
                   times3(make3(moved.x * shot->frame_seconds, moved.y * shot->frame_seconds, splat(1.0f)), weight),
                   zero3());
}

static real3 velocity_of_solids(const wk_shot *shot, const ray_hit *met, real3 point)
{
    real3 velocity = zero3();
    EACH_DISTINCT (index, met->solid) {
        const wk_surface *surface = &shot->stage.surfaces[index];
        const integer own = met->solid == index;
        real3 sum = plus3(splat3(surface->motion.centre),
                          transformed3(surface->motion.gradient, minus3(point, splat3(surface->shape.centre))));
        if (surface->shape.mesh.speed > 0) {
            sum = plus3(sum, warp_velocity(&surface->shape, choose_integer(own, met->triangle, splat_integer(-1))));
        }
        velocity = choose3(own, sum, velocity);
    }
    return velocity;
}

/* The next step's part of the mean. */
static real3 motion_of_step(const wk_shot *shot, marcher *walk)
{
    const wk_medium *medium = &shot->stage.medium;
    const march_result before = walk->sum;
    real3 point;
    real3 velocity;
    if (shot->stage.media_count > 0) {
        const real from = walk->count;
        const coefficients gas = march_one_segment(shot, walk, NO_HIT, AT_FRAME_TIME, true);
        point = along3(walk->path.origin, walk->path.direction, only_if(gas.mass > 0.0f, 0.5f * (from + gas.end)));
        velocity = times3(gas.momentum, 1.0f / at_least(gas.mass, 1e-30f));
    } else {
        const real3 voxel = along3(walk->path.origin, walk->path.direction, walk->count * shot->step);
        const place here = locate(medium, voxel, voxel, walk->active);
        march_to(shot, walk, (walk->count + 0.5f) * shot->step, AT_FRAME_TIME);
        point = along3(splat3(medium->origin), voxel, splat(medium->voxel_size));
        velocity = any_lane(here.filled) ? velocity_of_gas(shot, medium, &here, voxel) : zero3();
    }
    const real weight = before.transmittance - walk->sum.transmittance +
                        shot->gain * largest3(minus3(walk->sum.emission, before.emission));
    return any_lane(weight > 0.0f) ? weighted_motion(shot, point, velocity, weight, weight > 0.0f) : zero3();
}

static real3 motion_along(const wk_shot *shot, const ray *eye, real jitter)
{
    const ray_hit met = nearest_solid(&shot->stage, eye, splat(NO_HIT), EVERY_LANE, splat_integer(-1), true);
    marcher walk = {.sum.transmittance = splat(1.0f)};
    real3 sum = zero3();
    if (shot->stage.medium.brick_count > 0) {
        walk = start_march(shot, eye, met.distance, jitter, AT_FRAME_TIME);
    }
    while (any_lane(walk.active)) {
        sum = plus3(sum, motion_of_step(shot, &walk));
    }
    const real3 end = along3(eye->origin, eye->direction, only_if(met.solid >= 0, met.distance));
    return plus3(
        sum, weighted_motion(shot, end, velocity_of_solids(shot, &met, end), walk.sum.transmittance, met.solid >= 0));
}

WK_KERNEL(trace_motion, wk_shot, shot)
{
    EACH_VECTOR_IN (left, 0, shot->width) {
        const integer x = lane_numbers() + left;
        const ray eye = camera_ray(shot, to_real(x) + 0.5f, splat((float)item + 0.5f));
        const real3 sum = motion_along(shot, &eye, pixel_jitter(x, splat_integer(item)));
        for (int lane = 0; lane < wk_min(WK_LANES, shot->width - left); lane++) {
            get_lane(shot->layers[WK_MOTION_LAYER] + 3 * (left + lane + (ptrdiff_t)shot->width * item),
                     mean_motion(sum), lane);
        }
    }
}
