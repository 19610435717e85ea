/* Fine scalars over a coarse flow. The flow's grid holds all the gas, and conserves it. Fine tiles lie only around
 * fuel, flame and visible soot; the gas mixes and burns there, and their means replace the flow's values, as between
 * two levels of adaptive mesh refinement (Berger and Colella 1989).
 *
 * A fine tile reads a window of 8^3 coarse voxels, which starts two before its own, along one axis after another. */
#ifndef WK_FLUID_REFINEMENT_PROLONGATION_H
#define WK_FLUID_REFINEMENT_PROLONGATION_H

#include "fluid/stencil.h"

_Static_assert(WK_LANES <= WK_SIDE, "set WK_MOST_LANES before including this");

/* The coarse tile that holds a fine one, and the voxel of it at which that starts. */
typedef struct parent_tile {
    const wk_tile *tile;
    int corner[3];
} parent_tile;

WK_INLINE parent_tile parent_of(const wk_step *step, const wk_tile *tile)
{
    const int shift = step->refinement;
    parent_tile parent = {wk_tile_at(step->other, wk_slot_at(step->other, tile->at[0] >> shift, tile->at[1] >> shift,
                                                             tile->at[2] >> shift)),
                          {0}};
    EACH_AXIS (axis) {
        parent.corner[axis] = (tile->at[axis] & ((1 << shift) - 1)) * (WK_SIDE >> shift);
    }
    return parent;
}

WK_INLINE int parent_voxel(const wk_step *step, const parent_tile *parent, int voxel)
{
    return wk_voxel(parent->corner[0] + (wk_coordinate(voxel, 0) >> step->refinement),
                    parent->corner[1] + (wk_coordinate(voxel, 1) >> step->refinement),
                    parent->corner[2] + (wk_coordinate(voxel, 2) >> step->refinement));
}

typedef SHARED struct prolongation_space {
    float along_x[WK_VOXELS] __attribute__((aligned(16)));
    float along_y[WK_VOXELS];
} prolongation_space;

/* The first of the four voxels of the window that a fine one reads. */
WK_INLINE int first_tap(const wk_step *step, int fine)
{
    return ((2 * fine + 1 + (1 << step->refinement)) >> (step->refinement + 1));
}

/* Only the cubic reads the outer two. */
WK_INLINE int outer_taps(int spline)
{
    return spline == WK_CUBIC_SPLINE ? 0 : 1;
}

/* Along y or z, for the voxels at `i`. */
WK_INLINE real prolonged_along(const wk_step *step, int spline, SHARED const float *values, int i, int axis)
{
    const int fine = wk_coordinate(i, axis);
    const int first = first_tap(step, fine);
    const int stride = 1 << (3 * axis);
    real sum = splat(0.0f);
    UNROLLED
    for (int tap = outer_taps(spline); tap < 4 - outer_taps(spline); tap++) {
        sum +=
            load(values + (i + (first + tap - fine) * stride)) * step->tables->prolongation[spline][first + tap][fine];
    }
    return sum;
}

/* The layer on the floor is repeated below it. */
WK_INLINE void read_window(const wk_step *step, const parent_tile *parent, int channel, SHARED float *window)
{
    const int lowest = step->floor && parent->tile->at[2] == 0 ? 0 : -WK_SIDE;
    const int first_x = parent->corner[0] - WK_WINDOW_MARGIN;
    EACH_VECTOR_BY_PLANE (i) {
        const int y = parent->corner[1] - WK_WINDOW_MARGIN + wk_coordinate(i, 1);
        const int z = wk_max(parent->corner[2] - WK_WINDOW_MARGIN + wk_coordinate(i, 2), lowest);
        const int way = wk_near(first_x >> 3, y >> 3, z >> 3);
        const int at = wk_voxel((first_x & 7) + wk_coordinate(i, 0), y & 7, z & 7);
        GLOBAL const float *low = wk_channel(wk_tile_at(step->other, parent->tile->near[way]), channel);
        GLOBAL const float *high = wk_channel(wk_tile_at(step->other, parent->tile->near[way + 1]), channel);
        store(window + i,
              choose(coordinates(i, 0) + (first_x & 7) < WK_SIDE, load(low + at), load(high + (at - WK_SIDE))));
    }
}

/* Makes all but the last pass, which `prolonged` does. */
WK_INLINE void start_prolonging(const wk_step *step, const parent_tile *parent, int channel, int spline,
                                prolongation_space *work)
{
    const int first = outer_taps(spline) * WK_SIDE * WK_SIDE;
    group_barrier();
    read_window(step, parent, channel, work->along_y);
    group_barrier();
    EACH_VECTOR_IN (i, first, WK_VOXELS - first) {
        real sum = splat(0.0f);
        UNROLLED
        for (int tap = outer_taps(spline); tap < WK_SIDE - outer_taps(spline); tap++) {
            sum += load(step->tables->prolongation[spline][tap] + wk_coordinate(i, 0)) *
                   work->along_y[(i & -WK_SIDE) + tap];
        }
        store(work->along_x + i, sum);
    }
    group_barrier();
    EACH_VECTOR_IN (i, first, WK_VOXELS - first) {
        store(work->along_y + i, prolonged_along(step, spline, work->along_x, i, 1));
    }
    group_barrier();
}

WK_INLINE real prolonged(const wk_step *step, int spline, const prolongation_space *work, int i)
{
    return prolonged_along(step, spline, work->along_y, i, 2);
}

#endif
