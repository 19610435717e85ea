/* The eddies within a voxel, as the camera sees them in real smoke. Cellular noise moves the smoke's surface in and
 * out, and its creases show the hotter gas inside. The flow carries two copies of the noise, each of which fades out
 * before it is torn, as in Max and Becker's moving textures (1996) and Neyret's advected ones (2003). */
#ifndef WK_LIGHT_MEDIA_BILLOWS_H
#define WK_LIGHT_MEDIA_BILLOWS_H

#include "geometry/mesh_calls.h"
#include "light/media/rays.h"

/* What a billow of 1 does. */
#define BILLOW_HEIGHT 2.6f    /* voxels that it raises the smoke's surface by */
#define BILLOW_SOOT 0.3f      /* the shares by which it adds to the soot, */
#define BILLOW_LIGHT 0.2f     /* adds to the light on that, */
#define BILLOW_COOLING 0.045f /* and takes from the temperature */

#define COOLING_BIAS 3.5f      /* glow is so steep in the temperature that its mean would grow */
#define STEEPEST_SMOKE 2.5f    /* the slope of its logarithm, per voxel */
#define THINNEST_BILLOWS 0.08f /* per voxel; thinner smoke has spread out, and would turn to flakes */

/* From 0 to 1. */
WK_INLINE real wrapped(real x)
{
    return at_most(x - to_real(floored(x)), 0.99999f);
}

WK_INLINE real billow_in_table(const wk_billows *billows, real3 at, real shift)
{
    const float per_period = 1.0f / WK_BILLOW_PERIOD;
    at = times3(make3(wrapped(at.x * per_period + 0.819173f * shift), wrapped(at.y * per_period + 0.671044f * shift),
                      wrapped(at.z * per_period + 0.5497f * shift)),
                splat(WK_BILLOW_PERIOD));
    return trilinear(billows->table, WK_BILLOW_SIDE, WK_BILLOW_SIDE,
                     truncated(at.x) + WK_BILLOW_SIDE * (truncated(at.y) + WK_BILLOW_SIDE * truncated(at.z)),
                     fraction3(at));
}

/* In the table's nodes. */
WK_INLINE real3 drift_at(const wk_medium *medium, const brick_point *here)
{
    const integer brick = here->node / WK_BRICK_PITCH;
    const integer node = here->node - brick * WK_BRICK_PITCH - wk_brick_node(0, 0, 0);
    const integer row = truncated((to_real(node) + 0.5f) * (1.0f / WK_BRICK_SIDE));
    const integer plane = truncated((to_real(row) + 0.5f) * (1.0f / WK_BRICK_SIDE));
    const real3 at =
        times3(plus3(make3(to_real(node - row * WK_BRICK_SIDE), to_real(row - plane * WK_BRICK_SIDE), to_real(plane)),
                     here->share),
               splat(0.99999f * (WK_DRIFT_SIDE - 1) / WK_SIDE));
    const integer first =
        brick * WK_DRIFT_NODES + truncated(at.x) + WK_DRIFT_SIDE * (truncated(at.y) + WK_DRIFT_SIDE * truncated(at.z));
    real parts[3];
    EACH_AXIS (axis) {
        parts[axis] = trilinear(medium->billows.drifts + (ptrdiff_t)axis * (medium->brick_count + 1) * WK_DRIFT_NODES,
                                WK_DRIFT_SIDE, WK_DRIFT_SIDE, first, fraction3(at));
    }
    return make3(parts[0], parts[1], parts[2]);
}

WK_INLINE real zigzag(real x)
{
    return absolute(2.0f * wrapped(x) - 1.0f);
}

/* With a mean of 0, and a variance of the strength's square. Places have phases of their own, or all would pulse. */
WK_INLINE real billow_at(const wk_medium *medium, const brick_point *here)
{
    const wk_billows *billows = &medium->billows;
    const real3 at = plus3(transformed3(billows->to_table, here->point), splat3(billows->offset));
    const real3 drift = drift_at(medium, here);
    const float per_period = 1.0f / (WK_BILLOW_PERIOD * WK_PHASE_PERIODS);
    const real phase =
        billows->phase + 0.25f * (zigzag(at.x * per_period) + zigzag(at.y * per_period) + zigzag(at.z * per_period));
    real sum = splat(0.0f);
    real squares = splat(0.0f);
    UNROLLED
    for (int copy = 0; copy < 2; copy++) {
        const real own = phase + 0.5f * (float)copy;
        const real age = wrapped(own) - 0.5f;
        const real weight = 0.5f - absolute(age);
        const real shift = to_real(2 * (floored(own) & (billows->cycles - 1)) + copy);
        sum += weight * billow_in_table(billows, along3(at, drift, -age), shift);
        squares += weight * weight;
    }
    return clamped(sum / square_root(squares), -2.5f, 2.5f) * billows->strength;
}

/* The smoke at a point, and the factors that its billow gives to the temperature and to the light on it. */
typedef struct billowed {
    real smooth; /* the extinction without them */
    real extinction, kelvin, light;
} billowed;

WK_SELDOM billowed in_billows(const wk_medium *medium, const brick_point *here, const spline *at)
{
    const sloped smoke = smooth_slope(medium->channels[WK_EXTINCTION], at);
    const real slope = length3(smoke.slope);
    const real thickness = smoke.value + 2.0f * slope;
    const real billow = billow_at(medium, here);
    const real shown = billow * thickness / (thickness + THINNEST_BILLOWS);
    const real gain =
        shown * (BILLOW_SOOT + BILLOW_HEIGHT * at_most(slope / at_least(smoke.value, 1e-20f), STEEPEST_SMOKE));
    const float bias = COOLING_BIAS * BILLOW_COOLING * medium->billows.strength * medium->billows.strength;
    return (billowed){smoke.value, smoke.value * choose(gain > 0.0f, 1.0f + gain, exponential(at_most(gain, 0.0f))),
                      1.0f - BILLOW_COOLING * (billow + bias), at_least(1.0f + BILLOW_LIGHT * shown, 0.0f)};
}

WK_INLINE billowed smoke_at(const wk_medium *medium, const brick_point *here, const spline *at)
{
    if (medium->billows.table != NULL) {
        return in_billows(medium, here, at);
    }
    const real extinction = smooth_sample(medium, WK_EXTINCTION, at);
    return (billowed){extinction, extinction, splat(1.0f), splat(1.0f)};
}

#endif
