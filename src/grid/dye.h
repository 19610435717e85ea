#ifndef WK_GRID_DYE_H
#define WK_GRID_DYE_H

#include "compute/maths.h"

/* One colour's albedo, from a voxel's soot, its first channel of dye and that colour's. The rest has the look's. */
WK_INLINE real wk_dyed_albedo(real soot, real dye, real color, float plain)
{
    const real all = maximum(soot, dye);
    return choose(all > 1e-20f, at_most((color + (all - dye) * plain) / at_least(all, 1e-20f), 1.0f), splat(plain));
}

#endif
