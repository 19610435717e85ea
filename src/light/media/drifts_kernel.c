/* How the gas carries its billows. */
#define WK_ONE_LANE

#include "compute/work_group.h"
#include "light/world.h"

/* An item is a brick. */
WK_KERNEL(find_drifts, wk_world, world)
{
    const wk_medium *medium = &world->medium;
    const wk_billows *billows = &medium->billows;
    const wk_tile *tile = wk_tile_at(medium->grid, medium->bricks[item + 1].slot);
    const ptrdiff_t nodes = (ptrdiff_t)(medium->brick_count + 1) * WK_DRIFT_NODES;
    EACH_STRIDED (node, 0, WK_DRIFT_NODES) {
        const int place[3] = {node % WK_DRIFT_SIDE, node / WK_DRIFT_SIDE % WK_DRIFT_SIDE,
                              node / (WK_DRIFT_SIDE * WK_DRIFT_SIDE)};
        float point[3];
        float velocity[3];
        EACH_AXIS (axis) {
            const int voxel = tile->at[axis] * WK_SIDE + place[axis] * WK_SIDE / (WK_DRIFT_SIDE - 1);
            point[axis] = fmaxf((float)voxel - 0.5f, axis == 2 && medium->floor ? 0 : -HUGE_VALF) * medium->voxel_size;
        }
        wk_air_velocity(&medium->flow, point, velocity);
        EACH_AXIS (axis) {
            billows->drifts[axis * nodes + (ptrdiff_t)(item + 1) * WK_DRIFT_NODES + node] =
                dot3(splat3(billows->to_table[axis]), splat3(velocity)) * (billows->cycle / medium->voxel_size);
        }
    }
}
