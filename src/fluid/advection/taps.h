/* How a device reads at the end of a trace, with a thread for each voxel. A tap is four channels, through the cache;
 * whole bundles would fill the registers. */
#ifndef WK_FLUID_ADVECTION_TAPS_H
#define WK_FLUID_ADVECTION_TAPS_H

#include "fluid/advection/backtrace.h"
#include "fluid/advection/limiter.h"

#define OFF_THE_MAP (-0x20000000)

/* The four voxels along each axis around a trace's end: their parts of an index in the map, and of one in a tile. */
typedef struct taps {
    axis_weights axes[3];
    int cell[3];
    int in_map[3][4], in_tile[3][4];
} taps;

WK_INLINE taps taps_around(const wk_step *step, const wk_tile *tile, const float ends[3])
{
    const wk_grid *grid = step->grid;
    taps all;
    int pitch = 1;
    EACH_AXIS (axis) {
        all.cell[axis] = floored(ends[axis]);
        all.axes[axis] = weights_along(ends[axis] - (float)all.cell[axis]);
        UNROLLED
        for (int which = 0; which < 4; which++) {
            int voxel = tile->at[axis] * WK_SIDE + all.cell[axis] + which - 1;
            voxel = axis == 2 && step->floor ? max(voxel, 0) : voxel;
            const int place = (voxel >> 3) - grid->map_low[axis];
            all.in_map[axis][which] = (uint)place < (uint)grid->map_counts[axis] ? place * pitch : OFF_THE_MAP;
            all.in_tile[axis][which] = (voxel & 7) << 3 * axis;
        }
        pitch *= grid->map_counts[axis];
    }
    return all;
}

WK_INLINE int slot_of_tap(const wk_grid *grid, const taps *all, int tap)
{
    const int cell = all->in_map[0][tap_offset(tap, 0) + 1] + all->in_map[1][tap_offset(tap, 1) + 1] +
                     all->in_map[2][tap_offset(tap, 2) + 1];
    return cell >= 0 ? grid->map[cell] : 0;
}

WK_INLINE int voxel_of_tap(const taps *all, int tap)
{
    return all->in_tile[0][tap_offset(tap, 0) + 1] + all->in_tile[1][tap_offset(tap, 1) + 1] +
           all->in_tile[2][tap_offset(tap, 2) + 1];
}

/* The kernel's own: the four places in its bundles from `first` on. */
WK_INLINE float4 read_tap(const wk_step *step, const wk_tile *tile, int first, const taps *all, int tap);

/* `corners` are the weights of the cell's own eight. With `beyond`, the cubic's other taps are read too. */
WK_INLINE float4 fetch(const wk_step *step, const wk_tile *tile, int first, const taps *all, const float *corners,
                       bool beyond, bool limited)
{
    float4 sum = 0;
    float4 least = INFINITY;
    float4 greatest = -INFINITY;
    UNROLLED
    for (int tap = 0; tap < WK_CORNER_TAPS; tap++) {
        const float4 value = read_tap(step, tile, first, all, tap);
        sum += value * corners[tap];
        least = fmin(least, value);
        greatest = fmax(greatest, value);
    }
    if (beyond) {
        UNROLLED
        for (int tap = WK_CORNER_TAPS; tap < WK_CUBIC_TAPS; tap++) {
            sum += read_tap(step, tile, first, all, tap) * cubic_weight(all->axes, tap);
        }
    }
    return limited ? apply_limiter(sum, least, greatest) : sum;
}

WK_INLINE void weigh_corners(const taps *all, bool cubic, float corners[WK_CORNER_TAPS])
{
    UNROLLED
    for (int tap = 0; tap < WK_CORNER_TAPS; tap++) {
        corners[tap] = cubic ? cubic_weight(all->axes, tap) : linear_weight(all->axes, tap);
    }
}

WK_INLINE void trace_back(const wk_step *step, const wk_tile *tile, int i, real3 velocity, float seconds, float ends[3])
{
    const float speeds[3] = {velocity.x, velocity.y, velocity.z};
    EACH_AXIS (axis) {
        ends[axis] = trace_end(tracing_of(step, tile, axis, seconds), i, axis, speeds[axis]);
    }
}

/* Leaves the trace's end in `ends`. The bundles start with the carried channel `lowest`. */
WK_INLINE void advect_voxel(const wk_step *step, const wk_tile *tile, int i, real3 velocity, int lowest, float ends[3])
{
    trace_back(step, tile, i, velocity, step->dt, ends);
    if (step->obstacle_count > 0) {
        stop_at_solids(step->grid, tile, i, ends);
    }
    const taps all = taps_around(step, tile, ends);
    float corners[WK_CORNER_TAPS];
    weigh_corners(&all, step->cubic, corners);
    const bool walled = step->obstacle_count > 0 && leave_out_solids(step->grid, tile, all.cell, all.axes, 0, corners);
    const int count = 3 + wk_scalar_count(&step->layout) - lowest;
    for (int first = 0; first < count; first += 4) {
        const float4 values = fetch(step, tile, first, &all, corners, step->cubic && !walled, step->cubic);
        UNROLLED
        for (int part = 0; part < 4; part++) {
            if (first + part < count) {
                wk_channel(tile, wk_carried_channel(lowest + first + part))[i] = values[part];
            }
        }
    }
}

#endif
