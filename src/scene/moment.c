/* What of a scene is needed to pose a body at a moment. A device compiles this too. */
#include "scene/scene.h"

wk_moment wk_scene_moment(const wick_scene *scene, double time)
{
    return (wk_moment){.time = time, .life_to = scene->duration * scene->time_scale, .draw = (uint32_t)scene->seed};
}

wk_moment wk_interval_moment(const wick_scene *scene, double start, double stop, double time)
{
    wk_moment moment = wk_scene_moment(scene, time);
    moment.life_from = start;
    moment.life_to = isfinite(stop) ? stop : fmax(moment.life_to, start);
    return moment;
}

wk_vector wk_half_size(const wk_geometry *shape, const wk_moment *moment)
{
    double tube = wk_number(&shape->thickness, moment) / 2;
    double radius = wk_number(&shape->radius, moment) + tube;
    wk_vector half = {{radius, radius, 0}};
    GLOBAL const float *corners = shape->points.items;
    switch (shape->type) {
    case WK_SPHERE:
        half.v[2] = radius;
        break;
    case WK_TORUS:
        half.v[2] = tube;
        break;
    case WK_LINE:
        half.v[2] = wk_number(&shape->length, moment) / 2;
        break;
    case WK_CYLINDER:
    case WK_CONE:
        half.v[2] = wk_number(&shape->height, moment) / 2;
        break;
    case WK_RECTANGLE:
    case WK_BOX:
        return wk_times(wk_triple(&shape->size, moment), 0.5);
    case WK_MESH:
        return shape->mesh->half;
    default:
        for (int index = 0; index < 2 * shape->points.count; index++) {
            half.v[index % 2] = fmax(half.v[index % 2], fabs((double)corners[index]));
        }
    }
    return half;
}

wk_vector wk_half_span(const wk_geometry *shape, const wk_moment *moment)
{
    return shape->type == WK_MESH ? wk_times(wk_minus(shape->mesh->box.high, shape->mesh->box.low), 0.5)
                                  : wk_half_size(shape, moment);
}
