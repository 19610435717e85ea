/* Triangles in one pose or many, laid out for rays, for distances, and for drawing points on them and inside them. */
#ifndef WK_SCENE_MESH_H
#define WK_SCENE_MESH_H

#include "base/maths.h"
#include "base/memory.h"
#include "kernels/posed_mesh.h"

typedef GLOBAL struct wk_mesh {
    /* Given */
    int count, vertex_count, pose_count;
    double poses_per_second;
    GLOBAL double *times; /* of each pose, in place of that rate, or NULL. Two at one time make a jump */
    GLOBAL int32_t *triangles;
    GLOBAL float *vertices, *normals; /* pose after pose; there may be no normals */
    wk_vector centre;                 /* in its body's space; the vertices count from here. 0 unless they lie far out */

    int branch_count;
    GLOBAL wk_branch *branches;
    GLOBAL float *boxes;  /* the low and high corner of each branch, pose after pose */
    GLOBAL float *speeds; /* of the fastest vertex, from each pose to the next */
    wk_vector half;       /* of the box about the origin that holds every pose */

    /* Of the first pose */
    wk_box box;
    GLOBAL double *areas; /* the sum up to and with each triangle */
    double volume;        /* roughly; 0 if it encloses too little of its box to find points in */
    int inner_count;      /* of evenly spread points inside it, for regular spacing */
    GLOBAL float (*inner)[3];
} wk_mesh;

/* Poses a second, from this one to the next; 0 for a jump, which is no motion. */
static inline double wk_pace_of_pose(const wk_mesh *mesh, ptrdiff_t pose)
{
    if (mesh->times == NULL) {
        return mesh->poses_per_second;
    }
    const double seconds = mesh->times[pose + 1] - mesh->times[pose];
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
bool wk_mesh_holds(const wk_posed_mesh *mesh, wk_vector point);

/* branches.c: sets the branches and their boxes. */
bool wk_grow_branches(wk_arena *arena, wk_mesh *mesh);

typedef struct wk_extent {
    float low[3], high[3];
} wk_extent;

/* What a tree is built over: a triangle, or anything else that has a number. */
typedef struct wk_bounded {
    wk_extent box;
    int32_t corners[3], number;
} wk_bounded;

/* Reorders the items, and writes fewer than twice as many branches. */
void wk_branch_over(wk_bounded *items, int count, wk_branch *branches);

#endif
