/* What the kernel of Min's gather is given. It runs only on the CPU. */
#ifndef WK_RENDER_VOLUME_CYLINDER_H
#define WK_RENDER_VOLUME_CYLINDER_H

#include "light/photons/stencil.h"
#include "render/args.h"

WK_ARGUMENTS(wk_cylinder_args,
    RECORD(wk_shot, shot),
    HOST(const wk_voxel_lists *in_air, *on_solids;), /* of the first, one for each axis */
    PLAIN(float radius, nearest, k1, k2;));

#endif
