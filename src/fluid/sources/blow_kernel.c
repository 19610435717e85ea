/* The part of a source's velocity that differs from voxel to voxel, and its swelling. It comes once the gas has burnt.
 */
#include "fluid/sources/cover.h"

#define MOST_SUCKED 0.9f /* of a voxel, in a step */

/* Of the distance to a shape. */
typedef struct derivatives {
    real3 gradient;
    real laplacian;
} derivatives;

WK_INLINE derivatives derivatives_at(const wk_shape *shape, real3 point, float voxel)
{
    derivatives sum = {zero3(), splat(0.0f)};
    ROLLED
    for (int tap = 0; tap < 7; tap++, READ_AGAIN()) {
        const float sign = tap % 2 == 0 ? 1 : -1;
        const real3 way =
            make3(splat(tap / 2 == 0 ? sign : 0), splat(tap / 2 == 1 ? sign : 0), splat(tap / 2 == 2 ? sign : 0));
        const real distance = distance_to(shape, along3(point, way, splat(voxel)), 3 * voxel);
        sum.gradient = along3(sum.gradient, way, distance * (0.5f / voxel));
        sum.laplacian += distance * ((tap < 6 ? 1 : -6) / (voxel * voxel));
    }
    return sum;
}

/* About its centre. */
WK_INLINE real3 own_velocity(const wk_step *step, const wk_emitter *emitter, const wk_shape *pose, real3 point)
{
    const real3 turning = transformed3(emitter->motion.gradient, minus3(point, splat3(pose->centre)));
    return pose->mesh.speed > 0
               ? plus3(turning,
                       warp_velocity(pose, nearest_triangles(pose, point, pose->padding + 4 * step->voxel_size)))
               : turning;
}

/* Real gas swells by taking in air, unless the source holds its soot or heat. The paper's swells as it is. */
WK_INLINE void swell(const wk_step *step, const wk_tile *tile, const wk_emitter *emitter, int i, real gain)
{
    GLOBAL float *swelling = wk_channel(tile, WK_SWELLING) + i;
    store(swelling, load(swelling) + gain * (1.0f + load(swelling)));
    if (!step->layout.is_real || emitter->soot + emitter->heat > 0) {
        return;
    }
    const real thinning = 1.0f / (1.0f + at_least(gain, 0.0f));
    const real lightness = lightness_at(step, tile, i) * thinning;
    for (int channel = WK_SOOT; channel < step->layout.carried_end; channel++) {
        scale_by(wk_channel(tile, channel) + i, thinning);
    }
    store(wk_channel(tile, WK_HEAT) + i, excess_of(lightness, fuel_capacity_at(step, tile, i), step->air_k));
}

/* What blows outward must come from somewhere, or the pressure would cancel it. So the gas swells by that divergence.
 */
WK_INLINE void blow(const wk_step *step, const wk_tile *tile, const wk_emitter *emitter, int i, real share)
{
    const wk_shape *pose = FOLLOW(emitter->poses) + emitter->pose_count / 2;
    real divergence = splat(emitter->divergence);
    real3 velocity = zero3();
    if (emitter->outward != 0) {
        const derivatives shape = derivatives_at(pose, voxel_centres(tile, i, step->voxel_size), step->voxel_size);
        velocity = times3(shape.gradient, splat(emitter->outward));
        divergence += emitter->outward * at_least(shape.laplacian, 0.0f);
    }
    if (step->level != WK_COARSE_LEVEL && (emitter->outward != 0 || emitter->divergence != 0)) {
        swell(step, tile, emitter, i, at_least(share * divergence * step->dt, -MOST_SUCKED));
    }
    if (step->level == WK_FINE_LEVEL) {
        return;
    }
    if (emitter->inherit != 0) {
        velocity = along3(velocity, own_velocity(step, emitter, pose, voxel_centres(tile, i, step->voxel_size)),
                          splat(emitter->inherit));
    }
    store3(tile, WK_VELOCITY, i, along3(load3(tile, WK_VELOCITY, i), velocity, share));
}

WK_KERNEL_WITH(blow_gas, wk_step, step, spare_tile)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    wk_candidates near = wk_candidates_at(&step->poses_by_place, tile->at[0], tile->at[1], tile->at[2]);
    for (int32_t next = wk_next_candidate(&near); next != WK_NO_SHAPE;) {
        const int index = next / WK_MOST_POSES;
        const bool covers = find_cover(step, tile, &near, &next, work->values);
        READ_AGAIN();
        EACH_VECTOR_IN (i, 0, covers && wk_blows_unevenly(&step->emitters[index]) ? WK_VOXELS : 0) {
            const real share = cover_of_gas(tile, work->values, i);
            if (any_lane(share > 0.0f)) {
                blow(step, tile, &step->emitters[index], i, share);
            }
        }
    }
}
