/* Frames whose axes may have any length and slant. */
#ifndef WK_GEOMETRY_AFFINE_H
#define WK_GEOMETRY_AFFINE_H

#include "geometry/pose.h"

/* `corner` has a bit for each axis along which it is the high one. */
static inline wk_vector wk_corner_of(const wk_box *box, int corner)
{
    wk_vector point;
    for (int axis = 0; axis < 3; axis++) {
        point.v[axis] = ((corner >> axis & 1) != 0 ? box->high : box->low).v[axis];
    }
    return point;
}

/* From a body's own metres to the world, with its scale. */
wk_frame wk_body_transform(const wk_body *body, double time);

/* The world's frame if the axes span no volume. */
wk_frame wk_inverse_transform(const wk_frame *frame);

/* Takes each point of a body from where it is at one time to where it is at another. */
wk_frame wk_body_displacement(const wk_body *body, double from, double to);

/* The velocity of a body's points about `centre`, over the `seconds` up to that time. */
wk_motion wk_body_motion(const wk_body *body, double time, double seconds, wk_vector centre);

#endif
