/* The words that differ between C and OpenCL C.
 *
 * A type whose typedef says GLOBAL or SHARED lies in that memory of a device, so pointers to it need no mark of their
 * own. A member or a variable of such a type is declared by its `struct` tag instead. */
#ifndef WK_BASE_DIALECT_H
#define WK_BASE_DIALECT_H

#ifdef __OPENCL_C_VERSION__
#define WK_ON_DEVICE 1
#define GLOBAL __global
#define SHARED __local /* by the threads of a work-group */
#define TABLE const    /* of numbers, within a function */
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1") /* on a device, where copies of the loop would fill the registers */
#define UNROLLED_ON_CPU ROLLED
#define INLINED __attribute__((always_inline)) /* on a device, where a call would cost registers */
#define CALLED __attribute__((noinline)) /* on a device, not copied to each use. PoCL cannot give it a workspace */
#define WK_PREFETCH(address) ((void)(address))
#define WK_PREFETCH_FAR WK_PREFETCH
#else
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define WK_ON_DEVICE 0
#define GLOBAL
#define SHARED
#define TABLE static const
#define UNROLLED _Pragma("GCC unroll 32")
#define ROLLED
#define INLINED
#define CALLED inline
#define UNROLLED_ON_CPU UNROLLED
#define WK_PREFETCH __builtin_prefetch
#define WK_PREFETCH_FAR(address) __builtin_prefetch(address, 0, 2) /* to the second cache only */
#endif

/* Keeps a GPU's compiler from holding in registers, all through a loop, what the loop can read from memory. */
#if defined(__NVPTX__) || defined(__NV_CL_C_VERSION) || defined(__AMDGCN__)
#define READ_AGAIN() __extension__({ __asm__ volatile("" ::: "memory"); })
#else
#define READ_AGAIN() ((void)0)
#endif

#ifdef __OPTIMIZE_SIZE__
#define WK_INLINE static inline
#else
#define WK_INLINE static inline __attribute__((always_inline))
#endif

#define WK_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

#endif
