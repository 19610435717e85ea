/* Which tiles become bricks, and the index by which rays find those. */
#define WK_ONE_LANE

#include "passes/crew.h"
#include "passes/render_jobs.h"

/* Whether any occupied voxel lies among the nodes of the tile's brick. */
static bool needs_brick(const wk_grid *grid, const wk_tile *tile)
{
    for (int way = 0; way < 27; way++) {
        const wk_gas_notes *notes = wk_gas_notes_of(&grid->tiles[tile->near[way]]);
        const int away[3] = {way % 3 - 1, way / 3 % 3 - 1, way / 9 - 1};
        bool reaches = notes->occupied;
        for (int axis = 0; axis < 3; axis++) {
            reaches &=
                away[axis] * WK_SIDE + notes->high[axis] >= -2 && away[axis] * WK_SIDE + notes->low[axis] <= WK_SIDE;
        }
        if (reaches) {
            return true;
        }
    }
    return false;
}

WK_PASS(choose_bricks, wk_bricking, job)
{
    const wk_medium *medium = &job->shot->medium;
    EACH_OF_BATCH (index, medium->grid->count) {
        job->places[index] = needs_brick(medium->grid, wk_tile_in_order(medium->grid, index)) ? 1 : 0;
    }
}

WK_PASS(list_bricks, wk_bricking, job)
{
    const wk_medium *medium = &job->shot->medium;
    int ends[6] = {-INT32_MAX, -INT32_MAX, -INT32_MAX, -INT32_MAX, -INT32_MAX, -INT32_MAX};
    EACH_SHARE (index, 0, medium->grid->count) {
        if (job->places[index + 1] > job->places[index]) {
            medium->bricks[(int)job->places[index + 1]] = (struct wk_brick){.slot = medium->grid->order[index]};
            EACH_AXIS (axis) {
                ends[axis] = wk_max(ends[axis], -wk_tile_in_order(medium->grid, index)->at[axis]);
                ends[3 + axis] = wk_max(ends[3 + axis], wk_tile_in_order(medium->grid, index)->at[axis]);
            }
        }
    }
    crew_most(crew, ends, 6);
    if (LEADS) {
        EACH_AXIS (axis) {
            job->answers[axis] = -ends[axis];
            job->answers[3 + axis] = ends[3 + axis];
        }
        job->answers[6] = job->places[medium->grid->count];
    }
}

WK_PASS(index_bricks, wk_bricking, job)
{
    const wk_medium *medium = &job->shot->medium;
    const int blocks = medium->block_counts[0] * medium->block_counts[1] * medium->block_counts[2];
    int at[3];
    EACH_SHARE (brick, 1, medium->brick_count + 1) {
        wk_place_of_brick(medium, brick, at);
        *wk_block_at_place(medium, at) = 1;
    }
    together();
    double pages = 1;
    EACH_TURN (block, 0, blocks) {
        const bool used = block < blocks && medium->blocks[block] != 0;
        const int page = (int)crew_before(crew, used ? 1 : 0, &pages);
        if (used) {
            medium->blocks[block] = page * WK_VOXELS;
        }
    }
    together();
    EACH_SHARE (brick, 1, medium->brick_count + 1) {
        wk_place_of_brick(medium, brick, at);
        medium->bricks[brick].entry = wk_entry_at_place(medium, at);
    }
}
