#include "io/image/exr_attributes.h"

#include "base/maths.h"
#include "io/timing.h"

#include <string.h>

/* The camera's x is to the right, y up and z ahead. NDC runs from 0 at the top left to 1 at the bottom right. */
wk_exr_attributes wk_exr_attributes_of(const wick_shot *shot)
{
    const wk_ratio rate = wk_frame_rate(shot->fps);
    const bool flat = shot->orthographic;
    wk_exr_attributes made = {.rate = {(int32_t)rate.numerator, (int32_t)rate.denominator},
                              .numbers = {{"nominalFocalLength", flat ? 0 : (float)shot->focal_length},
                                          {"aperture", (float)shot->f_stop},
                                          {"focus", shot->f_stop > 0 ? (float)shot->focus : 0}}};
    memcpy(made.chromaticities, shot->chromaticities, sizeof made.chromaticities);
    const double *const axes[3] = {shot->right, shot->up, shot->forward};
    for (int row = 0; row < 4; row++) {
        double seen[4] = {[3] = row == 3};
        for (int axis = 0; axis < 3; axis++) {
            seen[axis] =
                row < 3 ? axes[axis][row] : -wk_dot(wk_from_doubles(axes[axis]), wk_from_doubles(shot->position));
        }
        const double w = flat ? seen[3] : seen[2];
        const double ndc[4] = {(seen[0] - shot->shift[0] * w) / shot->span[0] + w / 2,
                               (shot->shift[1] * w - seen[1]) / shot->span[1] + w / 2,
                               flat ? seen[2] : seen[2] - 1e-3 * seen[3], w};
        for (int column = 0; column < 4; column++) {
            made.world_to_camera[row][column] = (float)seen[column];
            made.world_to_ndc[row][column] = (float)ndc[column];
        }
    }
    return made;
}
