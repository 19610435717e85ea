/* Sums over the blocks of moments.h, a row of four voxels at a time, so that every instruction set rounds them alike.
 */
#ifndef WK_FLUID_ADVECTION_BLOCKS_H
#define WK_FLUID_ADVECTION_BLOCKS_H

#include "fluid/advection/moments.h"
#include "fluid/stencil.h"

#define EACH_BLOCK_JOB(job, step) EACH_STRIDED (job, 0, 8 * wk_scalar_count(&(step)->layout))

#define EACH_ROW_OF_BLOCK(row) \
    UNROLLED \
    for (int row = 0; (row) < WK_BLOCK_SIDE * WK_BLOCK_SIDE; (row)++)

WK_INLINE int first_voxel_of(int job)
{
    return WK_BLOCK_SIDE * wk_voxel(job & 1, job >> 1 & 1, job >> 2 & 1);
}

WK_INLINE int row_offset(int row)
{
    return wk_voxel(0, row % WK_BLOCK_SIDE, row / WK_BLOCK_SIDE);
}

/* From the block's first voxel. */
WK_INLINE quad row_coordinates(int row, int axis)
{
    const float own = (float)wk_coordinate(row_offset(row), axis);
    const float rise = axis == 0 ? 1 : 0;
    const quad four = {own, own + rise, own + 2 * rise, own + 3 * rise};
    return four;
}

WK_INLINE quad correction_weights(quad amounts, float per_full)
{
    const quad room = 1.0f - amounts * per_full;
#if WK_ON_DEVICE
    return amounts * fmax(room, 0.0f);
#else
    typedef int32_t four_bits __attribute__((vector_size(sizeof(quad))));
    return amounts * (quad)((four_bits)room & (room > 0));
#endif
}

/* What a workspace holds for each voxel: a factor, or the place where it counts as lying, an axis after another. */
enum { HOLDS_NOTHING, HOLDS_GAINS, HOLDS_PLACES };

WK_INLINE struct wk_block_moments measure_block(const wk_step *step, const wk_tile *tile, int job,
                                                SHARED const float *work, int holds)
{
    const int first = first_voxel_of(job);
    GLOBAL const float *values = wk_channel(tile, WK_SOOT + job / 8) + first;
    const float per_full = wk_per_full(step, WK_SOOT + job / 8);
    const quad none = {0, 0, 0, 0};
    quad moments[3] = {none, none, none};
    quad along_y[WK_BLOCK_SIDE] = {none, none, none, none};
    quad along_z[WK_BLOCK_SIDE] = {none, none, none, none};
    quad weights = none;
    EACH_ROW_OF_BLOCK (row) {
        const int at = first + row_offset(row);
        quad amounts = *(GLOBAL const quad *)(values + row_offset(row));
        if (holds == HOLDS_GAINS) {
            amounts *= *(SHARED const quad *)(work + at);
        }
        if (holds == HOLDS_PLACES) {
            EACH_AXIS (axis) {
                moments[axis] += amounts * *(SHARED const quad *)(work + (axis * WK_VOXELS + at));
            }
        }
        along_y[row % WK_BLOCK_SIDE] += amounts;
        along_z[row / WK_BLOCK_SIDE] += amounts;
        weights += correction_weights(amounts, per_full);
    }
    const quad all = (along_y[0] + along_y[1]) + (along_y[2] + along_y[3]);
    if (holds != HOLDS_PLACES) {
        moments[0] = all * row_coordinates(0, 0);
        moments[1] = along_y[1] + 2.0f * along_y[2] + 3.0f * along_y[3];
        moments[2] = along_z[1] + 2.0f * along_z[2] + 3.0f * along_z[3];
    }
    struct wk_block_moments block = {wk_sum_of(all), holds == HOLDS_GAINS ? 0 : wk_sum_of(weights), {0}};
    const float per_amount = block.amount > 1e-30f ? 1 / block.amount : 0;
    EACH_AXIS (axis) {
        block.centroid[axis] =
            (holds == HOLDS_PLACES ? 0 : (float)wk_coordinate(first, axis)) + wk_sum_of(moments[axis]) * per_amount;
    }
    return block;
}

#endif
