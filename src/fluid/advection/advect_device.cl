/* Advection with a thread for each voxel. A tap is an aligned read of half a bundle, through the cache; whole ones
 * would fill the registers. */
#include "fluid/advection/backtrace.h"
#include "fluid/advection/limiter.h"

#define OFF_THE_MAP (-0x20000000)

WK_KERNEL_WITH(bundle, wk_step, step, centred_velocity)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    const bool has_flow = step->level != WK_FINE_LEVEL;
    if (has_flow) {
        centre_velocity(step, tile, work);
    }
    measure_before(step, tile, item, work);
    for (int bundle = 0; bundle < step->layout.bundles; bundle++) {
        const int width = bundle_width(&step->layout, bundle);
        EACH_VECTOR (i) {
            float values[WK_BUNDLE];
            UNROLLED
            for (int part = 0; part < WK_BUNDLE; part++) {
                values[part] = part < width ? wk_channel(tile, WK_VELOCITY + bundle * WK_BUNDLE + part)[i] : 0;
                values[part] = has_flow && bundle == 0 && part < 3 ? work->along[part % 3][i] : values[part];
            }
            ((GLOBAL float8 *)wk_channel(tile, bundle_channel(&step->layout, bundle)))[i] = vload8(0, values);
        }
    }
}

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

/* `half` is where a half of a bundle starts in a tile's first voxel. */
WK_INLINE float4 read_tap(const wk_grid *grid, int half, const taps *all, int tap)
{
    int cell = 0;
    int voxel = 0;
    EACH_AXIS (axis) {
        cell += all->in_map[axis][tap_offset(tap, axis) + 1];
        voxel += all->in_tile[axis][tap_offset(tap, axis) + 1];
    }
    return *(GLOBAL const float4 *)(wk_tile_data(wk_tile_at(grid, cell >= 0 ? grid->map[cell] : 0)) + half +
                                    voxel * WK_BUNDLE);
}

/* `corners` are the weights of the cell's own eight. With `beyond`, the cubic's other taps are read too. */
WK_INLINE float4 fetch(const wk_grid *grid, int half, const taps *all, const float *corners, bool beyond, bool limited)
{
    float4 sum = 0;
    float4 least = INFINITY;
    float4 greatest = -INFINITY;
    UNROLLED
    for (int tap = 0; tap < WK_CORNER_TAPS; tap++) {
        const float4 value = read_tap(grid, half, all, tap);
        sum += value * corners[tap];
        least = fmin(least, value);
        greatest = fmax(greatest, value);
    }
    if (beyond) {
        UNROLLED
        for (int tap = WK_CORNER_TAPS; tap < WK_CUBIC_TAPS; tap++) {
            sum += read_tap(grid, half, all, tap) * cubic_weight(all->axes, tap);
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

WK_INLINE real3 halfway_velocity(const wk_step *step, const wk_tile *tile, int i)
{
    float ends[3];
    float corners[WK_CORNER_TAPS];
    const int first = bundle_channel(&step->layout, 0);
    trace_back(step, tile, i, splat3(wk_channel(tile, first) + i * WK_BUNDLE), 0.5f * step->dt, ends);
    const taps all = taps_around(step, tile, ends);
    weigh_corners(&all, false, corners);
    const float4 halfway = fetch(step->grid, first * WK_PITCH, &all, corners, false, false);
    return make3(halfway.s0, halfway.s1, halfway.s2);
}

typedef SHARED struct trace_ends {
    float values[3 * WK_VOXELS] __attribute__((aligned(16)));
} trace_ends;

WK_KERNEL_WITH(advect, wk_step, step, trace_ends)
{
    const wk_grid *grid = step->grid;
    const wk_tile *tile = wk_tile_in_order(grid, item);
    _Pragma("unroll 1") EACH_VECTOR (i)
    {
        float ends[3];
        const real3 velocity =
            step->level == WK_FINE_LEVEL ? load3(tile, step->layout.traced, i) : halfway_velocity(step, tile, i);
        if (step->level == WK_COARSE_LEVEL) {
            store3(tile, step->layout.traced, i, velocity);
        }
        trace_back(step, tile, i, velocity, step->dt, ends);
        if (step->obstacle_count > 0) {
            stop_at_solids(grid, tile, i, ends);
        }
        EACH_AXIS (axis) {
            work->values[axis * WK_VOXELS + i] = ends[axis];
        }
        const taps all = taps_around(step, tile, ends);
        float corners[WK_CORNER_TAPS];
        weigh_corners(&all, step->cubic, corners);
        const bool walled = step->obstacle_count > 0 && leave_out_solids(grid, tile, all.cell, all.axes, 0, corners);
        const int carried = step->layout.carried_end - WK_VELOCITY;
        for (int first = 0; first < carried; first += 4) {
            const int half = bundle_channel(&step->layout, first / WK_BUNDLE) * WK_PITCH + first % WK_BUNDLE;
            const float4 values = fetch(grid, half, &all, corners, step->cubic && !walled, step->cubic);
            UNROLLED
            for (int part = 0; part < 4; part++) {
                if (first + part < carried) {
                    wk_channel(tile, WK_VELOCITY + first + part)[i] = values[part];
                }
            }
        }
    }
    measure_after(step, tile, item, work->values);
}
