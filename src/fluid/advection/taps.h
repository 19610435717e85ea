/* How a device reads at the end of a trace, with a thread for each voxel. A tap is four channels, through the cache;
 * whole bundles would fill the registers. */
#ifndef WK_FLUID_ADVECTION_TAPS_H
#define WK_FLUID_ADVECTION_TAPS_H

#include "fluid/advection/backtrace.h"
#include "fluid/advection/limiter.h"

#define OFF_THE_MAP (-0x20000000)

/* The cell that a trace ends in. */
typedef struct taps {
    float shares[3];
    int cell[3];
} taps;

WK_INLINE taps taps_around(const float ends[3])
{
    taps all;
    EACH_AXIS (axis) {
        all.cell[axis] = floored(ends[axis]);
        all.shares[axis] = ends[axis] - (float)all.cell[axis];
    }
    return all;
}

/* Eight taps: along each axis two voxels, from the origin, and their parts of an index in the map. */
typedef struct corner_taps {
    int voxels[3][2], in_map[3][2];
} corner_taps;

/* The cell's corners, pushed outward along an axis unless that is -1. */
WK_INLINE corner_taps corners_of(const wk_step *step, const wk_tile *tile, const taps *all, int pushed)
{
    const wk_grid *grid = step->grid;
    corner_taps eight;
    int pitch = 1;
    EACH_AXIS (axis) {
        UNROLLED
        for (int high = 0; high < 2; high++) {
            int voxel = tile->at[axis] * WK_SIDE + all->cell[axis] + (axis == pushed ? 3 * high - 1 : high);
            voxel = eight.voxels[axis][high] = axis == 2 && step->floor ? max(voxel, 0) : voxel;
            const int place = (voxel >> 3) - grid->map_low[axis];
            eight.in_map[axis][high] = (uint)place < (uint)grid->map_counts[axis] ? place * pitch : OFF_THE_MAP;
        }
        pitch *= grid->map_counts[axis];
    }
    return eight;
}

/* The kernel's own: the four places in its bundles from `first` on, at a voxel that lies in that slot. */
WK_INLINE float4 read_voxel(const wk_step *step, int first, int slot, int x, int y, int z);

WK_INLINE float4 read_tap(const wk_step *step, int first, const corner_taps *eight, int tap)
{
    const int cell = eight->in_map[0][tap & 1] + eight->in_map[1][tap >> 1 & 1] + eight->in_map[2][tap >> 2];
    return read_voxel(step, first, cell >= 0 ? step->grid->map[cell] : 0, eight->voxels[0][tap & 1],
                      eight->voxels[1][tap >> 1 & 1], eight->voxels[2][tap >> 2]);
}

/* `corners` are the weights of the cell's own eight. With `beyond`, the cubic's other taps are read too. */
WK_INLINE float4 fetch(const wk_step *step, const wk_tile *tile, int first, const taps *all, const float *corners,
                       bool beyond, bool limited)
{
    float4 sum = 0;
    float4 least = INFINITY;
    float4 greatest = -INFINITY;
    ROLLED
    for (int pushed = -1; pushed < (beyond ? 3 : 0); pushed++, READ_AGAIN()) {
        const corner_taps eight = corners_of(step, tile, all, pushed);
        axis_weights axes[3];
        EACH_AXIS (axis) {
            axes[axis] = weights_along(all->shares[axis]);
            axes[axis].linear[0] = axis == pushed ? axes[axis].outer[0] : axes[axis].linear[0];
            axes[axis].linear[1] = axis == pushed ? axes[axis].outer[1] : axes[axis].linear[1];
        }
        UNROLLED
        for (int tap = 0; tap < WK_CORNER_TAPS; tap++) {
            const float4 value = read_tap(step, first, &eight, tap);
            sum += value * (pushed < 0 ? corners[tap] : linear_weight(axes, tap));
            least = pushed < 0 ? fmin(least, value) : least;
            greatest = pushed < 0 ? fmax(greatest, value) : greatest;
        }
    }
    return limited ? apply_limiter(sum, least, greatest) : sum;
}

WK_INLINE void weigh_corners(const taps *all, bool cubic, axis_weights axes[3], float corners[WK_CORNER_TAPS])
{
    EACH_AXIS (axis) {
        axes[axis] = weights_along(all->shares[axis]);
    }
    UNROLLED
    for (int tap = 0; tap < WK_CORNER_TAPS; tap++) {
        corners[tap] = cubic ? cubic_weight(axes, tap) : linear_weight(axes, tap);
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
    const taps all = taps_around(ends);
    axis_weights axes[3];
    float corners[WK_CORNER_TAPS];
    weigh_corners(&all, step->cubic, axes, corners);
    const bool walled = step->obstacle_count > 0 && leave_out_solids(step->grid, tile, all.cell, axes, 0, corners);
    const int count = 3 + wk_scalar_count(&step->layout) - lowest;
    for (int first = 0; first < count; first += 4, READ_AGAIN()) {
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
