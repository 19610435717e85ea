/* Comes first in every program. It stands in for the C library's headers and Wick's public ones. */
#pragma OPENCL FP_CONTRACT OFF

#include "base/dialect.h"

typedef char int8_t;
typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;

/* base/wide.h says what may be done with one. */
typedef struct binary64 {
    ulong bits;
} binary64;
#define double binary64

#undef HUGE_VAL
#define HUGE_VAL HUGE_VALF
#undef NULL
#define NULL 0
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define fabsf(x) fabs((float)(x))
#define sqrtf(x) sqrt((float)(x))
#define fminf(a, b) fmin((float)(a), (float)(b))
#define fmaxf(a, b) fmax((float)(a), (float)(b))
#define __builtin_ctz(x) popcount(((x) & -(x)) - 1)
#define __builtin_ctzll __builtin_ctz
#define __builtin_clz clz
#define __builtin_clzll clz
#define __builtin_popcountll popcount
#define _Alignas(bytes) __attribute__((aligned(bytes)))
#define _Static_assert(truth, reason) extern __constant char wk_asserted[(truth) ? 1 : -1]

/* Plain words that OpenCL C keeps for itself. */
#define constant constant_
#define half half_
#define local local_
#define quad quad_
#define uniform uniform_

/* Public types. The host checks the second's size. */
typedef __global struct wick_allocator wick_allocator;

typedef __global struct wick_particle {
    uint64_t id;
    float position[3], velocity[3], color[4];
    float brightness, size, angle, age, life;
} wick_particle;
