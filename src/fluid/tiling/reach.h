/* Which tiles a step needs. */
#ifndef WK_FLUID_TILING_REACH_H
#define WK_FLUID_TILING_REACH_H

#include "fluid/args.h"

#define STEPS_BEFORE_RETIRING 4 /* but none for a fine tile, whose gas the flow keeps */
#define SPEED_ALLOWANCE 1.25f   /* the speeds are the last step's, and gas may gain on them */
#define FARTHEST_GROWTH 64.0    /* voxels in a step; gas that would go farther is lost */

/* In voxels from the origin. */
typedef struct region {
    wk_wide low[3], high[3];
} region;

/* The tile that holds the bounds' high faces counts as inside them. */
static inline wk_tile_box tiles_of(const wk_step *step, const region *wanted)
{
    wk_tile_box tiles;
    for (int axis = 0; axis < 3; axis++) {
        bool outside = wanted->low[axis] > step->high[axis] || wanted->high[axis] < step->low[axis];
        tiles.low[axis] = (int32_t)floor(wk_clamp(wanted->low[axis], step->low[axis], step->high[axis])) >> 3;
        tiles.high[axis] = (int32_t)floor(wk_clamp(wanted->high[axis], step->low[axis], step->high[axis])) >> 3;
        tiles.high[axis] = outside ? tiles.low[axis] - 1 : tiles.high[axis];
    }
    return tiles;
}

/* Stretches a region along an axis by the margin, and by a step at any speed from `slowest` to `fastest`. The high
 * side gets one more, since the outermost layer there is open air. */
static inline void stretch(const wk_step *step, region *wanted, int axis, float slowest, float fastest)
{
    float voxels_per_speed = SPEED_ALLOWANCE * step->dt / step->voxel_size;
    wanted->low[axis] += wk_clamp((wk_wide)((slowest + step->wind[axis]) * voxels_per_speed), -FARTHEST_GROWTH, 0) -
                         (wk_wide)step->margin;
    wanted->high[axis] += wk_clamp((wk_wide)((fastest + step->wind[axis]) * voxels_per_speed), 0, FARTHEST_GROWTH) +
                          (wk_wide)step->margin + 1;
}

static inline wk_gas_extent extent_of_gas(const wk_tile *tile)
{
    const wk_tile_info *info = wk_tile_info_of(tile);
    wk_gas_extent gas;
    for (int axis = 0; axis < 3; axis++) {
        gas.low[axis] = tile->at[axis] * WK_SIDE + info->low[axis];
        gas.high[axis] = tile->at[axis] * WK_SIDE + info->high[axis];
        gas.slowest[axis] = info->slowest[axis];
        gas.fastest[axis] = info->fastest[axis];
    }
    return gas;
}

static inline wk_tile_box tiles_around_gas(const wk_step *step, wk_gas_extent gas)
{
    region wanted;
    for (int axis = 0; axis < 3; axis++) {
        wanted.low[axis] = gas.low[axis] + 0.5;
        wanted.high[axis] = gas.high[axis] + 0.5;
        stretch(step, &wanted, axis, gas.slowest[axis], gas.fastest[axis]);
    }
    return tiles_of(step, &wanted);
}

/* In voxels. */
typedef struct capsule {
    wk_vector ends[2];
    wk_wide radius;
} capsule;

/* The piece of a feed that falls in the step; false if none does. */
static inline bool feed_in_step(const wk_step *step, const wk_feed *feed, capsule *piece)
{
    const wk_wide slack = 1e-6 * (wk_wide)step->dt;
    const wk_wide times[2] = {wk_difference(feed->times[0], step->time), wk_difference(feed->times[1], step->time)};
    if (times[1] < -slack || times[0] > (wk_wide)step->dt + slack) {
        return false;
    }
    const wk_vector start = wk_from_floats(feed->ends[0]);
    const wk_vector run = wk_minus(wk_from_floats(feed->ends[1]), start);
    for (int end = 0; end < 2; end++) {
        wk_wide share = wk_clamp((end * (wk_wide)step->dt - times[0]) / (times[1] - times[0]), 0, 1);
        piece->ends[end] = wk_times(wk_along(start, run, share), wk_narrow(step->per_voxel));
    }
    piece->radius = fmax((wk_wide)feed->radius * wk_narrow(step->per_voxel), 1);
    return feed->radius >= 0;
}

static inline wk_tile_box tiles_around_feed(const wk_step *step, const wk_feed *feed)
{
    capsule piece;
    if (!feed_in_step(step, feed, &piece)) {
        return wk_no_tiles();
    }
    region wanted;
    for (int axis = 0; axis < 3; axis++) {
        wanted.low[axis] = fmin(piece.ends[0].v[axis], piece.ends[1].v[axis]) - piece.radius;
        wanted.high[axis] = fmax(piece.ends[0].v[axis], piece.ends[1].v[axis]) + piece.radius;
        stretch(step, &wanted, axis, 0, 0);
    }
    return tiles_of(step, &wanted);
}

#endif
