/* Where a point falls in the picture. */
#ifndef WK_GEOMETRY_PROJECTION_H
#define WK_GEOMETRY_PROJECTION_H

#include "compute/maths.h"
#include "compute/record.h"

#define WK_NEAREST_DEPTH 1e-3f /* metres */

WK_ARGUMENTS(wk_camera,
    PLAIN(int orthographic;
          int width, height;
          float position[3], forward[3];
          float right[3], down[3]; /* per pixel: in metres if orthographic, else one metre ahead */
          float pixel;             /* their length */
          float shift[2];          /* pixels from the picture's middle to where `forward` points */
          float aperture, focus;   /* metres: the lens's radius, and how far ahead it is sharp */));

typedef struct projection {
    real x, y;     /* pixels from the top left corner */
    real depth;    /* along the view; nothing under WK_NEAREST_DEPTH is seen */
    real distance; /* along the point's own ray */
    real scale;    /* pixels in a metre there */
} projection;

WK_INLINE projection projected(const wk_camera *camera, real3 point)
{
    real3 offset = minus3(point, splat3(camera->position));
    projection seen;
    seen.depth = dot3(offset, splat3(camera->forward));
    seen.distance = camera->orthographic != 0 ? seen.depth : length3(offset);
    seen.scale =
        1.0f / (camera->pixel * (camera->orthographic != 0 ? splat(1.0f) : at_least(seen.depth, WK_NEAREST_DEPTH)));
    seen.x = dot3(offset, splat3(camera->right)) * (1.0f / camera->pixel) * seen.scale +
             (0.5f * (float)camera->width + camera->shift[0]);
    seen.y = dot3(offset, splat3(camera->down)) * (1.0f / camera->pixel) * seen.scale +
             (0.5f * (float)camera->height + camera->shift[1]);
    return seen;
}

/* The radius of the circle of confusion, in pixels. */
WK_INLINE real defocus(const wk_camera *camera, real depth)
{
    return camera->aperture > 0 ? camera->aperture / camera->pixel *
                                      absolute(1.0f / at_least(depth, WK_NEAREST_DEPTH) - 1 / camera->focus)
                                : splat(0.0f);
}

/* Whether it lies in front of the camera, and no more than `margin` pixels outside the picture. */
WK_INLINE integer in_picture(const wk_camera *camera, projection seen, real margin)
{
    return (seen.depth >= WK_NEAREST_DEPTH) & (seen.x > -margin) & (seen.x < (float)camera->width + margin) &
           (seen.y > -margin) & (seen.y < (float)camera->height + margin);
}

/* The unit vector along the ray that meets the point. */
WK_INLINE real3 sight_line(const wk_camera *camera, real3 point)
{
    return camera->orthographic != 0 ? splat3(camera->forward) : unit3(minus3(point, splat3(camera->position)));
}

#define WK_VELOCITY_DT 2e-3f /* seconds; the time over which the camera's motion is measured */

/* Pixels a second, to the right and upward. `earlier` is the camera that long before. */
WK_INLINE real3 screen_motion(const wk_camera *camera, const wk_camera *earlier, real3 point, real3 velocity)
{
    const projection now = projected(camera, point);
    const projection then = projected(earlier, along3(point, velocity, splat(-WK_VELOCITY_DT)));
    return times3(make3(now.x - then.x, then.y - now.y, splat(0.0f)), splat(1.0f / WK_VELOCITY_DT));
}

/* From x and y, each times a weight, and that weight, to a pixel of the motion layer. */
WK_INLINE real3 mean_motion(real3 sum)
{
    const real per_weight = 1.0f / at_least(sum.z, 1e-20f);
    return make3(sum.x * per_weight, sum.y * per_weight, at_most(sum.z, 1.0f));
}

#endif
