/* Rays through the fire and smoke. */
#ifndef WK_LIGHT_MEDIA_RAYS_H
#define WK_LIGHT_MEDIA_RAYS_H

#include "light/rays.h"

#define OPAQUE_DEPTH 24.0f /* an optical depth past which not even scattered light counts */

WK_INLINE ray into_medium(const wk_medium *medium, const ray *world_ray)
{
    return (ray){times3(minus3(world_ray->origin, splat3(medium->origin)), splat(1.0f / medium->voxel_size)),
                 world_ray->direction};
}

/* A point in the medium. */
typedef struct brick_point {
    integer filled; /* whether there may be anything there */
    integer node;
    real3 share;
    real clear; /* if not, how far the ray goes before there may */
    real3 point;
} brick_point;

WK_INLINE real to_cell_wall(real at, integer side, real inverse)
{
    return (to_real((truncated(at) & ~(side - 1)) + integer_if(inverse > 0.0f, side)) - at) * inverse;
}

/* How far a ray goes within its cube of a grid. `side` is a power of 2. */
WK_INLINE real to_cell_exit(real3 at, integer side, real3 inverse)
{
    return minimum(minimum(to_cell_wall(at.x, side, inverse.x), to_cell_wall(at.y, side, inverse.y)),
                   to_cell_wall(at.z, side, inverse.z));
}

WK_INLINE real to_leap_wall(real at, integer side, real inverse)
{
    return (to_real((truncated(at) & -WK_LEAP_SIDE) + choose_integer(inverse > 0.0f, side, WK_LEAP_SIDE - side)) - at) *
           inverse;
}

/* How far a ray goes within the largest empty cube that an entry of the leap grid has ahead of it. */
WK_INLINE real to_leap_exit(real3 at, integer entry, real3 inverse)
{
    const integer bits =
        entry >> (integer_if(inverse.x > 0.0f, 1) + integer_if(inverse.y > 0.0f, 2) + integer_if(inverse.z > 0.0f, 4));
    const integer side = WK_LEAP_SIDE * (1 + (bits >> 8 & 1) + (bits >> 15 & 2) + (bits >> 22 & 4));
    return minimum(minimum(to_leap_wall(at.x, side, inverse.x), to_leap_wall(at.y, side, inverse.y)),
                   to_leap_wall(at.z, side, inverse.z));
}

WK_INLINE brick_point locate(const wk_medium *medium, real3 point, real3 inverse, integer active)
{
    const wk_leap_grid *leaps = &medium->leaps;
    point = make3(clamped(point.x, 0.0f, medium->high[0]), clamped(point.y, 0.0f, medium->high[1]),
                  clamped(point.z, 0.0f, medium->high[2]));
    integer x = truncated(point.x);
    integer y = truncated(point.y);
    integer z = truncated(point.z);
    integer entry;
    integer brick;
    if (leaps->entries != NULL) {
        entry = gather_integer(leaps->entries, (x >> 2) + leaps->counts[0] * ((y >> 2) + leaps->counts[1] * (z >> 2)));
        brick = integer_if((entry & 1) == 0, entry >> 8);
    } else {
        entry = gather_integer(medium->blocks,
                               (x >> 6) + medium->block_counts[0] * ((y >> 6) + medium->block_counts[1] * (z >> 6)));
        brick = gather_integer(medium->pages, entry + (x >> 3 & 7) + (y & 56) + ((z & 56) << 3));
    }
    brick_point here = {
        .filled = active & (brick != 0),
        .node = brick * WK_BRICK_PITCH + wk_brick_node(0, 0, 0) + (x & 7) +
                WK_BRICK_SIDE * ((y & 7) + WK_BRICK_SIDE * (z & 7)),
        .share = fraction3(point),
        .point = point,
    };
    if (any_lane(active & inverted(here.filled))) {
        here.clear =
            leaps->entries != NULL
                ? to_leap_exit(point, entry, inverse)
                : to_cell_exit(point, choose_integer(entry != 0, splat_integer(8), splat_integer(64)), inverse);
    }
    return here;
}

WK_INLINE real linear_at(GLOBAL const float *nodes, integer node, real share)
{
    const real_pair pair = gather_pair(nodes, node);
    return blend(pair.low, pair.high, share);
}

/* In a dense grid whose planes have `rows` of `row` floats. */
WK_INLINE real trilinear(GLOBAL const float *low, int row, int rows, integer node, real3 share)
{
    GLOBAL const float *high = low + (ptrdiff_t)row * rows;
    return blend(blend(linear_at(low, node, share.x), linear_at(low + row, node, share.x), share.y),
                 blend(linear_at(high, node, share.x), linear_at(high + row, node, share.x), share.y), share.z);
}

WK_INLINE real sample(const wk_medium *medium, int channel, const brick_point *here)
{
    return trilinear(medium->channels[channel], WK_BRICK_SIDE, WK_BRICK_SIDE, here->node, here->share);
}

WK_INLINE real3 sample3(const wk_medium *medium, int channel, const brick_point *here)
{
    return make3(sample(medium, channel, here), sample(medium, channel + 1, here), sample(medium, channel + 2, here));
}

/* A quadratic B-spline over 27 nodes. What the camera sees is read this way: straight lines between nodes would show
 * the voxels in every sharp edge. */
typedef struct spline {
    integer node; /* the first of the 27 */
    real3 x, y, z;
} spline;

WK_INLINE spline spline_at(const brick_point *here)
{
    integer x = here->share.x < 0.5f;
    integer y = here->share.y < 0.5f;
    integer z = here->share.z < 0.5f;
    return (spline){here->node - integer_if(x, 1) - integer_if(y, WK_BRICK_SIDE) -
                        integer_if(z, WK_BRICK_SIDE * WK_BRICK_SIDE),
                    spline_weights(here->share.x + choose(x, splat(0.5f), splat(-0.5f))),
                    spline_weights(here->share.y + choose(y, splat(0.5f), splat(-0.5f))),
                    spline_weights(here->share.z + choose(z, splat(0.5f), splat(-0.5f)))};
}

WK_INLINE real smooth_row(GLOBAL const float *nodes, const spline *at)
{
    real row[3];
    gather_three(nodes, at->node, row);
    return dot3(make3(row[0], row[1], row[2]), at->x);
}

WK_INLINE real smooth_plane(GLOBAL const float *nodes, int row, const spline *at)
{
    GLOBAL const float *middle = nodes + row;
    return dot3(make3(smooth_row(nodes, at), smooth_row(middle, at), smooth_row(middle + row, at)), at->y);
}

static inline real smooth_sample(const wk_medium *medium, int channel, const spline *at)
{
    const ptrdiff_t plane = (ptrdiff_t)WK_BRICK_SIDE * WK_BRICK_SIDE;
    GLOBAL const float *nodes = medium->channels[channel];
    return dot3(make3(smooth_plane(nodes, WK_BRICK_SIDE, at), smooth_plane(nodes + plane, WK_BRICK_SIDE, at),
                      smooth_plane(nodes + 2 * plane, WK_BRICK_SIDE, at)),
                at->z);
}

typedef struct sloped {
    real value;
    real3 slope;
} sloped;

/* The slopes of spline_weights, from those weights. */
WK_INLINE real3 spline_slopes(real3 weights)
{
    const real share = 0.5f + weights.z - weights.x;
    return make3(share - 1.0f, 1.0f - 2.0f * share, share);
}

WK_INLINE sloped smooth_slope(GLOBAL const float *nodes, const spline *at)
{
    const real3 slopes[3] = {spline_slopes(at->x), spline_slopes(at->y), spline_slopes(at->z)};
    real planes[3][3]; /* the value, and its slopes along x and y */
    UNROLLED
    for (int z = 0; z < 3; z++) {
        real rows[2][3];
        UNROLLED
        for (int y = 0; y < 3; y++) {
            real row[3];
            gather_three(nodes + (ptrdiff_t)WK_BRICK_SIDE * (y + WK_BRICK_SIDE * z), at->node, row);
            rows[0][y] = dot3(make3(row[0], row[1], row[2]), at->x);
            rows[1][y] = dot3(make3(row[0], row[1], row[2]), slopes[0]);
        }
        planes[0][z] = dot3(make3(rows[0][0], rows[0][1], rows[0][2]), at->y);
        planes[1][z] = dot3(make3(rows[1][0], rows[1][1], rows[1][2]), at->y);
        planes[2][z] = dot3(make3(rows[0][0], rows[0][1], rows[0][2]), slopes[1]);
    }
    const real3 values = make3(planes[0][0], planes[0][1], planes[0][2]);
    return (sloped){dot3(values, at->z),
                    make3(dot3(make3(planes[1][0], planes[1][1], planes[1][2]), at->z),
                          dot3(make3(planes[2][0], planes[2][1], planes[2][2]), at->z), dot3(values, slopes[2]))};
}

static inline real dense_depth(const wk_opacity_grid *opacity, const ray *world_ray, real far, integer active)
{
    SHARED const int *counts = opacity->counts;
    const float last[3] = {(float)counts[0] - 1.001f, (float)counts[1] - 1.001f, (float)counts[2] - 1.001f};
    const ray path = {times3(minus3(world_ray->origin, splat3(opacity->origin)), splat(1.0f / opacity->cell_size)),
                      world_ray->direction};
    const interval span = inside_box(&path, zero3(), splat3(last), far * (1.0f / opacity->cell_size));
    real depth = splat(0.0f);
    /* Whole steps from the ray's own start, so that the box, which changes from frame to frame, does not shift them. */
    for (real distance = to_real(truncated(at_most(span.near + 0.5f, 1e7f))) + 0.5f;; distance += 1.0f) {
        const real length = at_most(span.far - distance + 0.5f, 1.0f);
        active &= (length > 0.0f) & (distance < 8e6f) & (depth < OPAQUE_DEPTH);
        if (!any_lane(active)) {
            return depth;
        }
        real3 at = along3(path.origin, path.direction, distance - 0.5f * (1.0f - length));
        at = make3(clamped(at.x, 0.0f, last[0]), clamped(at.y, 0.0f, last[1]), clamped(at.z, 0.0f, last[2]));
        const integer index = truncated(at.x) + counts[0] * (truncated(at.y) + counts[1] * truncated(at.z));
        depth += only_if(active, trilinear(opacity->cells, counts[0], counts[1], index, fraction3(at)) * length);
    }
}

/* Steps lengthen with the distance from where the ray enters the box, as shadows blur with it. Skipping empty space
 * keeps to the same steps, so tiles leave no marks. The last step is cut to the ray's end, or a lamp would have rings.
 */
static inline real medium_depth(const wk_medium *medium, const ray *world_ray, real far, float first_step, real most,
                                integer active)
{
    const float growth = 1.0f / 40.0f;
    real depth = splat(0.0f);
    if (medium->extinction_per_soot == 0) {
        return depth;
    }
    if (medium->coarse.cells != NULL) {
        return minimum(dense_depth(&medium->coarse, world_ray, far, active), most);
    }
    ray path = into_medium(medium, world_ray);
    interval span = inside_box(&path, splat3(medium->low), splat3(medium->high), far * (1.0f / medium->voxel_size));
    path.origin = along3(path.origin, path.direction, span.near);
    real3 inverse = inverse3(path.direction);
    real count = splat(0.5f);
    for (;;) {
        real distance = first_step * (count * (1.0f + growth * count) + 0.25f * growth);
        real length = first_step * (1.0f + 2.0f * growth * count);
        const real excess = at_least(distance + 0.5f * length - (span.far - span.near), 0.0f);
        distance -= 0.5f * excess;
        length -= excess;
        active &= (length > 1e-4f) & (depth < most);
        if (!any_lane(active)) {
            return minimum(depth, most);
        }
        brick_point here = locate(medium, along3(path.origin, path.direction, distance), inverse, active);
        if (any_lane(here.filled)) {
            depth += only_if(here.filled, sample(medium, WK_EXTINCTION, &here) * length);
        }
        count += 1.0f;
        if (any_lane(active & inverted(here.filled))) {
            real steps = (distance + here.clear) * (4.0f * growth / first_step);
            real beyond = to_real(truncated((square_root(1.0f + steps) - 1.0f) * (0.5f / growth) + 0.5f)) + 0.5f;
            count = choose(here.filled, count, maximum(beyond, count));
        }
    }
}

/* For loops over all the media, whether one or several. */
WK_INLINE const wk_medium *medium_at(const wk_world *world, int index)
{
    return world->media_count > 0 ? &world->media[index] : &world->medium;
}

#define EACH_MEDIUM(index, world) for (int index = 0; (index) == 0 || (index) < (world)->media_count; (index)++)

/* Of all the media, each by its own steps. */
WK_INLINE real smoke_depth_up_to(const wk_world *world, const ray *world_ray, real far, float first_step, real most,
                                 integer active)
{
    real depth = splat(0.0f);
    EACH_MEDIUM (index, world) {
        depth +=
            medium_depth(medium_at(world, index), world_ray, far, first_step, most - depth, active & (depth < most));
    }
    return depth;
}

WK_INLINE real smoke_depth(const wk_world *world, const ray *world_ray, real far, float first_step, integer active)
{
    return smoke_depth_up_to(world, world_ray, far, first_step, splat(OPAQUE_DEPTH), active);
}

WK_INLINE real in_cell(const real_pair rows[4], real3 share)
{
    return blend(blend(blend(rows[0].low, rows[0].high, share.x), blend(rows[1].low, rows[1].high, share.x), share.y),
                 blend(blend(rows[2].low, rows[2].high, share.x), blend(rows[3].low, rows[3].high, share.x), share.y),
                 share.z);
}

/* Within a cell the extinction is a cubic along the ray, which Gauss's two points integrate exactly. */
WK_INLINE real depth_across_cell(const wk_medium *medium, const brick_point *here, real3 direction, real length)
{
    real_pair rows[4];
    UNROLLED
    for (int row = 0; row < 4; row++) {
        const ptrdiff_t offset = (ptrdiff_t)WK_BRICK_SIDE * (row % 2 + WK_BRICK_SIDE * (row / 2));
        rows[row] = gather_pair(medium->channels[WK_EXTINCTION] + offset, here->node);
    }
    return 0.5f * length *
           (in_cell(rows, along3(here->share, direction, 0.21132487f * length)) +
            in_cell(rows, along3(here->share, direction, 0.78867513f * length)));
}

/* The same from cell to cell, as in Amanatides and Woo's traversal (1987). Where one voxel is nearly opaque, any
 * regular steps print bands, and jittered ones a hatch. It stops in the cell where the depth passes `most`, and says in
 * `reached` how many metres it has gone by then. */
static inline real exact_medium_depth(const wk_medium *medium, const ray *world_ray, real far, float most,
                                      integer active, real *reached)
{
    const float overshoot = 0.02f; /* voxels; so that rounding never leaves a ray on a cell's wall */
    real depth = splat(0.0f);
    ray path = into_medium(medium, world_ray);
    const interval span =
        inside_box(&path, splat3(medium->low), splat3(medium->high), far * (1.0f / medium->voxel_size));
    path.origin = along3(path.origin, path.direction, span.near);
    const real3 inverse = inverse3(path.direction);
    const real3 ahead = make3(only_if(inverse.x > 0.0f, splat(1.0f)), only_if(inverse.y > 0.0f, splat(1.0f)),
                              only_if(inverse.z > 0.0f, splat(1.0f)));
    for (real gone = splat(0.0f);;) {
        const real left = span.far - span.near - gone;
        active &= (left > 1e-4f) & (depth < most);
        if (!any_lane(active)) {
            *reached = (span.near + gone) * medium->voxel_size;
            return clamped(depth, 0.0f, OPAQUE_DEPTH);
        }
        const brick_point here = locate(medium, along3(path.origin, path.direction, gone), inverse, active);
        const real3 walls = product3(minus3(ahead, here.share), inverse);
        const real length =
            choose(here.filled, minimum(walls.x, minimum(walls.y, walls.z)), here.clear) + (overshoot + 1e-6f * gone);
        if (any_lane(here.filled)) {
            depth += only_if(here.filled, depth_across_cell(medium, &here, path.direction, minimum(length, left)));
        }
        gone += only_if(active, length);
    }
}

/* The eight directions along the diagonals of a tilted cube, none of which follows an axis. */
WK_INLINE real3 sky_direction(int index)
{
    TABLE float diagonals[4][3] = {{0.41239f, 0.08248f, 0.90726f},
                                   {0.08248f, -0.90726f, 0.41239f},
                                   {-0.57735f, 0.57735f, 0.57735f},
                                   {0.90726f, 0.41239f, -0.08248f}};
    return times3(splat3(diagonals[index / 2]), splat(index % 2 == 0 ? 1.0f : -1.0f));
}

/* The share of the ambient light that arrives. The rays start `clear` metres out. */
static inline real3 sky_visibility(const wk_world *world, real3 point, real clear, real3 albedo, integer active)
{
    /* So deep, a quarter of a per cent of the light is left. */
    const real most = at_most(6.0f / square_root(at_least(1.0f - largest3(albedo), 1e-6f)), OPAQUE_DEPTH);
    real3 sum = zero3();
    for (int index = 0; index < 8; index++) {
        real3 direction = sky_direction(index);
        ray outward = {along3(point, direction, clear), direction};
        real depth = splat(0.0f);
        if (world->medium.brick_count > 0) {
            depth = smoke_depth_up_to(world, &outward, splat(NO_HIT), world->shadow_step, most, active);
        }
        if (world->opacity.cells != NULL) {
            depth += dense_depth(&world->opacity, &outward, splat(NO_HIT), active);
        }
        sum = plus3(sum, transmittance3(times3(diffusion_rate(albedo), depth)));
    }
    return times3(sum, splat(1.0f / 8.0f));
}

#endif
