/* How deep each voxel lies in the smoke: its least optical depth along the six ways of the axes. Nearly all the power
 * of a thick fireball is in its core, and never comes out; photons would be wasted there. */
#include "render/renderer.h"

#include <string.h>

#define COLUMNS (WK_SIDE * WK_SIDE)
#define FARTHEST_BRICK 6
#define LYING_DEPTH 24 /* voxels */

static int voxel_of(int axis, int along, int column)
{
    int at[3];
    at[axis] = along;
    at[(axis + 1) % 3] = column % WK_SIDE;
    at[(axis + 2) % 3] = column / WK_SIDE;
    return wk_voxel(at[0], at[1], at[2]);
}

static void read_voxels(const wk_medium *medium, int brick, float soot[WK_VOXELS])
{
    for (int row = 0; row < COLUMNS; row++) {
        memcpy(soot + (ptrdiff_t)WK_SIDE * row,
               medium->channels[WK_EXTINCTION] + (ptrdiff_t)brick * WK_BRICK_PITCH +
                   wk_brick_node(1, row % WK_SIDE + 1, row / WK_SIDE + 1),
               WK_SIDE * sizeof(float));
    }
}

static float *columns_of(const wk_renderer *renderer, int brick, int axis)
{
    return (float *)renderer->photons.columns.data + (3 * (ptrdiff_t)brick + axis) * WK_SIDE * WK_SIDE;
}

static void sum_columns(const void *argument, int item, void *scratch)
{
    const wk_renderer *renderer = argument;
    float *soot = scratch;
    read_voxels(&renderer->shot.medium, item, soot);
    _Pragma("GCC unroll 3") for (int axis = 0; axis < 3; axis++)
    {
        float sums[COLUMNS] = {0};
        for (int along = 0; along < WK_SIDE; along++) {
            for (int column = 0; column < COLUMNS; column++) {
                sums[column] += soot[voxel_of(axis, along, column)];
            }
        }
        memcpy(columns_of(renderer, item, axis), sums, sizeof sums);
    }
}

bool wk_survey_burial(wk_renderer *renderer)
{
    const int count = renderer->shot.medium.brick_count;
    if (!wk_reserve(&renderer->machine->budget, &renderer->photons.columns,
                    ((size_t)count + 1) * sizeof(float[3][COLUMNS]))) {
        return false;
    }
    wk_run(renderer->machine, sum_columns, renderer, count > 0 ? count + 1 : 0);
    float deepest = 0;
    for (const float *sum = columns_of(renderer, 1, 0); sum < columns_of(renderer, count + 1, 0); sum++) {
        deepest = maximum(*sum, deepest);
    }
    renderer->shot.medium.thick = deepest > WK_THICK_DEPTH / 4;
    return true;
}

static void sum_beyond(const wk_renderer *renderer, int brick, int axis, int way, float sums[COLUMNS])
{
    const wk_medium *medium = &renderer->shot.medium;
    const int32_t *tile = medium->grid->tiles[medium->bricks[brick].slot].at;
    int at[3] = {tile[0] - medium->first_tile[0], tile[1] - medium->first_tile[1], tile[2] - medium->first_tile[2]};
    for (int taken = 0, last = brick; taken < FARTHEST_BRICK; taken++) {
        at[axis] += way;
        if (at[axis] < 0 || (float)(at[axis] * WK_SIDE) >= medium->high[axis]) {
            /* Smoke that lies on the floor hides what it lights there. */
            for (int column = 0;
                 column < COLUMNS && axis == 2 && way < 0 && medium->floor && medium->first_tile[2] == 0; column++) {
                sums[column] +=
                    LYING_DEPTH *
                    medium->channels[WK_EXTINCTION][(ptrdiff_t)last * WK_BRICK_PITCH +
                                                    wk_brick_node(column % WK_SIDE + 1, column / WK_SIDE + 1, 1)];
            }
            return;
        }
        const int page =
            medium->blocks[at[0] / WK_SIDE +
                           medium->block_counts[0] * (at[1] / WK_SIDE + medium->block_counts[1] * (at[2] / WK_SIDE))];
        last = medium->pages[page + wk_voxel(at[0] % WK_SIDE, at[1] % WK_SIDE, at[2] % WK_SIDE)];
        const float *columns = columns_of(renderer, last, axis);
        for (int column = 0; column < COLUMNS; column++) {
            sums[column] += columns[column];
        }
    }
}

void wk_burial_of(const wk_renderer *renderer, int brick, float depths[WK_VOXELS])
{
    float soot[WK_VOXELS];
    read_voxels(&renderer->shot.medium, brick, soot);
    _Pragma("GCC unroll 6") for (int side = 0; side < 6; side++)
    {
        float sums[COLUMNS] = {0};
        sum_beyond(renderer, brick, side / 2, side % 2 == 0 ? -1 : 1, sums);
        for (int taken = 0; taken < WK_SIDE; taken++) {
            for (int column = 0; column < COLUMNS; column++) {
                const int voxel = voxel_of(side / 2, side % 2 == 0 ? taken : WK_SIDE - 1 - taken, column);
                depths[voxel] = side == 0 ? sums[column] : minimum(sums[column], depths[voxel]);
                sums[column] += soot[voxel];
            }
        }
    }
}
