/* The grids of `flow` and `eddy` forces, between their samples. */
#ifndef WK_GEOMETRY_FORCES_SAMPLED_FIELDS_H
#define WK_GEOMETRY_FORCES_SAMPLED_FIELDS_H

#include "compute/work_group.h"
#include "geometry/forces/placement.h"

/* The eight samples around some points. */
typedef struct cell {
    integer index[8], inside[8];
    real3 share;
} cell;

static inline cell cell_at(const wk_placed_force *placed, real3 point)
{
    GLOBAL const int *counts = FOLLOW(placed->settings)->field.counts;
    real3 at = plus3(transformed3(placed->to_index, point), splat3(placed->zero));
    at = make3(clamped(at.x, -2.0f, (float)counts[0]), clamped(at.y, -2.0f, (float)counts[1]),
               clamped(at.z, -2.0f, (float)counts[2]));
    cell found = {
        .share = make3(at.x - to_real(floored(at.x)), at.y - to_real(floored(at.y)), at.z - to_real(floored(at.z)))};
    for (int corner = 0; corner < 8; corner++) {
        integer x = floored(at.x) + (corner & 1);
        integer y = floored(at.y) + (corner >> 1 & 1);
        integer z = floored(at.z) + (corner >> 2);
        integer inside = ((x | y | z) >= 0) & (x < counts[0]) & (y < counts[1]) & (z < counts[2]);
        found.inside[corner] = inside;
        found.index[corner] =
            integer_if(inside, x) + counts[0] * (integer_if(inside, y) + counts[1] * integer_if(inside, z));
    }
    return found;
}

/* One of a field's `components`. `slope` gets its gradient along the field's own indices. */
static inline real field_value(const wk_field *field, const cell *around, int component, int components, real3 *slope)
{
    real corners[8];
    for (int corner = 0; corner < 8; corner++) {
        float values[WK_LANES];
        WK_EACH_LANE (lane) {
            values[lane] = FOLLOW(field->values)[LANE(around->index[corner], lane) * components + component];
        }
        corners[corner] = choose(around->inside[corner], load(values), splat(field->outside[component]));
    }
    const real3 share = around->share;
    real3 planes[2]; /* each holds the slope along x, that along y, and the value */
    for (int up = 0; up < 2; up++) {
        const real *four = corners + (ptrdiff_t)4 * up;
        real south = blend(four[0], four[1], share.x);
        real north = blend(four[2], four[3], share.x);
        planes[up] =
            make3(blend(four[1] - four[0], four[3] - four[2], share.y), north - south, blend(south, north, share.y));
    }
    real3 between = blend3(planes[0], planes[1], share.z);
    *slope = make3(between.x, between.y, planes[1].z - planes[0].z);
    return between.z;
}

/* `uniform` is along the scene's axes. */
static inline INLINED real3 flow_at(const wk_placed_force *placed, real3 uniform, real3 point)
{
    const wk_field *field = &FOLLOW(placed->settings)->field;
    if (FOLLOW(field->values) != NULL) {
        const cell around = cell_at(placed, point);
        real3 slope;
        uniform.x += field_value(field, &around, 0, 3, &slope);
        uniform.y += field_value(field, &around, 1, 3, &slope);
        uniform.z += field_value(field, &around, 2, 3, &slope);
    }
    return combined3(placed->axes, uniform);
}

/* For a `diffusivity` of 1. */
static inline real diffusivity_at(const wk_placed_force *placed, real3 point, real3 *gradient)
{
    *gradient = zero3();
    const wk_field *field = &FOLLOW(placed->settings)->field;
    if (FOLLOW(field->values) == NULL) {
        return splat(1.0f);
    }
    const cell around = cell_at(placed, point);
    real value = field_value(field, &around, 0, 1, gradient);
    *gradient = choose3(value > 0.0f, combined3(placed->to_index, *gradient), zero3());
    return at_least(value, 0.0f);
}

#endif
