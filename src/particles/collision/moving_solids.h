/* Distance queries against a solid that moves, turns, grows or deforms.
 *
 * It is probed as it stands at the middle of a segment, at the point that corresponds to the particle's. The plane that
 * is found there moves with the solid. The gap to it has an exact first and second derivative, and a bound on the third
 * says for how long those may be trusted. */
#ifndef WK_PARTICLES_COLLISION_MOVING_SOLIDS_H
#define WK_PARTICLES_COLLISION_MOVING_SOLIDS_H

#include "geometry/deforming_mesh.h"
#include "particles/collision/queries.h"

#define TIME_ROUNDING 5e-7f /* of the step: a few of a float's last digits */
#define JERK_MARGIN 4.5f    /* Leibniz's 3, and half as much for what changes within the horizon */

/* A particle against a solid, at one moment. */
typedef struct relative_motion {
    rigid_state body;
    real seconds;          /* since the segment's middle */
    real3 growth, shrink;  /* along its own axes since then, and the inverse */
    real3 carried, driven; /* the solid's velocity at the particle, and the probe's `acceleration` */
    real3 velocity;        /* the particle's, in the solid's own space as that was at the middle */
    real skin;

    /* For the bound */
    real stretching, stretch_rate; /* 1/s, and 1/s^2 */
    real pace;                     /* 1/s: how fast anything about it changes */
    real push, sweep; /* the particle's acceleration and speed, against the centre's and with the turning */
} relative_motion;

/* Whether a flight of that length could end within two skins of the solid, at any time in the step. */
WK_INLINE integer may_reach(const wk_trajectory *solid, real3 point, real length)
{
    const wk_shape *shape = &solid->shape;
    if (solid->count > 0) {
        length += solid->travel;
        length += solid->tilt * (length + length3(minus3(point, splat3(shape->centre))));
    }
    return shape_distance(shape, point) < 1.05f * length + 3.0f * skin_at(point, extent_of(shape));
}

WK_INLINE real longest_flight(real3 velocity, real3 acceleration, real seconds)
{
    return seconds * (length3(velocity) + 0.5f * seconds * length3(acceleration));
}

static inline integer may_reach_solids(const wk_motion_args *plan, real3 point, real3 velocity, real3 acceleration,
                                       real seconds)
{
    const real length =
        longest_flight(velocity, acceleration, seconds) + (plan->system->bounce.stick ? CLINGING_GAP : 0);
    integer near = NO_LANE;
    for (int index = 0; index < plan->solid_count; index++) {
        near |= may_reach(&plan->solids[index], point, length);
    }
    return near;
}

WK_INLINE real3 local_point(const relative_motion *motion, real3 point)
{
    return product3(to_local_axes(&motion->body, minus3(point, motion->body.centre)), motion->shrink);
}

/* A world vector with each of its parts along the solid's axes times a factor. */
WK_INLINE real3 stretched_by(const rigid_state *body, real3 way, real3 factors)
{
    return to_world_axes(body, product3(to_local_axes(body, way), factors));
}

static inline relative_motion relative_motion_of(const particle_path *path, const contact_query *query,
                                                 const wk_segment *segment, real time)
{
    relative_motion motion;
    motion.body = state_in(segment, time);
    const rigid_state *body = &motion.body;
    motion.seconds = time - segment->middle;
    const real3 grown = change_by(segment->growth, motion.seconds);
    motion.growth =
        make3(at_least(1.0f + grown.x, 0.25f), at_least(1.0f + grown.y, 0.25f), at_least(1.0f + grown.z, 0.25f));
    motion.shrink = inverse3(motion.growth);
    const real3 stretching = product3(rate_by(segment->growth, motion.seconds), motion.shrink);
    const real3 stretch_rate = product3(splat3(segment->growth[1]), motion.shrink);

    const real3 offset = minus3(path->position, body->centre);
    const real3 swing = cross3(body->spin, offset);
    const real3 outward = stretched_by(body, offset, stretching);
    motion.carried = plus3(body->velocity, plus3(swing, outward));
    const real3 relative = minus3(path->velocity, motion.carried);
    const real3 coriolis =
        plus3(cross3(body->spin, plus3(relative, outward)), stretched_by(body, relative, stretching));
    motion.driven =
        plus3(plus3(body->acceleration, stretched_by(body, offset, stretch_rate)),
              along3(plus3(cross3(body->spin_rate, offset), cross3(body->spin, swing)), coriolis, splat(2.0f)));
    motion.velocity = product3(to_local_axes(body, relative), motion.shrink);
    motion.skin = skin_at(path->position, extent_of(&segment->shape)) +
                  TIME_ROUNDING * path->plan->dt * (length3(motion.carried) + segment->shape.mesh.speed);

    motion.stretching = length3(stretching);
    motion.stretch_rate = length3(stretch_rate);
    motion.pace = length3(body->spin) + motion.stretching + square_root(length3(body->spin_rate) + motion.stretch_rate);
    motion.push = length3(minus3(query->acceleration, body->acceleration));
    motion.sweep = length3(minus3(path->velocity, body->velocity)) + motion.pace * length3(offset);
    return motion;
}

/* At least the third derivative of the gap to a plane whose normal turns at `turn` and speeds up by `turn_rate`. */
WK_INLINE real jerk_bound(const relative_motion *motion, real turn, real turn_rate)
{
    turn += motion->stretching;
    return JERK_MARGIN *
           (turn * motion->push + (2.0f * turn * motion->pace + turn_rate + motion->stretch_rate) * motion->sweep);
}

/* Takes a probe of the solid's own space to the world, and considers it for the lanes that are `near`. `jerk` is what
 * a change of its shape adds. A plane that turns about its own normal, as a turntable's does, needs no horizon. */
WK_SELDOM void query_moving_plane(particle_path *path, contact_query *query, const relative_motion *motion,
                                  contact_plane *found, real jerk, integer near)
{
    const rigid_state *body = &motion->body;
    const real3 slope = product3(found->normal, motion->shrink);
    const real per_slope = 1.0f / at_least(length3(slope), 1e-6f);
    const real3 normal = to_world_axes(body, times3(slope, per_slope));
    const real3 driven = plus3(motion->driven, to_world_axes(body, product3(found->acceleration, motion->growth)));
    const real gap = (found->gap + found->skin) * per_slope - found->skin;
    jerk += jerk_bound(motion, length3(cross3(body->spin, normal)), length3(cross3(body->spin_rate, normal)));
    jerk += only_if(gap <= found->skin, path->drag * absolute(dot3(driven, normal)));

    /* Within the horizon, the third derivative can take half of the gap. */
    const real room = 3.0f * (at_least(gap, 0.0f) + 0.5f * found->skin);
    const real horizon = inverse_cube_root(clamped(jerk / room, 1e-27f, 1e30f));
    found->gap = choose(near, gap, splat(FAR_OFF));
    found->normal = choose3(near, normal, zero3());
    found->velocity =
        choose3(near, plus3(motion->carried, to_world_axes(body, product3(found->velocity, motion->growth))), zero3());
    found->acceleration = choose3(near, driven, zero3());
    found->horizon = choose(near, horizon, splat(WK_NEVER));
    found->allowance = only_if(near, jerk * minimum(horizon, path->left) * (1.0f / 3.0f));
    query_plane(path, query, found, near, true);
}

/* A ring or a torus whose radius or thickness changes. */
WK_INLINE contact_plane probe_resizing_ring(const wk_segment *segment, const relative_motion *motion, real3 local)
{
    const wk_shape *shape = &segment->shape;
    const real out = at_least(length2(local.x / shape->scale[0], local.y / shape->scale[1]), 1e-9f);
    const real3 radial = make3(local.x / out, local.y / out, splat(0.0f));
    const real fattened = segment->tube_rate * motion->seconds;
    real shift = segment->radius_rate * motion->seconds;
    real rate = splat(segment->radius_rate);
    if (shape->type == WK_RING) {
        const real across = out - shift - shape->radius;
        const real side = choose(across < 0.0f, splat(-1.0f), splat(1.0f));
        shift += side * minimum(absolute(across), fattened);
        rate += segment->tube_rate * clamped(across / at_least(shape->tube + fattened, 1e-9f), -1.0f, 1.0f);
    }
    contact_plane found = probe_shape(shape, along3(local, radial, -minimum(shift, 0.999f * out)), motion->skin);
    found.velocity = times3(radial, rate);
    if (shape->type == WK_TORUS) {
        const real scale = length3(product3(found.normal, splat3(shape->scale)));
        found.gap -= fattened * scale;
        found.velocity = along3(found.velocity, found.normal, segment->tube_rate * scale);
    }
    return found;
}

static inline void query_moving_shape(particle_path *path, contact_query *query, const wk_segment *segment,
                                      const relative_motion *motion, integer near)
{
    const wk_shape *shape = &segment->shape;
    const real3 local = local_point(motion, path->position);
    const float resizing = fabsf(segment->radius_rate) + fabsf(segment->tube_rate);
    contact_plane found = {
        .gap = local.z - motion->skin, .skin = motion->skin, .normal = {splat(0.0f), splat(0.0f), splat(1.0f)}};
    if (resizing > 0) {
        found = probe_resizing_ring(segment, motion, local);
    } else if (shape->type != WK_PLANE) {
        found = probe_shape(shape, local, motion->skin);
    }
    /* Any side of a hollow shape may be the next to come. */
    const real jerk = is_concave(shape)
                          ? jerk_bound(motion, length3(motion->body.spin), length3(motion->body.spin_rate))
                          : splat(0.0f);
    query_moving_plane(path, query, motion, &found, jerk, near);
    if (is_concave(shape)) {
        const real clear = time_clear_of_concave(
            shape, &found, motion->body.axes[2], local.z * motion->growth.z, minus3(path->velocity, motion->carried),
            minus3(query->acceleration, motion->driven), resizing * largest3(splat3(shape->scale)));
        query->clear = choose(near, minimum(query->clear, clear), query->clear);
    }
}

/* A triangle whose corners each move at their own velocity, seen from the particle. With its normal, they make an
 * affine flow, which carries any plane that touches the triangle to another. One with no area has no such flow, so its
 * plane keeps ahead of every corner. */
WK_INLINE contact_plane probe_deforming_triangle(triangle3 tri, triangle3 moves, const relative_motion *motion,
                                                 real *jerk)
{
    contact_plane found = probe_triangle(tri, motion->skin);
    const real3 normal = found.normal;
    const barycentric_basis basis = basis_of(tri);
    const real3 face = unit3(area_vector(tri));
    const real3 first = minus3(moves.b, moves.a);
    const real3 second = minus3(moves.c, moves.a);
    const real3 tilting = along3(times3(basis.b, -dot3(first, face)), basis.c, -dot3(second, face));
    const real lead = at_least(maximum(dot3(first, normal), dot3(second, normal)), 0.0f);
    found.velocity = along3(along3(foot_velocity(tri, moves, basis), tilting, -dot3(tri.a, face)), normal,
                            only_if(inverted(basis.sound), lead));

    /* The gradient of the flow's speed along the normal. */
    const real3 slope =
        combination3(basis.b, basis.c, face, make3(dot3(first, normal), dot3(second, normal), dot3(tilting, normal)));
    const real3 relative = minus3(motion->velocity, found.velocity);
    const real strain = length3(basis.b) * length3(first) + length3(basis.c) * length3(second) + length3(tilting);
    found.acceleration = times3(normal, 2.0f * dot3(slope, relative));
    *jerk = JERK_MARGIN * length3(slope) *
            (motion->push + 2.0f * (motion->pace * motion->sweep + strain * length3(relative)));
    return found;
}

/* Considers the triangles whose boxes the particle may cross in the next `span` seconds. */
WK_SELDOM void query_moving_mesh(particle_path *path, contact_query *query, const wk_segment *segment,
                                 const relative_motion *motion, real span, integer going)
{
    const wk_shape *shape = &segment->shape;
    const wk_posed_mesh *mesh = &shape->mesh;
    const real3 start = local_point(motion, path->position);
    const real3 inverse = inverse3(motion->velocity);
    const real bending = length3(minus3(query->acceleration, motion->driven)) +
                         jerk_bound(motion, length3(motion->body.spin), length3(motion->body.spin_rate)) * span / 3.0f;
    const real room =
        (0.5f * bending * span * span + 4.0f * motion->skin) * largest3(motion->shrink) +
        mesh->speed * largest3(splat3(shape->scale)) * maximum(-motion->seconds, absolute(motion->seconds + span));
    for (int index = 0; index < mesh->node_count;) {
        const wk_mesh_node branch = FOLLOW_POSED(mesh->nodes)[index];
        const bounds box = padded_bounds(shape, index, room);
        const integer near = going & crosses_bounds(box, start, inverse, splat(0.0f), minimum(span, query->clear));
        index = any_lane(near) ? index + 1 : branch.skip;
        for (int triangle = branch.first; triangle < branch.first + branch.count && any_lane(near); triangle++) {
            triangle3 tri = relative_to(scaled_triangle(shape, triangle), local_point(motion, path->position));
            real jerk = splat(0.0f);
            contact_plane found;
            if (mesh->pace > 0) {
                const triangle3 moves = corner_velocities(shape, triangle);
                found = probe_deforming_triangle(moved_triangle(tri, moves, motion->seconds), moves, motion, &jerk);
            } else {
                found = probe_triangle(tri, motion->skin);
            }
            query_moving_plane(path, query, motion, &found, jerk, near);
        }
    }
}

/* `time` is in seconds into the step. */
WK_SELDOM void query_moving_solid(particle_path *path, contact_query *query, const wk_trajectory *solid, real time,
                                  integer going)
{
    going &= may_reach(solid, path->position, longest_flight(path->velocity, query->acceleration, path->left));
    const wk_segment *segments = path->plan->segments + solid->first;
    const integer which = segments_at(segments, solid->count, time + TIME_ROUNDING * path->plan->dt, going);
    EACH_DISTINCT (index, which) {
        const wk_segment *segment = segments + index;
        const integer near = which == index;
        const relative_motion motion = relative_motion_of(path, query, segment, time);
        const real span = index + 1 < solid->count ? minimum(segment->end - time, path->left) : path->left;
        query->clear = choose(near, minimum(query->clear, span), query->clear);
        if (segment->shape.type == WK_MESH) {
            query_moving_mesh(path, query, segment, &motion, span, near);
        } else {
            query_moving_shape(path, query, segment, &motion, near);
        }
    }
}

#endif
