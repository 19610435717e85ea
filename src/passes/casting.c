/* What is found from all of a system's portraits together: the order of its ribbons, and its shade. */
#define WK_ONE_LANE

#include "base/sort.h"
#include "passes/crew.h"
#include "passes/figure_jobs.h"

#define WIDEST_SPREAD 24 /* cells from a particle's centre */

WK_PASS(key_strands, wk_linking, job)
{
    EACH_OF_BATCH (index, job->count) {
        job->entries[index] = wk_entry(job->traits[index].strand, index);
    }
}

static int in_strand(const wk_linking *job, int rank, int other)
{
    const bool found = other >= 0 && other < job->count && job->entries[rank] >> 32 == job->entries[other] >> 32;
    return found ? wk_entry_index(job->entries[other]) : -1;
}

WK_PASS(link_strands, wk_linking, job)
{
    EACH_OF_BATCH (rank, job->count) {
        const int newer = in_strand(job, rank, rank + 1);
        job->links[wk_entry_index(job->entries[rank])] = (wk_link){in_strand(job, rank, rank - 1), newer, newer < 0};
    }
}

static bool casts_shade(const wick_particle *particle)
{
    return particle->color[3] > 0 && particle->size > 0;
}

/* There are WK_CROWDS items. */
WK_PASS(measure_casters, wk_shading, job)
{
    const int length = job->count / WK_CROWDS + 1;
    float ends[6] = {-HUGE_VALF, -HUGE_VALF, -HUGE_VALF, -HUGE_VALF, -HUGE_VALF, -HUGE_VALF};
    double sums[3] = {0};
    EACH_SHARE (index, item * length, wk_min((item + 1) * length, job->count)) {
        const wick_particle *particle = &job->particles[index];
        const double size = (double)particle->size;
        if (!casts_shade(particle)) {
            continue;
        }
        EACH_AXIS (axis) {
            ends[axis] = maximum(particle->size / 2 - particle->position[axis], ends[axis]);
            ends[3 + axis] = maximum(particle->size / 2 + particle->position[axis], ends[3 + axis]);
        }
        sums[0]++;
        sums[1] += size / 2;
        sums[2] += size * size * size;
    }
    crew_largest(crew, ends, 6);
    for (int which = 0; which < 3; which++) {
        sums[which] = crew_sum(crew, sums[which]);
    }
    if (LEADS) {
        job->crowds[item] =
            (wk_crowd){{wk_times(wk_from_floats(ends), -1), wk_from_floats(ends + 3)}, sums[0], sums[1], sums[2]};
    }
}

static void spread(const wk_shade *shade, const wick_particle *particle, float solidity)
{
    const float radius = particle->size / 2 / shade->cell_size;
    const float reach = clamped(radius, 1, WIDEST_SPREAD);
    float weights[3][2 * WIDEST_SPREAD + 2];
    int first[3];
    int counts[3];
    float amount = solidity * KERNEL_PI * radius * radius * -logarithm(1 - at_most(particle->color[3], 0.9f));
    for (int axis = 0; axis < 3; axis++) {
        const float centre =
            clamped((particle->position[axis] - shade->origin[axis]) / shade->cell_size, 0, (float)shade->counts[axis]);
        float sum = 1e-20f;
        first[axis] = wk_max(floored(centre - reach) + 1, 1);
        counts[axis] = wk_min(floored(centre + reach), shade->counts[axis] - 2) + 1 - first[axis];
        for (int index = 0; index < counts[axis]; index++) {
            weights[axis][index] = at_least(1 - fabsf((float)(first[axis] + index) - centre) / reach, 0);
            sum += weights[axis][index];
        }
        for (int index = 0; index < counts[axis]; index++) {
            weights[axis][index] /= sum;
        }
    }
    for (int z = 0; z < counts[2]; z++) {
        for (int y = 0; y < counts[1]; y++) {
            GLOBAL float *row = shade->cells + first[0] +
                                (ptrdiff_t)shade->counts[0] * (first[1] + y + shade->counts[1] * (first[2] + z));
            for (int x = 0; x < counts[0]; x++) {
                add_to(&row[x], amount * weights[2][z] * weights[1][y] * weights[0][x]);
            }
        }
    }
}

WK_PASS(spread_shade, wk_shading, job)
{
    EACH_OF_BATCH (index, job->count) {
        if (casts_shade(&job->particles[index])) {
            spread(&job->shade, &job->particles[index], job->solidity);
        }
    }
}
