#include "shape/take.h"

#define STRAIGHT_ARC 0.99999 /* the cosine of one along which a chord keeps its pace to 1e-5 */
#define MOST_HALVINGS 10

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

static double agreement_of(const wk_stance *a, const wk_stance *b)
{
    return a->turn[0] * b->turn[0] + a->turn[1] * b->turn[1] + a->turn[2] * b->turn[2] + a->turn[3] * b->turn[3];
}

/* Shoemake's slerp, with no sine: the arc is halved until it is as good as straight. */
static wk_stance stance_between(wk_stance from, wk_stance to, double share)
{
    wk_stance between = {.position = wk_along(from.position, wk_minus(to.position, from.position), share)};
    const double side = agreement_of(&from, &to) < 0 ? -1 : 1;
    for (int part = 0; part < 4; part++) {
        to.turn[part] *= side;
    }
    for (int halving = 0; halving < MOST_HALVINGS && agreement_of(&from, &to) < STRAIGHT_ARC; halving++) {
        const double per_length = 1 / sqrt(2 + 2 * agreement_of(&from, &to));
        wk_stance *moved = share < 0.5 ? &to : &from;
        for (int part = 0; part < 4; part++) {
            moved->turn[part] = (from.turn[part] + to.turn[part]) * per_length;
        }
        share = share < 0.5 ? 2 * share : 2 * share - 1;
    }
    for (int part = 0; part < 4; part++) {
        between.turn[part] = from.turn[part] * (1 - share) + to.turn[part] * share;
    }
    return between;
}

wk_vector wk_origin_near(wk_vector point, wk_vector present, double reach)
{
    const wk_vector offset = wk_minus(point, present);
    if (!(fmax(wk_largest(offset), wk_largest(wk_times(offset, -1))) > reach)) {
        return present;
    }
    double grain = 1;
    while (grain > reach && grain > 1e-6) {
        grain /= 10;
    }
    while (10 * grain <= reach) {
        grain *= 10;
    }
    for (int axis = 0; axis < 3; axis++) {
        point.v[axis] = floor(point.v[axis] / grain + 0.5) * grain;
    }
    return point;
}

wk_frame wk_world_placement(const wk_take *take, double time)
{
    if (!take->sweeping) {
        return take->placed ? frame_of(take->to) : wk_world_frame();
    }
    return frame_of(stance_between(take->from, take->to, (time - take->from_time) / (take->to_time - take->from_time)));
}

wk_frame wk_placement(const wk_take *take, double time)
{
    wk_frame place = wk_world_placement(take, time);
    place.origin = wk_minus(place.origin, take->origin);
    return place;
}

wk_frame wk_placed(const wk_take *take, double time, wk_frame own)
{
    if (!take->placed) {
        own.origin = wk_minus(own.origin, take->origin);
        return own;
    }
    const wk_frame outer = wk_placement(take, time);
    return wk_frame_in(&outer, &own);
}
