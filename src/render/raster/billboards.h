/* How a particle's flat shape is turned to face a camera. For the host, and one particle at a time. */
#ifndef WK_RENDER_RASTER_BILLBOARDS_H
#define WK_RENDER_RASTER_BILLBOARDS_H

#include "particles/draw_list.h"

/* Square to a path and to the line of sight. */
static inline real3 side_of(const wk_camera *camera, real3 point, real3 path)
{
    const real3 side = cross3(sight_line(camera, point), path);
    return unit3(dot3(side, side) > 1e-20f ? side : splat3(camera->right));
}

/* Neighbouring pieces share this, and so their corners. */
static inline real3 ribbon_side(const wk_camera *camera, const wk_draw_list *list, int index)
{
    const wk_link link = list->links[index];
    const real3 path = minus3(splat3(list->particles[link.newer >= 0 ? link.newer : index].position),
                              splat3(list->particles[link.older >= 0 ? link.older : index].position));
    return side_of(camera, splat3(list->particles[index].position), path);
}

typedef struct flat_axes {
    real3 right, up;
} flat_axes;

/* Of a sprite or a facet, turned by its angle. */
static inline flat_axes flat_axes_of(const wk_camera *camera, const wk_draw_list *list, int index)
{
    real3 right = unit3(splat3(camera->right));
    real3 up = times3(unit3(splat3(camera->down)), -1);
    if (list->system->draw.style == WK_SURFACE_STYLE) {
        right = square_to3(splat3(list->style_data[index].normal));
        up = cross3(splat3(list->style_data[index].normal), right);
    }
    const rotation2 about = turning_of(list->particles[index].angle / 360);
    return (flat_axes){along3(times3(right, about.cosine), up, about.sine),
                       along3(times3(up, about.cosine), right, -about.sine)};
}

#endif
