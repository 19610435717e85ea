/* Photons on their way through the smoke, which dims them, tallies their light, and may scatter them. */
#ifndef WK_LIGHT_PHOTONS_TRACKING_H
#define WK_LIGHT_PHOTONS_TRACKING_H

#include "light/media/rays.h"
#include "light/photons/args.h"
#include "light/photons/sampling.h"

#define STRONGEST_TALLY 16.0f /* only photons that are too deep in the smoke to be seen have more power */
#define STEP_GROWTH 0.04f     /* per voxel gone, up to the side of a cell */

typedef struct leg_outcome {
    real far;         /* where the leg ends, in metres */
    real kept;        /* the share of its power that gets there; 0 if it is absorbed */
    real kept_near;   /* the same, as far as the clusters want it; 0 too if it scatters before */
    integer scatters; /* in the smoke */
} leg_outcome;

/* Lengths are in voxels, and `path` starts where it enters the medium's box, `entry` from the photon's origin. */
typedef struct tracking_state {
    leg_outcome end;
    ray path;
    real3 inverse, power;
    real entry, length, gone;
    real depth, free_depth; /* optical; it scatters at the second */
    real least, luck, dither;
    integer going, tallied;
} tracking_state;

WK_INLINE integer cell_along(real at, const wk_fluence *fluence, int axis)
{
    return truncated(clamped((at - 0.5f) * (1.0f / (float)fluence->side), 0.0f, (float)fluence->counts[axis] - 0.5f));
}

/* Asks for the cells' tallies too, which then arrive while the smoke is read. */
WK_INLINE integer cell_of(const wk_fluence *fluence, GLOBAL const uint32_t *tallies, real3 point)
{
    const integer cell =
        cell_along(point.x, fluence, 0) +
        fluence->counts[0] * (cell_along(point.y, fluence, 1) + fluence->counts[1] * cell_along(point.z, fluence, 2));
    UNROLLED
    WK_EACH_LANE (lane) {
        WK_PREFETCH(tallies + WK_TALLY_NUMBERS * (ptrdiff_t)LANE(cell, lane));
    }
    return cell;
}

/* The dither, from 0 to 1, keeps the rounding of faint photons fair. */
WK_INLINE void tally(GLOBAL uint32_t *tallies, integer cell, tracking_state *all, real kept, real length,
                     integer active)
{
    all->dither = choose(active, fraction(all->dither + 0.618034f), all->dither);
    active &= all->tallied;
    kept = minimum(kept, STRONGEST_TALLY / at_least(sum3(all->power), 1e-20f));
    const real3 light = times3(all->power, kept * length);
    const real3 flux = times3(all->path.direction, sum3(light));
    const real amounts[WK_TALLY_NUMBERS] = {light.x, light.y, light.z, sum3(light) * sum3(all->power) * kept,
                                            flux.x,  flux.y,  flux.z};
    integer rounded[WK_TALLY_NUMBERS];
    UNROLLED
    for (int index = 0; index < WK_TALLY_NUMBERS; index++) {
        rounded[index] = index < WK_TALLY_FLUX ? truncated(amounts[index] + all->dither) : truncated(amounts[index]);
    }
#if WK_ON_DEVICE
    UNROLLED
    for (int index = 0; index < WK_TALLY_NUMBERS - 1; index++) {
        if (active && rounded[index] != 0) {
            atomic_add(tallies + WK_TALLY_NUMBERS * (ptrdiff_t)cell + index, rounded[index]);
        }
    }
#else
    typedef uint32_t four __attribute__((vector_size(16), may_alias));
    real bits[WK_TALLY_NUMBERS];
    real halves[2][4];
    memcpy(bits, rounded, sizeof bits);
    transpose_fours(bits, halves[0]);
    transpose_fours(bits + 4, halves[1]);
    for (unsigned left = lane_bits(active); left != 0; left &= left - 1) {
        const int lane = __builtin_ctz(left);
        four *sums = (four *)(tallies + WK_TALLY_NUMBERS * (ptrdiff_t)LANE(cell, lane));
        sums[0] += (four)quad_of(halves[0], lane);
        sums[1] += (four)quad_of(halves[1], lane);
    }
#endif
}

/* Roulette leaves a photon that is under the cutoff at the cutoff, for as long as its luck holds. */
WK_INLINE real after_roulette(real kept, real least, real luck)
{
    return only_if(kept > least * luck, maximum(kept, least));
}

WK_INLINE float greatest_albedo(const wk_medium *medium)
{
    const float most = medium->albedo[0] > medium->albedo[1] ? medium->albedo[0] : medium->albedo[1];
    return most > medium->albedo[2] ? most : medium->albedo[2];
}

WK_INLINE void cross_one_step(const wk_trace_photons_args *trace, GLOBAL uint32_t *tallies, tracking_state *all)
{
    const wk_medium *medium = &trace->stage->medium;
    const wk_fluence *fluence = &trace->stage->fluence;
    const float longest = trace->step > (float)fluence->side ? trace->step : (float)fluence->side;
    leg_outcome *end = &all->end;
    real length = minimum(at_most(trace->step + STEP_GROWTH * all->gone, longest), all->length - all->gone);
    const real3 point = along3(all->path.origin, all->path.direction, all->gone + 0.5f * length);
    const integer cell = tallies != NULL ? cell_of(fluence, tallies, point) : splat_integer(0);
    const place here = locate(medium, point, all->inverse, all->going);
    if (any_lane(here.filled)) {
        const real extinction = only_if(here.filled, sample(medium, WK_EXTINCTION, &here));
        const integer is_near = (all->entry + all->gone + 0.5f * length) * medium->voxel_size < trace->near;
        const integer scatters = here.filled & (all->depth + extinction * length > all->free_depth);
        length = choose(scatters, (all->free_depth - all->depth) / at_least(extinction, 1e-20f), length);
        all->depth += only_if(here.filled, extinction * length);
        const real kept =
            after_roulette(exponential((greatest_albedo(medium) - 1.0f) * all->depth), all->least, all->luck);
        if (tallies != NULL) {
            tally(tallies, cell, all, 0.5f * (end->kept + kept), length * trace->tally_scale, here.filled);
        }
        end->kept = choose(here.filled, kept, end->kept);
        end->kept_near = choose(here.filled & is_near, only_if(inverted(scatters), kept), end->kept_near);
        end->far = choose(scatters, (all->entry + all->gone + length) * medium->voxel_size, end->far);
        end->scatters |= scatters;
    }
    all->gone += only_if(all->going, length + only_if(inverted(here.filled), at_least(here.clear - length, 0.0f)));
    all->going &= inverted(end->scatters) & (end->kept > 0.0f) & (all->gone < all->length * 0.999999f - 1e-3f);
}

#if WK_ON_DEVICE
WK_INLINE void cross_smoke(const wk_trace_photons_args *trace, GLOBAL uint32_t *tallies, tracking_state *all, int count)
{
    while (all->going) {
        cross_one_step(trace, tallies, all);
    }
}
#else
/* For records that hold nothing but vectors. */
WK_INLINE void copy_lane(void *to, int to_lane, const void *from, int from_lane, size_t size)
{
    UNROLLED
    for (size_t field = 0; field < size; field += sizeof(real)) {
        memcpy((char *)to + field + sizeof(float) * (size_t)to_lane,
               (const char *)from + field + sizeof(float) * (size_t)from_lane, sizeof(float));
    }
}

/* Ways differ so much in length that a vector would be two thirds idle. So a lane whose photon is through takes the
 * next that waits. */
static void cross_smoke(const wk_trace_photons_args *trace, uint32_t *tallies, tracking_state *all, int count)
{
    const unsigned every_lane = lane_bits(EVERY_LANE);
    tracking_state now = {0};
    int riders[WK_LANES] = {0};
    unsigned taken = 0;
    for (int next = 0; next < count || taken != 0;) {
        for (unsigned free = every_lane & ~taken; free != 0 && next < count; next++) {
            if (all[next / WK_LANES].going[next % WK_LANES] != 0) {
                riders[first_lane(free)] = next;
                copy_lane(&now, first_lane(free), &all[next / WK_LANES], next % WK_LANES, sizeof now);
                taken |= free & -free;
                free &= free - 1;
            }
        }
        const int enough = next < count ? WK_LANES - WK_LANES / 4 : 0;
        do {
            cross_one_step(trace, tallies, &now);
        } while (__builtin_popcount(lane_bits(now.going)) > enough);
        for (unsigned through = taken & ~lane_bits(now.going); through != 0; through &= through - 1) {
            const int rider = riders[first_lane(through)];
            copy_lane(&all[rider / WK_LANES].end, rider % WK_LANES, &now.end, first_lane(through), sizeof now.end);
        }
        taken = lane_bits(now.going);
    }
}
#endif

#endif
