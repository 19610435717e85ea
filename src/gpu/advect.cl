/* Advection with a thread for each voxel. A tap is one aligned read of a bundle, through the cache. */
#include "passes/settle.h"
#include "passes/traces.h"

#define OFF_THE_MAP (-0x20000000)

WK_PASS(bundle, wk_step, step)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    centre_velocity(step, tile);
    for (int bundle = 0; bundle < step->layout.bundles; bundle++) {
        const int width = bundle_width(&step->layout, bundle);
        EACH_VECTOR (i) {
            float values[WK_BUNDLE];
            UNROLLED
            for (int part = 0; part < WK_BUNDLE; part++) {
                values[part] = part < width ? wk_channel(tile, WK_VELOCITY + bundle * WK_BUNDLE + part)[i] : 0;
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

WK_INLINE float8 read_tap(const wk_grid *grid, int channel, const taps *all, int tap)
{
    int cell = 0;
    int voxel = 0;
    EACH_AXIS (axis) {
        cell += all->in_map[axis][tap_offset(tap, axis) + 1];
        voxel += all->in_tile[axis][tap_offset(tap, axis) + 1];
    }
    return ((GLOBAL const float8 *)(wk_slot_data(grid, cell >= 0 ? grid->map[cell] : 0) + channel * WK_PITCH))[voxel];
}

/* `open` holds the corners' weights if some are solid, and is else NULL. */
WK_INLINE float8 fetch(const wk_grid *grid, int channel, const taps *all, bool cubic, const float *open)
{
    float8 sum = 0;
    float8 least = INFINITY;
    float8 greatest = -INFINITY;
    UNROLLED
    for (int tap = 0; tap < WK_CORNER_TAPS; tap++) {
        const float8 value = read_tap(grid, channel, all, tap);
        sum += value * (open != NULL ? open[tap]
                        : cubic      ? cubic_weight(all->axes, tap)
                                     : linear_weight(all->axes, tap));
        least = fmin(least, value);
        greatest = fmax(greatest, value);
    }
    if (cubic && open == NULL) {
        UNROLLED
        for (int tap = WK_CORNER_TAPS; tap < WK_CUBIC_TAPS; tap++) {
            sum += read_tap(grid, channel, all, tap) * cubic_weight(all->axes, tap);
        }
    }
    return cubic ? clamp(sum, least, greatest) : sum;
}

WK_INLINE void trace_back(const wk_step *step, const wk_tile *tile, int i, real3 velocity, float seconds, float ends[3])
{
    const float speeds[3] = {velocity.x, velocity.y, velocity.z};
    EACH_AXIS (axis) {
        ends[axis] = trace_end(tracing_of(step, tile, axis, seconds), i, axis, speeds[axis]);
    }
}

WK_PASS(advect, wk_step, step)
{
    const wk_grid *grid = step->grid;
    const wk_tile *tile = wk_tile_in_order(grid, item);
    _Pragma("unroll 1") EACH_VECTOR (i)
    {
        float ends[3];
        trace_back(step, tile, i, load3(tile, WK_VELOCITY, i), 0.5f * step->dt, ends);
        taps all = taps_around(step, tile, ends);
        const float8 halfway = fetch(grid, bundle_channel(&step->layout, 0), &all, false, NULL);
        trace_back(step, tile, i, make3(halfway.s0, halfway.s1, halfway.s2), step->dt, ends);
        if (step->obstacle_count > 0) {
            stop_at_solids(grid, tile, i, ends);
        }
        all = taps_around(step, tile, ends);
        float open[WK_CORNER_TAPS];
        const bool walled = step->obstacle_count > 0 && leave_out_solids(grid, tile, all.cell, all.axes, 0, open);
        for (int bundle = 0; bundle < step->layout.bundles; bundle++) {
            const int channel = bundle_channel(&step->layout, bundle);
            float values[WK_BUNDLE];
            vstore8(walled ? fetch(grid, channel, &all, step->cubic, open)
                           : fetch(grid, channel, &all, step->cubic, NULL),
                    0, values);
            UNROLLED
            for (int part = 0; part < WK_BUNDLE; part++) {
                if (part < bundle_width(&step->layout, bundle)) {
                    wk_channel(tile, WK_VELOCITY + bundle * WK_BUNDLE + part)[i] = values[part];
                }
            }
        }
    }
    settle(step, tile, crew);
}
