/* Building a mesh, and posing it. */
#ifndef WK_GEOMETRY_MESH_H
#define WK_GEOMETRY_MESH_H

#include "base/memory.h"
#include "data/mesh.h"
#include "geometry/posed_mesh.h"

/* Poses a second, from this one to the next; 0 for a jump, which is no motion. */
static inline wk_wide wk_pose_rate(const wk_mesh *mesh, ptrdiff_t pose)
{
    if (FOLLOW(mesh->times) == NULL) {
        return wk_narrow(mesh->poses_per_second);
    }
    const wk_wide seconds = wk_difference(FOLLOW(mesh->times)[pose + 1], FOLLOW(mesh->times)[pose]);
    return seconds > 0 ? 1 / seconds : 0;
}

/* Works out all that is not given, and reorders the triangles. Like the rest, false for want of memory. */
bool wk_complete_mesh(wk_arena *arena, wk_mesh *mesh);

/* Cuts a polygon up by the even-odd rule. */
bool wk_mesh_of_polygon(wk_arena *arena, const float *corners, int count, wk_mesh *mesh);

/* Finds up to that many of those points. */
bool wk_find_inner_points(wk_arena *arena, wk_mesh *mesh, double wanted);

/* It holds its first pose before the start, and its last one after the end, unless it loops. */
struct wk_posed_mesh wk_mesh_at(const wk_mesh *mesh, double time, bool loop);

/* Before `scale`. */
wk_box wk_box_of_pose(const wk_posed_mesh *mesh);
bool wk_mesh_contains(const wk_posed_mesh *mesh, wk_vector point);

/* bvh.c: sets the nodes and their boxes. */
bool wk_build_mesh_bvh(wk_arena *arena, wk_mesh *mesh);

typedef struct wk_aabb {
    float low[3], high[3];
} wk_aabb;

/* What a tree is built over: a triangle, or anything else that has a number. */
typedef struct wk_bvh_primitive {
    wk_aabb box;
    int32_t corners[3], number;
} wk_bvh_primitive;

/* Reorders the items, and writes fewer than twice as many nodes. */
void wk_build_bvh(wk_bvh_primitive *items, int count, wk_mesh_node *nodes);

#endif
