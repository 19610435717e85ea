/* Where a fine tile lies in a grid whose voxels are 2^shift times as wide. */
#ifndef WK_GRID_PARENTS_H
#define WK_GRID_PARENTS_H

#include "grid/tiles.h"

/* The coarse tile that holds a fine one, and the voxel of it at which that starts. */
typedef struct wk_parent_tile {
    const wk_tile *tile;
    int corner[3];
    int shift;
} wk_parent_tile;

static inline wk_parent_tile wk_parent_at(const wk_grid *coarse, int shift, int x, int y, int z)
{
    const int last = (1 << shift) - 1;
    const int side = WK_SIDE >> shift;
    return (wk_parent_tile){wk_tile_at(coarse, wk_slot_at(coarse, x >> shift, y >> shift, z >> shift)),
                            {(x & last) * side, (y & last) * side, (z & last) * side},
                            shift};
}

#define wk_parent_of(coarse, shift, fine) wk_parent_at(coarse, shift, (fine)->at[0], (fine)->at[1], (fine)->at[2])

static inline int wk_parent_voxel(const wk_parent_tile *parent, int voxel)
{
    return wk_voxel(parent->corner[0] + (wk_coordinate(voxel, 0) >> parent->shift),
                    parent->corner[1] + (wk_coordinate(voxel, 1) >> parent->shift),
                    parent->corner[2] + (wk_coordinate(voxel, 2) >> parent->shift));
}

#endif
