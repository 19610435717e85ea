/* A random number is a hash of the seed and of lasting names, so that adding one thing leaves the others alone. */
#ifndef WK_BASE_RANDOM_H
#define WK_BASE_RANDOM_H

#include "base/dialect.h"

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
static inline double wk_lattice(int64_t rank, int dimensions, int axis)
{
    TABLE double steps[3][3] = {{0.6180339887498949, 0.7548776662466927},
                                {0.7548776662466927, 0.5698402909980532},
                                {0.8191725133961645, 0.6710436067037893, 0.5497004779019703}};
    const double turns = 0.5 + (double)(rank % UINT32_MAX) * steps[dimensions - 1][axis];
    return turns - (double)(int64_t)turns;
}

#endif
