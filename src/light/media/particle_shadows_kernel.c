/* Measures the particles that cast shadows, and splats them into a grid of extinction. */
#define WK_ONE_LANE

#include "compute/work_group.h"
#include "light/photons/args.h"

#define WIDEST_SPREAD 24 /* cells from a particle's centre */

static bool casts_shadow(const wick_particle *particle)
{
    return particle->color[3] > 0 && particle->size > 0;
}

/* There are WK_CASTER_GROUPS items. */
WK_GROUP_KERNEL(measure_casters, wk_splat_args, args)
{
    const int length = args->count / WK_CASTER_GROUPS + 1;
    float ends[6] = {-HUGE_VALF, -HUGE_VALF, -HUGE_VALF, -HUGE_VALF, -HUGE_VALF, -HUGE_VALF};
    wk_wide sums[3] = {0};
    EACH_STRIDED (index, item * length, wk_min((item + 1) * length, args->count)) {
        const wick_particle *particle = &args->particles[index];
        const wk_wide size = (wk_wide)particle->size;
        if (!casts_shadow(particle)) {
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
    group_max(work_group, ends, 6);
    for (int which = 0; which < 3; which++) {
        sums[which] = group_sum(work_group, sums[which]);
    }
    if (IS_FIRST_IN_GROUP) {
        args->bounds[item] = (wk_caster_bounds){{-ends[0], -ends[1], -ends[2]},
                                                {ends[3], ends[4], ends[5]},
                                                (float)sums[0],
                                                (float)sums[1],
                                                (float)sums[2]};
    }
}

static void spread(const wk_opacity_grid *opacity, const wick_particle *particle, float solidity)
{
    const float radius = particle->size / 2 / opacity->cell_size;
    const float reach = clamped(radius, 1, WIDEST_SPREAD);
    float weights[3][2 * WIDEST_SPREAD + 2];
    int first[3];
    int counts[3];
    float amount = solidity * WK_PI_F * radius * radius * -logarithm(1 - at_most(particle->color[3], 0.9f));
    for (int axis = 0; axis < 3; axis++) {
        const float centre = clamped((particle->position[axis] - opacity->origin[axis]) / opacity->cell_size, 0,
                                     (float)opacity->counts[axis]);
        float sum = 1e-20f;
        first[axis] = wk_max(floored(centre - reach) + 1, 1);
        counts[axis] = wk_min(floored(centre + reach), opacity->counts[axis] - 2) + 1 - first[axis];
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
            GLOBAL float *row = opacity->cells + first[0] +
                                (ptrdiff_t)opacity->counts[0] * (first[1] + y + opacity->counts[1] * (first[2] + z));
            for (int x = 0; x < counts[0]; x++) {
                atomic_add_to(&row[x], amount * weights[2][z] * weights[1][y] * weights[0][x]);
            }
        }
    }
}

WK_KERNEL(splat_opacity, wk_splat_args, args)
{
    EACH_OF_BATCH (index, args->count) {
        if (casts_shadow(&args->particles[index])) {
            spread(&args->opacity, &args->particles[index], args->solidity);
        }
    }
}
