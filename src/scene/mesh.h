/* Triangles in one pose or many, laid out for rays, for distances, and for drawing points on them and inside them. */
#ifndef WK_SCENE_MESH_H
#define WK_SCENE_MESH_H

#include "base/maths.h"

typedef GLOBAL struct wk_mesh {
    /* Given */
    int count, vertex_count, pose_count;
    double poses_per_second;
    GLOBAL double *times; /* of each pose, in place of that rate, or NULL. Two at one time make a jump */
    GLOBAL int32_t *triangles;
    GLOBAL float *vertices, *normals; /* pose after pose; there may be no normals */
    wk_vector centre;                 /* in its body's space; the vertices count from here. 0 unless they lie far out */

    int node_count;
    GLOBAL struct wk_mesh_node *nodes;
    GLOBAL float *boxes;  /* the low and high corner of each node, pose after pose */
    GLOBAL float *speeds; /* of the fastest vertex, from each pose to the next */
    wk_vector half;       /* of the box about the origin that holds every pose */

    /* Of the first pose */
    wk_box box;
    GLOBAL double *areas; /* the sum up to and with each triangle */
    double volume;        /* roughly; 0 if it encloses too little of its box to find points in */
    int inner_count;      /* of evenly spread points inside it, for regular spacing */
    GLOBAL float (*inner)[3];
} wk_mesh;

#endif
