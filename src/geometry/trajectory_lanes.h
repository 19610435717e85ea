/* Where a moving body is, and how it moves, at each lane's own time. */
#ifndef WK_GEOMETRY_TRAJECTORY_LANES_H
#define WK_GEOMETRY_TRAJECTORY_LANES_H

#include "geometry/mesh_calls.h"
#include "geometry/trajectory.h"

/* All in the world. */
typedef struct rigid_state {
    real3 centre, velocity, acceleration;
    real3 axes[3];
    real3 spin, spin_rate; /* rad/s, and rad/s^2 */
} rigid_state;

/* The last that has started by then, or -1 for a lane that is not wanted. */
WK_SELDOM integer segments_at(const wk_segment *segments, int count, real time, integer wanted)
{
    integer found = splat_integer(-1);
    int low = 0;
    WK_EACH_LANE (lane) {
        const float lane_time = LANE(time, lane);
        if (LANE(wanted, lane) == 0) {
            continue;
        }
        if (lane_time < segments[low].start || lane_time >= segments[low].end) {
            WK_FIND_LAST(index, count, segments[index].start <= lane_time)
            low = index;
        }
        LANE(found, lane) = low;
    }
    return found;
}

/* Of a quantity that is 0 at a segment's middle, `seconds` after that. */
WK_INLINE real3 change_by(GLOBAL const float rates[2][3], real seconds)
{
    return times3(along3(splat3(rates[0]), splat3(rates[1]), 0.5f * seconds), seconds);
}

WK_INLINE real3 rate_by(GLOBAL const float rates[2][3], real seconds)
{
    return along3(splat3(rates[0]), splat3(rates[1]), seconds);
}

/* It turns by Rodrigues's formula for a Gibbs vector, which needs no sine. */
WK_SELDOM rigid_state state_in(const wk_segment *segment, real time)
{
    const real seconds = time - segment->middle;
    const real3 gibbs = change_by(segment->gibbs, seconds);
    const real3 rate = rate_by(segment->gibbs, seconds);
    const real3 bend = splat3(segment->gibbs[1]);
    const real twice = 2.0f / (1.0f + dot3(gibbs, gibbs));
    rigid_state body;
    body.centre = plus3(splat3(segment->shape.centre), change_by(segment->shift, seconds));
    body.velocity = rate_by(segment->shift, seconds);
    body.acceleration = splat3(segment->shift[1]);
    body.spin = times3(plus3(rate, cross3(gibbs, rate)), twice);
    body.spin_rate = times3(along3(plus3(bend, cross3(gibbs, bend)), body.spin, -dot3(gibbs, rate)), twice);
    for (int local_axis = 0; local_axis < 3; local_axis++) {
        const real3 axis = splat3(segment->shape.axes[local_axis]);
        const real3 swing = cross3(gibbs, axis);
        body.axes[local_axis] = along3(axis, plus3(swing, cross3(gibbs, swing)), twice);
    }
    return body;
}

/* Its accelerations are left out. */
WK_SELDOM rigid_state state_along(const wk_segment *segments, int count, real time)
{
    if (count == 1) {
        return state_in(segments, time);
    }
    const integer which = segments_at(segments, count, time, EVERY_LANE);
    rigid_state body = {0};
    EACH_DISTINCT (index, which) {
        const rigid_state state = state_in(segments + index, time);
        body.centre = choose3(which == index, state.centre, body.centre);
        body.velocity = choose3(which == index, state.velocity, body.velocity);
        body.spin = choose3(which == index, state.spin, body.spin);
        for (int axis = 0; axis < 3; axis++) {
            body.axes[axis] = choose3(which == index, state.axes[axis], body.axes[axis]);
        }
    }
    return body;
}

WK_INLINE real3 to_local_axes(const rigid_state *body, real3 way)
{
    return transformation3(body->axes[0], body->axes[1], body->axes[2], way);
}

WK_INLINE real3 to_world_axes(const rigid_state *body, real3 way)
{
    return combination3(body->axes[0], body->axes[1], body->axes[2], way);
}

/* A vector that turns with the body. One whose body does not turn keeps its bits. */
WK_INLINE real3 turned_with(const rigid_state *from, const rigid_state *to, real3 way)
{
    return plus3(way, combination3(minus3(to->axes[0], from->axes[0]), minus3(to->axes[1], from->axes[1]),
                                   minus3(to->axes[2], from->axes[2]), to_local_axes(from, way)));
}

/* How far the body carries a point. */
WK_INLINE real3 shift_with(const rigid_state *from, const rigid_state *to, real3 point)
{
    const real3 offset = minus3(point, from->centre);
    return plus3(minus3(to->centre, from->centre), minus3(turned_with(from, to, offset), offset));
}

WK_INLINE real3 velocity_with(const rigid_state *body, real3 point)
{
    return plus3(body->velocity, cross3(body->spin, minus3(point, body->centre)));
}

#endif
