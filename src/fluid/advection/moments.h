/* Semi-Lagrangian advection gains and loses gas, so a local mass fixer follows it, with the weights of Bermejo and
 * Conde (2002). Each tile's centre is a node of a quadratic B-spline. A node compares what lay around it before the
 * step with what the traces took from around it, and the difference is given to the gas at the traces' other ends.
 *
 * A spline so wide barely bends within a block of 4^3 voxels, so a block's amount and centroid stand in for its voxels.
 */
#ifndef WK_FLUID_ADVECTION_MOMENTS_H
#define WK_FLUID_ADVECTION_MOMENTS_H

#include "fluid/args.h"

#define WK_BLOCK_SIDE 4

/* One over the most that a channel can hold, or 0. A voxel takes less of a correction the nearer it is to that. */
static inline float wk_per_full(const wk_step *step, int channel)
{
    if (step->layout.is_real && channel == WK_HEAT) {
        return step->per_flame_lightness;
    }
    return channel == WK_GAS || (!step->layout.is_real && channel >= WK_FUEL) ? 1 : 0;
}

/* `job` counts the blocks of one channel after another, from WK_SOOT on. */
static inline wk_block_moments *wk_moments_at(const wk_step *step, int item, int job)
{
    return step->moments + 2 * ((ptrdiff_t)item * 8 * wk_scalar_count(&step->layout) + job);
}

typedef struct wk_spline_nodes {
    const wk_tile *middle;
    float weights[3][3], slopes[3][3]; /* for each axis; the second are per voxel */
    float present;                     /* the sum of the weights of the nodes that have a tile */
} wk_spline_nodes;

WK_INLINE float wk_node_weight(const wk_spline_nodes *nodes, int way)
{
    return nodes->weights[0][way % 3] * nodes->weights[1][way / 3 % 3] * nodes->weights[2][way / 9];
}

/* `place` is in voxels from the centre of the tile's first. */
WK_INLINE wk_spline_nodes wk_nodes_around(const wk_grid *grid, const wk_tile *tile, GLOBAL const float *place)
{
    wk_spline_nodes nodes = {0};
    int away[3];
    for (int axis = 0; axis < 3; axis++) {
        const float at = (place[axis] + 0.5f) * (1.0f / WK_SIDE);
        away[axis] = (int)at - (at < 0 ? 1 : 0);
        const float past = at - (float)away[axis];
        nodes.weights[axis][0] = 0.5f * (1 - past) * (1 - past);
        nodes.weights[axis][1] = 0.5f + past * (1 - past);
        nodes.weights[axis][2] = 0.5f * past * past;
        nodes.slopes[axis][0] = (past - 1) * (1.0f / WK_SIDE);
        nodes.slopes[axis][1] = (1 - 2 * past) * (1.0f / WK_SIDE);
        nodes.slopes[axis][2] = past * (1.0f / WK_SIDE);
    }
    nodes.middle = wk_tile_at(grid, wk_slot_from(grid, tile, away[0], away[1], away[2]));
    UNROLLED
    for (int way = 0; way < 27; way++) {
        nodes.present += nodes.middle->near[way] != 0 ? wk_node_weight(&nodes, way) : 0;
    }
    return nodes;
}

static inline wk_node_balance *wk_balances_of(const wk_step *step, int scalar)
{
    return step->balances + (ptrdiff_t)scalar * step->grid->capacity;
}

#endif
