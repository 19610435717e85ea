/* What the kernel of Min's gather is given. It runs only on the CPU. */
#ifndef WK_RENDER_VOLUME_CYLINDER_H
#define WK_RENDER_VOLUME_CYLINDER_H

#include "light/photons/stencil.h"
#include "render/args.h"

typedef struct wk_cylinder_args {
    const wk_shot *shot;
    const wk_voxel_lists *in_air, *on_solids; /* of the first, one for each axis */
    float radius, nearest, k1, k2;
} wk_cylinder_args;

#endif
