/* A random number is a hash of the seed and of lasting names, so that adding one thing leaves the others alone. */
#ifndef WK_BASE_RANDOM_H
#define WK_BASE_RANDOM_H

#include "base/wide.h"

static inline uint32_t wk_hash(uint32_t state, uint32_t more)
{
    uint64_t mixed = (((uint64_t)state << 32 | more) + 1) * 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 31) * 0xd6e8feb86659fd93U;
    mixed = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93U;
    return (uint32_t)(mixed >> 32);
}

static inline uint32_t wk_hash_text(uint32_t state, const char *text)
{
    for (; *text != '\0'; text++) {
        state = wk_hash(state, (unsigned char)*text);
    }
    return state;
}

/* From 0 to 1: one coordinate of a sequence whose every run is evenly spread over a line, a square or a cube. The steps
 * are Roberts's generalised golden ratios. A line has a second coordinate too, for an angle about it. */
static inline wk_wide wk_lattice(int64_t rank, int dimensions, int axis)
{
    TABLE uint64_t steps[3][3] = {{0x9e3779b97f4a8000U, 0xc13fa9a902a63000U},
                                  {0xc13fa9a902a63000U, 0x91e10da5c79e7800U},
                                  {0xd1b54a32d192f000U, 0xabc98388fb8fb000U, 0x8cb92ba72f3d9000U}}; /* over 2^64 */
    return (wk_wide)((((uint64_t)1 << 63) + (uint64_t)rank * steps[dimensions - 1][axis]) >> 11) * 0x1p-53;
}

#endif
