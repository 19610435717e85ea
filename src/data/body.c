#include "data/body.h"

/* With `earlier`, how much it has changed since then. */
static wk_vector size_of(const wk_value *value, const wk_moment *earlier, const wk_moment *moment)
{
    return earlier != NULL ? wk_change(value, earlier, moment) : wk_triple(value, moment);
}

static wk_vector half_of_solid(const wk_geometry *shape, const wk_moment *earlier, const wk_moment *moment)
{
    if (shape->type == WK_RECTANGLE || shape->type == WK_BOX) {
        return wk_times(size_of(&shape->size, earlier, moment), 0.5);
    }
    const wk_wide tube = size_of(&shape->thickness, earlier, moment).v[0] / 2;
    const wk_wide radius = size_of(&shape->radius, earlier, moment).v[0] + tube;
    wk_vector half = {{radius, radius, shape->type == WK_SPHERE ? radius : shape->type == WK_TORUS ? tube : 0}};
    if (shape->type == WK_LINE || shape->type == WK_CYLINDER || shape->type == WK_CONE) {
        half.v[2] = size_of(shape->type == WK_LINE ? &shape->length : &shape->height, earlier, moment).v[0] / 2;
    }
    return half;
}

wk_vector wk_half_size(const wk_geometry *shape, const wk_moment *moment)
{
    if (shape->type == WK_MESH) {
        return wk_from_doubles(FOLLOW(shape->mesh)->half.v);
    }
    wk_vector half = half_of_solid(shape, NULL, moment);
    GLOBAL const float *corners = FOLLOW(shape->points.items);
    for (int corner = 0; corner < shape->points.count && shape->type == WK_POLYGON; corner++, corners += 2) {
        half.v[0] = fmax(half.v[0], fabs((wk_wide)corners[0]));
        half.v[1] = fmax(half.v[1], fabs((wk_wide)corners[1]));
    }
    return half;
}

wk_vector wk_growth(const wk_geometry *shape, const wk_moment *from, const wk_moment *to)
{
    return shape->type == WK_MESH || shape->type == WK_POLYGON ? (wk_vector){{0}} : half_of_solid(shape, from, to);
}

wk_vector wk_half_span(const wk_geometry *shape, const wk_moment *moment)
{
    const wk_mesh *mesh = FOLLOW(shape->mesh);
    return shape->type == WK_MESH
               ? wk_times(wk_minus(wk_from_doubles(mesh->box.high.v), wk_from_doubles(mesh->box.low.v)), 0.5)
               : wk_half_size(shape, moment);
}
