/* Between a tile's channels and bundles, in which eight channels of one voxel lie side by side. */
#ifndef WK_FLUID_ADVECTION_BUNDLES_H
#define WK_FLUID_ADVECTION_BUNDLES_H

#include "fluid/advection/backtrace.h"

_Static_assert(WK_LANES <= WK_BUNDLE, "set WK_MOST_LANES before including this");

WK_INLINE void transpose(real rows[WK_LANES])
{
    real pairs[WK_LANES];
#if WK_LANES == 4
    UNROLLED
    for (int row = 0; row < 4; row += 2) {
        pairs[row] = __builtin_shufflevector(rows[row], rows[row + 1], 0, 4, 1, 5);
        pairs[row + 1] = __builtin_shufflevector(rows[row], rows[row + 1], 2, 6, 3, 7);
    }
    UNROLLED
    for (int row = 0; row < 4; row += 2) {
        rows[row] = __builtin_shufflevector(pairs[row / 2], pairs[row / 2 + 2], 0, 1, 4, 5);
        rows[row + 1] = __builtin_shufflevector(pairs[row / 2], pairs[row / 2 + 2], 2, 3, 6, 7);
    }
#else
    real fours[8];
    UNROLLED
    for (int row = 0; row < 8; row += 2) {
        pairs[row] = __builtin_shufflevector(rows[row], rows[row + 1], 0, 8, 1, 9, 4, 12, 5, 13);
        pairs[row + 1] = __builtin_shufflevector(rows[row], rows[row + 1], 2, 10, 3, 11, 6, 14, 7, 15);
    }
    UNROLLED
    for (int row = 0; row < 8; row += 2) {
        int from = (row & 4) + (row >> 1 & 1);
        fours[row] = __builtin_shufflevector(pairs[from], pairs[from + 2], 0, 1, 8, 9, 4, 5, 12, 13);
        fours[row + 1] = __builtin_shufflevector(pairs[from], pairs[from + 2], 2, 3, 10, 11, 6, 7, 14, 15);
    }
    UNROLLED
    for (int row = 0; row < 4; row++) {
        rows[row] = __builtin_shufflevector(fours[row], fours[row + 4], 0, 1, 2, 3, 8, 9, 10, 11);
        rows[row + 4] = __builtin_shufflevector(fours[row], fours[row + 4], 4, 5, 6, 7, 12, 13, 14, 15);
    }
#endif
}

static inline void pack(const float *const channels[WK_BUNDLE], float *bundles)
{
    EACH_VECTOR (i) {
        UNROLLED
        for (int part = 0; part < WK_BUNDLE; part += WK_LANES) {
            real rows[WK_LANES];
            UNROLLED
            WK_EACH_LANE (row) {
                rows[row] = load(channels[part + row] + i);
            }
            transpose(rows);
            UNROLLED
            WK_EACH_LANE (row) {
                store(bundles + ((i + row) * WK_BUNDLE + part), rows[row]);
            }
        }
    }
}

WK_INLINE void unpack(const float *bundles, int width, float *const channels[WK_BUNDLE])
{
    EACH_VECTOR (i) {
        UNROLLED
        for (int part = 0; part < WK_BUNDLE; part += WK_LANES) {
            real rows[WK_LANES];
            UNROLLED
            WK_EACH_LANE (row) {
                rows[row] = load(bundles + ((i + row) * WK_BUNDLE + part));
            }
            transpose(rows);
            UNROLLED
            WK_EACH_LANE (row) {
                if (part + row < width) {
                    store(channels[part + row] + i, rows[row]);
                }
            }
        }
    }
}

#endif
