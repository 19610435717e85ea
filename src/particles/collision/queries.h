/* The distance from a particle to a solid, and how long it may then fly.
 * particles/collision/conservative_advancement.h has the method. */
#ifndef WK_PARTICLES_COLLISION_QUERIES_H
#define WK_PARTICLES_COLLISION_QUERIES_H

#include "geometry/trajectory_lanes.h"
#include "particles/args.h"
#include "particles/motion/ballistics.h"

#define MOST_HOST_PLANES 3
#define FAR_OFF 1e12f /* metres: the gap of a lane that is to ignore a probe */
#define SKIN 6e-6f    /* per metre from the origin */

/* A drop clings to a surface that is this near, while it goes no faster toward it or away. */
#define CLINGING_GAP 0.003f /* metres */
#define CLINGING_SPEED 0.1f

/* A solid's nearest point, as a plane. */
typedef struct contact_plane {
    real gap; /* less the skin */
    real skin;
    real3 normal, velocity;

    /* Only for a solid that moves */
    real3 acceleration; /* that which keeps the particle's velocity the same in the solid's own axes */
    real horizon;       /* seconds for which the plane may be trusted, */
    real allowance;     /* if it is taken to close in with this much more acceleration */
} contact_plane;

/* A surface of the host's. */
typedef struct host_plane {
    real3 point, normal, velocity;
    integer found;
} host_plane;

typedef struct particle_path {
    /* Given */
    const wk_motion_args *plan;
    bool fatal;
    host_plane planes[MOST_HOST_PLANES];
    int plane_count;
    real start; /* seconds into the step */
    real3 pull;
    real drag, restitution, friction, run;

    /* Changed on the way */
    real3 position, velocity; /* the velocity is the whole one */
    real3 carried;            /* the part of it that flows give, which bounces too */
    real left;                /* seconds */
    real3 last_touch;
    integer stopped, hit;
    real hit_left;
    real3 hit_position, hit_velocity, hit_normal;
} particle_path;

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

/* `local` is the point in the solid's own space, and the normal is left in that. */
WK_INLINE contact_plane probe_shape(const wk_shape *shape, real3 local, real skin)
{
    const real distance = bare_distance(shape, local);
    return (contact_plane){
        .gap = distance - skin, .skin = skin, .normal = nearest_normal(shape, local, distance, skin)};
}

/* Close to a triangle, its own plane serves wherever the point is clear of that, so that a particle slides from one
 * triangle to the next without tripping on their edge. `tri` is relative to the point. */
WK_INLINE contact_plane probe_triangle(triangle3 tri, real skin)
{
    const real3 nearest = nearest_on_triangle(tri);
    const real3 face = unit3(area_vector(tri));
    const real height = -dot3(tri.a, face);
    const real gap = length3(nearest) - skin;
    const real over = absolute(height) - skin;
    const integer by_face = (gap < 3.0f * skin) & (over > minimum(-0.5f * skin, gap - 0.1f * skin));
    const real3 normal = choose3(by_face, times3(face, choose(height < 0.0f, splat(-1.0f), splat(1.0f))),
                                 unit3(minus3(zero3(), nearest)));
    return (contact_plane){.gap = choose(by_face, over, gap), .skin = skin, .normal = normal};
}

WK_INLINE contact_plane probe_plane(const host_plane *plane, real3 point, real seconds)
{
    real skin = skin_at(point, 0.1f);
    real gap = dot3(along3(minus3(point, plane->point), plane->velocity, -seconds), plane->normal) - skin;
    return (contact_plane){.gap = choose(plane->found, gap, splat(FAR_OFF)),
                           .skin = skin,
                           .normal = plane->normal,
                           .velocity = plane->velocity};
}

/* What one iteration finds. */
typedef struct contact_query {
    real3 acceleration;
    integer supports; /* how many surfaces hold it */
    real3 first_normal, second_normal;
    real sliding;    /* seconds until friction may stop it */
    real clear;      /* seconds that it can fly */
    integer touches; /* a surface that it runs into, or is pressed on */
    contact_plane touched;
} contact_query;

/* A ring, a polygon or a torus can reach past the plane, but not into the ball of the gap, nor a flat one out of its
 * own plane. The velocity and the acceleration are relative to it, and `surge` is how much faster it may come. */
WK_INLINE real time_clear_of_concave(const wk_shape *shape, const contact_plane *near, real3 axis, real height,
                                     real3 velocity, real3 acceleration, real surge)
{
    real room =
        at_least(near->gap, 0.0f) + (shape->type == WK_TORUS ? splat(0.1f * shape->half_thickness) : near->skin);
    real clear = time_of_impact(room, -length3(velocity) - surge, -length3(acceleration) - near->allowance);
    if (shape->type == WK_TORUS) {
        return clear;
    }
    real3 away = times3(axis, choose(height < 0.0f, splat(-1.0f), splat(1.0f)));
    height = absolute(height) - 0.5f * near->skin;
    return maximum(clear, only_if(height > 0.0f, time_of_impact(at_least(height, 0.0f), dot3(velocity, away),
                                                                dot3(acceleration, away) - near->allowance)));
}

WK_INLINE bool is_concave(const wk_shape *shape)
{
    return shape->type == WK_RING || shape->type == WK_POLYGON || shape->type == WK_TORUS;
}

WK_INLINE real resting_speed(real acceleration)
{
    return square_root(2.0f * WK_LOWEST_HOP * at_least(-acceleration, 0.0f));
}

WK_INLINE void query_plane(particle_path *path, contact_query *query, const contact_plane *near, integer going,
                           bool moves)
{
    path->position =
        choose3(going & (near->gap < 0.0f), along3(path->position, near->normal, -near->gap), path->position);
    const real3 relative = minus3(path->velocity, near->velocity);
    const real speed = dot3(relative, near->normal);
    const integer clings =
        path->plan->system->bounce.stick ? (near->gap <= CLINGING_GAP) & (absolute(speed) < CLINGING_SPEED) : NO_LANE;
    const integer touching = clings | (near->gap <= near->skin);
    real acceleration = dot3(query->acceleration, near->normal);
    real least = acceleration;
    real noise = dot3(relative, relative);
    if (moves) {
        const real driven = dot3(near->acceleration, near->normal);
        least = choose(path->drag > 0.0f, at_most(acceleration, 0.0f), acceleration) - driven - near->allowance;
        acceleration -= driven;
        noise += 0.01f * dot3(near->velocity, near->velocity);
    }
    integer held = touching & (query->supports > 0);
    if (any_lane(held)) {
        held &= (query->supports > 2) | (dot3(near->normal, query->first_normal) > 0.999f) |
                (dot3(near->normal, query->second_normal) > 0.999f);
    }
    real clear = time_of_impact(at_least(near->gap, 0.0f), speed, least);
    integer pressed = touching & inverted(held);
    if (any_lane(pressed)) {
        /* One that only grazes may go on to the surface itself, or rounding could hold it back for ever. */
        clear = choose(pressed, time_of_impact(at_least(near->gap, 0.0f) + 0.5f * near->skin, speed, least), clear);
        pressed &= going & inverted(query->touches) &
                   (clings | (speed * absolute(speed) < -1e-10f * noise) |
                    ((acceleration < 0.0f) & (speed < resting_speed(acceleration))));
        query->touched.normal = choose3(pressed, near->normal, query->touched.normal);
        query->touched.velocity = choose3(pressed, near->velocity, query->touched.velocity);
        query->touched.acceleration = choose3(pressed, near->acceleration, query->touched.acceleration);
        query->touches |= pressed;
    }
    if (moves) {
        /* A second support may have changed what the first must give. One that is crushed still gets on. */
        const real unheld = time_of_impact(at_least(near->gap, 0.0f) + 0.5f * near->skin, speed, acceleration);
        clear = choose(held, maximum(unheld, 0.1f * near->horizon), clear);
        query->clear = minimum(query->clear, minimum(clear, near->horizon));
    } else {
        query->clear = choose(held, query->clear, minimum(query->clear, clear));
    }
}

#endif
