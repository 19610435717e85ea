/* A mask at one moment: how much of a force, or of cooling or fading, acts at each point. */
#ifndef WK_GEOMETRY_FORCES_MASK_H
#define WK_GEOMETRY_FORCES_MASK_H

#include "geometry/forces/placement.h"
#include "geometry/mesh_calls.h"

WK_INLINE bool has_ramp(const wk_placed_mask *mask, int kind)
{
    return mask->slopes[kind] != 0;
}

WK_INLINE real ramp_weight(const wk_placed_mask *mask, int kind, real value)
{
    return has_ramp(mask, kind) ? eased(clamped((value - mask->zeros[kind]) * mask->slopes[kind], 0.0f, 1.0f))
                                : splat(1.0f);
}

/* `excess` is over the air's temperature. */
WK_SELDOM real mask_weight(const wk_placed_mask *mask, real3 point, real excess, real soot, real speed)
{
    real weight = ramp_weight(mask, WK_OVER_TEMPERATURE, excess) * ramp_weight(mask, WK_OVER_SOOT, soot) *
                  ramp_weight(mask, WK_OVER_SPEED, speed) *
                  ramp_weight(mask, WK_OVER_HEIGHT, dot3(point, splat3(mask->up)));
    if (mask->has_shape && any_lane(weight > 0.0f)) {
        const real distance = distance_to(&mask->shape, point, 1.01f * mask->softness);
        weight *= eased(clamped(1.0f - distance / mask->softness, 0.0f, 1.0f));
    }
    return mask->invert ? 1.0f - weight : weight;
}

#endif
