/* What the flow takes from the fine tiles, once they have burnt: means that keep each amount as it swells. */
#define WK_MOST_LANES 8

#include "fluid/refinement/packing.h"
#include "grid/parents.h"

#define MOST_CELLS (WK_VOXELS / 8) /* coarse voxels in a fine tile */

typedef SHARED struct cell_means {
    float rows[2 * MOST_CELLS] __attribute__((aligned(16)));                /* sums along y and z */
    float means[WK_FUEL + WK_MOST_FUELS + WK_DYE_CHANNELS + 2][MOST_CELLS]; /* from WK_SWELLING on */
} cell_means;

#define means_of(work, channel) (work)->means[(channel)-WK_SWELLING]

WK_INLINE void sum_cells(const wk_tile *fine, int channel, int shift, cell_means *work)
{
    const int scale = 1 << shift;
    const int side = WK_SIDE >> shift;
    GLOBAL const float *swelling = wk_channel(fine, WK_SWELLING);
    GLOBAL const float *values = wk_channel(fine, channel);
    group_barrier();
    EACH_VECTOR_IN (i, 0, side * side * WK_SIDE) {
        const int first = wk_voxel(i % WK_SIDE, i / WK_SIDE % side * scale, i / WK_SIDE / side * scale);
        real sum = splat(0.0f);
        UNROLLED
        for (int part = 0; part < scale * scale; part++) {
            const int at = first + wk_voxel(0, part % scale, part / scale);
            sum += channel > WK_FLAME ? load(values + at) * (1.0f + load(swelling + at)) : load(values + at);
        }
        store(work->rows + i, sum);
    }
    group_barrier();
    EACH_STRIDED (cell, 0, side * side * side) {
        float sum = 0;
        for (int part = 0; part < scale; part++) {
            sum += work->rows[cell * scale + part];
        }
        means_of(work, channel)[cell] = sum * (1 / (float)(scale * scale * scale));
    }
    group_barrier();
}

/* Passive tiles give nothing. They do not return early, since PoCL 3.1 miscompiles barriers that follow a return. */
WK_INLINE void restrict_tile(const wk_step *step, const wk_tile *tile, int shift, cell_means *work)
{
    const int side = WK_SIDE >> shift;
    sum_cells(tile, WK_SWELLING, shift, work);
    sum_cells(tile, WK_FLAME, shift, work);
    for (int channel = WK_SOOT; channel < step->layout.carried_end; channel++) {
        sum_cells(tile, channel, shift, work);
    }
    EACH_VECTOR_IN (i, 0, side * side * side) {
        const real thinning = 1.0f / (1.0f + load(means_of(work, WK_SWELLING) + i));
        real capacity = splat(0.0f);
        for (int channel = WK_SOOT; channel < step->layout.carried_end; channel++) {
            store(means_of(work, channel) + i, load(means_of(work, channel) + i) * thinning);
        }
        for (int fuel = 0; fuel < step->layout.fuels; fuel++) {
            capacity += step->fuels[fuel].extra_capacity * load(means_of(work, WK_FUEL + fuel) + i);
        }
        if (step->layout.is_real) {
            store(means_of(work, WK_HEAT) + i, excess_of(load(means_of(work, WK_HEAT) + i), capacity, step->air_k));
        }
    }
    group_barrier();
    const wk_parent_tile parent = wk_parent_of(step->other, shift, tile);
    const bool gives = !step->is_passive && parent.tile != wk_tile_at(step->other, 0);
    for (int channel = WK_SWELLING; channel < step->layout.carried_end; channel++) {
        GLOBAL float *coarse = wk_channel(parent.tile, channel) + wk_parent_voxel(&parent, 0);
        EACH_STRIDED (row, 0, gives ? side * side : 0) {
            COPY(coarse + wk_voxel(0, row % side, row / side), means_of(work, channel) + (ptrdiff_t)row * side, side);
        }
    }
}

/* An item is a fine tile. Its heat stays a lightness until it has been advected. */
WK_KERNEL_WITH(restrict_gas, wk_step, step, cell_means)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    EACH_VECTOR_IN (i, 0, step->layout.is_real ? WK_VOXELS : 0) {
        store(wk_channel(tile, WK_HEAT) + i, lightness_at(step, tile, i));
    }
#if WK_ON_DEVICE
    restrict_tile(step, tile, step->refinement, work);
    for (int bundle = 0; bundle < step->layout.bundles; bundle++) {
        pack_scalars(step, item, bundle, step->layout.packed_width, work_group);
    }
#else
    if (step->refinement == 1) {
        restrict_tile(step, tile, 1, work);
    } else {
        restrict_tile(step, tile, 2, work);
    }
    for (int bundle = 0; bundle < step->layout.bundles; bundle++) {
        if (step->layout.packed_width == WK_BUNDLE) {
            pack_scalars(step, item, bundle, WK_BUNDLE, work_group);
        } else {
            pack_scalars(step, item, bundle, WK_BUNDLE / 2, work_group);
        }
    }
#endif
}

/* An item is a tile of the flow. */
WK_GROUP_KERNEL(note_restricted, wk_step, step)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    const int scale = 1 << step->refinement;
    bool occupied = false;
    EACH_STRIDED (child, 0, scale * scale * scale) {
        const int slot =
            wk_slot_at(step->other, tile->at[0] * scale + child % scale, tile->at[1] * scale + child / scale % scale,
                       tile->at[2] * scale + child / (scale * scale));
        occupied |= wk_tile_info_of(wk_tile_at(step->other, slot))->occupied;
    }
    occupied = group_any(work_group, occupied);
    const float flame = sum_of_flame(work_group, tile);
    if (IS_FIRST_IN_GROUP) {
        wk_tile_info_of(tile)->occupied |= occupied;
        wk_tile_info_of(tile)->flame = step->layout.is_real ? (float)flame : 0;
    }
}
