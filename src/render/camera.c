#include "render/camera.h"

#define BORDER 1.04

/* From the front, a little to the side and above, so that no ray runs along a row of voxels. */
static const wk_vector usual_view = {{-0.34, 0.93, -0.12}};

typedef struct axes {
    wk_vector forward, right, up;
} axes;

bool wk_camera_needs_subject(const wick_scene *scene)
{
    return !scene->camera.position.present || !scene->camera.look_at.present;
}

/* A camera that looks along its own `up` puts +Y at the top instead. */
static axes axes_of(wk_vector view, wk_vector up)
{
    axes made = {.forward = wk_unit(view, wk_unit(usual_view, usual_view))};
    wk_vector spare_right = wk_unit(wk_cross(made.forward, (wk_vector){{0, 1, 0}}), (wk_vector){{1, 0, 0}});
    made.right = wk_unit(wk_cross(made.forward, up), spare_right);
    made.up = wk_cross(made.right, made.forward);
    return made;
}

static double distance_to_fit(const wk_box *subject, wk_vector target, const axes *view, double tangent, double aspect)
{
    double distance = 0;
    for (int corner = 0; corner < 8; corner++) {
        wk_vector offset;
        for (int axis = 0; axis < 3; axis++) {
            offset.v[axis] = ((corner >> axis & 1) != 0 ? subject->high : subject->low).v[axis] - target.v[axis];
        }
        double aside = fmax(fabs(wk_dot(offset, view->up)), fabs(wk_dot(offset, view->right)) / aspect);
        distance = fmax(distance, aside * BORDER / tangent - wk_dot(offset, view->forward));
    }
    return distance;
}

/* `span` is the picture's height: in metres, or one metre ahead. */
static wk_camera camera_at(wk_vector position, const axes *view, bool orthographic, double span, int width, int height)
{
    wk_camera camera = {
        .orthographic = orthographic, .width = width, .height = height, .pixel = (float)(span / height)};
    wk_to_floats(position, camera.position);
    wk_to_floats(view->forward, camera.forward);
    wk_to_floats(wk_times(view->right, span / height), camera.right);
    wk_to_floats(wk_times(view->up, -span / height), camera.down);
    return camera;
}

wk_camera wk_aim_camera(const wick_scene *scene, double time, const wk_box *subject)
{
    const wk_camera_settings *settings = &scene->camera;
    const wk_moment moment = wk_scene_moment(scene, time);
    const double half_fov = wk_number(&settings->fov, &moment) / 2;
    const double tangent = wk_sine(half_fov) / wk_cosine(half_fov);
    bool placed = settings->position.present;
    wk_vector position = wk_triple(&settings->position, &moment);
    wk_vector target = settings->look_at.present ? wk_triple(&settings->look_at, &moment)
                                                 : wk_times(wk_along(subject->low, subject->high, 1), 0.5);
    axes view = axes_of(placed ? wk_minus(target, position) : usual_view, wk_triple(&settings->up, &moment));
    if (!placed) {
        double aspect = scene->render.size[0] / scene->render.size[1];
        position = wk_along(target, view.forward, -distance_to_fit(subject, target, &view, tangent, aspect));
    }
    const bool orthographic = settings->height.present;
    return camera_at(position, &view, orthographic, orthographic ? wk_number(&settings->height, &moment) : 2 * tangent,
                     scene->facts.width, scene->facts.height);
}

wk_camera wk_camera_of_view(const wick_view *view)
{
    const axes own = axes_of(wk_from_floats(view->forward), wk_from_floats(view->up));
    const double half_fov = (double)view->fov / 2;
    return camera_at(wk_from_floats(view->position), &own, view->height > 0,
                     view->height > 0 ? (double)view->height : 2 * wk_sine(half_fov) / wk_cosine(half_fov),
                     view->pixels[0], view->pixels[1]);
}

float wk_focus_of(const wick_scene *scene, const wk_moment *moment, const wk_camera *camera, const wk_box *subject)
{
    const wk_vector target =
        scene->camera.look_at.present ? wk_triple(&scene->camera.look_at, moment) : wk_middle(subject);
    return (float)wk_length(wk_minus(target, wk_from_floats(camera->position)));
}
