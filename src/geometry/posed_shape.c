/* A shape at a moment. A device compiles this too. */
#include "geometry/pose.h"

#define THINNEST 1e-6 /* metres; a tube of no thickness would divide by zero */

static float half_thickness(const wk_shape *shape)
{
    float thinnest = fminf(shape->half_size[2], fminf(shape->half_size[0], shape->half_size[1]));
    switch (shape->type) {
    case WK_PLANE:
        return HUGE_VALF;
    case WK_MESH:
        return 0;
    case WK_TORUS:
        return fminf(thinnest, shape->tube * fminf(shape->scale[0], shape->scale[1]));
    default:
        return thinnest;
    }
}

wk_shape wk_shape_in(const wk_frame *place, const wk_body *body, const wk_moment *moment)
{
    wk_shape shape = {
        .type = body->shape.type,
        .radius = (float)wk_number(&body->shape.radius, moment),
        .tube = (float)fmax(wk_number(&body->shape.thickness, moment) / 2, (wk_wide)THINNEST),
        .padding = (float)wk_narrow(body->shape.shell) / 2,
        .corner_count = body->shape.points.count,
        .corners = FOLLOW(body->shape.points.items),
    };
    wk_vector scale = wk_triple(&body->scale, moment);
    wk_vector half = wk_half_size(&body->shape, moment);
    wk_to_floats(place->origin, shape.centre);
    wk_to_floats(scale, shape.scale);
    for (int axis = 0; axis < 3; axis++) {
        wk_to_floats(place->axes[axis], shape.axes[axis]);
        shape.half_size[axis] = (float)fmax(half.v[axis] * scale.v[axis], (wk_wide)THINNEST);
    }
    shape.half_thickness = half_thickness(&shape);
    if (FOLLOW(body->shape.mesh) != NULL) {
        shape.mesh = wk_mesh_at(FOLLOW(body->shape.mesh), moment->time, body->shape.import.loop);
    }
    return shape;
}
