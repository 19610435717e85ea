/* Comes first in every program. It stands in for the C library's headers and Wick's public ones. */
#pragma OPENCL FP_CONTRACT OFF
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#include "base/dialect.h"

typedef char int8_t;
typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;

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

/* Public types, with their pointers marked. The host checks the sizes of all that hold them. */
typedef __global struct wick_allocator wick_allocator;
typedef __global struct wick_scene wick_scene;

struct wick_image {
    int width, height;
    __global const uint8_t *rgba;
};

typedef __global struct wick_field {
    int counts[3];
    __global const float *values;
    float outside[3];
    float to_index[3][4];
} wick_field;

struct wick_scene_facts {
    uint64_t unread[7];
};

typedef __global struct wick_particle {
    uint64_t id;
    float position[3], velocity[3], color[4];
    float brightness, size, angle, age, life;
} wick_particle;

/* Every kernel is given the pools, so that the driver keeps in place all that the arguments' pointers lead to. */
#define WK_FOUR_POOLS(name) \
    __global char *name##0, __global char *name##1, __global char *name##2, __global char *name##3
#define WK_POOLS WK_FOUR_POOLS(a), WK_FOUR_POOLS(b), WK_FOUR_POOLS(c), WK_FOUR_POOLS(d)
