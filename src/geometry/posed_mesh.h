#ifndef WK_GEOMETRY_POSED_MESH_H
#define WK_GEOMETRY_POSED_MESH_H

#include "base/dialect.h"

/* A node of a mesh's BVH. Its first child follows it, and `skip` is the node after all its descendants. Only a leaf
 * has a count of triangles. */
typedef struct wk_mesh_node {
    int skip, first, count;
} wk_mesh_node;

/* A mesh at one moment: `share` of the way from one pose to the next. */
typedef POSED struct wk_posed_mesh {
    GLOBAL const wk_mesh_node *nodes;
    GLOBAL const int *triangles;
    GLOBAL const float *boxes, *vertices, *normals;
    int node_count;
    int box_pitch, vertex_pitch; /* floats to the next pose */
    float share;
    float pace;        /* poses a second; 0 while it stands still */
    float time, speed; /* of its fastest vertex, before `scale` */
    int filled;        /* whether what it encloses belongs to it, or only its surface */
} wk_posed_mesh;

#endif
