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
    quad room = 1.0f - amounts * per_full;
    UNROLLED
    for (int lane = 0; lane < 4; lane++) {
        room[lane] = room[lane] > 0 ? room[lane] : 0;
    }
    return amounts * room;
}

WK_INLINE float sum_of(quad four)
{
    return (four[0] + four[1]) + (four[2] + four[3]);
}

/* What a workspace holds for each voxel: a factor, or the place where it counts as lying, an axis after another. */
enum { HOLDS_NOTHING, HOLDS_GAINS, HOLDS_PLACES };

WK_INLINE struct wk_block_moments measure_block(const wk_step *step, const wk_tile *tile, int job,
                                                SHARED const float *work, int holds)
{
    const int first = first_voxel_of(job);
    GLOBAL const float *values = wk_channel(tile, WK_SOOT + job / 8) + first;
    const float per_full = wk_per_full(step, WK_SOOT + job / 8);
    quad sums[5] = {0};
    EACH_ROW_OF_BLOCK (row) {
        const int at = first + row_offset(row);
        quad amounts = *(GLOBAL const quad *)(values + row_offset(row));
        if (holds == HOLDS_GAINS) {
            amounts *= *(SHARED const quad *)(work + at);
        }
        EACH_AXIS (axis) {
            if (holds == HOLDS_PLACES) {
                sums[axis] += amounts * *(SHARED const quad *)(work + (axis * WK_VOXELS + at));
            } else {
                sums[axis] += amounts * row_coordinates(row, axis);
            }
        }
        sums[3] += amounts;
        sums[4] += correction_weights(amounts, per_full);
    }
    struct wk_block_moments block = {.amount = sum_of(sums[3])};
    block.weight = sum_of(sums[4]);
    EACH_AXIS (axis) {
        block.centroid[axis] = (holds == HOLDS_PLACES ? 0 : (float)wk_coordinate(first, axis)) +
                               (block.amount > 1e-30f ? sum_of(sums[axis]) / block.amount : 0);
    }
    return block;
}

#endif
