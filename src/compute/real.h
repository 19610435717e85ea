/* What lets one text be OpenCL C, scalar C, and vector C in the CPU's loops. A `real` is the value at one voxel or
 * pixel, or at a row of them; a `float` is the same for all. Kernels choose() between reals, and branch only to skip
 * work.
 *
 * A comparison gives 1 in a scalar and all bits in a vector. So conditions meet only through &, | and ^ and the words
 * below, and never with numbers. */
#ifndef WK_COMPUTE_REAL_H
#define WK_COMPUTE_REAL_H

#include "base/dialect.h"

#if !WK_ON_DEVICE
typedef float quad __attribute__((vector_size(16), aligned(4), may_alias));
#endif

#if defined(WK_WIDEST) && !defined(WK_ONE_LANE)
#include "compute/lanes.h"

#define EVERY_LANE splat_integer(-1)
#define inverted(condition) (~(condition))
#define integer_if(condition, x) ((condition) & (x))
#else
typedef float real;
typedef int integer;
typedef unsigned word;

#define EVERY_LANE 1
#define inverted(condition) (!(condition))
#define integer_if(condition, x) ((condition) ? (x) : 0)
#define splat(x) (x)
#define splat_integer(x) (x)
#define to_real(x) ((float)(x))
#define truncated(x) ((int)(x))
#define choose(condition, yes, no) ((condition) ? (yes) : (no))
#define choose_integer choose
#define any_lane(condition) ((condition) != 0)

WK_INLINE real minimum(real a, real b)
{
    return a < b ? a : b;
}

WK_INLINE real maximum(real a, real b)
{
    return a > b ? a : b;
}

#if WK_ON_DEVICE
#define square_root(x) sqrt((float)(x))
#define bits_of(x) as_int((float)(x))
#define from_bits(x) as_float((int)(x))
#else
#define square_root __builtin_sqrtf

typedef union float_or_bits {
    float value;
    int bits;
} float_or_bits;

#define bits_of(x) ((float_or_bits){.value = (x)}.bits)
#define from_bits(x) ((float_or_bits){.bits = (x)}.value)
#endif
#endif

#define NO_LANE splat_integer(0)
#define lanes_if(truth) ((truth) ? EVERY_LANE : NO_LANE)

#endif
