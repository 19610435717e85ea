/* A frame is made of the centroid of some vertices and of two of their moments about it, whose weights are fixed by the
 * first pose. Under a rigid motion all three move exactly as the mesh does, and else they follow it smoothly. */
#include "geometry/pose.h"

#define SAMPLED_TRIANGLES 16

typedef struct point_set {
    wk_vector centroid, offsets[3 * SAMPLED_TRIANGLES];
    int count;
} point_set;

static point_set sample_vertices(const wk_mesh *mesh, const float *vertices, double share, wk_vector scale)
{
    const int triangles = wk_min(mesh->count, SAMPLED_TRIANGLES);
    point_set made = {.count = 3 * triangles};
    for (int index = 0; index < made.count; index++) {
        const int64_t triangle = (int64_t)(index / 3) * mesh->count / triangles;
        const float *at = vertices + 3 * (ptrdiff_t)mesh->triangles[3 * triangle + index % 3];
        for (int axis = 0; axis < 3; axis++) {
            const double run = share > 0 ? (double)at[3 * mesh->vertex_count + axis] - (double)at[axis] : 0;
            made.offsets[index].v[axis] = ((double)at[axis] + run * share) * scale.v[axis];
        }
        made.centroid = wk_along(made.centroid, made.offsets[index], 1.0 / made.count);
    }
    for (int index = 0; index < made.count; index++) {
        made.offsets[index] = wk_minus(made.offsets[index], made.centroid);
    }
    return made;
}

static wk_vector across(wk_vector way, wk_vector unit)
{
    return wk_along(way, unit, -wk_dot(way, unit));
}

/* The way to the point that lies farthest from an axis, or from the centroid if that is 0. */
static wk_vector widest_direction(const point_set *points, wk_vector axis)
{
    wk_vector widest = {{0}};
    for (int index = 0; index < points->count; index++) {
        const wk_vector way = across(points->offsets[index], axis);
        widest = wk_dot(way, way) > wk_dot(widest, widest) ? way : widest;
    }
    return wk_unit(widest, (wk_vector){{0}});
}

static wk_vector moment_along(const point_set *first, const point_set *now, wk_vector way)
{
    wk_vector sum = {{0}};
    double weights = 1e-30;
    for (int index = 0; index < first->count; index++) {
        sum = wk_along(sum, now->offsets[index], wk_dot(first->offsets[index], way));
        weights += fabs(wk_dot(first->offsets[index], way));
    }
    return wk_times(sum, 1 / weights);
}

wk_frame wk_mesh_frame(const wk_mesh *mesh, const wk_posed_mesh *posed, wk_vector scale)
{
    const wk_vector none = {{0}};
    const point_set first = sample_vertices(mesh, mesh->vertices, 0, (wk_vector){{1, 1, 1}});
    const point_set now = sample_vertices(mesh, posed->vertices, (double)posed->share, scale);
    const wk_vector length = widest_direction(&first, none);
    const wk_vector x = wk_unit(moment_along(&first, &now, length), none);
    const wk_vector y = wk_unit(across(moment_along(&first, &now, widest_direction(&first, length)), x), none);
    wk_frame frame = {now.centroid, {x, y, wk_cross(x, y)}};
    if (wk_length(frame.axes[2]) < 0.5) {
        frame = wk_world_frame();
        frame.origin = now.centroid;
    }
    return frame;
}
