/* The force that leads gas and particles along a curve. */
#ifndef WK_GEOMETRY_FORCES_CURVE_H
#define WK_GEOMETRY_FORCES_CURVE_H

#include "geometry/forces/placement.h"
#include "geometry/mesh_calls.h"

/* A velocity that something is drawn to, and how strongly, from 0 to 1. */
typedef struct guidance {
    real3 velocity;
    real weight;
} guidance;

/* It lets go of what has passed the end that it leads to. */
WK_SELDOM guidance curve_guidance(const wk_placed_force *placed, real3 point)
{
    const wk_list *line = &FOLLOW(placed->settings)->polyline;
    GLOBAL const float *corner = FOLLOW(line->items);
    const real3 local = transformed3(placed->axes, minus3(point, splat3(placed->force.position)));
    const int leaving = placed->closed ? -1 : placed->speed < 0 ? 0 : line->count - 2;
    real nearest = splat(1e30f);
    real3 offset = zero3();
    real3 along = zero3();
    integer past = NO_LANE;
    for (int piece = 0; piece + 1 < line->count; piece++, corner += 3) {
        const real3 run = minus3(splat3(corner + 3), splat3(corner));
        const real3 from_start = minus3(local, splat3(corner));
        const real share = dot3(from_start, run) / at_least(dot3(run, run), 1e-20f);
        const real3 away = along3(from_start, run, -clamped(share, 0.0f, 1.0f));
        const integer nearer = dot3(away, away) < nearest;
        const integer beyond = piece != leaving ? NO_LANE : placed->speed < 0 ? share < 0.0f : share > 1.0f;
        nearest = minimum(dot3(away, away), nearest);
        offset = choose3(nearer, away, offset);
        along = choose3(nearer, run, along);
        past = (nearer & beyond) | (inverted(nearer) & past);
    }
    along = unit3(along);
    const real3 velocity = along3(along3(times3(along, splat(placed->speed)), offset, splat(-placed->suction)),
                                  cross3(along, offset), splat(placed->orbit));
    const real weight = eased(clamped(2.0f - 2.0f * square_root(nearest) / placed->radius, 0.0f, 1.0f));
    return (guidance){combined3(placed->axes, velocity), only_if(inverted(past), weight)};
}

#endif
