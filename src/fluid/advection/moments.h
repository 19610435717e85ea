/* Semi-Lagrangian advection gains and loses gas, so a local mass fixer follows it, with the weights of Bermejo and
 * Conde (2002). Each tile's centre is a node of a quadratic B-spline. A node compares what lay around it before the
 * step with what the traces took from around it, and the difference is given to the gas at the traces' other ends.
 *
 * A spline so wide barely bends within a block of 4^3 voxels, so a block's amount and centroid stand in for its voxels.
 */
#ifndef WK_FLUID_ADVECTION_MOMENTS_H
#define WK_FLUID_ADVECTION_MOMENTS_H

#include "compute/work_group.h"
#include "fluid/args.h"

#define WK_BLOCK_SIDE 4

/* One over the most that a channel can hold, or 0. A voxel takes less of a correction the nearer it is to that. */
static inline float wk_per_full(const wk_step *step, int channel)
{
    if (step->layout.is_real && channel == WK_HEAT) {
        return step->per_flame_lightness;
    }
    return channel == WK_GAS || (!step->layout.is_real && channel >= WK_FUEL && channel < WK_FUEL + step->layout.fuels)
               ? 1
               : 0;
}

/* `job` counts the blocks of one channel after another, from WK_SOOT on. */
static inline wk_block_moments *wk_moments_before(const wk_step *step, int item, int job)
{
    return step->moments + (2 * (ptrdiff_t)item * 8 * wk_scalar_count(&step->layout) + job);
}

/* A fine tile has only these, in the place of its bundles. */
static inline wk_block_moments *wk_moments_after(const wk_step *step, int item, int job)
{
    return step->level == WK_FINE_LEVEL
               ? (wk_block_moments *)wk_channel(wk_tile_in_order(step->grid, item), WK_CELL) + job
               : wk_moments_before(step, item, job + 8 * wk_scalar_count(&step->layout));
}

/* The spline's weights and slopes at a place, for the 3^3 nodes around a tile. The slopes are per voxel. */
typedef struct wk_spline_nodes {
    quad weights[3], slopes[3]; /* for each axis */
    int middle;                 /* that tile's slot */
} wk_spline_nodes;

/* `place` is in voxels from the centre of the tile's first. */
WK_INLINE wk_spline_nodes wk_nodes_around(const wk_grid *grid, const wk_tile *tile, GLOBAL const float *place)
{
    const quad level = {0.5f, 0.5f, 0, 0};
    const quad rise = {-1, 1, 0, 0};
    const quad bend = {0.5f, -1, 0.5f, 0};
    wk_spline_nodes nodes;
    int away[3];
    UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        const float at = (place[axis] + 0.5f) * (1.0f / WK_SIDE);
        away[axis] = (int)at - (at < 0 ? 1 : 0);
        const float past = at - (float)away[axis];
        nodes.weights[axis] = level + past * (rise + past * bend);
        nodes.slopes[axis] = (rise + 2 * past * bend) * (1.0f / WK_SIDE);
    }
    nodes.middle = wk_slot_from(grid, tile, away[0], away[1], away[2]);
    return nodes;
}

/* A value for each of those nodes, a row along x at a time. */
typedef struct wk_node_rows {
    quad rows[9];
} wk_node_rows;

/* 1 for the nodes that have a tile. */
WK_INLINE wk_node_rows wk_present_nodes(const wk_grid *grid, int middle)
{
    GLOBAL const int32_t *near = wk_tile_at(grid, middle)->near;
    wk_node_rows present;
    UNROLLED
    for (ptrdiff_t row = 0; row < 9; row++) {
        const quad three = {near[3 * row] != 0 ? 1.0f : 0, near[3 * row + 1] != 0 ? 1.0f : 0,
                            near[3 * row + 2] != 0 ? 1.0f : 0, 0};
        present.rows[row] = three;
    }
    return present;
}

WK_INLINE float wk_sum_of(quad four)
{
    return (four[0] + four[1]) + (four[2] + four[3]);
}

/* The spline's value, and after that its slopes. */
WK_INLINE quad wk_spline_of(const wk_node_rows *values, const wk_spline_nodes *nodes)
{
    quad level = {0, 0, 0, 0};
    quad along_y = level;
    quad along_z = level;
    UNROLLED
    for (ptrdiff_t z = 0; z < 3; z++) {
        const quad *rows = &values->rows[3 * z];
        const quad plane =
            rows[0] * nodes->weights[1][0] + rows[1] * nodes->weights[1][1] + rows[2] * nodes->weights[1][2];
        level += plane * nodes->weights[2][z];
        along_y += (rows[0] * nodes->slopes[1][0] + rows[1] * nodes->slopes[1][1] + rows[2] * nodes->slopes[1][2]) *
                   nodes->weights[2][z];
        along_z += plane * nodes->slopes[2][z];
    }
    const quad all = {wk_sum_of(level * nodes->weights[0]), wk_sum_of(level * nodes->slopes[0]),
                      wk_sum_of(along_y * nodes->weights[0]), wk_sum_of(along_z * nodes->weights[0])};
    return all;
}

static inline wk_node_balance *wk_balances_of(const wk_step *step, int scalar)
{
    return step->balances + (ptrdiff_t)scalar * step->grid->capacity;
}

#endif
