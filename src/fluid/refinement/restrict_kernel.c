/* What the flow takes from the fine tiles, once they have burnt: means that keep each amount as it swells. */
#define WK_MOST_LANES 8

#include "fluid/stencil.h"

#define MOST_ROWS (WK_SIDE * WK_SIDE / 4) /* of coarse voxels in a fine tile */

/* Sums along y and z. */
typedef SHARED struct row_sums {
    float volumes[MOST_ROWS * WK_SIDE] __attribute__((aligned(16)));
    float amounts[MOST_ROWS * WK_SIDE];
} row_sums;

WK_INLINE real amount_at(const wk_step *step, const wk_tile *fine, int channel, int i)
{
    const real volume = 1.0f + load(wk_channel(fine, WK_SWELLING) + i);
    if (channel == WK_SWELLING || channel == WK_FLAME) {
        return channel == WK_FLAME ? load(wk_channel(fine, WK_FLAME) + i) : volume;
    }
    return volume * (channel == WK_HEAT ? lightness_at(step, fine, i) : load(wk_channel(fine, channel) + i));
}

/* `corner` is the coarse voxel at which the fine tile starts. WK_SWELLING comes first. */
WK_INLINE void restrict_channel(const wk_step *step, const wk_tile *tile, const wk_tile *fine, int corner, int channel,
                                int shift, row_sums *work)
{
    const int scale = 1 << shift;
    const int side = WK_SIDE >> shift;
    SHARED float *sums = channel == WK_SWELLING ? work->volumes : work->amounts;
    group_barrier();
    EACH_VECTOR_IN (i, 0, side * side * WK_SIDE) {
        const int row = i / WK_SIDE;
        real sum = splat(0.0f);
        for (int part = 0; part < scale * scale; part++) {
            sum +=
                amount_at(step, fine, channel,
                          wk_voxel(i % WK_SIDE, row % side * scale + part % scale, row / side * scale + part / scale));
        }
        store(sums + i, sum);
    }
    group_barrier();
    EACH_STRIDED (cell, 0, side * side * side) {
        float amount = 0;
        float volume = 0;
        for (int part = 0; part < scale; part++) {
            amount += sums[cell * scale + part];
            volume += work->volumes[cell * scale + part];
        }
        const float mean = amount / (channel > WK_FLAME ? volume : (float)(scale * scale * scale));
        wk_channel(tile, channel)[corner + wk_voxel(cell % side, cell / side % side, cell / (side * side))] =
            channel == WK_SWELLING ? mean - 1 : mean;
    }
}

WK_INLINE bool restrict_children(const wk_step *step, const wk_tile *tile, int shift, row_sums *work)
{
    const int scale = 1 << shift;
    bool occupied = false;
    for (int child = 0; child < scale * scale * scale; child++) {
        const int x = child % scale;
        const int y = child / scale % scale;
        const int z = child / (scale * scale);
        const int slot =
            wk_slot_at(step->other, tile->at[0] * scale + x, tile->at[1] * scale + y, tile->at[2] * scale + z);
        const wk_tile *fine = wk_tile_at(step->other, slot);
        const int corner = wk_voxel(x, y, z) * (WK_SIDE >> shift);
        for (int channel = WK_SWELLING; channel < (slot != 0 ? step->layout.carried_end : 0);
             channel = channel == WK_SWELLING ? WK_FLAME : wk_max(channel + 1, WK_SOOT)) {
            restrict_channel(step, tile, fine, corner, channel, shift, work);
        }
        occupied |= wk_tile_info_of(fine)->occupied;
    }
    return occupied;
}

WK_KERNEL_WITH(restrict_gas, wk_step, step, row_sums)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    EACH_VECTOR (i) {
        store(wk_channel(tile, WK_HEAT) + i, lightness_at(step, tile, i));
    }
#if WK_ON_DEVICE
    const bool occupied = restrict_children(step, tile, step->refinement, work);
#else
    const bool occupied =
        step->refinement == 1 ? restrict_children(step, tile, 1, work) : restrict_children(step, tile, 2, work);
#endif
    group_barrier();
    EACH_VECTOR_IN (i, 0, step->layout.is_real ? WK_VOXELS : 0) {
        GLOBAL float *heat = wk_channel(tile, WK_HEAT) + i;
        store(heat, excess_of(load(heat), fuel_capacity_at(step, tile, i), step->air_k));
    }
    const double flame = tile_dot(work_group, wk_channel(tile, WK_FLAME), wk_channel(tile, WK_CELL));
    if (IS_FIRST_IN_GROUP) {
        wk_tile_info_of(tile)->occupied |= occupied;
        wk_tile_info_of(tile)->flame = step->layout.is_real ? (float)flame : 0;
    }
}
