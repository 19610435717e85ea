/* Where advection reads: the end of each voxel's trace, in voxels from the centre of its tile's first. */
#ifndef WK_FLUID_ADVECTION_BACKTRACE_H
#define WK_FLUID_ADVECTION_BACKTRACE_H

#include "fluid/advection/blocks.h"
#include "fluid/advection/interpolation.h"
#include "fluid/flow.h"
#include "fluid/stencil.h"

#define LONGEST_TRACE 4096.0f /* voxels */

typedef SHARED struct centred_velocity {
    float along[3][WK_VOXELS];
    float gains[WK_VOXELS] __attribute__((aligned(16)));
} centred_velocity;

/* Brings the projected velocity back from the faces to the cells' centres. A solid cell's is that of its high face. */
WK_INLINE void centre_velocity(const wk_step *step, const wk_tile *tile, centred_velocity *out)
{
    const extent solved = solved_extent(step, tile);
    const neighborhood faces[3] = {around_in_fire(step, tile, WK_VELOCITY), around_in_fire(step, tile, WK_VELOCITY + 1),
                                   around_in_fire(step, tile, WK_VELOCITY + 2)};
    EACH_VECTOR_BY_PLANE (i) {
        const integer solid = in_solid(tile, i);
        const integer gas = within(&solved, i);
        EACH_AXIS (axis) {
            const real high = beside(&faces[axis], i, axis, 1);
            const real centred = midway(beside(&faces[axis], i, axis, -1), load(faces[axis].own + i), high,
                                        beside(&faces[axis], i, axis, 2));
            store(out->along[axis] + i, choose(solid, high, only_if(gas, centred)));
        }
    }
}

/* Notes what advection must bring somewhere: the gas as it will have swollen, but for what leaves the bounds. */
WK_INLINE void measure_before(const wk_step *step, const wk_tile *tile, int item, centred_velocity *work)
{
    const extent bounds = extent_in_bounds(step, tile);
    const bool occupied = wk_tile_info_of(tile)->occupied;
    EACH_VECTOR_IN (i, 0, occupied ? WK_VOXELS : 0) {
        real gain = at_least(1.0f + load(wk_channel(tile, WK_SWELLING) + i), 0.0f);
        EACH_AXIS (axis) {
            const real run = (load(work->along[axis] + i) + step->wind[axis]) * (step->dt / step->voxel_size);
            const real arrival = to_real(coordinates(i, axis)) + run;
            gain *= clamped((float)bounds.high[axis] - arrival, 0.0f, 1.0f);
            gain *= axis == 2 && step->floor && step->low[2] == 0
                        ? splat(1.0f)
                        : clamped(arrival + 1.0f - (float)bounds.low[axis], 0.0f, 1.0f);
        }
        store(work->gains + i, gain);
        if (step->layout.is_real) {
            store(wk_channel(tile, WK_HEAT) + i, lightness_at(step, tile, i));
        }
    }
    group_barrier();
    EACH_BLOCK_JOB (job, step) {
        *wk_moments_before(step, item, job) =
            occupied ? measure_block(step, tile, job, work->gains, HOLDS_GAINS) : (struct wk_block_moments){0};
    }
}

/* Those in solids or outside the bounds. */
WK_INLINE void clear_closed_voxels(const wk_step *step, const wk_tile *tile)
{
    const extent bounds = extent_in_bounds(step, tile);
    EACH_VECTOR (i) {
        const integer open = within(&bounds, i) & inverted(in_solid(tile, i));
        const int end = any_lane(inverted(open)) ? 3 + wk_scalar_count(&step->layout) : 0;
        for (int index = step->level == WK_FINE_LEVEL ? 3 : 0; index < end; index++) {
            GLOBAL float *values = wk_channel(tile, wk_carried_channel(index)) + i;
            store(values, only_if(open, load(values)));
        }
    }
}

/* Notes where the gas came from. */
WK_INLINE void measure_after(const wk_step *step, const wk_tile *tile, int item, SHARED const float *ends)
{
    clear_closed_voxels(step, tile);
    group_barrier();
    EACH_BLOCK_JOB (job, step) {
        *wk_moments_after(step, item, job) = measure_block(step, tile, job, ends, HOLDS_PLACES);
    }
}

static inline int bundle_channel(const wk_layout *layout, int bundle)
{
    return bundle == 0 ? WK_FIRST_BUNDLE : layout->more_bundles + (bundle - 1) * WK_BUNDLE;
}

/* How many of the bundle's places hold a channel. */
static inline int bundle_width(const wk_layout *layout, int bundle)
{
    return wk_min(3 + wk_scalar_count(layout) - bundle * WK_BUNDLE, WK_BUNDLE);
}

/* What all of a tile's traces share along one axis. */
typedef struct tracing {
    float voxels_per_speed, wind, lowest;
} tracing;

WK_INLINE tracing tracing_of(const wk_step *step, const wk_tile *tile, int axis, float seconds)
{
    return (tracing){seconds / step->voxel_size, step->wind[axis],
                     axis == 2 && step->floor ? (float)(-tile->at[2] * WK_SIDE) : -HUGE_VALF};
}

WK_INLINE real trace_end(tracing back, int i, int axis, real velocity)
{
    const real run = (velocity + back.wind) * back.voxels_per_speed;
    return at_least(to_real(coordinates(i, axis)) - clamped(run, -LONGEST_TRACE, LONGEST_TRACE), back.lowest);
}

WK_INLINE bool solid_at(const wk_grid *grid, const wk_tile *tile, int x, int y, int z)
{
    const wk_tile *holder = wk_tile_at(grid, wk_slot_from(grid, tile, x >> 3, y >> 3, z >> 3));
    return wk_mask_has(&wk_tile_info_of(holder)->solid, wk_voxel(x & 7, y & 7, z & 7));
}

/* Walks at most a voxel at a time along each axis; no wall is thin enough to step over. */
WK_INLINE void stop_at_solids(const wk_grid *grid, const wk_tile *tile, int i, real ends[3])
{
    real start[3];
    real run[3];
    real longest = splat(0.0f);
    EACH_AXIS (axis) {
        start[axis] = to_real(coordinates(i, axis));
        run[axis] = ends[axis] - start[axis];
        longest = maximum(longest, absolute(run[axis]));
    }
    real strides = to_real(floored(longest) + 1);
    real reached = splat(0.0f);
    integer going = EVERY_LANE;
    for (int stride = 0; any_lane(going); stride++) {
        real share = (float)stride / strides;
        integer x = floored(start[0] + run[0] * share + 0.5f);
        integer y = floored(start[1] + run[1] * share + 0.5f);
        integer z = floored(start[2] + run[2] * share + 0.5f);
        WK_EACH_LANE (lane) {
            if (LANE(going, lane) != 0 && solid_at(grid, tile, LANE(x, lane), LANE(y, lane), LANE(z, lane))) {
                LANE(going, lane) = 0;
            }
        }
        reached = choose(going, share, reached);
        going &= share < 1.0f;
    }
    EACH_AXIS (axis) {
        ends[axis] = choose(reached < 1.0f, start[axis] + run[axis] * reached, ends[axis]);
    }
}

/* Where a cell has solid corners, the others alone are read, so that walls neither soak up gas nor pass it on. Gives
 * their weights, or false if it has none. */
WK_INLINE bool leave_out_solids(const wk_grid *grid, const wk_tile *tile, const int cell[3], const axis_weights axes[3],
                                int lane, float weights[WK_CORNER_TAPS])
{
    unsigned solids = 0;
    UNROLLED
    for (int tap = 0; tap < WK_CORNER_TAPS; tap++) {
        solids |= (unsigned)solid_at(grid, tile, cell[0] + tap_offset(tap, 0), cell[1] + tap_offset(tap, 1),
                                     cell[2] + tap_offset(tap, 2))
                  << tap;
    }
    if (solids == 0) {
        return false;
    }
    float total = 1e-6f;
    UNROLLED
    for (int tap = 0; tap < WK_CORNER_TAPS; tap++) {
        weights[tap] = (solids >> tap & 1) == 0 ? LANE(linear_weight(axes, tap), lane) : 0;
        total += weights[tap];
    }
    UNROLLED
    for (int tap = 0; tap < WK_CORNER_TAPS; tap++) {
        weights[tap] /= total;
    }
    return true;
}

#endif
