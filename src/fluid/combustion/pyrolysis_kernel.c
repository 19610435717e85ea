/* Solid fuel turns into gas where that is hot enough. Vents may share a voxel, so each voxel has one owner among all
 * the items' threads, which takes its vents in their order. */
#define WK_ONE_LANE

#include "compute/work_group.h"
#include "fluid/args.h"
#include "fluid/flow.h"

static void release(const wk_pyrolysis_args *args, wk_vent *vent, real3 offset, const int at[3])
{
    const wk_step *step = args->step;
    const wk_pyrolysis_law law = args->laws[vent->fuel];
    const wk_tile *tile = wk_tile_at(step->grid, wk_slot_at(step->grid, at[0] >> 3, at[1] >> 3, at[2] >> 3));
    const int voxel = wk_voxel(at[0] & 7, at[1] & 7, at[2] & 7);
    GLOBAL float *heat = wk_channel(tile, WK_HEAT) + voxel;
    GLOBAL float *gas = wk_channel(tile, WK_GAS) + voxel;
    const float lasting = step->layout.is_real ? HUGE_VALF : law.ember;
    vent->glows = wk_channel(tile, WK_CELL)[voxel] == WK_CELL_GAS &&
                  maximum(*heat, vent->glows ? lasting : -HUGE_VALF) >= law.pyrolysis;
    if (!vent->glows) {
        return;
    }
    const float share =
        args->source->noise_depth > 0 ? 1 - args->source->noise_depth * noise_patches(&args->source->noise, offset) : 1;
    wk_tile_info_of(tile)->occupied = true;
    if (step->layout.is_real) {
        const float mass = minimum(vent->left, share * law.released * minimum(vent->worth, 1));
        vent->left -= mass;
        wk_channel(tile, WK_FUEL + vent->fuel)[voxel] += mass;
        wk_channel(tile, WK_FLAME)[voxel] = WK_PILOT;
        return;
    }
    float all_fuel = 0;
    for (int fuel = 0; fuel < step->layout.fuels; fuel++) {
        all_fuel += wk_channel(tile, WK_FUEL + fuel)[voxel];
    }
    const float amount = minimum(minimum(vent->left, share * law.released * vent->worth), at_least(1 - all_fuel, 0));
    vent->left -= amount;
    wk_channel(tile, WK_FUEL + vent->fuel)[voxel] += amount;
    *gas = at_most(*gas + amount, 1);
    *heat = maximum(*heat, share * law.ember);
}

WK_KERNEL(release_fuel, wk_pyrolysis_args, args)
{
    const wk_shape *shape = FOLLOW(args->source->poses);
    for (wk_vent *vent = args->vents; vent < args->vents + args->count; vent++) {
        const real3 offset = combined3(shape->axes, product3(splat3(vent->place), splat3(shape->scale)));
        const real3 point = times3(plus3(splat3(shape->centre), offset), 1 / args->step->voxel_size);
        const int at[3] = {floored(clamped(point.x, -1e9f, 1e9f)), floored(clamped(point.y, -1e9f, 1e9f)),
                           floored(clamped(point.z, -1e9f, 1e9f))};
        const unsigned owner = (unsigned)at[0] + 37U * (unsigned)at[1] + 1009U * (unsigned)at[2];
        if ((int)(owner & (unsigned)(args->items * WK_GROUP_SIZE - 1)) == item * WK_GROUP_SIZE + LOCAL_ID &&
            vent->left > 0) {
            release(args, vent, offset, at);
        }
    }
}

WK_GROUP_KERNEL(sum_fuel, wk_pyrolysis_args, args)
{
    wk_wide left = 0;
    EACH_STRIDED (index, 0, args->count) {
        left += (wk_wide)args->vents[index].left;
    }
    left = group_sum(work_group, left);
    if (IS_FIRST_IN_GROUP) {
        *args->left = (float)left;
    }
}
