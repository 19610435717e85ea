/* Between two legs of the photons' flight. */
#define WK_ONE_LANE

#include "passes/crew.h"
#include "passes/photon_jobs.h"

#define MOST_SAMPLES 4096

/* The root mean square distance of the photons from their centre. */
WK_PASS(measure_spread, wk_volley, volley)
{
    const int stride = volley->count / MOST_SAMPLES + 1;
    const int samples = (volley->count + stride - 1) / stride;
    double sums[4] = {0};
    EACH_SHARE (sample, 0, samples) {
        const wk_vector offset = wk_minus(wk_from_floats(volley->photons[(ptrdiff_t)sample * stride].origin),
                                          wk_from_floats(volley->photons->origin));
        EACH_AXIS (axis) {
            sums[axis] += offset.v[axis] / samples;
        }
        sums[3] += wk_dot(offset, offset) / samples;
    }
    for (int which = 0; which < 4; which++) {
        sums[which] = crew_sum(crew, sums[which]);
    }
    if (LEADS) {
        *volley->answers = sqrt(fmax(sums[3] - sums[0] * sums[0] - sums[1] * sums[1] - sums[2] * sums[2], 0));
    }
}

/* Both counts are summed as one number. */
#define FLIES (2 * WK_BATCH)

static int fate_of(const wk_volley *volley, int index)
{
    return index < volley->count ? (volley->stored[index].start != WK_ENDED ? 1 : 0) +
                                       (volley->photons[index].start != WK_ENDED ? FLIES : 0)
                                 : 0;
}

WK_PASS(count_legs, wk_volley, volley)
{
    int fates = 0;
    EACH_OF_BATCH (index, volley->count) {
        fates += fate_of(volley, index);
    }
    fates = (int)crew_sum(crew, fates);
    if (LEADS) {
        const int flying = fates / FLIES;
        volley->places[item] = fates % FLIES;
        volley->places[wk_batches(volley->count) + item] = flying;
    }
}

WK_PASS(close_ranks, wk_volley, volley)
{
    GLOBAL const double *of_flying = volley->places + wk_batches(volley->count);
    double fates = 0;
    EACH_TURN (index, item * WK_BATCH, BATCH_END(volley->count)) {
        const int fate = fate_of(volley, index);
        const int before = (int)crew_before(crew, fate, &fates);
        const int place = (int)volley->places[item] + before % FLIES;
        if (fate % FLIES != 0 && place < volley->room) {
            volley->kept[place] = volley->stored[index];
        }
        if (fate >= FLIES) {
            volley->next_photons[(int)(of_flying[item] - *of_flying) + before / FLIES] = volley->photons[index];
        }
    }
    if (item == 0 && LEADS) {
        volley->answers[0] = fmin(*of_flying, (double)volley->room);
        volley->answers[1] = of_flying[wk_batches(volley->count)] - *of_flying;
    }
}
