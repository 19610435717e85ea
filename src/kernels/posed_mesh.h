#ifndef WK_KERNELS_POSED_MESH_H
#define WK_KERNELS_POSED_MESH_H

#include "base/dialect.h"

/* A box in a mesh's tree. Its first child follows it, and `skip` is the branch after all its descendants. Only a leaf
 * has a count of triangles. */
typedef struct wk_branch {
    int skip, first, count;
} wk_branch;

/* A mesh at one moment: `share` of the way from one pose to the next. */
typedef POSED struct wk_posed_mesh {
    GLOBAL const wk_branch *branches;
    GLOBAL const int *triangles;
    GLOBAL const float *boxes, *vertices, *normals;
    int branch_count;
    int box_pitch, vertex_pitch; /* floats to the next pose */
    float share;
    float pace;        /* poses a second; 0 while it stands still */
    float time, speed; /* of its fastest vertex, before `scale` */
    int filled;        /* whether what it encloses belongs to it, or only its surface */
} wk_posed_mesh;

#endif
