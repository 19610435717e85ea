/* Triangles, laid out for drawing points on them and inside them. */
#ifndef WK_SCENE_MESH_H
#define WK_SCENE_MESH_H

#include "base/maths.h"
#include "base/memory.h"

typedef struct wk_triangle {
    float corners[3][3];
} wk_triangle;

typedef struct wk_mesh {
    int count;
    wk_triangle *triangles;
    double *areas; /* the sum up to and with each */
    wk_box box;
    wk_vector half; /* of the box about the origin that holds it */
    bool solid;     /* whether it encloses enough of its box to find points in */

    /* Seen from above, the box is `side` by `side` columns, each with a list of the triangles that may cross it. */
    int side;
    int32_t *starts, *crossing;

    int inner_count; /* of evenly spread points inside it, for regular spacing */
    float (*inner)[3];
} wk_mesh;

/* Both give NULL for want of memory. The first keeps `triangles`; the second cuts a polygon up by the even-odd rule. */
wk_mesh *wk_make_mesh(wk_arena *arena, wk_triangle *triangles, int count);
wk_mesh *wk_mesh_of_polygon(wk_arena *arena, const float *corners, int count);

/* Finds up to that many of those points. False for want of memory. */
bool wk_find_inner_points(wk_arena *arena, wk_mesh *mesh, double wanted);

/* Along the normal, and as long as the area. */
wk_vector wk_area_vector(const wk_triangle *triangle);

/* Whether an odd number of triangles lies straight above the point, and an odd number below. */
bool wk_mesh_holds(const wk_mesh *mesh, wk_vector point);

#endif
