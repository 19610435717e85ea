/* Adds the blocks' moments to the nodes around them. An item is one scalar of a run of the tiles. */
#define WK_ONE_LANE

#include "compute/work_group.h"
#include "fluid/advection/moments.h"

#define MOST_AMOUNT 4e6f /* of a block, so that a node's sum fits */

static void add_to_nodes(const wk_step *step, const wk_tile *tile, int scalar, const wk_block_moments *block,
                         bool taken)
{
    const wk_spline_nodes nodes = wk_nodes_around(step->grid, tile, block->centroid);
    const float share = nodes.present > 0 ? WK_BALANCE_UNIT / nodes.present : 0;
    const float amount = (taken ? -share : share) * block->amount;
    const float weight = taken ? share * block->weight : 0;
    wk_node_balance *balances = wk_balances_of(step, scalar);
    UNROLLED
    for (int way = 0; way < 27; way++) {
        wk_node_balance *node = &balances[nodes.middle->near[way]];
        const float part = nodes.middle->near[way] != 0 ? wk_node_weight(&nodes, way) : 0;
        atomic_add_long(&node->missing, (int64_t)(part * amount));
        atomic_add_long(&node->weight, (int64_t)(part * weight));
    }
}

WK_KERNEL(balance_nodes, wk_step, step)
{
    const int scalar = item % wk_scalar_count(&step->layout);
    const int first = item / wk_scalar_count(&step->layout) * step->tiles_per_balance;
    EACH_STRIDED (index, 16 * first, 16 * wk_min(first + step->tiles_per_balance, step->grid->count)) {
        const wk_block_moments *block = wk_moments_at(step, index / 16, 8 * scalar) + index % 16;
        if ((block->amount != 0 || block->weight > 0) && fabsf(block->amount) < MOST_AMOUNT &&
            block->weight < MOST_AMOUNT) {
            add_to_nodes(step, wk_tile_in_order(step->grid, index / 16), scalar, block, index % 2 != 0);
        }
    }
}
