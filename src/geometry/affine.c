#include "geometry/affine.h"

wk_frame wk_body_transform(const wk_body *body, double time)
{
    const wk_moment moment = wk_body_moment(body, time);
    const wk_vector scale = wk_triple(&body->scale, &moment);
    wk_frame place = wk_body_frame(body, &moment);
    for (int axis = 0; axis < 3; axis++) {
        place.axes[axis] = wk_times(place.axes[axis], scale.v[axis]);
    }
    return place;
}

wk_frame wk_inverse_transform(const wk_frame *frame)
{
    const double determinant = wk_dot(frame->axes[0], wk_cross(frame->axes[1], frame->axes[2]));
    wk_frame inverse = wk_world_frame();
    for (int local_axis = 0; local_axis < 3 && fabs(determinant) > 1e-60; local_axis++) {
        const wk_vector row =
            wk_times(wk_cross(frame->axes[(local_axis + 1) % 3], frame->axes[(local_axis + 2) % 3]), 1 / determinant);
        inverse.origin.v[local_axis] = -wk_dot(frame->origin, row);
        for (int axis = 0; axis < 3; axis++) {
            inverse.axes[axis].v[local_axis] = row.v[axis];
        }
    }
    return inverse;
}

wk_frame wk_body_displacement(const wk_body *body, double from, double to)
{
    if (!wk_body_changes(body)) {
        return wk_world_frame();
    }
    const wk_frame start = wk_body_transform(body, from);
    const wk_frame end = wk_body_transform(body, to);
    const wk_frame back = wk_inverse_transform(&start);
    return wk_frame_in(&end, &back);
}

wk_motion wk_body_motion(const wk_body *body, double time, double seconds, wk_vector centre)
{
    const wk_frame back = wk_body_displacement(body, time, time - seconds);
    wk_motion motion;
    wk_to_floats(wk_times(wk_minus(centre, wk_point_in(&back, centre)), 1 / seconds), motion.centre);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            motion.gradient[row][column] = (float)(((row == column ? 1 : 0) - back.axes[column].v[row]) / seconds);
        }
    }
    return motion;
}
