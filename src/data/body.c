#include "data/body.h"

wk_vector wk_half_size(const wk_geometry *shape, const wk_moment *moment)
{
    double tube = wk_number(&shape->thickness, moment) / 2;
    double radius = wk_number(&shape->radius, moment) + tube;
    wk_vector half = {{radius, radius, 0}};
    GLOBAL const float *corners = FOLLOW(shape->points.items);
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
        return FOLLOW(shape->mesh)->half;
    default:
        for (int index = 0; index < 2 * shape->points.count; index++) {
            half.v[index % 2] = fmax(half.v[index % 2], fabs((double)corners[index]));
        }
    }
    return half;
}

wk_vector wk_half_span(const wk_geometry *shape, const wk_moment *moment)
{
    const wk_mesh *mesh = FOLLOW(shape->mesh);
    return shape->type == WK_MESH ? wk_times(wk_minus(mesh->box.high, mesh->box.low), 0.5)
                                  : wk_half_size(shape, moment);
}
