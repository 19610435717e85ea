/* Packets of rays. Lanes never affect each other's results. */
#ifndef WK_LIGHT_RAYS_H
#define WK_LIGHT_RAYS_H

#include "compute/work_group.h"
#include "light/media/scattering.h"
#include "light/world.h"

#define NO_HIT 1e30f

typedef struct ray {
    real3 origin, direction;
} ray;

/* From where to where a ray is inside something. */
typedef struct interval {
    real near, far;
} interval;

WK_INLINE interval inside_box(const ray *path, real3 low, real3 high, real far)
{
    real3 inverse = inverse3(path->direction);
    real3 a = product3(minus3(low, path->origin), inverse);
    real3 b = product3(minus3(high, path->origin), inverse);
    return (interval){at_least(largest3(make3(minimum(a.x, b.x), minimum(a.y, b.y), minimum(a.z, b.z))), 0.0f),
                      minimum(minimum(maximum(a.x, b.x), maximum(a.y, b.y)), minimum(maximum(a.z, b.z), far))};
}

/* Between voxels, the temperature is the mean over the matter that can glow. A plain mean would mix in the cold clear
 * air beside a thin sheet of flame, and ripple the sheet wherever it crosses a layer of voxels. */
WK_INLINE real glow_weight(const wk_medium *medium, real extinction)
{
    return extinction + (medium->gas_glow + 1e-12f);
}

/* 0 inside it. */
WK_INLINE real distance_to_box(real3 point, real3 middle, real3 half_size)
{
    const real3 offset = minus3(point, middle);
    return length3(make3(at_least(absolute(offset.x) - half_size.x, 0.0f),
                         at_least(absolute(offset.y) - half_size.y, 0.0f),
                         at_least(absolute(offset.z) - half_size.z, 0.0f)));
}

#endif
