/* What compute/lanes.h gives to a kernel, for vectors of one float: a device's, and those of kernels that have no use
 * for more. Loads and stores are macros, so that they serve every address space. */
#ifndef WK_COMPUTE_ONE_LANE_H
#define WK_COMPUTE_ONE_LANE_H

#include "compute/real.h"

#define WK_LANES 1
#define WK_EACH_LANE(lane) for (int lane = 0; (lane) < 1; (lane)++)
#define LANE(vector, lane) (vector)

#define load(from) (*(from))
#define load_integer load
#define store(to, x) (*(to) = (x))
#define store_integer store
#define lane_numbers() 0
#define lane_bits(condition) ((condition) != 0 ? 1U : 0U)
#define first_lane(bits) 0
#define largest_lane(x) (x)
#define smallest_lane(x) (x)
#define gather_integer(table, index) ((table)[index])
#define gather_bytes gather_integer

#if WK_ON_DEVICE
typedef float4 quad;
#endif

typedef struct real_pair {
    real low, high;
} real_pair;

WK_INLINE real_pair gather_pair(GLOBAL const float *table, integer index)
{
    return (real_pair){table[index], table[index + 1]};
}

WK_INLINE void gather_three(GLOBAL const float *table, integer index, real out[3])
{
    for (int part = 0; part < 3; part++) {
        out[part] = table[index + part];
    }
}

#endif
