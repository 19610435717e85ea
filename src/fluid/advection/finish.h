/* The end of a tile's step. */
#ifndef WK_FLUID_ADVECTION_FINISH_H
#define WK_FLUID_ADVECTION_FINISH_H

#include "fluid/flow.h"
#include "fluid/stencil.h"

/* `speeds` are the greatest along the axes, backward and then forward. */
static inline void note_gas(wk_tile_info *info, const wk_mask *occupied, const float speeds[6])
{
    unsigned used[3] = {0};
    for (int row = 0; row < WK_SIDE * WK_SIDE; row++) {
        unsigned bits = (unsigned)(occupied->planes[row / WK_SIDE] >> (row % WK_SIDE * WK_SIDE) & 255);
        used[0] |= bits;
        used[1] |= (unsigned)(bits != 0) << (row % WK_SIDE);
        used[2] |= (unsigned)(bits != 0) << (row / WK_SIDE);
    }
    info->occupied = used[0] != 0;
    for (int axis = 0; axis < 3 && info->occupied; axis++) {
        info->low[axis] = (int8_t)__builtin_ctz(used[axis]);
        info->high[axis] = (int8_t)(31 - __builtin_clz(used[axis]));
        info->slowest[axis] = -speeds[axis];
        info->fastest[axis] = speeds[3 + axis];
    }
}

/* Returns faint voxels to still air, and notes where the rest are and how they move. */
WK_INLINE void prune_voxels(const wk_step *step, const wk_tile *tile, wk_work_group *work_group)
{
    const extent bounds = extent_in_bounds(step, tile);
    const int fuels = step->layout.fuels;
    marks kept_voxels = {0};
    real slowest[3] = {0};
    real fastest[3] = {0};
    EACH_VECTOR (i) {
        real all_fuel = splat(0.0f);
        for (int fuel = 0; fuel < fuels; fuel++) {
            all_fuel += load(wk_channel(tile, WK_FUEL + fuel) + i);
        }
        real gas = at_most(maximum(load(wk_channel(tile, WK_GAS) + i), all_fuel), 1.0f);
        real most = maximum(maximum(gas, load(wk_channel(tile, WK_SOOT) + i)),
                            load(wk_channel(tile, WK_HEAT) + i) * (1.0f / step->range_k));
        integer open = within(&bounds, i) & inverted(in_solid(tile, i));
        integer kept = open & (most >= step->cutoff) & (most > 0.0f);
        store(wk_channel(tile, WK_GAS) + i, gas);
        for (int channel = WK_SOOT; channel < WK_FUEL + fuels; channel++) {
            store(wk_channel(tile, channel) + i, only_if(kept, load(wk_channel(tile, channel) + i)));
        }
        mark(&kept_voxels, i, kept);
        EACH_AXIS (axis) {
            real velocity = only_if(open, load(wk_channel(tile, WK_VELOCITY + axis) + i));
            store(wk_channel(tile, WK_VELOCITY + axis) + i, velocity);
            slowest[axis] = minimum(only_if(kept, velocity), slowest[axis]);
            fastest[axis] = maximum(only_if(kept, velocity), fastest[axis]);
        }
    }
    const wk_mask occupied = mask_of(work_group, &kept_voxels);
    float speeds[6];
    EACH_AXIS (axis) {
        speeds[axis] = -smallest_lane(slowest[axis]);
        speeds[3 + axis] = largest_lane(fastest[axis]);
    }
    group_max(work_group, speeds, 6);
    if (IS_FIRST_IN_GROUP) {
        note_gas(wk_tile_info_of(tile), &occupied, speeds);
    }
}

#endif
