/* Advection's limiter: the cubic may not leave the range of its cell's corners, as in Bermejo and Staniforth's
 * quasi-monotone scheme (1992). The CPU applies it to lanes, and a device to four channels at once. */
#ifndef WK_FLUID_ADVECTION_LIMITER_H
#define WK_FLUID_ADVECTION_LIMITER_H

#include "base/dialect.h"

#if WK_ON_DEVICE
#define apply_limiter(sum, least, greatest) fmin(fmax(sum, least), greatest)
#else
#define apply_limiter(sum, least, greatest) minimum(maximum(sum, least), greatest)
#endif

#endif
