/* How deep each voxel lies in the smoke: its least optical depth along the six directions of the axes. Nearly all the
 * power of a thick fireball is in its core, and never comes out; photons would be wasted there. */
#ifndef WK_LIGHT_PHOTONS_ESCAPE_DEPTH_H
#define WK_LIGHT_PHOTONS_ESCAPE_DEPTH_H

#include "compute/work_group.h"
#include "light/photons/args.h"

#define FARTHEST_BRICK 6
#define FLOOR_DEPTH 24 /* voxels */

typedef SHARED struct escape_depth {
    float soot[WK_VOXELS], depths[WK_VOXELS];
    float sums[WK_COLUMNS];
} escape_depth;

WK_INLINE int voxel_of(int axis, int along, int column)
{
    int at[3];
    at[axis] = along;
    at[(axis + 1) % 3] = column % WK_SIDE;
    at[(axis + 2) % 3] = column / WK_SIDE;
    return wk_voxel(at[0], at[1], at[2]);
}

WK_INLINE void read_voxels(const wk_medium *medium, int brick, escape_depth *work)
{
    GLOBAL const float *nodes = medium->channels[WK_EXTINCTION] + (ptrdiff_t)brick * WK_BRICK_PITCH;
    EACH_STRIDED (row, 0, WK_COLUMNS) {
        COPY(work->soot + (ptrdiff_t)WK_SIDE * row, nodes + wk_brick_node(1, row % WK_SIDE + 1, row / WK_SIDE + 1),
             WK_SIDE);
    }
    group_barrier();
}

WK_INLINE GLOBAL float *columns_of(const wk_emit_photons_args *args, int brick, int axis)
{
    return args->columns + (3 * (ptrdiff_t)brick + axis) * WK_COLUMNS;
}

/* Returns this thread's deepest. */
WK_INLINE float sum_columns(const wk_emit_photons_args *args, int brick, escape_depth *work)
{
    float deepest = 0;
    read_voxels(&args->world->medium, brick, work);
    EACH_AXIS (axis) {
        GLOBAL float *columns = columns_of(args, brick, axis);
        EACH_STRIDED (column, 0, WK_COLUMNS) {
            float sum = 0;
            UNROLLED
            for (int along = 0; along < WK_SIDE; along++) {
                sum += work->soot[voxel_of(axis, along, column)];
            }
            columns[column] = sum;
            deepest = maximum(sum, deepest);
        }
    }
    return deepest;
}

static void sum_beyond(const wk_emit_photons_args *args, int brick, int axis, int sign, SHARED float *restrict sums)
{
    const wk_medium *medium = &args->world->medium;
    int at[3];
    wk_brick_coordinates(medium, brick, at);
    EACH_STRIDED (column, 0, WK_COLUMNS) {
        sums[column] = 0;
    }
    for (int taken = 0, last = brick; taken < FARTHEST_BRICK; taken++) {
        at[axis] += sign;
        if (at[axis] < 0 || (float)(at[axis] * WK_SIDE) >= medium->high[axis]) {
            /* Smoke that lies on the floor hides what it lights there. */
            EACH_STRIDED (column, 0,
                          axis == 2 && sign < 0 && medium->floor && medium->first_tile[2] == 0 ? WK_COLUMNS : 0) {
                sums[column] +=
                    FLOOR_DEPTH *
                    medium->channels[WK_EXTINCTION][(ptrdiff_t)last * WK_BRICK_PITCH +
                                                    wk_brick_node(column % WK_SIDE + 1, column / WK_SIDE + 1, 1)];
            }
            return;
        }
        last = medium->pages[wk_page_entry_at(medium, at)];
        GLOBAL const float *columns = columns_of(args, last, axis);
        EACH_STRIDED (column, 0, WK_COLUMNS) {
            sums[column] += columns[column];
        }
    }
}

WK_INLINE void find_depths(const wk_emit_photons_args *args, int brick, escape_depth *work)
{
    read_voxels(&args->world->medium, brick, work);
    UNROLLED
    for (int side = 0; side < 6; side++) {
        sum_beyond(args, brick, side / 2, side % 2 == 0 ? -1 : 1, work->sums);
        for (int taken = 0; taken < WK_SIDE; taken++) {
            EACH_STRIDED (column, 0, WK_COLUMNS) {
                const int voxel = voxel_of(side / 2, side % 2 == 0 ? taken : WK_SIDE - 1 - taken, column);
                work->depths[voxel] = side == 0 ? work->sums[column] : minimum(work->sums[column], work->depths[voxel]);
                work->sums[column] += work->soot[voxel];
            }
        }
        group_barrier();
    }
}

#endif
