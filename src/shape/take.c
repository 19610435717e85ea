#include "shape/take.h"

wk_frame wk_frame_in(const wk_frame *outer, const wk_frame *inner)
{
    return (wk_frame){wk_point_in(outer, inner->origin),
                      {wk_turned_by(outer, inner->axes[0]), wk_turned_by(outer, inner->axes[1]),
                       wk_turned_by(outer, inner->axes[2])}};
}

wk_frame wk_inverse_frame(const wk_frame *frame)
{
    wk_frame inverse;
    for (int own = 0; own < 3; own++) {
        inverse.origin.v[own] = -wk_dot(frame->origin, frame->axes[own]);
        for (int axis = 0; axis < 3; axis++) {
            inverse.axes[axis].v[own] = frame->axes[own].v[axis];
        }
    }
    return inverse;
}

/* The quaternion may have any length. */
static wk_frame frame_of(wk_stance stance)
{
    const wk_vector q = {{stance.turn[0], stance.turn[1], stance.turn[2]}};
    const double w = stance.turn[3];
    const double twice = 2 / (wk_dot(q, q) + w * w);
    wk_frame frame = wk_world_frame();
    frame.origin = stance.position;
    for (int own = 0; own < 3; own++) {
        wk_vector swing = wk_cross(q, frame.axes[own]);
        frame.axes[own] = wk_along(frame.axes[own], wk_along(wk_cross(q, swing), swing, w), twice);
    }
    return frame;
}

wk_frame wk_placement(const wk_take *take, double time)
{
    if (!take->sweeping) {
        return take->placed ? frame_of(take->to) : wk_world_frame();
    }
    const double share = (time - take->from_time) / (take->to_time - take->from_time);
    wk_stance between = {.position =
                             wk_along(take->from.position, wk_minus(take->to.position, take->from.position), share)};
    double agreement = 0;
    for (int part = 0; part < 4; part++) {
        agreement += take->from.turn[part] * take->to.turn[part];
    }
    for (int part = 0; part < 4; part++) {
        between.turn[part] =
            take->from.turn[part] * (1 - share) + take->to.turn[part] * (agreement < 0 ? -share : share);
    }
    return frame_of(between);
}

wk_frame wk_placed(const wk_take *take, double time, wk_frame own)
{
    if (!take->placed) {
        return own;
    }
    const wk_frame outer = wk_placement(take, time);
    return wk_frame_in(&outer, &own);
}
