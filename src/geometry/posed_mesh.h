#ifndef WK_GEOMETRY_POSED_MESH_H
#define WK_GEOMETRY_POSED_MESH_H

#include "data/mesh.h"

/* The program that poses shapes on the device keeps them in a thread's own memory, with plain pointers. */
#ifdef WK_POSES_SHAPES
#define WK_POSED(name, ...) \
    typedef struct name { \
        WK_EACH_MEMBER(WK_MEMBER_, __VA_ARGS__) \
    } name
#define FOLLOW_POSED(pointer) (pointer)
#else
#define WK_POSED WK_RECORD
#define FOLLOW_POSED FOLLOW
#endif

/* A mesh at one moment: `share` of the way from one pose to the next. */
WK_POSED(wk_posed_mesh,
    BUFFER(GLOBAL const wk_mesh_node *, nodes),
    BUFFER(GLOBAL const int *, triangles),
    BUFFER(GLOBAL const float *, boxes, vertices, normals),
    PLAIN(int node_count;
          int box_pitch, vertex_pitch; /* floats to the next pose */
          float share;
          float pace;        /* poses a second; 0 while it stands still */
          float time, speed; /* of its fastest vertex, before `scale` */
          int filled;        /* whether what it encloses belongs to it, or only its surface */));

#endif
