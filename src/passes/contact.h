/* A flight among solids.
 *
 * No convex solid reaches past the plane that touches it at its nearest point. So a particle can fly on until its
 * curve would meet the first of those planes, and look again: it closes in on a contact as Newton's method does on a
 * root, and can never be past one. It stops a skin's thickness away, which is some dozens of a float's last digit.
 * A mesh counts as many convex solids, one for each triangle. This is conservative advancement (Mirtich, 1996). */
#ifndef WK_PASSES_CONTACT_H
#define WK_PASSES_CONTACT_H

#include "passes/moving_solids.h"
#include "passes/particle_jobs.h"

#define MOST_LOOKS 96         /* in a substep; a particle that needs more waits out the rest of it */
#define LOOKS_PER_SEGMENT 192 /* more, among solids that move */
#define STILL_SPEED 1e-3f     /* m/s; friction takes what is left under it */

/* Considers the triangles whose boxes the rest of the flight may cross. */
WK_SELDOM void consider_mesh(voyage *trip, look *ahead, const wk_shape *shape, whole going)
{
    const wk_posed_mesh *mesh = &shape->mesh;
    const real3 scale = splat3(shape->scale);
    const real skin = skin_at(trip->position, extent_of(shape));
    const real3 start = shape_space(shape, trip->position);
    const real3 inverse = inverse3(transformed3(shape->axes, trip->velocity));
    const real room = 0.5f * length3(ahead->acceleration) * trip->left * trip->left + 4.0f * skin;
    const real3 slack = make3(room, room, room);
    for (int index = 0; index < mesh->branch_count;) {
        const wk_branch branch = mesh->branches[index];
        bounds box = branch_bounds(mesh, index);
        box = (bounds){minus3(product3(box.low, scale), slack), plus3(product3(box.high, scale), slack)};
        const whole near = going & crosses_bounds(box, start, inverse, splat(0.0f), minimum(trip->left, ahead->clear));
        index = any_lane(near) ? index + 1 : branch.skip;
        for (int triangle = branch.first; triangle < branch.first + branch.count && any_lane(near); triangle++) {
            probe found =
                probe_facet(seen_from(scaled_facet(shape, triangle), shape_space(shape, trip->position)), skin);
            found.gap = choose(near, found.gap, splat(FAR_OFF));
            found.normal = choose3(near, combined3(shape->axes, found.normal), zero3());
            consider(trip, ahead, &found, going, false);
        }
    }
}

WK_INLINE void consider_still_shape(voyage *trip, look *ahead, const wk_shape *shape, whole going)
{
    probe near = {.skin = skin_at(trip->position, extent_of(shape))};
    real3 local = zero3();
    if (shape->type == WK_PLANE) {
        near.normal = splat3(shape->axes[2]);
        near.gap = dot3(minus3(trip->position, splat3(shape->centre)), near.normal) - near.skin;
    } else {
        local = shape_space(shape, trip->position);
        near = probe_shape(shape, local, near.skin);
        near.normal = combined3(shape->axes, near.normal);
    }
    consider(trip, ahead, &near, going, false);
    if (has_hollows(shape)) {
        ahead->clear = minimum(ahead->clear, clear_of_hollows(shape, &near, splat3(shape->axes[2]), local.z,
                                                              trip->velocity, ahead->acceleration, splat(0.0f)));
    }
}

WK_INLINE void look_around(voyage *trip, look *ahead, real seconds, whole going)
{
    ahead->clear = ahead->sliding;
    ahead->touches = splat_whole(0);
    for (const wk_trajectory *solid = trip->solids; solid < trip->solids + trip->solid_count; solid++) {
        if (solid->count > 0) {
            consider_moving_solid(trip, ahead, solid, seconds, going);
        } else if (solid->shape.type == WK_MESH) {
            consider_mesh(trip, ahead, &solid->shape, going);
        } else {
            consider_still_shape(trip, ahead, &solid->shape, going);
        }
    }
    for (int index = 0; index < trip->plane_count; index++) {
        const probe near = probe_plane(&trip->planes[index], trip->position, seconds - trip->start);
        consider(trip, ahead, &near, going, false);
    }
}

/* One surface leaves a particle a plane to slide in, two a line, and three nothing. */
static inline void support(voyage *trip, look *ahead, whole resting)
{
    const real3 normal = ahead->touched.normal;
    const real3 crease = choose3(ahead->supports == 1, unit3(cross3(ahead->first_normal, normal)), zero3());
    const real3 relative = minus3(trip->velocity, ahead->touched.velocity);
    const whole first = ahead->supports == 0;
    real3 slip = choose3(first, across3(relative, normal), times3(crease, dot3(relative, crease)));
    const real3 load = minus3(ahead->acceleration, ahead->touched.acceleration);
    real3 pull = choose3(first, across3(load, normal), times3(crease, dot3(load, crease)));
    const real grip = trip->friction * at_least(-dot3(load, normal), 0.0f);
    const whole still = (length3(slip) < STILL_SPEED) & (grip > 0.0f);
    const whole stuck = still & (length3(pull) <= grip);
    const real3 way = unit3(choose3(still, pull, slip));
    slip = choose3(stuck, zero3(), slip);
    pull = choose3(stuck, zero3(), along3(pull, way, -grip));
    const whole slowing = inverted(still) & (grip > 0.0f) & (dot3(pull, way) < 0.0f);
    ahead->sliding = choose(resting & slowing, length3(slip) / at_least(-dot3(pull, way), 1e-12f), ahead->sliding);
    trip->velocity = choose3(resting, plus3(slip, ahead->touched.velocity), trip->velocity);
    const real3 carried = along3(trip->carried, normal, at_least(-dot3(trip->carried, normal), 0.0f));
    trip->carried = choose3(resting, choose3(stuck, zero3(), carried), trip->carried);
    ahead->acceleration = choose3(resting, plus3(pull, ahead->touched.acceleration), ahead->acceleration);
    ahead->first_normal = choose3(resting & first, normal, ahead->first_normal);
    ahead->second_normal = choose3(resting, normal, ahead->second_normal);
    ahead->supports += resting & 1;
}

/* Returns those that bounced. */
WK_INLINE whole touch(voyage *trip, look *ahead)
{
    const real3 normal = ahead->touched.normal;
    const real3 relative = minus3(trip->velocity, ahead->touched.velocity);
    whole hits = ahead->touches;
    if (!trip->fatal) {
        hits &= -dot3(relative, normal) >
                resting_speed(dot3(minus3(ahead->acceleration, ahead->touched.acceleration), normal));
    }
    if (!trip->fatal && trip->busiest > 0) {
        /* Or the friction of its support would undo each slow push, and no time would pass. */
        hits &= (ahead->supports == 0) | (-dot3(relative, normal) > 2 * STILL_SPEED);
    }
    const whole first = hits & inverted(trip->hit);
    trip->hit_left = choose(first, trip->left, trip->hit_left);
    trip->hit_position = choose3(first, trip->position, trip->hit_position);
    trip->hit_velocity = choose3(first, trip->velocity, trip->hit_velocity);
    trip->hit_normal = choose3(first, normal, trip->hit_normal);
    trip->hit |= hits;
    trip->last_touch = choose3(ahead->touches, trip->position, trip->last_touch);
    if (trip->fatal) {
        trip->stopped |= hits;
        return hits;
    }
    const real3 after = plus3(rebound(relative, normal, trip->restitution, trip->friction), ahead->touched.velocity);
    trip->velocity = choose3(hits, after, trip->velocity);
    trip->carried = choose3(hits, rebound(trip->carried, normal, trip->restitution, trip->friction), trip->carried);
    if (any_lane(ahead->touches & inverted(hits))) {
        support(trip, ahead, ahead->touches & inverted(hits));
    }
    return hits;
}

static inline void sail(voyage *trip, whole going)
{
    const real end = trip->start + trip->left;
    look ahead = {.acceleration = along3(trip->pull, trip->velocity, -trip->drag), .sliding = splat(WK_NEVER)};
    for (int looks = 0; looks < MOST_LOOKS + LOOKS_PER_SEGMENT * trip->busiest && any_lane(going); looks++) {
        look_around(trip, &ahead, end - trip->left, going);
        whole freed = going & inverted(ahead.touches);
        if (any_lane(freed)) {
            const real seconds = minimum(ahead.clear, trip->left);
            const flight over = flight_of(trip->drag, seconds);
            const real3 pull = along3(ahead.acceleration, trip->velocity, trip->drag);
            trip->position =
                choose3(freed, plus3(trip->position, flown_offset(over, trip->velocity, pull)), trip->position);
            trip->velocity = choose3(freed, flown_velocity(over, trip->velocity, pull), trip->velocity);
            trip->left -= only_if(freed, seconds);
        }
        if (any_lane(ahead.touches)) {
            freed |= touch(trip, &ahead);
        }
        ahead.acceleration = choose3(freed, along3(trip->pull, trip->velocity, -trip->drag), ahead.acceleration);
        ahead.sliding = choose(freed, splat(WK_NEVER), ahead.sliding);
        ahead.supports = whole_if(inverted(freed), ahead.supports);
        going &= (trip->left > 0.0f) & inverted(trip->stopped);
    }
}

#endif
