/* Semi-Lagrangian advection of the velocity and the scalars. */
#include "fluid/advection/taps.h"

WK_KERNEL_WITH(bundle, wk_step, step, centred_velocity)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    centre_velocity(step, tile, work);
    measure_before(step, tile, item, work);
    for (int bundle = 0; bundle < step->layout.bundles; bundle++) {
        const int width = bundle_width(&step->layout, bundle);
        EACH_VECTOR (i) {
            float values[WK_BUNDLE];
            UNROLLED
            for (int part = 0; part < WK_BUNDLE; part++) {
                values[part] = part < width ? wk_channel(tile, wk_carried_channel(bundle * WK_BUNDLE + part))[i] : 0;
                values[part] = bundle == 0 && part < 3 ? work->along[part % 3][i] : values[part];
            }
            ((GLOBAL float8 *)wk_channel(tile, bundle_channel(&step->layout, bundle)))[i] = vload8(0, values);
        }
    }
}

WK_INLINE float4 read_voxel(const wk_step *step, int first, int slot, int x, int y, int z)
{
    return *(GLOBAL const float4 *)(wk_channel(wk_tile_at(step->grid, slot),
                                               bundle_channel(&step->layout, first / WK_BUNDLE)) +
                                    (first % WK_BUNDLE + wk_voxel(x & 7, y & 7, z & 7) * WK_BUNDLE));
}

WK_INLINE real3 halfway_velocity(const wk_step *step, const wk_tile *tile, int i)
{
    float ends[3];
    float corners[WK_CORNER_TAPS];
    trace_back(step, tile, i, splat3(wk_channel(tile, WK_FIRST_BUNDLE) + i * WK_BUNDLE), 0.5f * step->dt, ends);
    const taps all = taps_around(ends);
    axis_weights axes[3];
    weigh_corners(&all, false, axes, corners);
    const float4 halfway = fetch(step, tile, 0, &all, corners, false, false);
    return make3(halfway.s0, halfway.s1, halfway.s2);
}

typedef SHARED struct trace_ends {
    float values[3 * WK_VOXELS] __attribute__((aligned(16)));
} trace_ends;

WK_KERNEL(trace_flow, wk_step, step)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    ROLLED
    EACH_VECTOR (i) {
        store3(tile, WK_VELOCITY, i, halfway_velocity(step, tile, i));
    }
}

WK_KERNEL_WITH(advect, wk_step, step, trace_ends)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    ROLLED
    EACH_VECTOR (i) {
        float ends[3];
        advect_voxel(step, tile, i, is_refined(step) ? load3(tile, WK_VELOCITY, i) : halfway_velocity(step, tile, i), 0,
                     ends);
        EACH_AXIS (axis) {
            work->values[axis * WK_VOXELS + i] = ends[axis];
        }
    }
    measure_after(step, tile, item, work->values);
}
