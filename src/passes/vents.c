/* Solid fuel turns into gas where that is hot enough. Vents may share a voxel, so each voxel has one owner among all
 * the items' members, which takes its vents in their order. */
#define WK_ONE_LANE

#include "kernels/flow.h"
#include "passes/crew.h"
#include "passes/fire_jobs.h"

static void release(const wk_venting *job, wk_vent *vent, real3 offset, const int at[3])
{
    const wk_step *step = job->step;
    const wk_charring law = job->laws[vent->fuel];
    const wk_tile *tile = &step->grid->tiles[wk_slot_at(step->grid, at[0] >> 3, at[1] >> 3, at[2] >> 3)];
    const int voxel = wk_voxel(at[0] & 7, at[1] & 7, at[2] & 7);
    GLOBAL float *heat = wk_channel(tile, WK_HEAT) + voxel;
    GLOBAL float *gas = wk_channel(tile, WK_GAS) + voxel;
    vent->glows = wk_channel(tile, WK_CELL)[voxel] == WK_CELL_GAS &&
                  maximum(*heat, vent->glows ? law.ember : -HUGE_VALF) >= law.pyrolysis;
    if (!vent->glows) {
        return;
    }
    const float share = job->noise_depth > 0 ? 1 - job->noise_depth * noise_patches(&job->noise, offset) : 1;
    float all_fuel = 0;
    for (int fuel = 0; fuel < step->layout.fuels; fuel++) {
        all_fuel += wk_channel(tile, WK_FUEL + fuel)[voxel];
    }
    const float amount = minimum(minimum(vent->left, share * law.released * vent->worth), at_least(1 - all_fuel, 0));
    vent->left -= amount;
    wk_channel(tile, WK_FUEL + vent->fuel)[voxel] += amount;
    *gas = at_most(*gas + amount, 1);
    *heat = maximum(*heat, share * law.ember);
    wk_gas_notes_of(tile)->occupied = true;
}

WK_PASS(release_fuel, wk_venting, job)
{
    const wk_shape *shape = &job->shape;
    for (wk_vent *vent = job->vents; vent < job->vents + job->count; vent++) {
        const real3 offset = combined3(shape->axes, product3(splat3(vent->place), splat3(shape->scale)));
        const real3 point = times3(plus3(splat3(shape->centre), offset), 1 / job->step->voxel_size);
        const int at[3] = {floored(clamped(point.x, -1e9f, 1e9f)), floored(clamped(point.y, -1e9f, 1e9f)),
                           floored(clamped(point.z, -1e9f, 1e9f))};
        const unsigned owner = (unsigned)at[0] + 37U * (unsigned)at[1] + 1009U * (unsigned)at[2];
        if ((int)(owner & (unsigned)(job->items * WK_CREW - 1)) == item * WK_CREW + MEMBER && vent->left > 0) {
            release(job, vent, offset, at);
        }
    }
}

WK_PASS(sum_fuel, wk_venting, job)
{
    double left = 0;
    EACH_SHARE (index, 0, job->count) {
        left += (double)job->vents[index].left;
    }
    left = crew_sum(crew, left);
    if (LEADS) {
        *job->left = left;
    }
}
