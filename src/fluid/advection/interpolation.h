/* Weights for reading a grid between its voxels.
 *
 * The cubic form is trilinear interpolation plus, along each axis, the curvature term of Lagrange's cubic. It is
 * exact for cubics along any axis and reads 32 voxels rather than the 64 of the full product: the cell's eight
 * corners, and the four voxels beyond each of its six faces. */
#ifndef WK_FLUID_ADVECTION_INTERPOLATION_H
#define WK_FLUID_ADVECTION_INTERPOLATION_H

#include "compute/maths.h"

#define WK_CORNER_TAPS 8
#define WK_CUBIC_TAPS 32

typedef struct axis_weights {
    real linear[2];
    real inner[2]; /* the curvature term's, for the same two voxels */
    real outer[2]; /* for the voxels before and after them */
} axis_weights;

WK_INLINE axis_weights weights_along(real share)
{
    real bow = share * (share - 1.0f) * (1.0f / 6.0f);
    real before = bow * (2.0f - share);
    real after = bow * (1.0f + share);
    axis_weights weights = {{1.0f - share, share}, {after - 2.0f * before, before - 2.0f * after}, {before, after}};
    return weights;
}

/* How far a tap lies along an axis from the cell's low corner. Taps 0 to 7 are the corners, with one bit an axis;
 * each further eight are the same corners pushed outward along x, y and z. */
WK_INLINE int tap_offset(int tap, int axis)
{
    int high = (tap >> axis) & 1;
    return tap >> 3 == axis + 1 ? 3 * high - 1 : high;
}

WK_INLINE real linear_weight(const axis_weights axes[3], int tap)
{
    return axes[0].linear[tap & 1] * axes[1].linear[(tap >> 1) & 1] * axes[2].linear[(tap >> 2) & 1];
}

WK_INLINE real cubic_weight(const axis_weights axes[3], int tap)
{
    int x = tap & 1;
    int y = (tap >> 1) & 1;
    int z = (tap >> 2) & 1;
    real across_x = axes[1].linear[y] * axes[2].linear[z];
    real across_y = axes[0].linear[x] * axes[2].linear[z];
    real across_z = axes[0].linear[x] * axes[1].linear[y];
    switch (tap >> 3) {
    case 0:
        return (axes[0].linear[x] + axes[0].inner[x]) * across_x + axes[1].inner[y] * across_y +
               axes[2].inner[z] * across_z;
    case 1:
        return axes[0].outer[x] * across_x;
    case 2:
        return axes[1].outer[y] * across_y;
    default:
        return axes[2].outer[z] * across_z;
    }
}

#endif
