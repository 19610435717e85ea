/* Adds the blocks' moments to the nodes around them. An item is one scalar of a run of the tiles. */
#include "fluid/advection/moments.h"

#define MOST_AMOUNT 4e6f /* of a block, so that a node's sum fits */

#define ROWS (WK_ON_DEVICE ? 3 : 9) /* of nodes, that one thread sums */

/* What some blocks give to those rows of the nodes around one tile. */
typedef struct node_sums {
    wk_node_rows present;
    quad missing[ROWS], weight[ROWS];
    int middle;
} node_sums;

WK_INLINE void add_to_nodes(const wk_step *step, int scalar, int first_row, const node_sums *sums)
{
    GLOBAL const int32_t *near = wk_tile_at(step->grid, sums->middle)->near + (ptrdiff_t)3 * first_row;
    wk_node_balance *balances = wk_balances_of(step, scalar);
    if (sums->middle == 0) {
        return;
    }
    UNROLLED
    for (int row = 0; row < ROWS; row++) {
        UNROLLED
        for (int x = 0; x < 3; x++) {
            if (near[3 * row + x] != 0) {
                atomic_add_long(&balances[near[3 * row + x]].missing, (int64_t)sums->missing[row][x]);
                atomic_add_long(&balances[near[3 * row + x]].weight, (int64_t)sums->weight[row][x]);
            }
        }
    }
}

WK_INLINE void add_blocks(const wk_step *step, const wk_tile *tile, int scalar, const wk_block_moments *blocks,
                          bool taken, int first_row)
{
    node_sums sums = {.middle = 0};
    for (const wk_block_moments *block = blocks; block < blocks + 8; block++, READ_AGAIN()) {
        if (!((block->amount != 0 || block->weight > 0) && fabsf(block->amount) < MOST_AMOUNT &&
              block->weight < MOST_AMOUNT)) {
            continue;
        }
        const wk_spline_nodes nodes = wk_nodes_around(step->grid, tile, block->centroid);
        if (nodes.middle != sums.middle) {
            add_to_nodes(step, scalar, first_row, &sums);
            sums = (node_sums){wk_present_nodes(step->grid, nodes.middle), .middle = nodes.middle};
        }
        const float present = wk_spline_of(&sums.present, &nodes)[0];
        const float share = present > 0 ? WK_BALANCE_UNIT / present : 0;
        const quad amount = nodes.weights[0] * ((taken ? -share : share) * block->amount);
        const quad weight = nodes.weights[0] * (taken ? share * block->weight : 0);
        UNROLLED
        for (int row = 0; row < ROWS; row++) {
            const float across = nodes.weights[1][row % 3] * nodes.weights[2][(first_row + row) / 3];
            sums.missing[row] += amount * across;
            sums.weight[row] += weight * across;
        }
    }
    add_to_nodes(step, scalar, first_row, &sums);
}

WK_KERNEL(balance_nodes, wk_step, step)
{
    const int scalar = item % wk_scalar_count(&step->layout);
    const int first = item / wk_scalar_count(&step->layout) * step->tiles_per_balance;
    const int end = wk_min(first + step->tiles_per_balance, step->grid->count);
    EACH_STRIDED (part, 9 / ROWS * 2 * first, 9 / ROWS * 2 * end) {
        const int index = part / (9 / ROWS);
        const bool taken = index % 2 != 0;
        if (taken || step->level != WK_FINE_LEVEL) {
            add_blocks(step, wk_tile_in_order(step->grid, index / 2), scalar,
                       taken ? wk_moments_after(step, index / 2, 8 * scalar)
                             : wk_moments_before(step, index / 2, 8 * scalar),
                       taken, part % (9 / ROWS) * ROWS);
        }
    }
}
