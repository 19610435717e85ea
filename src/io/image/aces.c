/* ACES2065-1, through which a config's spaces and Wick's are related. It is in the module. */
#include "base/color.h"
#include "io/image/color_config.h"

#include <string.h>

#define NEAR_ENOUGH 2e-3 /* configs round their matrices */

/* A config does not tell a space's own white. So one that Wick does not know is described as adapted to ACES's. */
void wk_chromaticities_from_aces(const float primaries[9], float chromaticities[8])
{
    const float *aces = wk_named_spaces[WK_ACES_AP0].chromaticities;
    const wk_color_matrix to_xyz = wk_rgb_to_xyz(aces);
    memcpy(chromaticities, aces, sizeof(float[8]));
    for (size_t channel = 0; channel < 3; channel++) {
        const wk_vector xyz = wk_convert_color(&to_xyz, wk_from_floats(primaries + 3 * channel));
        chromaticities[2 * channel] = (float)(xyz.v[0] / (xyz.v[0] + xyz.v[1] + xyz.v[2]));
        chromaticities[2 * channel + 1] = (float)(xyz.v[1] / (xyz.v[0] + xyz.v[1] + xyz.v[2]));
    }
    for (const wk_named_space *known = wk_named_spaces; known < wk_named_spaces + WK_NAMED_SPACES; known++) {
        const wk_color_matrix matrix = wk_color_conversion(known->chromaticities, aces);
        bool same = true;
        for (int index = 0; index < 9; index++) {
            same = same && fabs(matrix.rows[index % 3].v[index / 3] - (double)primaries[index]) < NEAR_ENOUGH;
        }
        if (same) {
            memcpy(chromaticities, known->chromaticities, sizeof known->chromaticities);
        }
    }
}

void wk_matrix_to_aces(const float chromaticities[8], double matrix[16])
{
    const wk_color_matrix found = wk_color_conversion(chromaticities, wk_named_spaces[WK_ACES_AP0].chromaticities);
    for (int index = 0; index < 16; index++) {
        matrix[index] = index / 4 < 3 && index % 4 < 3 ? found.rows[index / 4].v[index % 4] : index == 15;
    }
}
