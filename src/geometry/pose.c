#include "geometry/pose.h"

static wk_vector rotated(wk_vector v, int axis, double degrees)
{
    int a = (axis + 1) % 3;
    int b = (axis + 2) % 3;
    double sine = wk_sine(degrees);
    double cosine = wk_cosine(degrees);
    wk_vector result = v;
    result.v[a] = v.v[a] * cosine - v.v[b] * sine;
    result.v[b] = v.v[a] * sine + v.v[b] * cosine;
    return result;
}

/* From the body's own space to that of whatever carries it. */
static void apply_transform(wk_frame *place, const wk_body *body, const wk_moment *moment)
{
    wk_vector rotation = wk_triple(&body->rotation, moment);
    for (int axis = 0; axis < 3; axis++) {
        if (rotation.v[axis] != 0) {
            place->origin = rotated(place->origin, axis, rotation.v[axis]);
            for (int local_axis = 0; local_axis < 3; local_axis++) {
                place->axes[local_axis] = rotated(place->axes[local_axis], axis, rotation.v[axis]);
            }
        }
    }
    place->origin = wk_along(place->origin, wk_triple(&body->position, moment), 1);
}

wk_frame wk_body_frame(const wk_body *body, const wk_moment *moment)
{
    wk_frame place = wk_world_frame();
    if (body->shape.type == WK_MESH) {
        const wk_vector scale = wk_triple(&body->scale, moment);
        for (int axis = 0; axis < 3; axis++) {
            place.origin.v[axis] = body->shape.mesh->centre.v[axis] * scale.v[axis];
        }
    }
    apply_transform(&place, body, moment);
    for (body = body->parent; body != NULL; body = body->parent) {
        const wk_moment parent_moment = wk_body_moment(body, moment->time);
        apply_transform(&place, body, &parent_moment);
    }
    return place;
}

bool wk_body_changes(const wk_body *body)
{
    const wk_geometry *shape = &body->shape;
    const int keys = body->position.key_count + body->rotation.key_count + body->scale.key_count +
                     shape->radius.key_count + shape->thickness.key_count + shape->length.key_count +
                     shape->height.key_count + shape->size.key_count;
    return keys > 0 || (shape->mesh != NULL && shape->mesh->pose_count > 1) ||
           (body->parent != NULL && wk_body_changes(body->parent));
}

wk_shape wk_pose(const wk_body *body, const wk_moment *moment, wk_vector origin)
{
    wk_frame place = wk_body_frame(body, moment);
    place.origin = wk_minus(place.origin, origin);
    if (body->shape.type == WK_PLANE && wk_length(place.origin) > WK_NEAR_ORIGIN && !wk_body_changes(body)) {
        place.origin = wk_times(place.axes[2], wk_dot(place.origin, place.axes[2]));
    }
    return wk_shape_in(&place, body, moment);
}

bool wk_body_varies(const wk_body *body)
{
    const wk_geometry *shape = &body->shape;
    return body->position.varies || body->rotation.varies || body->scale.varies || shape->radius.varies ||
           shape->thickness.varies || shape->length.varies || shape->height.varies || shape->size.varies;
}

void wk_fill(wk_shape *shape, const wk_geometry *geometry)
{
    if (shape->type == WK_MESH && geometry->mesh->volume > 0 && !wk_is_shell(geometry)) {
        const wk_mesh *mesh = geometry->mesh;
        const float least_scale = fminf(shape->scale[0], fminf(shape->scale[1], shape->scale[2]));
        shape->mesh.filled = true;
        shape->half_thickness = (float)(mesh->volume / mesh->areas[mesh->count - 1]) * least_scale;
    }
}

void wk_thicken(wk_shape *shape, double half_thickness)
{
    shape->padding = fmaxf((float)half_thickness - shape->half_thickness, 0);
}

double wk_reach(const wk_shape *shape)
{
    return shape->type == WK_PLANE ? HUGE_VAL : wk_length(wk_from_floats(shape->half_size)) + (double)shape->padding;
}

wk_box wk_box_of(const wk_shape *shape)
{
    wk_vector centre = wk_from_floats(shape->centre);
    wk_vector half = wk_times((wk_vector){{1, 1, 1}}, (double)shape->padding);
    const wk_box mesh = shape->type == WK_MESH ? wk_box_of_pose(&shape->mesh) : wk_empty_box();
    for (int local_axis = 0; local_axis < 3; local_axis++) {
        const wk_vector axis = wk_from_floats(shape->axes[local_axis]);
        double reach = (double)shape->half_size[local_axis];
        if (shape->type == WK_MESH) {
            reach = (mesh.high.v[local_axis] - mesh.low.v[local_axis]) / 2 * (double)shape->scale[local_axis];
            centre = wk_along(centre, axis, mesh.low.v[local_axis] * (double)shape->scale[local_axis] + reach);
        }
        half = wk_along(half, (wk_vector){{fabs(axis.v[0]), fabs(axis.v[1]), fabs(axis.v[2])}}, reach);
    }
    return (wk_box){wk_minus(centre, half), wk_along(centre, half, 1)};
}

/* How far the tip of one of the shape's half-axes moves about its centre. */
static wk_vector axis_shift(const wk_shape *from, const wk_shape *to, int local_axis)
{
    return wk_minus(wk_times(wk_from_floats(to->axes[local_axis]), (double)to->half_size[local_axis]),
                    wk_times(wk_from_floats(from->axes[local_axis]), (double)from->half_size[local_axis]));
}

double wk_travel(const wk_shape *from, const wk_shape *to)
{
    double travel = wk_length(wk_minus(wk_from_floats(to->centre), wk_from_floats(from->centre)));
    for (int local_axis = 0; local_axis < 3; local_axis++) {
        travel += wk_length(axis_shift(from, to, local_axis));
    }
    const float warp = fmaxf(from->mesh.speed, to->mesh.speed) * fabsf(to->mesh.time - from->mesh.time);
    return travel + (double)(warp * largest3(splat3(from->scale)));
}

wk_motion wk_motion_between(const wk_shape *from, const wk_shape *middle, const wk_shape *to, double seconds)
{
    wk_motion motion = {0};
    wk_to_floats(wk_times(wk_minus(wk_from_floats(to->centre), wk_from_floats(from->centre)), 1 / seconds),
                 motion.centre);
    for (int local_axis = 0; local_axis < 3; local_axis++) {
        wk_vector rate =
            wk_times(axis_shift(from, to, local_axis), 1 / (seconds * (double)middle->half_size[local_axis]));
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 3; column++) {
                motion.gradient[row][column] += (float)rate.v[row] * middle->axes[local_axis][column];
            }
        }
    }
    return motion;
}
