#ifndef WK_RENDER_CAMERA_H
#define WK_RENDER_CAMERA_H

#include "cpu/render_jobs.h"

/* A box in metres; empty while `low` lies above `high`. */
typedef struct wk_box {
    wk_vector low, high;
} wk_box;

/* Whether the scene leaves the camera's position or aim to be found from the effect. */
bool wk_camera_needs_subject(const wick_scene *scene);

/* What the scene does not give is chosen so that the whole of `subject` is in the picture. */
wk_camera wk_aim_camera(const wick_scene *scene, double time, const wk_box *subject);

#endif
