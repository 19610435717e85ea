/* A few rays through the flow, which holds all the hot air. They find how it bends the view (Stam and Languenou 1996),
 * and how its flames move across the picture. */
#include "fluid/stencil.h"
#include "light/media/rays.h"
#include "render/packets.h"

#define STEP 1.2f /* nodes */

WK_INLINE ptrdiff_t node_count(const wk_hot_air_args *args)
{
    return (ptrdiff_t)args->counts[0] * args->counts[1] * args->counts[2];
}

/* An item is a tile. */
WK_KERNEL(copy_hot_air, wk_hot_air_args, args)
{
    const wk_tile *tile = wk_tile_in_order(args->grid, item);
    EACH_STRIDED (voxel, 0, wk_tile_info_of(tile)->occupied ? WK_VOXELS : 0) {
        ptrdiff_t node = 0;
        bool kept = true;
        for (int axis = 2; axis >= 0; axis--) {
            const int at = tile->at[axis] * WK_SIDE + wk_coordinate(voxel, axis) - args->first[axis];
            kept &= at >= 0 && (at & ((1 << args->shift) - 1)) == 0 && (at >> args->shift) + 2 < args->counts[axis];
            node = node * args->counts[axis] + (at >> args->shift) + 1;
        }
        const float excess = wk_channel(tile, WK_HEAT)[voxel];
        if (kept) {
            args->nodes[node] = excess / (excess + args->air_k);
            EACH_AXIS (axis) {
                args->nodes[node + (axis + 1) * node_count(args)] = wk_channel(tile, WK_VELOCITY + axis)[voxel];
            }
        }
    }
}

typedef struct air_sums {
    real3 turn, velocity; /* the first in radians, times how much of it shows */
    real weight, distance;
} air_sums;

WK_INLINE void add_air(const wk_hot_air_args *args, real3 point, real metres, real far, integer active, air_sums *sums)
{
    SHARED const int *counts = args->counts;
    const real3 at =
        make3(clamped(point.x, 0.0f, (float)counts[0] - 1.001f), clamped(point.y, 0.0f, (float)counts[1] - 1.001f),
              clamped(point.z, 0.0f, (float)counts[2] - 1.001f));
    const integer node = truncated(at.x) + counts[0] * (truncated(at.y) + counts[1] * truncated(at.z));
    const real3 share = fraction3(at);
    real_pair rows[4];
    UNROLLED
    for (int row = 0; row < 4; row++) {
        rows[row] = gather_pair(args->nodes + (ptrdiff_t)counts[0] * (row % 2 + counts[1] * (row / 2)), node);
    }
    const real lightness = only_if(active, in_cell(rows, share));
    if (!any_lane(lightness > 0.0f)) {
        return;
    }
    const real none = splat(0.0f);
    const real3 slope = make3(lightness - in_cell(rows, make3(share.x - 1.0f, share.y, share.z)),
                              lightness - in_cell(rows, make3(share.x, share.y - 1.0f, share.z)),
                              lightness - in_cell(rows, make3(share.x, share.y, share.z - 1.0f)));
    /* A turn just before what the ray meets hardly shifts that. */
    const real lever =
        args->film->world.camera.orthographic ? choose(far < NO_HIT, far - metres, metres) : 1.0f - metres / far;
    sums->turn = along3(sums->turn, slope, choose(lightness > 0.0f, -args->refractivity * STEP * lever, none));

    /* Flames are where it is hottest. */
    const real square = lightness * lightness;
    const real weight = square * square * square * square;
    sums->weight += weight;
    sums->distance += only_if(lightness > 0.0f, weight * metres);
    if (args->shutter > 0 && any_lane(lightness > 0.2f)) {
        real velocity[3];
        EACH_AXIS (axis) {
            velocity[axis] = trilinear(args->nodes + (axis + 1) * node_count(args), counts[0], counts[1], node, share) +
                             args->wind[axis];
        }
        sums->velocity =
            along3(sums->velocity, make3(velocity[0], velocity[1], velocity[2]), only_if(lightness > 0.2f, weight));
    }
}

WK_INLINE air_sums march_air(const wk_hot_air_args *args, const ray *eye, real far)
{
    const ray path = {times3(minus3(eye->origin, splat3(args->origin)), splat(1 / args->spacing)), eye->direction};
    const float last[3] = {(float)args->counts[0] - 1, (float)args->counts[1] - 1, (float)args->counts[2] - 1};
    const interval span = inside_box(&path, zero3(), splat3(last), far * (1 / args->spacing));
    air_sums sums = {zero3(), zero3(), splat(1e-12f), splat(0.0f)};
    /* Whole steps from the camera, so that the box, which changes from frame to frame, does not shift them. */
    const real first = to_real(truncated(at_most(span.near * (1 / STEP), 1e7f))) + 1.0f;
    for (int taken = 0;; taken++) {
        const real distance = (first + (float)taken) * STEP;
        const integer active = (distance < span.far) & (span.near < span.far) & (first < 1e6f);
        if (!any_lane(active)) {
            return sums;
        }
        add_air(args, along3(path.origin, path.direction, distance), distance * args->spacing, far, active, &sums);
    }
}

/* An item is a row of the rays. Each passes through the centre of a pixel. */
WK_KERNEL(trace_hot_air, wk_hot_air_args, args)
{
    const wk_film *film = args->film;
    const wk_camera *camera = &film->world.camera;
    EACH_VECTOR_IN (first, 0, args->columns) {
        const integer x = (lane_numbers() + first) * WK_SPARSE_RAYS;
        const integer y = splat_integer(item * WK_SPARSE_RAYS);
        const ray eye = camera_ray(film, to_real(x) + 0.5f, to_real(y) + 0.5f);
        const air_sums sums = march_air(args, &eye, distance_to_solid(film, x, y));
        const real distance = sums.distance / sums.weight;
        const real3 way =
            times3(sums.velocity, args->shutter / sums.weight /
                                      (camera->orthographic ? splat(1.0f) : at_least(distance, WK_NEAREST_DEPTH)));
        const real3 shifts[2] = {across3(sums.turn, eye.direction), across3(way, eye.direction)};
        real numbers[WK_AIR_NUMBERS] = {[WK_AIR_DEPTH] = distance};
        for (int which = 0; which < 4; which++) {
            numbers[which] = dot3(shifts[which / 2], which % 2 == 0 ? splat3(camera->right) : splat3(camera->down)) *
                             (1 / (camera->pixel * camera->pixel));
        }
        for (int lane = 0; lane < wk_min(WK_LANES, args->columns - first); lane++) {
            for (int which = 0; which < WK_AIR_NUMBERS; which++) {
                args->rays[WK_AIR_NUMBERS * (first + lane + (ptrdiff_t)args->columns * item) + which] =
                    LANE(numbers[which], lane);
            }
        }
    }
}
