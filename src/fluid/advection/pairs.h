/* The cubic of interpolation.h for voxels of four channels. Two neighbours along x are read and weighed as one, and
 * their own weights come last. */
#ifndef WK_FLUID_ADVECTION_PAIRS_H
#define WK_FLUID_ADVECTION_PAIRS_H

#include "fluid/advection/interpolation.h"
#include "fluid/advection/limiter.h"
#include "grid/channels.h"

#define WK_NARROW (WK_BUNDLE / 2)

/* Where the weights start: four for each kind of row, and six along x. */
enum { OF_ROWS, OF_CURVATURE = 4, OF_OUTER_Y = 8, OF_OUTER_Z = 12, ALONG_X = 16 };

typedef struct voxel_pair {
    real parts[WK_BUNDLE / WK_LANES];
} voxel_pair;

/* In the first four lanes. */
WK_INLINE real second_of(voxel_pair pair)
{
#if WK_LANES == 8
    return __builtin_shufflevector(pair.parts[0], pair.parts[0], 4, 5, 6, 7, 0, 1, 2, 3);
#else
    return pair.parts[1];
#endif
}

WK_INLINE void weigh_pairs(const axis_weights axes[3], float (*weights)[WK_LANES])
{
    UNROLLED
    for (int row = 0; row < 4; row++) {
        const real y = axes[1].linear[row % 2];
        const real z = axes[2].linear[row / 2];
        store(weights[OF_ROWS + row], y * z);
        store(weights[OF_CURVATURE + row], axes[1].inner[row % 2] * z + y * axes[2].inner[row / 2]);
        store(weights[OF_OUTER_Y + row], axes[1].outer[row % 2] * z);
        store(weights[OF_OUTER_Z + row], y * axes[2].outer[row / 2]);
    }
    UNROLLED
    for (int x = 0; x < 2; x++) {
        store(weights[ALONG_X + 3 * x], axes[0].outer[x]);
        store(weights[ALONG_X + 1 + x], axes[0].linear[x] + axes[0].inner[x]);
        store(weights[ALONG_X + 4 + x], axes[0].linear[x]);
    }
}

/* `weights` is the voxel's lane of the first. The result is in the first four lanes. */
WK_INLINE real fetch_pairs(const float *corner, ptrdiff_t row_pitch, ptrdiff_t plane_pitch, const float *weights)
{
    voxel_pair sums[3]; /* of the cubic's first two voxels along x, of its last two, and of the curvature across */
    voxel_pair least;
    voxel_pair greatest;
    UNROLLED
    for (int part = 0; part < WK_BUNDLE / WK_LANES; part++) {
        UNROLLED
        for (int row = 0; row < 4; row++) {
            const float *at = corner + (ptrdiff_t)part * WK_LANES + row % 2 * row_pitch + row / 2 * plane_pitch;
            const float *own = weights + (ptrdiff_t)row * WK_LANES;
            const real middle = load(at);
            const real terms[3] = {
                load(at - WK_NARROW) * own[0], load(at + WK_NARROW) * own[0],
                middle * own[(ptrdiff_t)OF_CURVATURE * WK_LANES] +
                    (load(at + (row % 2 * 2 - 1) * row_pitch) * own[(ptrdiff_t)OF_OUTER_Y * WK_LANES] +
                     load(at + (row / 2 * 2 - 1) * plane_pitch) * own[(ptrdiff_t)OF_OUTER_Z * WK_LANES])};
            EACH_AXIS (sum) {
                sums[sum].parts[part] = row == 0 ? terms[sum] : sums[sum].parts[part] + terms[sum];
            }
            least.parts[part] = row == 0 ? middle : minimum(least.parts[part], middle);
            greatest.parts[part] = row == 0 ? middle : maximum(greatest.parts[part], middle);
        }
    }
    real folded[3];
    EACH_AXIS (sum) {
        const float *own = weights + (ptrdiff_t)(ALONG_X + 2 * sum) * WK_LANES;
        folded[sum] = sums[sum].parts[0] * own[0] + second_of(sums[sum]) * own[WK_LANES];
    }
    return apply_limiter(folded[0] + folded[1] + folded[2], minimum(least.parts[0], second_of(least)),
                         maximum(greatest.parts[0], second_of(greatest)));
}

#endif
