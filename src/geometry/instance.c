#include "geometry/instance.h"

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
static wk_frame frame_of(wk_transform transform)
{
    const wk_vector q = {{transform.turn[0], transform.turn[1], transform.turn[2]}};
    const double w = transform.turn[3];
    const double twice = 2 / (wk_dot(q, q) + w * w);
    wk_frame frame = wk_world_frame();
    frame.origin = transform.position;
    for (int own = 0; own < 3; own++) {
        wk_vector swing = wk_cross(q, frame.axes[own]);
        frame.axes[own] = wk_along(frame.axes[own], wk_along(wk_cross(q, swing), swing, w), twice);
    }
    return frame;
}

static double agreement_of(const wk_transform *a, const wk_transform *b)
{
    return a->turn[0] * b->turn[0] + a->turn[1] * b->turn[1] + a->turn[2] * b->turn[2] + a->turn[3] * b->turn[3];
}

/* Shoemake's slerp, with no sine: the arc is halved until it is as good as straight. */
static wk_transform transform_between(wk_transform from, wk_transform to, double share)
{
    wk_transform between = {.position = wk_along(from.position, wk_minus(to.position, from.position), share)};
    const double side = agreement_of(&from, &to) < 0 ? -1 : 1;
    for (int part = 0; part < 4; part++) {
        to.turn[part] *= side;
    }
    for (int halving = 0; halving < MOST_HALVINGS && agreement_of(&from, &to) < STRAIGHT_ARC; halving++) {
        const double per_length = 1 / sqrt(2 + 2 * agreement_of(&from, &to));
        wk_transform *moved = share < 0.5 ? &to : &from;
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

wk_frame wk_world_placement(const wk_instance *instance, double time)
{
    if (!instance->sweeping) {
        return instance->placed ? frame_of(instance->to) : wk_world_frame();
    }
    return frame_of(transform_between(instance->from, instance->to,
                                      (time - instance->from_time) / (instance->to_time - instance->from_time)));
}

wk_frame wk_placement(const wk_instance *instance, double time)
{
    wk_frame place = wk_world_placement(instance, time);
    place.origin = wk_minus(place.origin, instance->origin);
    return place;
}

wk_frame wk_placed(const wk_instance *instance, double time, wk_frame own)
{
    if (!instance->placed) {
        own.origin = wk_minus(own.origin, instance->origin);
        return own;
    }
    const wk_frame outer = wk_placement(instance, time);
    return wk_frame_in(&outer, &own);
}
