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
    for (int local_axis = 0; local_axis < 3; local_axis++) {
        inverse.origin.v[local_axis] = -wk_dot(frame->origin, frame->axes[local_axis]);
        for (int axis = 0; axis < 3; axis++) {
            inverse.axes[axis].v[local_axis] = frame->axes[local_axis].v[axis];
        }
    }
    return inverse;
}

/* The quaternion may have any length. */
static wk_frame frame_of(wk_transform transform)
{
    const wk_vector q = {{transform.rotation[0], transform.rotation[1], transform.rotation[2]}};
    const double w = transform.rotation[3];
    const double twice = 2 / (wk_dot(q, q) + w * w);
    wk_frame frame = wk_world_frame();
    frame.origin = transform.position;
    for (int local_axis = 0; local_axis < 3; local_axis++) {
        wk_vector swing = wk_cross(q, frame.axes[local_axis]);
        frame.axes[local_axis] = wk_along(frame.axes[local_axis], wk_along(wk_cross(q, swing), swing, w), twice);
    }
    return frame;
}

static double quaternion_dot(const wk_transform *a, const wk_transform *b)
{
    return a->rotation[0] * b->rotation[0] + a->rotation[1] * b->rotation[1] + a->rotation[2] * b->rotation[2] +
           a->rotation[3] * b->rotation[3];
}

/* Slerp (Shoemake 1985), with no sine: the arc is halved until it is as good as straight. */
static wk_transform slerp_transform(wk_transform from, wk_transform to, double share)
{
    wk_transform between = {.position = wk_along(from.position, wk_minus(to.position, from.position), share)};
    const double side = quaternion_dot(&from, &to) < 0 ? -1 : 1;
    for (int part = 0; part < 4; part++) {
        to.rotation[part] *= side;
    }
    for (int halving = 0; halving < MOST_HALVINGS && quaternion_dot(&from, &to) < STRAIGHT_ARC; halving++) {
        const double per_length = 1 / sqrt(2 + 2 * quaternion_dot(&from, &to));
        wk_transform *moved = share < 0.5 ? &to : &from;
        for (int part = 0; part < 4; part++) {
            moved->rotation[part] = (from.rotation[part] + to.rotation[part]) * per_length;
        }
        share = share < 0.5 ? 2 * share : 2 * share - 1;
    }
    for (int part = 0; part < 4; part++) {
        between.rotation[part] = from.rotation[part] * (1 - share) + to.rotation[part] * share;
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
    return frame_of(slerp_transform(instance->from, instance->to,
                                    (time - instance->from_time) / (instance->to_time - instance->from_time)));
}

wk_frame wk_placement(const wk_instance *instance, double time)
{
    wk_frame place = wk_world_placement(instance, time);
    place.origin = wk_minus(place.origin, instance->origin);
    return place;
}

wk_frame wk_placed(const wk_instance *instance, double time, wk_frame local)
{
    if (!instance->placed) {
        local.origin = wk_minus(local.origin, instance->origin);
        return local;
    }
    const wk_frame outer = wk_placement(instance, time);
    return wk_frame_in(&outer, &local);
}
