/* The motion layer of the gas and the solids: the mean of what each pixel shows, weighted by its opacity and its glow.
 */
#include "light/solids/rays.h"
#include "render/volume/marcher.h"

/* x and y, each times the weight, and the weight. */
WK_INLINE real3 weighted_motion(const wk_film *film, real3 point, real3 velocity, real weight, integer active)
{
    const real3 moved = screen_motion(&film->world.camera, &film->earlier, point, velocity);
    return choose3(active,
                   times3(make3(moved.x * film->frame_seconds, moved.y * film->frame_seconds, splat(1.0f)), weight),
                   zero3());
}

static real3 velocity_of_solids(const wk_film *film, const ray_hit *hit, real3 point)
{
    real3 velocity = zero3();
    EACH_DISTINCT (index, hit->solid) {
        const wk_surface *surface = &film->world.surfaces[index];
        const integer on_it = hit->solid == index;
        real3 sum = plus3(splat3(surface->motion.centre),
                          transformed3(surface->motion.gradient, minus3(point, splat3(surface->shape.centre))));
        if (surface->shape.mesh.speed > 0) {
            sum = plus3(sum, warp_velocity(&surface->shape, choose_integer(on_it, hit->triangle, splat_integer(-1))));
        }
        velocity = choose3(on_it, sum, velocity);
    }
    return velocity;
}

/* The next step's part of the mean. */
static real3 motion_of_step(const wk_film *film, marcher *walk)
{
    const wk_medium *medium = &film->world.medium;
    const march_result before = walk->sum;
    real3 point;
    real3 velocity;
    if (film->world.media_count > 0) {
        const real from = walk->count;
        const coefficients gas = march_one_segment(film, walk, NO_HIT, AT_FRAME_TIME, true);
        point = along3(walk->path.origin, walk->path.direction, only_if(gas.mass > 0.0f, 0.5f * (from + gas.end)));
        velocity = times3(gas.momentum, 1.0f / at_least(gas.mass, 1e-30f));
    } else {
        const real3 voxel = along3(walk->path.origin, walk->path.direction, walk->count * film->step);
        const brick_point here = locate(medium, voxel, voxel, walk->active);
        march_to(film, walk, (walk->count + 0.5f) * film->step, AT_FRAME_TIME, true);
        point = along3(splat3(medium->origin), voxel, splat(medium->voxel_size));
        velocity = any_lane(here.filled) ? velocity_of_gas(film, medium, &here, voxel) : zero3();
    }
    const real weight = before.transmittance - walk->sum.transmittance +
                        film->gain * largest3(minus3(walk->sum.emission, before.emission));
    return any_lane(weight > 0.0f) ? weighted_motion(film, point, velocity, weight, weight > 0.0f) : zero3();
}

static real3 motion_along(const wk_film *film, const ray *eye, real jitter)
{
    const ray_hit hit = nearest_solid(&film->world, eye, splat(NO_HIT), EVERY_LANE, splat_integer(-1), true);
    marcher walk = {.sum.transmittance = splat(1.0f)};
    real3 sum = zero3();
    if (film->world.medium.brick_count > 0) {
        walk = start_march(film, eye, hit.distance, jitter, AT_FRAME_TIME);
    }
    while (any_lane(walk.active)) {
        sum = plus3(sum, motion_of_step(film, &walk));
    }
    const real3 end = along3(eye->origin, eye->direction, only_if(hit.solid >= 0, hit.distance));
    return plus3(
        sum, weighted_motion(film, end, velocity_of_solids(film, &hit, end), walk.sum.transmittance, hit.solid >= 0));
}

WK_KERNEL(trace_motion, wk_film, film)
{
    EACH_VECTOR_IN (left, 0, film->width) {
        const integer x = lane_numbers() + left;
        const ray eye = camera_ray(film, to_real(x) + 0.5f, splat((float)item + 0.5f));
        const real3 sum = motion_along(film, &eye, pixel_jitter(x, splat_integer(item)));
        for (int lane = 0; lane < wk_min(WK_LANES, film->width - left); lane++) {
            get_lane(film->layers[WK_MOTION_LAYER] + 3 * (left + lane + (ptrdiff_t)film->width * item),
                     mean_motion(sum), lane);
        }
    }
}
