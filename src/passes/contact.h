/* A flight among solids.
 *
 * No convex solid reaches past the plane that touches it at its nearest point. So a particle can fly on until its
 * curve would meet the first of those planes, and look again: it closes in on a contact as Newton's method does on a
 * root, and can never be past one. It stops a skin's thickness away, which is some dozens of a float's last digit.
 * A mesh counts as many convex solids, one for each triangle. */
#ifndef WK_PASSES_CONTACT_H
#define WK_PASSES_CONTACT_H

#include "kernels/flight.h"
#include "passes/meshes.h"
#include "passes/particle_jobs.h"

#define MOST_LOOKS 96 /* in a substep; a particle that needs more waits out the rest of it */
#define MOST_HOST_PLANES 3
#define SKIN 6e-6f        /* per metre from the origin */
#define STILL_SPEED 1e-3f /* m/s; friction takes what is left under it */

/* A solid's nearest point, as a plane. */
typedef struct probe {
    real gap; /* less the skin */
    real skin;
    real3 normal, velocity;
} probe;

/* A surface of the host's. */
typedef struct host_plane {
    real3 point, normal, velocity;
    whole found;
} host_plane;

typedef struct voyage {
    /* Given */
    const wk_obstacle *obstacles;
    int obstacle_count;
    bool obstacles_move, fatal;
    host_plane planes[MOST_HOST_PLANES];
    int plane_count;
    real start; /* seconds after the moment for which the obstacles are posed */
    real3 pull;
    real drag, restitution, friction;

    /* Changed on the way */
    real3 position, velocity; /* the velocity is the whole one */
    real3 carried;            /* the part of it that flows give, which bounces too */
    real left;                /* seconds */
    real3 last_touch;
    whole stopped, hit;
    real hit_left;
    real3 hit_position, hit_velocity, hit_normal;
} voyage;

WK_INLINE real skin_at(real3 point, float size)
{
    return SKIN * (largest3(make3(absolute(point.x), absolute(point.y), absolute(point.z))) + size);
}

WK_INLINE float extent_of(const wk_shape *shape)
{
    return 0.1f + fabsf(shape->centre[0]) + fabsf(shape->centre[1]) + fabsf(shape->centre[2]) + shape->half_size[0] +
           shape->half_size[1] + shape->half_size[2];
}

static inline real3 nearest_normal(const wk_shape *shape, real3 local, real distance, real skin)
{
    /* Far enough apart to rise above rounding, but never across a sheet. */
    real reach = maximum(at_least(0.25f * skin, 2e-3f * shape->half_thickness), 0.01f * distance);
    real3 sum = zero3();
    for (int corner = 0; corner < 4; corner += 2) {
        real first = bare_distance(shape, along3(local, tetrahedron(corner), reach));
        real second = bare_distance(shape, along3(local, tetrahedron(corner + 1), reach));
        sum = plus3(sum, along3(times3(tetrahedron(corner), first), tetrahedron(corner + 1), second));
    }
    return choose3(dot3(sum, sum) > 1e-4f * reach * reach, unit3(sum), make3(splat(0.0f), splat(0.0f), splat(1.0f)));
}

/* Where the point lies against the solid as it was posed, and in `velocity` how fast the solid moves there. */
WK_INLINE real3 offset_from(const wk_obstacle *obstacle, bool moves, real3 point, real seconds, real3 *velocity)
{
    real3 offset = minus3(point, splat3(obstacle->shape.centre));
    *velocity = zero3();
    if (moves) {
        const real3 moved = along3(offset, splat3(obstacle->motion.centre), -seconds);
        offset = along3(moved, transformed3(obstacle->motion.gradient, moved), -seconds);
        real3 swing = transformed3(obstacle->motion.gradient, offset);
        offset = along3(moved, swing, -seconds);
        *velocity = plus3(splat3(obstacle->motion.centre), swing);
    }
    return offset;
}

WK_INLINE real3 turned_on(const wk_obstacle *obstacle, bool moves, real3 normal, real seconds)
{
    return moves ? unit3(along3(normal, transformed3(obstacle->motion.gradient, normal), seconds)) : normal;
}

/* `local` gets the point in the solid's own space. */
WK_INLINE probe probe_obstacle(const wk_obstacle *obstacle, bool moves, real3 point, real seconds, real3 *local)
{
    const wk_shape *shape = &obstacle->shape;
    probe near = {.skin = skin_at(point, extent_of(shape))};
    const real3 offset = offset_from(obstacle, moves, point, seconds, &near.velocity);
    if (shape->type == WK_PLANE) {
        near.normal = splat3(shape->axes[2]);
        near.gap = dot3(offset, near.normal) - near.skin;
    } else {
        *local = transformed3(shape->axes, offset);
        real distance = bare_distance(shape, *local);
        near.normal = combined3(shape->axes, nearest_normal(shape, *local, distance, near.skin));
        near.gap = distance - near.skin;
    }
    near.normal = turned_on(obstacle, moves, near.normal, seconds);
    return near;
}

/* Close to a triangle, its own plane serves wherever the point is clear of that, so that a particle slides from one
 * triangle to the next without tripping on their edge. `own` is seen from the point. */
WK_INLINE probe probe_facet(const wk_shape *shape, facet own, real skin)
{
    const real3 nearest = nearest_on_facet(own);
    const real3 face = unit3(facet_area(own));
    const real height = -dot3(own.a, face);
    const real gap = length3(nearest) - shape->padding - skin;
    const real over = absolute(height) - shape->padding - skin;
    const whole by_face = (gap < 3.0f * skin) & (over > minimum(-0.5f * skin, gap - 0.1f * skin));
    const real3 normal = choose3(by_face, times3(face, choose(height < 0.0f, splat(-1.0f), splat(1.0f))),
                                 unit3(minus3(zero3(), nearest)));
    return (probe){choose(by_face, over, gap), skin, combined3(shape->axes, normal), zero3()};
}

WK_INLINE probe probe_plane(const host_plane *plane, real3 point, real seconds)
{
    real skin = skin_at(point, 0.1f);
    real gap = dot3(along3(minus3(point, plane->point), plane->velocity, -seconds), plane->normal) - skin;
    return (probe){choose(plane->found, gap, splat(1e12f)), skin, plane->normal, plane->velocity};
}

/* What one look finds. */
typedef struct look {
    real3 acceleration;
    whole supports; /* how many surfaces hold it */
    real3 first_normal, second_normal;
    real sliding;  /* seconds until friction may stop it */
    real clear;    /* seconds that it can fly */
    whole touches; /* a surface that it runs into, or is pressed on */
    probe touched;
} look;

/* A ring, a polygon or a torus can reach past the plane, but not into the ball of the gap, nor a flat one out of its
 * own plane. */
WK_INLINE real clear_of_hollows(const wk_shape *shape, const probe *near, real3 local, real3 velocity,
                                real3 acceleration)
{
    real room =
        at_least(near->gap, 0.0f) + (shape->type == WK_TORUS ? splat(0.1f * shape->half_thickness) : near->skin);
    real clear = time_to_close(room, -length3(velocity), -length3(acceleration));
    if (shape->type == WK_TORUS) {
        return clear;
    }
    real3 away = times3(splat3(shape->axes[2]), choose(local.z < 0.0f, splat(-1.0f), splat(1.0f)));
    real height = absolute(local.z) - 0.5f * near->skin;
    return maximum(clear, only_if(height > 0.0f, time_to_close(at_least(height, 0.0f), dot3(velocity, away),
                                                               dot3(acceleration, away))));
}

WK_INLINE real resting_speed(real acceleration)
{
    return square_root(2.0f * WK_LOWEST_HOP * at_least(-acceleration, 0.0f));
}

WK_INLINE void consider(voyage *trip, look *ahead, const probe *near, whole going)
{
    trip->position =
        choose3(going & (near->gap < 0.0f), along3(trip->position, near->normal, -near->gap), trip->position);
    const real3 relative = minus3(trip->velocity, near->velocity);
    const real speed = dot3(relative, near->normal);
    const real acceleration = dot3(ahead->acceleration, near->normal);
    const whole touching = near->gap <= near->skin;
    whole held = touching & (ahead->supports > 0);
    if (any_lane(held)) {
        held &= (ahead->supports > 2) | (dot3(near->normal, ahead->first_normal) > 0.999f) |
                (dot3(near->normal, ahead->second_normal) > 0.999f);
    }
    real clear = time_to_close(at_least(near->gap, 0.0f), speed, acceleration);
    whole pressed = touching & inverted(held);
    if (any_lane(pressed)) {
        /* One that only grazes may go on to the surface itself, or rounding could hold it back for ever. */
        clear =
            choose(pressed, time_to_close(at_least(near->gap, 0.0f) + 0.5f * near->skin, speed, acceleration), clear);
        pressed &= going & inverted(ahead->touches) &
                   ((speed * absolute(speed) < -1e-10f * dot3(relative, relative)) |
                    ((acceleration < 0.0f) & (speed < resting_speed(acceleration))));
        ahead->touched.normal = choose3(pressed, near->normal, ahead->touched.normal);
        ahead->touched.velocity = choose3(pressed, near->velocity, ahead->touched.velocity);
        ahead->touches |= pressed;
    }
    ahead->clear = choose(held, ahead->clear, minimum(ahead->clear, clear));
}

/* Considers the triangles whose boxes the rest of the flight may cross. */
WK_SELDOM void consider_mesh(voyage *trip, look *ahead, const wk_obstacle *obstacle, real seconds, whole going)
{
    const wk_shape *shape = &obstacle->shape;
    const wk_posed_mesh *mesh = &shape->mesh;
    const bool moves = trip->obstacles_move;
    const real3 scale = splat3(shape->scale);
    const real skin = skin_at(trip->position, extent_of(shape));
    real3 carried;
    const real3 start = transformed3(shape->axes, offset_from(obstacle, moves, trip->position, seconds, &carried));
    const real3 inverse = inverse3(transformed3(shape->axes, minus3(trip->velocity, carried)));
    const real room = 0.5f * length3(ahead->acceleration) * trip->left * trip->left + 4.0f * skin +
                      shape->padding * (1 + 1 / WK_MOVING_MESH_PADDING);
    const real3 slack = make3(room, room, room);
    for (int index = 0; index < mesh->branch_count;) {
        const wk_branch branch = mesh->branches[index];
        bounds box = branch_bounds(mesh, index);
        box = (bounds){minus3(product3(box.low, scale), slack), plus3(product3(box.high, scale), slack)};
        const whole near = going & crosses_bounds(box, start, inverse, splat(0.0f), minimum(trip->left, ahead->clear));
        index = any_lane(near) ? index + 1 : branch.skip;
        for (int triangle = branch.first; triangle < branch.first + branch.count && any_lane(near); triangle++) {
            const real3 warp = product3(facet_velocity(mesh, triangle), scale);
            const real3 point =
                transformed3(shape->axes, offset_from(obstacle, moves, trip->position, seconds, &carried));
            probe found =
                probe_facet(shape, seen_from(scaled_facet(shape, triangle), along3(point, warp, -seconds)), skin);
            found.gap = choose(near, found.gap, splat(1e12f));
            found.normal = choose3(near, turned_on(obstacle, moves, found.normal, seconds), zero3());
            found.velocity = plus3(carried, combined3(shape->axes, warp));
            consider(trip, ahead, &found, going);
        }
    }
}

WK_INLINE void look_around(voyage *trip, look *ahead, real seconds, whole going)
{
    ahead->clear = ahead->sliding;
    ahead->touches = splat_whole(0);
    for (const wk_obstacle *obstacle = trip->obstacles; obstacle < trip->obstacles + trip->obstacle_count; obstacle++) {
        const int type = obstacle->shape.type;
        if (type == WK_MESH) {
            consider_mesh(trip, ahead, obstacle, seconds, going);
            continue;
        }
        real3 local = zero3();
        const probe near = probe_obstacle(obstacle, trip->obstacles_move, trip->position, seconds, &local);
        consider(trip, ahead, &near, going);
        if (type == WK_RING || type == WK_POLYGON || type == WK_TORUS) {
            ahead->clear =
                minimum(ahead->clear, clear_of_hollows(&obstacle->shape, &near, local,
                                                       minus3(trip->velocity, near.velocity), ahead->acceleration));
        }
    }
    for (int index = 0; index < trip->plane_count; index++) {
        const probe near = probe_plane(&trip->planes[index], trip->position, seconds - trip->start);
        consider(trip, ahead, &near, going);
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
    real3 pull =
        choose3(first, across3(ahead->acceleration, normal), times3(crease, dot3(ahead->acceleration, crease)));
    const real grip = trip->friction * at_least(-dot3(ahead->acceleration, normal), 0.0f);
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
    ahead->acceleration = choose3(resting, pull, ahead->acceleration);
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
        hits &= -dot3(relative, normal) > resting_speed(dot3(ahead->acceleration, normal));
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
    for (int looks = 0; looks < MOST_LOOKS && any_lane(going); looks++) {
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

/* Whether a flight of that length could end within two skins of the obstacle. */
WK_INLINE whole may_reach(const wk_obstacle *obstacle, bool moves, real3 point, real length, real seconds)
{
    const wk_shape *shape = &obstacle->shape;
    if (moves) {
        real3 swing = transformed3(obstacle->motion.gradient, minus3(point, splat3(shape->centre)));
        length += 1.5f * seconds * (length3(splat3(obstacle->motion.centre)) + length3(swing));
    }
    return shape_distance(shape, point) < 1.05f * length + 3.0f * skin_at(point, extent_of(shape));
}

#endif
