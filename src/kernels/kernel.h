/* What lets one text be OpenCL C, scalar C, and vector C in the CPU's loops. A `real` is the value at one voxel or
 * pixel, or at a row of them; a `float` is the same for all. Kernels choose() between reals, and branch only to skip
 * work. */
#ifndef WK_KERNELS_KERNEL_H
#define WK_KERNELS_KERNEL_H

#include "kernels/dialect.h"

#ifdef WK_WIDEST
#include "base/lanes.h"
#else
typedef float real;
typedef int whole;
typedef unsigned word;

#define splat(x) (x)
#define splat_whole(x) (x)
#define to_real(x) ((float)(x))
#define truncated(x) ((int)(x))
#define choose(condition, yes, no) ((condition) ? (yes) : (no))
#define choose_whole choose
#define any_lane(condition) ((condition) != 0)

KERNEL real minimum(real a, real b)
{
    return a < b ? a : b;
}

KERNEL real maximum(real a, real b)
{
    return a > b ? a : b;
}

#ifndef __OPENCL_VERSION__
#define square_root __builtin_sqrtf

typedef union float_or_bits {
    float value;
    int bits;
} float_or_bits;

#define bits_of(x) ((float_or_bits){.value = (x)}.bits)
#define from_bits(x) ((float_or_bits){.bits = (x)}.value)
#endif
#endif

#endif
