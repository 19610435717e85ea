#include "render/camera.h"

#include "geometry/affine.h"
#include "geometry/instance.h"

#include <string.h>

#define WIDEST_STOP 0.01
#define BORDER 1.04
#define FOCUSES_FROM_ORIGIN 16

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
        const wk_vector offset = wk_minus(wk_corner_of(subject, corner), target);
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

typedef struct camera_pose {
    wk_vector position, target;
    axes view;
    double tangent;
} camera_pose;

static camera_pose pose_at(const wick_scene *scene, const wk_moment *moment, const wk_box *subject)
{
    const wk_camera_settings *settings = &scene->camera;
    const double half_fov = wk_number(&settings->fov, moment) / 2;
    const double aspect = scene->render.size[0] / scene->render.size[1];
    const bool placed = settings->position.present;
    camera_pose pose = {.position = wk_triple(&settings->position, moment),
                        .target =
                            settings->look_at.present ? wk_triple(&settings->look_at, moment) : wk_middle(subject),
                        .tangent = wk_sine(half_fov) / wk_cosine(half_fov)};
    if (settings->focal_length.present) {
        pose.tangent = wk_number(&settings->sensor, moment) / (2 * aspect * wk_number(&settings->focal_length, moment));
    }
    pose.view = axes_of(placed ? wk_minus(pose.target, pose.position) : usual_view, wk_triple(&settings->up, moment));
    if (!placed) {
        pose.position = wk_along(pose.target, pose.view.forward,
                                 -distance_to_fit(subject, pose.target, &pose.view, pose.tangent, aspect));
    }
    return pose;
}

static void describe_lens(const wick_scene *scene, const wk_moment *moment, const camera_pose *pose, wick_shot *shot)
{
    const wk_camera_settings *settings = &scene->camera;
    const wk_vector shift = wk_triple(&settings->shift, moment);
    shot->orthographic = settings->height.present;
    shot->span[1] = shot->orthographic ? wk_number(&settings->height, moment) : 2 * pose->tangent;
    shot->span[0] = shot->span[1] * scene->facts.width / scene->facts.height;
    shot->shift[0] = shift.v[0] * shot->span[0];
    shot->shift[1] = shift.v[1] * shot->span[0];
    shot->sensor = wk_number(&settings->sensor, moment);
    shot->focal_length = shot->sensor / shot->span[0];
    shot->f_stop = shot->orthographic ? 0 : wk_number(&settings->f_stop, moment);
    shot->focus = settings->focus.present ? wk_number(&settings->focus, moment)
                                          : fmax(wk_length(wk_minus(pose->target, pose->position)), 1e-3);
}

wick_shot wk_shot_at(const wick_scene *scene, double time, const wk_box *subject)
{
    const wk_moment moment = wk_scene_moment(scene, time);
    const camera_pose pose = pose_at(scene, &moment, subject);
    wick_shot shot = {.size = sizeof shot, .fps = scene->fps};
    memcpy(shot.chromaticities, scene->space.chromaticities, sizeof shot.chromaticities);
    memcpy(shot.position, pose.position.v, sizeof shot.position);
    memcpy(shot.right, pose.view.right.v, sizeof shot.right);
    memcpy(shot.up, pose.view.up.v, sizeof shot.up);
    memcpy(shot.forward, pose.view.forward.v, sizeof shot.forward);
    describe_lens(scene, &moment, &pose, &shot);
    return shot;
}

wk_camera wk_aim_camera(const wick_scene *scene, double time, const wk_box *subject, wk_vector origin)
{
    const wick_shot shot = wk_shot_at(scene, time, subject);
    const axes view = {wk_from_doubles(shot.forward), wk_from_doubles(shot.right), wk_from_doubles(shot.up)};
    wk_camera camera = camera_at(wk_minus(wk_from_doubles(shot.position), origin), &view, shot.orthographic,
                                 shot.span[1], scene->facts.width, scene->facts.height);
    camera.shift[0] = (float)(0 - shot.shift[0] / shot.span[0] * camera.width);
    camera.shift[1] = (float)(shot.shift[1] / shot.span[0] * camera.width);
    if (shot.f_stop > 0) {
        camera.aperture = (float)(shot.focal_length / 2000 / fmax(shot.f_stop, WIDEST_STOP));
        camera.focus = (float)shot.focus;
    }
    return camera;
}

void wk_move_on_lens(wk_camera *camera, const double place[2])
{
    const float *const ways[2] = {camera->right, camera->down};
    for (int side = 0; side < 2 && camera->aperture > 0; side++) {
        const double lengths = place[side] * (double)(camera->aperture / camera->pixel);
        wk_to_floats(wk_along(wk_from_floats(camera->position), wk_from_floats(ways[side]), lengths), camera->position);
        camera->shift[side] += (float)lengths / camera->focus;
    }
}

wk_camera wk_camera_of_view(const wick_view *view, wk_vector origin)
{
    const axes basis = axes_of(wk_from_floats(view->forward), wk_from_floats(view->up));
    const double half_fov = (double)view->fov / 2;
    return camera_at(wk_minus(wk_from_floats(view->position), origin), &basis, view->height > 0,
                     view->height > 0 ? (double)view->height : 2 * wk_sine(half_fov) / wk_cosine(half_fov),
                     view->pixels[0], view->pixels[1]);
}

float wk_focus_of(const wick_scene *scene, const wk_moment *moment, const wk_box *subject)
{
    const camera_pose pose = pose_at(scene, moment, subject);
    return (float)wk_length(wk_minus(pose.target, pose.position));
}

/* Rounding grows with the distance from the origin, and a pixel with that from the camera. */
wk_vector wk_origin_of_picture(const wick_scene *scene, double time, const wk_box *subject, wk_vector preferred)
{
    const wk_moment moment = wk_scene_moment(scene, time);
    const camera_pose pose = pose_at(scene, &moment, subject);
    return wk_origin_near(pose.position, preferred,
                          FOCUSES_FROM_ORIGIN * wk_length(wk_minus(pose.target, pose.position)));
}
