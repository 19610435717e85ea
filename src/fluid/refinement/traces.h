/* The velocity along the traces of a fine tile's voxels. */
#ifndef WK_FLUID_REFINEMENT_TRACES_H
#define WK_FLUID_REFINEMENT_TRACES_H

#include "fluid/refinement/prolongation.h"

/* Kraichnan's (1970) random modes stand for the eddies that the flow's voxels cannot hold, as in Kim, Thuerey, James
 * and Gross (2008). Each step has new ones. */
WK_INLINE real3 small_eddies(const wk_step *step, const integer first_phases[WK_EDDY_MODES], int i)
{
    real3 sum = zero3();
    UNROLLED
    for (int index = 0; index < WK_EDDY_MODES; index++) {
        const wk_eddy_mode *mode = &step->tables->eddies[index];
        const integer phase =
            first_phases[index] + (wk_coordinate(i, 0) * mode->wave[0] + wk_coordinate(i, 1) * mode->wave[1] +
                                   wk_coordinate(i, 2) * mode->wave[2]);
        /* A parabola for each half of a sine. */
        const real turn = to_real(phase & (WK_PHASES - 1)) * (2.0f / WK_PHASES) - 1.0f;
        sum = along3(sum, splat3(mode->amplitude), turn * (1.0f - absolute(turn)));
    }
    return times3(sum, splat(4.0f));
}

/* The flow's own traces, which a cubic makes smooth. `velocity` has one axis after another. */
WK_INLINE void follow_flow(const wk_step *step, const wk_tile *tile, prolongation_space *work, SHARED float *velocity)
{
    const wk_parent_tile parent = parent_of(step, tile);
    for (int axis = 0; axis < 3; axis++) {
        PROLONG_CHANNEL(step, &parent, WK_VELOCITY + axis, WK_CUBIC_SPLINE, work,
                        velocity + (ptrdiff_t)axis * WK_VOXELS);
    }
    integer first_phases[WK_EDDY_MODES];
    UNROLLED
    for (int index = 0; index < WK_EDDY_MODES; index++) {
        const wk_eddy_mode *mode = &step->tables->eddies[index];
        first_phases[index] = lane_numbers() * mode->wave[0] + mode->phase;
        EACH_AXIS (axis) {
            first_phases[index] += (tile->at[axis] * WK_SIDE & (WK_PHASES - 1)) * mode->wave[axis];
        }
    }
    start_prolonging(step, &parent, stirring_channel(step), WK_LINEAR_SPLINE, work);
    EACH_VECTOR_BY_PLANE (i) {
        const real3 more = times3(small_eddies(step, first_phases, i), prolonged(step, WK_LINEAR_SPLINE, work, i));
        const real parts[3] = {more.x, more.y, more.z};
        EACH_AXIS (axis) {
            store(velocity + (axis * WK_VOXELS + i), load(velocity + (axis * WK_VOXELS + i)) + parts[axis]);
        }
    }
}

#endif
