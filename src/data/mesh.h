/* Triangles in one pose or many, laid out for rays, for distances, and for drawing points on them and inside them. */
#ifndef WK_DATA_MESH_H
#define WK_DATA_MESH_H

#include "base/maths.h"
#include "compute/record.h"

/* A node of a mesh's BVH. Its first child follows it, and `skip` is the node after all its descendants. Only a leaf
 * has a count of triangles. */
typedef struct wk_mesh_node {
    int skip, first, count;
} wk_mesh_node;

WK_RECORD(wk_mesh,
    /* Given */
    PLAIN(int count, vertex_count, pose_count;
          double poses_per_second;
          wk_stored_vector centre;), /* in its body's space; the vertices count from here. 0 unless they lie far out */
    BUFFER(GLOBAL double *, times), /* of each pose, in place of that rate, or NULL. Two at one time make a jump */
    BUFFER(GLOBAL int32_t *, triangles),
    BUFFER(GLOBAL float *, vertices, normals), /* pose after pose; there may be no normals */

    BUFFER(GLOBAL wk_mesh_node *, nodes),
    BUFFER(GLOBAL float *, boxes),  /* the low and high corner of each node, pose after pose */
    BUFFER(GLOBAL float *, speeds), /* of the fastest vertex, from each pose to the next */
    PLAIN(int node_count;
          wk_stored_vector half;), /* of the box about the origin that holds every pose */

    /* Of the first pose */
    BUFFER(GLOBAL double *, areas),     /* the sum up to and with each triangle */
    BUFFER(GLOBAL float (*)[3], inner), /* evenly spread points inside it, for regular spacing */
    PLAIN(int inner_count;
          wk_stored_box box;
          double volume; /* roughly; 0 if it encloses too little of its box to find points in */));

#endif
