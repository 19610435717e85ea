/* A mesh at a moment. A device compiles this too. */
#include "compute/doubles.h"
#include "geometry/mesh.h"
#include "geometry/mesh_queries.h"

/* How many poses, and what share of the next, lie before a time. It is never between the two sides of a jump. */
static double poses_before(const wk_mesh *mesh, double time, bool loop)
{
    const int last = mesh->pose_count - 1;
    if (last <= 0) {
        return wk_widen(0);
    }
    if (FOLLOW(mesh->times) == NULL) {
        const double at = wk_product(time, mesh->poses_per_second);
        return loop ? wk_wrapped(at, wk_widen(0), wk_widen(last)) : at;
    }
    GLOBAL const double *times = FOLLOW(mesh->times);
    time = loop ? wk_wrapped(time, times[0], times[last]) : time;
    if (wk_is_less(time, times[0]) || !wk_is_less(time, times[last])) {
        return wk_widen(wk_is_less(time, times[0]) ? -1 : last);
    }
    WK_FIND_LAST(before, last, !wk_is_less(time, times[before]))
    const wk_wide share = wk_difference(time, times[before]) / wk_difference(times[before + 1], times[before]);
    return wk_advanced(wk_widen(before), fmin(share, (wk_wide)(1 - 1e-7)));
}

wk_posed_mesh wk_mesh_at(const wk_mesh *mesh, double time, bool loop)
{
    const int last = mesh->pose_count - 1;
    const double at = poses_before(mesh, time, loop);
    const bool moves = !wk_is_less(at, wk_widen(0)) && wk_is_less(at, wk_widen(last));
    ptrdiff_t pose = (ptrdiff_t)wk_clamp(wk_narrow(at), 0, last);
    pose -= moves && wk_is_less(at, wk_widen((wk_wide)pose)) ? 1 : 0; /* a float may round up */
    wk_posed_mesh posed = {.nodes = FOLLOW(mesh->nodes),
                           .triangles = FOLLOW(mesh->triangles),
                           .node_count = mesh->node_count,
                           .box_pitch = 6 * mesh->node_count,
                           .vertex_pitch = 3 * mesh->vertex_count,
                           .share = moves ? (float)wk_difference(at, wk_widen((wk_wide)pose)) : 0,
                           .pace = moves ? (float)wk_pose_rate(mesh, pose) : 0,
                           .time = (float)wk_narrow(time),
                           .speed = moves ? FOLLOW(mesh->speeds)[pose] : 0};
    posed.boxes = FOLLOW(mesh->boxes) + pose * posed.box_pitch;
    posed.vertices = FOLLOW(mesh->vertices) + pose * posed.vertex_pitch;
    posed.normals = FOLLOW(mesh->normals) != NULL ? FOLLOW(mesh->normals) + pose * posed.vertex_pitch : NULL;
    return posed;
}

wk_box wk_box_of_pose(const wk_posed_mesh *mesh)
{
    const bounds root = node_bounds(mesh, 0);
    return (wk_box){vector_of(root.low), vector_of(root.high)};
}

bool wk_mesh_contains(const wk_posed_mesh *mesh, wk_vector point)
{
    return mesh_contains(mesh, make3((float)point.v[0], (float)point.v[1], (float)point.v[2]), 1) != 0;
}
