/* Between the kernels' vectors and those of base/maths.h, for code that takes one thing at a time. */
#ifndef WK_COMPUTE_DOUBLES_H
#define WK_COMPUTE_DOUBLES_H

#include "base/maths.h"
#include "compute/maths.h"

static inline wk_vector vector_of(real3 a)
{
    return (wk_vector){{(wk_wide)a.x, (wk_wide)a.y, (wk_wide)a.z}};
}

static inline real3 real3_of(wk_vector v)
{
    return make3((float)v.v[0], (float)v.v[1], (float)v.v[2]);
}

#endif
