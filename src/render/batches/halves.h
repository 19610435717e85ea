/* IEEE 754's 16-bit floats, which every GPU filters. */
#ifndef WK_RENDER_BATCHES_HALVES_H
#define WK_RENDER_BATCHES_HALVES_H

#include "compute/maths.h"

/* What is too small to be normal becomes 0. */
WK_INLINE word half_of(real x)
{
    const real size = at_most(absolute(x), 65504.0f);
    const word bits = ((word)bits_of(size) - (112U << 23) + 0x1000U) >> 13 | ((word)bits_of(x) >> 16 & 0x8000U);
    return (word)bits_of(only_if(size >= 0x1p-14f, from_bits((integer)bits)));
}

#endif
