/* Fine scalars over a coarse flow. The flow's grid holds all the gas, and conserves it. Fine tiles lie only around
 * fuel, flame and visible soot; the gas mixes and burns there, and their means replace the flow's values, as between
 * two levels of adaptive mesh refinement (Berger and Colella 1989).
 *
 * A fine tile reads a window of 8^3 coarse voxels, which starts two before its own, along one axis after another. */
#ifndef WK_FLUID_REFINEMENT_PROLONGATION_H
#define WK_FLUID_REFINEMENT_PROLONGATION_H

#include "fluid/stencil.h"
#include "grid/parents.h"

_Static_assert(WK_LANES <= WK_SIDE, "set WK_MOST_LANES before including this");

#define parent_of(step, tile) wk_parent_of((step)->other, (step)->refinement, tile)

typedef SHARED struct prolongation_space {
    float along_x[WK_VOXELS] __attribute__((aligned(16)));
    float along_y[WK_VOXELS];
} prolongation_space;

/* Only the cubic reads the outer two. */
WK_INLINE int outer_taps(int spline)
{
    return spline == WK_CUBIC_SPLINE ? 0 : 1;
}

/* Along y or z, for the voxels at `i`. */
WK_INLINE real prolonged_along(const wk_step *step, int spline, SHARED const float *values, int i, int axis)
{
    const int fine = wk_coordinate(i, axis);
    const int stride = 1 << (3 * axis);
    GLOBAL const wk_taps *taps = &step->tables->prolongation[spline];
    values += i + (taps->first[fine] - fine) * stride;
    real sum = splat(0.0f);
    UNROLLED
    for (int tap = outer_taps(spline); tap < 4 - outer_taps(spline); tap++) {
        const real term = load(values + (ptrdiff_t)tap * stride) * taps->weights[tap][fine];
        sum = tap == outer_taps(spline) ? term : sum + term;
    }
    return sum;
}

#if WK_LANES == WK_SIDE
WK_INLINE real permuted(real row, integer places)
{
#ifdef WK_X86
    return _mm256_permutevar8x32_ps(row, (__m256i)places);
#else
    real values = row;
    WK_EACH_LANE (lane) {
        values[lane] = row[places[lane]];
    }
    return values;
#endif
}
#endif

/* Along x, for the fine voxels from `x` on. The window's row starts `shift` voxels into `low`, and runs on in `high`.
 */
WK_INLINE real prolonged_row(GLOBAL const wk_taps *taps, int spline, GLOBAL const float *low, GLOBAL const float *high,
                             int shift, int x)
{
    real sum = splat(0.0f);
#if WK_LANES == WK_SIDE
    const real row = choose(lane_numbers() >= shift, load(low), load(high));
#endif
    UNROLLED
    for (int tap = outer_taps(spline); tap < 4 - outer_taps(spline); tap++) {
        const integer places = load_integer(taps->first + x) + tap;
#if WK_LANES == WK_SIDE
        const real values = permuted(row, (places + shift) & (WK_SIDE - 1));
#else
        real values;
        WK_EACH_LANE (lane) {
            const int at = shift + LANE(places, lane);
            LANE(values, lane) = at < WK_SIDE ? low[at] : high[at - WK_SIDE];
        }
#endif
        const real term = values * load(taps->weights[tap] + x);
        sum = tap == outer_taps(spline) ? term : sum + term;
    }
    return sum;
}

/* The layer on the floor is repeated below it. */
WK_INLINE void prolong_along_x(const wk_step *step, const wk_parent_tile *parent, int channel, int spline,
                               SHARED float *out)
{
    const int lowest = step->floor && parent->tile->at[2] == 0 ? 0 : -WK_SIDE;
    const int first_x = parent->corner[0] - WK_WINDOW_MARGIN;
    const int first_y = parent->corner[1] - WK_WINDOW_MARGIN;
    const int skipped = outer_taps(spline);
    EACH_PLANE (plane, skipped, WK_SIDE - skipped) {
        const int z = wk_max(parent->corner[2] - WK_WINDOW_MARGIN + plane, lowest);
        GLOBAL const float *planes[4];
        UNROLLED
        for (int part = 0; part < 4; part++) {
            const int way = wk_near((first_x >> 3) + part % 2, (first_y >> 3) + part / 2, z >> 3);
            planes[part] =
                wk_channel(wk_tile_at(step->other, parent->tile->near[way]), channel) + wk_voxel(0, 0, z & 7);
        }
        EACH_VECTOR_OF_PLANE (i, plane) {
            const int y = (first_y & 7) + wk_coordinate(i, 1);
            const int row = wk_voxel(0, y & 7, 0);
            store(out + i, prolonged_row(
                               &step->tables->prolongation[spline], spline, (y < WK_SIDE ? planes[0] : planes[2]) + row,
                               (y < WK_SIDE ? planes[1] : planes[3]) + row, first_x & 7, wk_coordinate(i, 0)));
        }
    }
}

/* Makes all but the last pass, which `prolonged` does. */
WK_INLINE void start_prolonging(const wk_step *step, const wk_parent_tile *parent, int channel, int spline,
                                prolongation_space *work)
{
    group_barrier();
    prolong_along_x(step, parent, channel, spline, work->along_x);
    group_barrier();
    EACH_PLANE (plane, outer_taps(spline), WK_SIDE - outer_taps(spline)) {
        EACH_VECTOR_OF_PLANE (i, plane) {
            store(work->along_y + i, prolonged_along(step, spline, work->along_x, i, 1));
        }
    }
    group_barrier();
}

WK_INLINE real prolonged(const wk_step *step, int spline, const prolongation_space *work, int i)
{
    return prolonged_along(step, spline, work->along_y, i, 2);
}

/* A macro, so that `out` may lie in any memory. */
#define PROLONG_CHANNEL(step, parent, channel, spline, work, out) \
    do { \
        start_prolonging(step, parent, channel, spline, work); \
        EACH_VECTOR_BY_PLANE (prolonged_at) { \
            store((out) + prolonged_at, prolonged(step, spline, work, prolonged_at)); \
        } \
    } while (0)

#endif
