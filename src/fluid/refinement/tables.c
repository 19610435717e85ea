#include "base/random.h"
#include "fluid/stages.h"

#define SHORTEST_EDDY 4.0 /* fine voxels; the longest is as many of the flow's */

static double catmull_rom(double distance)
{
    if (distance < 1) {
        return 1 + distance * distance * (1.5 * distance - 2.5);
    }
    return distance < 2 ? 2 + distance * (distance * (2.5 - 0.5 * distance) - 4) : 0;
}

void wk_weigh_prolongation(wk_step_tables *tables, int scale)
{
    for (int fine = 0; fine < WK_SIDE; fine++) {
        const double place = (fine + 0.5) / scale - 0.5 + WK_WINDOW_MARGIN;
        const int first = (int)place - 1;
        for (int spline = 0; spline < WK_SPLINES; spline++) {
            tables->prolongation[spline].first[fine] = first;
        }
        for (int tap = 0; tap < 4; tap++) {
            const double distance = fabs(place - first - tap);
            tables->prolongation[WK_NEAREST_VOXEL].weights[tap][fine] = distance < 0.5 ? 1 : 0;
            tables->prolongation[WK_LINEAR_SPLINE].weights[tap][fine] = (float)fmax(1 - distance, 0);
            tables->prolongation[WK_CUBIC_SPLINE].weights[tap][fine] = (float)catmull_rom(distance);
        }
    }
}

static wk_vector random_direction(uint32_t *state)
{
    wk_vector point;
    do {
        for (int axis = 0; axis < 3; axis++) {
            *state = wk_hash(*state, 1);
            point.v[axis] = *state / 2147483647.5 - 1;
        }
    } while (wk_length(point) > 1 || wk_length(point) < 0.1);
    return wk_times(point, 1 / wk_length(point));
}

/* Their diffusivity grows as the 4/3 power of their length (Richardson 1926), and their sum has an RMS of 1. */
void wk_choose_eddies(wk_step_tables *tables, int scale, uint32_t seed)
{
    double lengths[WK_EDDY_MODES];
    double sum = 0;
    for (int index = 0; index < WK_EDDY_MODES; index++) {
        lengths[index] = SHORTEST_EDDY * wk_power(scale, (index + 0.5) / WK_EDDY_MODES);
        sum += wk_power(lengths[index], 4.0 / 3) / 2;
    }
    for (int index = 0; index < WK_EDDY_MODES; index++) {
        wk_eddy_mode *mode = &tables->eddies[index];
        const wk_vector wave = random_direction(&seed);
        const wk_vector across = wk_cross(wave, random_direction(&seed));
        const double amplitude = sqrt(wk_power(lengths[index], 4.0 / 3) / sum) / fmax(wk_length(across), 1e-3);
        for (int axis = 0; axis < 3; axis++) {
            mode->wave[axis] = (int32_t)floor(wave.v[axis] * WK_PHASES / lengths[index] + 0.5);
        }
        wk_to_floats(wk_times(across, amplitude), mode->amplitude);
        mode->phase = (int32_t)(seed % WK_PHASES);
    }
}
