/* Between two segments of the photons' paths. */
#define WK_ONE_LANE

#include "compute/work_group.h"
#include "light/photons/args.h"

#define MOST_SAMPLES 4096

/* The root mean square distance of the photons from their centre. */
WK_GROUP_KERNEL(measure_spread, wk_trace_photons_args, trace)
{
    const int stride = trace->count / MOST_SAMPLES + 1;
    const int samples = (trace->count + stride - 1) / stride;
    wk_wide sums[4] = {0};
    EACH_STRIDED (sample, 0, samples) {
        const wk_vector offset = wk_minus(wk_from_floats(trace->photons[(ptrdiff_t)sample * stride].origin),
                                          wk_from_floats(trace->photons->origin));
        EACH_AXIS (axis) {
            sums[axis] += offset.v[axis] / samples;
        }
        sums[3] += wk_dot(offset, offset) / samples;
    }
    for (int which = 0; which < 4; which++) {
        sums[which] = group_sum(work_group, sums[which]);
    }
    if (IS_FIRST_IN_GROUP) {
        *trace->spread = (float)sqrt(fmax(sums[3] - sums[0] * sums[0] - sums[1] * sums[1] - sums[2] * sums[2], 0));
    }
}

/* Both counts are summed as one number. */
#define SURVIVES (2 * WK_BATCH)

static int fate_of(const wk_trace_photons_args *trace, int index)
{
    return index < trace->count ? (trace->stored[index].start != WK_ENDED ? 1 : 0) +
                                      (trace->photons[index].start != WK_ENDED ? SURVIVES : 0)
                                : 0;
}

WK_GROUP_KERNEL(count_survivors, wk_trace_photons_args, trace)
{
    int fates = 0;
    EACH_OF_BATCH (index, trace->count) {
        fates += fate_of(trace, index);
    }
    fates = (int)group_count(work_group, fates);
    if (IS_FIRST_IN_GROUP) {
        const int live = fates / SURVIVES;
        trace->offsets[item] = fates % SURVIVES;
        trace->offsets[wk_batches(trace->count) + item] = live;
    }
}

WK_GROUP_KERNEL(compact_photons, wk_trace_photons_args, trace)
{
    GLOBAL const int64_t *of_live = trace->offsets + wk_batches(trace->count);
    int64_t fates = 0;
    EACH_IN_LOCKSTEP (index, item * WK_BATCH, BATCH_END(trace->count)) {
        const int fate = fate_of(trace, index);
        const int before = (int)group_scan(work_group, fate, &fates);
        const int slot = (int)trace->offsets[item] + before % SURVIVES;
        if (fate % SURVIVES != 0 && slot < trace->room) {
            trace->compacted[slot] = trace->stored[index];
        }
        if (fate >= SURVIVES) {
            trace->next_photons[(int)(of_live[item] - *of_live) + before / SURVIVES] = trace->photons[index];
        }
    }
    if (item == 0 && IS_FIRST_IN_GROUP) {
        trace->results[0] = wk_min((int)*of_live, trace->room);
        trace->results[1] = of_live[wk_batches(trace->count)] - *of_live;
    }
}
