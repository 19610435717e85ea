/* Flights among the surfaces that a host's `collide` names. This is a part of particles/motion/integrate.h. */
#ifndef WK_PARTICLES_COLLISION_HOST_SURFACES_H
#define WK_PARTICLES_COLLISION_HOST_SURFACES_H

#include "compute/machine.h"
#include "geometry/axes.h"

#define ASKS_HOST(plan) ((plan)->machine->collide != NULL)

static inline void call_host(const wk_machine *machine, wick_ray *rays, int count)
{
    for (wick_ray *ray = rays; ray < rays + count; ray++) {
        wk_to_game_axes(machine->axes, ray->from);
        wk_to_game_axes(machine->axes, ray->to);
    }
    machine->collide(machine->context, rays, count);
    for (wick_ray *ray = rays; ray < rays + count; ray++) {
        wk_to_scene_axes(machine->axes, ray->from);
        wk_to_scene_axes(machine->axes, ray->to);
        wk_to_scene_axes(machine->axes, ray->normal);
        wk_to_scene_axes(machine->axes, ray->velocity);
    }
}

/* Asks the host about the last stretch of each flight. Returns the lanes for which it knows a surface. */
static inline integer ask_host(const wk_motion_args *plan, particle_path *path, integer asking)
{
    const real3 origin = splat3(plan->origin);
    const real3 from = plus3(path->last_touch, origin);
    const real3 to = plus3(path->position, origin);
    wick_ray rays[WK_LANES];
    int count = 0;
    WK_EACH_LANE (lane) {
        if (asking[lane] != 0) {
            rays[count++] = (wick_ray){.from = {from.x[lane], from.y[lane], from.z[lane]},
                                       .to = {to.x[lane], to.y[lane], to.z[lane]}};
        }
    }
    host_plane *plane = &path->planes[path->plane_count];
    *plane = (host_plane){0};
    if (count > 0) {
        call_host(plan->machine, rays, count);
    }
    const wick_ray *ray = rays;
    WK_EACH_LANE (lane) {
        if (asking[lane] != 0 && ray->hit) {
            integer this_lane = lane_numbers() == lane;
            real3 point = blend3(minus3(from, origin), minus3(to, origin), clamped(splat(ray->share), 0.0f, 1.0f));
            real3 normal = unit3(splat3(ray->normal));
            normal = choose3(dot3(normal, minus3(splat3(ray->to), splat3(ray->from))) > 0.0f, minus3(zero3(), normal),
                             normal);
            plane->point = choose3(this_lane, point, plane->point);
            plane->normal = choose3(this_lane, normal, plane->normal);
            plane->velocity = choose3(this_lane, splat3(ray->velocity), plane->velocity);
            plane->found |= this_lane;
        }
        ray += asking[lane] != 0 ? 1 : 0;
    }
    return plane->found;
}

/* Each surface that the host names joins the solids as a plane, and the substep is flown again. */
static inline void collide_with_host(const wk_motion_args *plan, particle_path *start, particle_path *path,
                                     integer sailed, real3 keyed, integer asking, particle_lanes *particle)
{
    path->position = particle->position;
    path->last_touch = choose3(sailed, path->last_touch, start->position);
    for (;;) {
        const integer found = ask_host(plan, path, asking);
        const host_plane plane = path->planes[path->plane_count];
        note_hits(path, sailed & inverted(found), particle);
        if (!any_lane(found)) {
            return;
        }
        start->planes[start->plane_count++] = plane;
        *path = *start;
        advance_among_solids(path, found);
        store_path_end(path, found, keyed, particle);
        sailed = asking = found;
        if (start->plane_count == MOST_HOST_PLANES) {
            /* What lies past the last touch is unknown, so it waits there. */
            particle->position = choose3(found, path->last_touch, particle->position);
            note_hits(path, found, particle);
            return;
        }
    }
}

#endif
