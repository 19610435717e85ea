/* The words that differ between OpenCL C and C. */
#ifndef WK_KERNELS_DIALECT_H
#define WK_KERNELS_DIALECT_H

#ifdef __OPENCL_VERSION__
#pragma OPENCL FP_CONTRACT OFF
#define KERNEL static inline
#define GLOBAL __global
#define bits_of as_int
#define from_bits as_float
#define square_root sqrt
#else
#define KERNEL static inline __attribute__((always_inline))
#define GLOBAL
#endif

#endif
