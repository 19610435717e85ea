/* Rays through media that move while the shutter is open, and through several that overlap. */
#ifndef WK_LIGHT_MEDIA_MIXTURE_H
#define WK_LIGHT_MEDIA_MIXTURE_H

#include "geometry/mesh_calls.h"
#include "light/media/rays.h"

/* When a ray sees the gas: at the frame's own time, or if `blurred` so far through the subframe, from 0 to 1. */
typedef struct instant {
    bool blurred;
    real share;
} instant;

#define AT_FRAME_TIME ((instant){false, splat(0.0f)})

WK_INLINE ray displacement_of(const wk_world *world, SHARED const float (*warp)[3], const ray *eye)
{
    return (ray){plus3(splat3(warp[3]), combined3(warp, minus3(eye->origin, splat3(world->camera.position)))),
                 combined3(warp, eye->direction)};
}

/* In the medium's voxels. Its length is still that of the ray in the world. */
WK_INLINE ray path_at(const wk_world *world, const wk_medium *medium, const ray *eye, instant when)
{
    if (!when.blurred) {
        return into_medium(medium, eye);
    }
    const ray first = displacement_of(world, medium->warps[0], eye);
    const ray last = displacement_of(world, medium->warps[1], eye);
    const ray warped = {plus3(eye->origin, blend3(first.origin, last.origin, when.share)),
                        plus3(eye->direction, blend3(first.direction, last.direction, when.share))};
    return into_medium(medium, &warped);
}

WK_INLINE interval span_at(const wk_medium *medium, const ray *path, real far, instant when)
{
    const real3 reach = when.blurred ? splat3(medium->sweep.reach) : zero3();
    return inside_box(path, minus3(splat3(medium->low), reach), plus3(splat3(medium->high), reach), far);
}

WK_INLINE real swept_sample(const wk_sweep_grid *grid, int channel, integer cell, real3 share)
{
    return trilinear(grid->cells + (ptrdiff_t)channel * grid->slices * wk_sweep_cells(grid), grid->counts[0],
                     grid->counts[1], cell, share);
}

WK_INLINE integer is_in_box(const wk_medium *medium, real3 point)
{
    return (largest3(minus3(splat3(medium->low), point)) <= 0.0f) &
           (largest3(minus3(point, splat3(medium->high))) < 0.0f);
}

/* Where the gas that is at a point at that instant was at the frame's time: a semi-Lagrangian step, as in Kim and Ko,
 * "Eulerian Motion Blur" (2007). `density` is how much denser it is now. */
WK_INLINE brick_point locate_at(const wk_world *world, const wk_medium *medium, real3 point, real3 inverse,
                                integer active, instant when, real *density)
{
    const wk_sweep_grid *grid = &medium->sweep;
    *density = splat(1.0f);
    if (!when.blurred || grid->cells == NULL) {
        return locate(medium, point, inverse, active);
    }
    const real time = world->subframe[0] + when.share * (world->subframe[1] - world->subframe[0]);
    real3 at = times3(minus3(point, splat3(grid->low)), splat(1.0f / grid->side));
    at = make3(clamped(at.x, 0.0f, (float)grid->counts[0] - 1.01f), clamped(at.y, 0.0f, (float)grid->counts[1] - 1.01f),
               clamped(at.z, 0.0f, (float)grid->counts[2] - 1.01f));
    const integer slice = truncated(clamped((time + 0.5f) * (float)grid->slices, 0.0f, (float)grid->slices - 0.5f));
    const integer cell =
        truncated(at.x) +
        grid->counts[0] * (truncated(at.y) + grid->counts[1] * (truncated(at.z) + grid->counts[2] * slice));
    const real3 share = fraction3(at);
    const real mass = swept_sample(grid, WK_SWEPT_MASS, cell, share);
    const integer reached = active & (mass > 0.0f);
    brick_point here = {NO_LANE, splat_integer(wk_brick_node(0, 0, 0)), zero3(), splat(0.0f), zero3()};
    if (any_lane(reached)) {
        const real3 momentum = make3(swept_sample(grid, 0, cell, share), swept_sample(grid, 1, cell, share),
                                     swept_sample(grid, 2, cell, share));
        *density = swept_sample(grid, WK_SWEPT_DENSITY, cell, share) / at_least(mass, 1e-30f);
        point = along3(point, momentum, -time / at_least(mass, 1e-30f));
        here = locate(medium, point, inverse, reached & is_in_box(medium, point));
    }
    here.clear = only_if(inverted(reached), to_cell_exit(at, splat_integer(1), inverse) * grid->side);
    return here;
}

/* A ray takes each of several media at that one's own steps, as it would if the medium were alone, and holds each
 * sample for the length of its step. The media's sum is then constant up to the nearest end of a step. */
typedef struct medium_step {
    real end; /* metres along the ray; NO_HIT once the medium is passed */
    brick_point here;
    real density;
    real3 point, direction, inverse; /* of the sample, in the medium's voxels */
} medium_step;

/* The one that holds the point `from` metres along. `step` is in voxels. */
WK_INLINE medium_step step_at(const wk_world *world, const wk_medium *medium, const ray *world_ray, real from,
                              float step, real jitter, integer active, instant when)
{
    const ray path = path_at(world, medium, world_ray, when);
    const interval voxels = span_at(medium, &path, splat(NO_HIT), when);
    const interval span = {voxels.near * medium->voxel_size, voxels.far * medium->voxel_size};
    const integer ahead = (span.near < span.far) & (from < span.far);
    const integer inside = active & ahead & (from >= span.near);
    medium_step next;
    next.end = choose(ahead, span.near, splat(NO_HIT));
    next.here = (brick_point){NO_LANE, splat_integer(wk_brick_node(0, 0, 0)), zero3(), splat(0.0f), zero3()};
    next.density = splat(1.0f);
    next.point = next.inverse = next.direction = path.direction;
    if (!any_lane(inside)) {
        return next;
    }
    const float metres = step * medium->voxel_size;
    real count = to_real(floored(at_most(from / metres, 2e9f) - jitter + 0.5f));
    count += only_if((count + jitter + 0.5f) * metres <= from, splat(1.0f));
    next.point = along3(path.origin, path.direction, only_if(inside, (count + jitter) * step));
    next.inverse = inverse3(path.direction);
    next.here = locate_at(world, medium, next.point, next.inverse, inside, when, &next.density);
    count += only_if(inverted(next.here.filled), to_real(truncated(clamped(next.here.clear / step, 0.0f, 1e6f))));
    next.end = choose(inside, minimum((count + jitter + 0.5f) * metres, span.far), next.end);
    return next;
}

/* Far from a ray's origin, a step may be too short for a float to show. */
WK_INLINE real surely_past(real from, real end)
{
    return maximum(end, from * 1.0000003f + 1e-12f);
}

/* A mask has a bit for each medium that may lie ahead. Past the first 32, they share bits. */
#define EVERY_MEDIUM 0xffffffffU
#define BIT_OF_MEDIUM(index) (1U << ((index)&31))

/* The albedo of all the media at a point of one of them, which has that extinction per voxel there. */
WK_INLINE real3 mixed_albedo(const wk_world *world, int known, real3 point, real extinction, integer active)
{
    real total = extinction / world->media[known].voxel_size;
    real3 sum = times3(splat3(world->media[known].albedo), total);
    for (int index = 0; index < world->media_count; index++) {
        const wk_medium *medium = &world->media[index];
        const ray world_ray = {point, point};
        const real3 at = into_medium(medium, &world_ray).origin;
        const integer inside = active & is_in_box(medium, at);
        if (index != known && any_lane(inside)) {
            const brick_point here = locate(medium, at, at, inside);
            const real more = only_if(here.filled, sample(medium, WK_EXTINCTION, &here) / medium->voxel_size);
            sum = along3(sum, splat3(medium->albedo), more);
            total += more;
        }
    }
    return times3(sum, 1.0f / at_least(total, 1e-30f));
}

/* Integrals over the optical depth of a ray, with the albedo as it is at each point. */
typedef struct albedo_sums {
    real depth;
    real3 albedo, squares;
    real3 diffusion; /* of diffusion_rate */
} albedo_sums;

/* Adds one medium's part of the depth. The steps are those of medium_depth. */
WK_INLINE void sum_albedos_in(const wk_world *world, int index, const ray *world_ray, real far, integer active,
                              albedo_sums *sums)
{
    const float growth = 1.0f / 40.0f;
    const wk_medium *medium = &world->media[index];
    const ray path = into_medium(medium, world_ray);
    const interval span = span_at(medium, &path, far * (1.0f / medium->voxel_size), AT_FRAME_TIME);
    const real3 inverse = inverse3(path.direction);
    real from = span.near;
    for (int taken = 1;; taken++) {
        const real to =
            minimum(span.near + world->shadow_step * (float)taken * (1.0f + growth * (float)taken), span.far);
        const real distance = 0.5f * (from + to);
        active &= (from < to) & (sums->depth < OPAQUE_DEPTH);
        if (!any_lane(active)) {
            return;
        }
        const brick_point here = locate(medium, along3(path.origin, path.direction, distance), inverse, active);
        const real extinction =
            any_lane(here.filled) ? only_if(here.filled, sample(medium, WK_EXTINCTION, &here)) : splat(0.0f);
        const integer smoky = extinction > 0.0f;
        if (any_lane(smoky)) {
            const real3 point =
                along3(world_ray->origin, world_ray->direction, only_if(smoky, distance * medium->voxel_size));
            const real more = only_if(smoky, minimum(extinction * (to - from), OPAQUE_DEPTH - sums->depth));
            const real3 albedo = mixed_albedo(world, index, point, extinction, smoky);
            sums->depth += more;
            sums->albedo = along3(sums->albedo, albedo, more);
            sums->squares = along3(sums->squares, product3(albedo, albedo), more);
            sums->diffusion = along3(sums->diffusion, diffusion_rate(albedo), more);
        }
        from = to;
    }
}

WK_SELDOM albedo_sums sum_albedos(const wk_world *world, const ray *world_ray, real far, integer active)
{
    albedo_sums sums = {splat(0.0f), zero3(), zero3(), zero3()};
    for (int index = 0; index < world->media_count; index++) {
        sum_albedos_in(world, index, world_ray, far, active, &sums);
    }
    return sums;
}

/* What sky_visibility is to one medium. */
WK_SELDOM real3 mixed_sky_visibility(const wk_world *world, real3 point, integer active)
{
    real3 sum = zero3();
    for (int index = 0; index < 8; index++) {
        const ray outward = {point, sky_direction(index)};
        real3 depth = zero3();
        if (world->opacity.cells != NULL) {
            depth = times3(diffusion_rate(splat3(world->medium.albedo)),
                           dense_depth(&world->opacity, &outward, splat(NO_HIT), active));
        }
        sum = plus3(sum, transmittance3(plus3(depth, sum_albedos(world, &outward, splat(NO_HIT), active).diffusion)));
    }
    return times3(sum, splat(1.0f / 8.0f));
}

/* The smoke counts as two layers that have the same two moments of the albedo: one that scatters, and a black one,
 * which no scattered light passes. This is the albedo that gives the same in lamp_transmittance. */
WK_INLINE real two_layer_albedo(real depth, real albedos, real squares)
{
    const real albedo = squares / at_least(albedos, 1e-20f);
    const real pale = minimum(albedos / at_least(albedo, 1e-20f), depth);
    const real scattered = exponential(0.75f * (pale - depth)) * (1.0f - exponential(-0.75f * pale));
    return choose(depth > 0.01f, albedo * scattered / at_least(1.0f - exponential(-0.75f * depth), 1e-3f),
                  albedos / at_least(depth, 1e-20f));
}

WK_SELDOM real3 mean_shadow_albedo(const wk_world *world, const ray *world_ray, real far, integer active)
{
    const albedo_sums sums = sum_albedos(world, world_ray, far, active);
    const real3 shadow_albedo = make3(two_layer_albedo(sums.depth, sums.albedo.x, sums.squares.x),
                                      two_layer_albedo(sums.depth, sums.albedo.y, sums.squares.y),
                                      two_layer_albedo(sums.depth, sums.albedo.z, sums.squares.z));
    return choose3(sums.depth > 0.0f, shadow_albedo, splat3(world->medium.shadow_albedo));
}

/* The `shadow_albedo` of the smoke along a ray. */
WK_INLINE real3 shadow_albedo_along(const wk_world *world, const ray *world_ray, real far, integer active)
{
    return world->media_count > 0 && !world->scatters_photons ? mean_shadow_albedo(world, world_ray, far, active)
                                                              : splat3(world->medium.shadow_albedo);
}

#endif
