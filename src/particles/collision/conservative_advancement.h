/* A flight among solids.
 *
 * No convex solid reaches past the plane that touches it at its nearest point. So a particle can fly on until its
 * curve would meet the first of those planes, and look again: it closes in on a contact as Newton's method does on a
 * root, and can never be past one. It stops a skin's thickness away, which is some dozens of a float's last digit.
 * A mesh counts as many convex solids, one for each triangle. This is conservative advancement (Mirtich, 1996). */
#ifndef WK_PARTICLES_COLLISION_CONSERVATIVE_ADVANCEMENT_H
#define WK_PARTICLES_COLLISION_CONSERVATIVE_ADVANCEMENT_H

#include "particles/collision/moving_solids.h"

#define MOST_ITERATIONS 96         /* in a substep; a particle that needs more waits out the rest of it */
#define ITERATIONS_PER_SEGMENT 192 /* more, among solids that move */
#define STILL_SPEED 1e-3f          /* m/s; friction takes what is left under it */

/* Considers the triangles whose boxes the rest of the flight may cross. */
WK_SELDOM void query_mesh(particle_path *path, contact_query *query, const wk_shape *shape, integer going)
{
    const wk_posed_mesh *mesh = &shape->mesh;
    const real skin = skin_at(path->position, extent_of(shape));
    const real3 start = shape_space(shape, path->position);
    const real3 inverse = inverse3(transformed3(shape->axes, path->velocity));
    const real room = 0.5f * length3(query->acceleration) * path->left * path->left + 4.0f * skin;
    for (int index = 0; index < mesh->node_count;) {
        const wk_mesh_node branch = FOLLOW_POSED(mesh->nodes)[index];
        const bounds box = padded_bounds(shape, index, room);
        const integer near =
            going & crosses_bounds(box, start, inverse, splat(0.0f), minimum(path->left, query->clear));
        index = any_lane(near) ? index + 1 : branch.skip;
        for (int triangle = branch.first; triangle < branch.first + branch.count && any_lane(near); triangle++) {
            contact_plane found =
                probe_triangle(relative_to(scaled_triangle(shape, triangle), shape_space(shape, path->position)), skin);
            found.gap = choose(near, found.gap, splat(FAR_OFF));
            found.normal = choose3(near, combined3(shape->axes, found.normal), zero3());
            query_plane(path, query, &found, going, false);
        }
    }
}

WK_INLINE void query_still_shape(particle_path *path, contact_query *query, const wk_shape *shape, integer going)
{
    contact_plane near = {.skin = skin_at(path->position, extent_of(shape))};
    real3 local = zero3();
    if (shape->type == WK_PLANE) {
        near.normal = splat3(shape->axes[2]);
        near.gap = dot3(minus3(path->position, splat3(shape->centre)), near.normal) - near.skin;
    } else {
        local = shape_space(shape, path->position);
        near = probe_shape(shape, local, near.skin);
        near.normal = combined3(shape->axes, near.normal);
    }
    query_plane(path, query, &near, going, false);
    if (is_concave(shape)) {
        query->clear = minimum(query->clear, time_clear_of_concave(shape, &near, splat3(shape->axes[2]), local.z,
                                                                   path->velocity, query->acceleration, splat(0.0f)));
    }
}

WK_INLINE void find_contacts(particle_path *path, contact_query *query, real seconds, integer going)
{
    query->clear = query->sliding;
    query->touches = splat_integer(0);
    for (const wk_trajectory *solid = path->plan->solids; solid < path->plan->solids + path->plan->solid_count;
         solid++, READ_AGAIN()) {
        if (solid->count > 0) {
            query_moving_solid(path, query, solid, seconds, going);
        } else if (solid->shape.type == WK_MESH) {
            query_mesh(path, query, &solid->shape, going);
        } else {
            query_still_shape(path, query, &solid->shape, going);
        }
    }
    for (int index = 0; index < path->plane_count; index++) {
        const contact_plane near = probe_plane(&path->planes[index], path->position, seconds - path->start);
        query_plane(path, query, &near, going, false);
    }
}

/* One surface leaves a particle a plane to slide in, two a line, and three nothing. */
static inline void support(particle_path *path, contact_query *query, integer resting)
{
    const real3 normal = query->touched.normal;
    const real3 crease = choose3(query->supports == 1, unit3(cross3(query->first_normal, normal)), zero3());
    const real3 relative = minus3(path->velocity, query->touched.velocity);
    const integer first = query->supports == 0;
    real3 slip = choose3(first, across3(relative, normal), times3(crease, dot3(relative, crease)));
    const real3 load = minus3(query->acceleration, query->touched.acceleration);
    real3 pull = choose3(first, across3(load, normal), times3(crease, dot3(load, crease)));
    if (path->plan->system->bounce.stick) {
        /* Its viscosity takes it to its terminal speed at once. */
        slip = times3(pull, path->run * (1 / 9.81f));
        pull = zero3();
    }
    const real grip =
        path->plan->system->bounce.stick ? splat(0.0f) : path->friction * at_least(-dot3(load, normal), 0.0f);
    const integer still = (length3(slip) < STILL_SPEED) & (grip > 0.0f);
    const integer stuck = still & (length3(pull) <= grip);
    const real3 way = unit3(choose3(still, pull, slip));
    slip = choose3(stuck, zero3(), slip);
    pull = choose3(stuck, zero3(), along3(pull, way, -grip));
    const integer slowing = inverted(still) & (grip > 0.0f) & (dot3(pull, way) < 0.0f);
    query->sliding = choose(resting & slowing, length3(slip) / at_least(-dot3(pull, way), 1e-12f), query->sliding);
    path->velocity = choose3(resting, plus3(slip, query->touched.velocity), path->velocity);
    const real3 carried = along3(path->carried, normal, at_least(-dot3(path->carried, normal), 0.0f));
    path->carried = choose3(resting, choose3(stuck, zero3(), carried), path->carried);
    query->acceleration = choose3(resting, plus3(pull, query->touched.acceleration), query->acceleration);
    query->first_normal = choose3(resting & first, normal, query->first_normal);
    query->second_normal = choose3(resting, normal, query->second_normal);
    query->supports += resting & 1;
}

/* v' = (1 - friction) v_t - restitution v_n (Sims 1990). */
WK_INLINE real3 bounce_velocity(real3 velocity, real3 normal, real restitution, real friction)
{
    real inward = dot3(velocity, normal);
    return along3(times3(along3(velocity, normal, -inward), 1.0f - friction), normal, -restitution * inward);
}

/* Returns those that bounced. */
WK_INLINE integer resolve_contact(particle_path *path, contact_query *query)
{
    const real3 normal = query->touched.normal;
    const real3 relative = minus3(path->velocity, query->touched.velocity);
    integer hits = query->touches;
    if (!path->fatal) {
        hits &= -dot3(relative, normal) >
                resting_speed(dot3(minus3(query->acceleration, query->touched.acceleration), normal));
    }
    if (!path->fatal && path->plan->system->bounce.stick) {
        hits &= -dot3(relative, normal) > CLINGING_SPEED;
    }
    if (!path->fatal && path->plan->most_segments > 0) {
        /* Or the friction of its support would undo each slow push, and no time would pass. */
        hits &= (query->supports == 0) | (-dot3(relative, normal) > 2 * STILL_SPEED);
    }
    const integer first = hits & inverted(path->hit);
    path->hit_left = choose(first, path->left, path->hit_left);
    path->hit_position = choose3(first, path->position, path->hit_position);
    path->hit_velocity = choose3(first, path->velocity, path->hit_velocity);
    path->hit_normal = choose3(first, normal, path->hit_normal);
    path->hit |= hits;
    path->last_touch = choose3(query->touches, path->position, path->last_touch);
    if (path->fatal) {
        path->stopped |= hits;
        return hits;
    }
    const real3 after =
        plus3(bounce_velocity(relative, normal, path->restitution, path->friction), query->touched.velocity);
    path->velocity = choose3(hits, after, path->velocity);
    path->carried =
        choose3(hits, bounce_velocity(path->carried, normal, path->restitution, path->friction), path->carried);
    if (any_lane(query->touches & inverted(hits))) {
        support(path, query, query->touches & inverted(hits));
    }
    return hits;
}

static inline void advance_among_solids(particle_path *path, integer going)
{
    const real end = path->start + path->left;
    contact_query query = {.acceleration = along3(path->pull, path->velocity, -path->drag), .sliding = splat(WK_NEVER)};
    for (int iteration = 0;
         iteration < MOST_ITERATIONS + ITERATIONS_PER_SEGMENT * path->plan->most_segments && any_lane(going);
         iteration++, READ_AGAIN()) {
        find_contacts(path, &query, end - path->left, going);
        integer freed = going & inverted(query.touches);
        if (any_lane(freed)) {
            const real seconds = minimum(query.clear, path->left);
            const ballistic_terms over = ballistic_terms_of(path->drag, seconds);
            const real3 pull = along3(query.acceleration, path->velocity, path->drag);
            path->position =
                choose3(freed, plus3(path->position, ballistic_offset(over, path->velocity, pull)), path->position);
            path->velocity = choose3(freed, ballistic_velocity(over, path->velocity, pull), path->velocity);
            path->left -= only_if(freed, seconds);
        }
        if (any_lane(query.touches)) {
            freed |= resolve_contact(path, &query);
        }
        query.acceleration = choose3(freed, along3(path->pull, path->velocity, -path->drag), query.acceleration);
        query.sliding = choose(freed, splat(WK_NEVER), query.sliding);
        query.supports = integer_if(inverted(freed), query.supports);
        going &= (path->left > 0.0f) & inverted(path->stopped);
    }
}

#endif
