#ifndef WK_RENDER_CAMERA_H
#define WK_RENDER_CAMERA_H

#include "geometry/projection.h"
#include "scene/scene.h"
#include "wick/game.h"

/* Whether the scene leaves the camera's position or aim to be found from the effect. */
bool wk_camera_needs_subject(const wick_scene *scene);

/* What the scene does not give is chosen so that the whole of `subject`, a box in the world, is in the picture. The
 * camera's place counts from `origin`. */
wk_camera wk_aim_camera(const wick_scene *scene, double time, const wk_box *subject, wk_vector origin);
wick_shot wk_shot_at(const wick_scene *scene, double time, const wk_box *subject);
wk_camera wk_camera_of_view(const wick_view *view, wk_vector origin);

/* Makes it a pinhole at a place in the unit disc of its thin lens, with the plane of focus where it was. */
void wk_move_on_lens(wk_camera *camera, const double place[2]);

/* How far it is from what it looks at. */
float wk_focus_of(const wick_scene *scene, const wk_moment *moment, const wk_box *subject);

/* A point near the camera for a picture's floats to count from: `preferred`, if that is near enough. */
wk_vector wk_origin_of_picture(const wick_scene *scene, double time, const wk_box *subject, wk_vector preferred);

#endif
