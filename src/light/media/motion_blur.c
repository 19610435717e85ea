/* Lays out the grid that says where a medium's gas goes while the shutter is open. */
#include "light/transport.h"

#define FARTHEST_SWEEP 1024.0 /* voxels */
#define MOST_SWEEP_CELLS 4e6  /* in all the slices */
#define MOST_SLICES 32
#define FEWEST_SLICES 4 /* of those that are wanted, before the cells grow instead */

bool wk_lay_out_sweep(wk_transport *light, const wk_gas *gas, wk_buffer *memory)
{
    wk_medium *medium = &light->world->medium;
    const wk_gas_extent *extent = &gas->voxels->summary.gas;
    struct wk_sweep_grid grid = {.per_speed = (float)(light->shutter / gas->voxels->voxel_size)};
    for (int axis = 0; axis < 3; axis++) {
        const float speed = fmaxf(extent->fastest[axis], -extent->slowest[axis]);
        grid.reach[axis] = fminf(0.5f * speed * grid.per_speed, (float)FARTHEST_SWEEP);
    }
    const double reach = wk_largest(wk_from_floats(grid.reach));
    if (!(reach > 1e-3)) {
        return true;
    }
    for (int side = WK_SWEEP_SIDE; grid.slices == 0; side *= 2) {
        const double wanted = fmin(ceil(2 * reach / side), MOST_SLICES);
        double cells = 1;
        for (int axis = 0; axis < 3; axis++) {
            /* Nodes start at the centres of the cubes of voxels that are swept. */
            const int before = (int)(grid.reach[axis] / (float)side) + 2;
            grid.low[axis] = 0.5f * (WK_SWEEP_SIDE + 1) - (float)(before * side);
            grid.counts[axis] = (int)medium->high[axis] / side + 2 * before + 1;
            cells *= grid.counts[axis];
        }
        const double room = floor(MOST_SWEEP_CELLS / cells);
        grid.side = (float)side;
        grid.slices = room >= fmin(wanted, FEWEST_SLICES) ? (int)fmin(wanted, room) : 0;
    }
    const size_t bytes = (size_t)wk_sweep_cells(&grid) * (size_t)grid.slices * sizeof(float[WK_SWEPT_CHANNELS]);
    if (!wk_reserve(&light->machine->budget, memory, bytes)) {
        return false;
    }
    grid.cells = wk_zero(light->machine, memory->data, bytes);
    medium->sweep = grid;
    WK_RUN_IN_TURN(light->machine, sweep_brick, light->world, medium->brick_count);
    WK_RUN(light->machine, find_swept_density, light->world, grid.counts[2] * grid.slices);
    return true;
}
