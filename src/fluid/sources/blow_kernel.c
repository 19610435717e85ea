/* The part of a source's velocity that differs from voxel to voxel, and its swelling. It comes once the gas has burnt.
 */
#include "fluid/sources/cover.h"

#define MOST_SUCKED 0.9f /* of a voxel, in a step */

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

/* Along the gradient of the distance to the source, by central differences. Returns that distance's Laplacian. */
WK_INLINE real blow_outward(const wk_step *step, const wk_tile *tile, int source, int i, SHARED const float *cover)
{
    real laplacian = splat(0.0f);
    ROLLED
    for (int tap = 0; tap < 7; tap++, READ_AGAIN()) {
        const wk_emitter *emitter = &step->emitters[source];
        const float offset = tap % 2 == 0 ? step->voxel_size : -step->voxel_size;
        const real3 way =
            make3(splat(tap / 2 == 0 ? offset : 0), splat(tap / 2 == 1 ? offset : 0), splat(tap / 2 == 2 ? offset : 0));
        real distance = distance_to(FOLLOW(emitter->poses) + emitter->pose_count / 2,
                                    plus3(voxel_centres(tile, i, step->voxel_size), way), 3 * step->voxel_size);
        READ_AGAIN();
        distance *= 1 / step->voxel_size;
        laplacian += distance * ((tap < 6 ? 1.0f : -6.0f) / step->voxel_size);
        if (tap < 6 && step->level != WK_FINE_LEVEL) {
            add_to(wk_channel(tile, WK_VELOCITY + tap / 2) + i,
                   distance * cover_of_gas(tile, cover, i) *
                       ((tap % 2 == 0 ? 0.5f : -0.5f) * step->emitters[source].outward));
        }
    }
    return laplacian;
}

/* What blows outward must come from somewhere, or the pressure would cancel it. So the gas swells by that divergence.
 */
WK_INLINE void blow(const wk_step *step, const wk_tile *tile, int source, int i, SHARED const float *cover)
{
    const real laplacian =
        step->emitters[source].outward != 0 ? blow_outward(step, tile, source, i, cover) : splat(0.0f);
    const wk_emitter *emitter = &step->emitters[source];
    const real divergence = emitter->divergence + emitter->outward * at_least(laplacian, 0.0f);
    if (step->level != WK_COARSE_LEVEL) {
        swell(step, tile, emitter, i, at_least(cover_of_gas(tile, cover, i) * divergence * step->dt, -MOST_SUCKED));
    }
}

WK_INLINE void carry(const wk_step *step, const wk_tile *tile, const wk_emitter *emitter, int i, real share)
{
    const wk_shape *pose = FOLLOW(emitter->poses) + emitter->pose_count / 2;
    const real3 velocity = own_velocity(step, emitter, pose, voxel_centres(tile, i, step->voxel_size));
    READ_AGAIN();
    store3(tile, WK_VELOCITY, i, along3(load3(tile, WK_VELOCITY, i), velocity, emitter->inherit * share));
}

/* The two parts are two kernels, since one would need too many registers. */
WK_INLINE void blow_tile(const wk_step *step, const wk_tile *tile, bool inherited, SHARED float *cover)
{
    wk_candidates near = wk_candidates_at(&step->poses_by_place, tile->at[0], tile->at[1], tile->at[2]);
    for (int32_t next = wk_next_candidate(&near); next != WK_NO_SHAPE;) {
        const int index = next / WK_MOST_POSES;
        if (!(inherited ? step->emitters[index].inherit != 0 : wk_swells(&step->emitters[index]))) {
            next = wk_next_candidate(&near);
        } else if (find_cover(step, tile, &near, &next, cover)) {
            EACH_VECTOR (i) {
                const real share = cover_of_gas(tile, cover, i);
                if (any_lane(share > 0.0f) && inherited) {
                    carry(step, tile, &step->emitters[index], i, share);
                } else if (any_lane(share > 0.0f)) {
                    blow(step, tile, index, i, cover);
                }
            }
        }
    }
}

WK_KERNEL_WITH(blow_gas, wk_step, step, spare_tile)
{
    blow_tile(step, wk_tile_in_order(step->grid, item), false, work->values);
}

WK_KERNEL_WITH(carry_gas, wk_step, step, spare_tile)
{
    blow_tile(step, wk_tile_in_order(step->grid, item), true, work->values);
}
