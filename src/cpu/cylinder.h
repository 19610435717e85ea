/* What the pass of Min's gather is given. It runs only on the CPU. */
#ifndef WK_CPU_CYLINDER_H
#define WK_CPU_CYLINDER_H

#include "grid/stencil.h"
#include "passes/render_jobs.h"

typedef struct wk_cylinders {
    const wk_shot *shot;
    const wk_voxel_lists *in_air, *on_solids; /* of the first, one for each axis */
    float radius, nearest, k1, k2;
} wk_cylinders;

#endif
