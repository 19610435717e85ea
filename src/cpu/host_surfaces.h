/* Flights among the surfaces that a host's `collide` names. This is a part of passes/travel.h. */
#ifndef WK_CPU_HOST_SURFACES_H
#define WK_CPU_HOST_SURFACES_H

#include "machine/machine.h"

#define ASKS_HOST(stride) ((stride)->machine->collide != NULL)

/* Asks the host about the last stretch of each flight. Returns the lanes for which it knows a surface. */
static inline whole ask_host(const wk_stride *stride, voyage *trip, whole asking)
{
    const wk_machine *machine = stride->machine;
    const real3 origin = splat3(stride->origin);
    const real3 from = plus3(trip->last_touch, origin);
    const real3 to = plus3(trip->position, origin);
    wick_ray rays[WK_LANES];
    int count = 0;
    WK_EACH_LANE (lane) {
        if (asking[lane] != 0) {
            rays[count++] = (wick_ray){.from = {from.x[lane], from.y[lane], from.z[lane]},
                                       .to = {to.x[lane], to.y[lane], to.z[lane]}};
        }
    }
    host_plane *plane = &trip->planes[trip->plane_count];
    *plane = (host_plane){0};
    if (count > 0) {
        machine->collide(machine->context, rays, count);
    }
    const wick_ray *ray = rays;
    WK_EACH_LANE (lane) {
        if (asking[lane] != 0 && ray->hit) {
            whole own = lane_numbers() == lane;
            real3 point = blend3(minus3(from, origin), minus3(to, origin), clamped(splat(ray->share), 0.0f, 1.0f));
            real3 normal = unit3(splat3(ray->normal));
            normal = choose3(dot3(normal, minus3(splat3(ray->to), splat3(ray->from))) > 0.0f, minus3(zero3(), normal),
                             normal);
            plane->point = choose3(own, point, plane->point);
            plane->normal = choose3(own, normal, plane->normal);
            plane->velocity = choose3(own, splat3(ray->velocity), plane->velocity);
            plane->found |= own;
        }
        ray += asking[lane] != 0 ? 1 : 0;
    }
    return plane->found;
}

/* Each surface that the host names joins the solids as a plane, and the substep is flown again. */
static inline void meet_host(const wk_stride *stride, voyage *start, voyage *trip, whole sailed, real3 keyed,
                             whole asking, traveller *who)
{
    trip->position = who->position;
    trip->last_touch = choose3(sailed, trip->last_touch, start->position);
    for (;;) {
        const whole found = ask_host(stride, trip, asking);
        const host_plane plane = trip->planes[trip->plane_count];
        note_hits(trip, sailed & inverted(found), who);
        if (!any_lane(found)) {
            return;
        }
        start->planes[start->plane_count++] = plane;
        *trip = *start;
        sail(trip, found);
        take_outcome(trip, found, keyed, who);
        sailed = asking = found;
        if (start->plane_count == MOST_HOST_PLANES) {
            /* What lies past the last touch is unknown, so it waits there. */
            who->position = choose3(found, trip->last_touch, who->position);
            note_hits(trip, found, who);
            return;
        }
    }
}

#endif
