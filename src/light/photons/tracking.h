/* Photons on their way through the smoke, which dims them, tallies their light, and may scatter them. */
#ifndef WK_LIGHT_PHOTONS_TRACKING_H
#define WK_LIGHT_PHOTONS_TRACKING_H

#include "light/media/rays.h"
#include "light/photons/args.h"
#include "light/photons/sampling.h"

#define STRONGEST_TALLY 16.0f /* only photons that are too deep in the smoke to be seen have more power */
#define STEP_GROWTH 0.04f     /* per voxel gone, up to the side of a cell */

typedef struct segment_end {
    real far;             /* where the segment ends, in metres */
    real throughput;      /* the share of its power that gets there; 0 if it is absorbed */
    real near_throughput; /* the same, as far as the clusters want it; 0 too if it scatters before */
    integer scatters;     /* in the smoke */
} segment_end;

/* Lengths are in voxels, and `path` starts where it enters the medium's box, `entry` from the photon's origin. */
typedef struct tracking_state {
    segment_end end;
    ray path;
    real3 inverse, power;
    real entry, length, gone;
    real depth, free_depth; /* optical; it scatters at the second */
    real cutoff, roulette, dither;
    integer going, tallied;
} tracking_state;

WK_INLINE integer cell_along(real at, const wk_fluence *fluence, int axis)
{
    return truncated(clamped((at - 0.5f) * (1.0f / (float)fluence->side), 0.0f, (float)fluence->counts[axis] - 0.5f));
}

WK_INLINE integer cell_of(const wk_fluence *fluence, real3 point)
{
    return cell_along(point.x, fluence, 0) +
           fluence->counts[0] *
               (cell_along(point.y, fluence, 1) + fluence->counts[1] * cell_along(point.z, fluence, 2));
}

/* The dither, from 0 to 1, keeps the rounding of faint photons fair. */
WK_INLINE void tally(GLOBAL uint32_t *tallies, integer cell, tracking_state *state, real throughput, real length,
                     integer active)
{
    state->dither = choose(active, fraction(state->dither + 0.618034f), state->dither);
    active &= state->tallied;
    throughput = minimum(throughput, STRONGEST_TALLY / at_least(sum3(state->power), 1e-20f));
    const real3 light = times3(state->power, throughput * length);
    const real3 flux = times3(state->path.direction, sum3(light));
    const real amounts[WK_TALLY_NUMBERS] = {light.x, light.y, light.z, sum3(light) * sum3(state->power) * throughput,
                                            flux.x,  flux.y,  flux.z};
    integer rounded[WK_TALLY_NUMBERS];
    UNROLLED
    for (int index = 0; index < WK_TALLY_NUMBERS; index++) {
        rounded[index] = index < WK_TALLY_FLUX ? truncated(amounts[index] + state->dither) : truncated(amounts[index]);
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

/* Roulette leaves a photon that is under the cutoff at the cutoff, for as long as it survives. */
WK_INLINE real after_roulette(real throughput, real cutoff, real roulette)
{
    return only_if(throughput > cutoff * roulette, maximum(throughput, cutoff));
}

/* Where the next step looks at the smoke. */
typedef struct tracking_step {
    brick_point here;
    real length;
    integer cell;
} tracking_step;

WK_INLINE tracking_step plan_step(const wk_trace_photons_args *trace, GLOBAL const uint32_t *tallies,
                                  const tracking_state *state)
{
    const wk_medium *medium = &trace->world->medium;
    const wk_fluence *fluence = &trace->world->fluence;
    const float longest = trace->step > (float)fluence->side ? trace->step : (float)fluence->side;
    tracking_step next;
    next.length = minimum(at_most(trace->step + STEP_GROWTH * state->gone, longest), state->length - state->gone);
    const real3 point = along3(state->path.origin, state->path.direction, state->gone + 0.5f * next.length);
    next.here = locate(medium, point, state->inverse, state->going);
    next.cell = integer_if(next.here.filled, tallies != NULL ? cell_of(fluence, point) : splat_integer(0));
    return next;
}

WK_INLINE void take_step(const wk_trace_photons_args *trace, GLOBAL uint32_t *tallies, tracking_state *state,
                         const tracking_step *next)
{
    const wk_medium *medium = &trace->world->medium;
    const brick_point here = next->here;
    segment_end *end = &state->end;
    real length = next->length;
    if (any_lane(here.filled)) {
        const real extinction = only_if(here.filled, sample(medium, WK_EXTINCTION, &here));
        const integer is_near = (state->entry + state->gone + 0.5f * length) * medium->voxel_size < trace->near;
        const integer scatters = here.filled & (state->depth + extinction * length > state->free_depth);
        length = choose(scatters, (state->free_depth - state->depth) / at_least(extinction, 1e-20f), length);
        state->depth += only_if(here.filled, extinction * length);
        const real throughput =
            after_roulette(exponential((medium->palest - 1.0f) * state->depth), state->cutoff, state->roulette);
        if (tallies != NULL) {
            tally(tallies, next->cell, state, 0.5f * (end->throughput + throughput), length * trace->tally_scale,
                  here.filled);
        }
        end->throughput = choose(here.filled, throughput, end->throughput);
        end->near_throughput =
            choose(here.filled & is_near, only_if(inverted(scatters), throughput), end->near_throughput);
        end->far = choose(scatters, (state->entry + state->gone + length) * medium->voxel_size, end->far);
        end->scatters |= scatters;
    }
    /* Whole steps, or the samples would crowd at the walls of the empty space. */
    const real skipped = to_real(truncated(clamped(only_if(inverted(here.filled), here.clear) / length, 0.0f, 1e6f)));
    state->gone += only_if(state->going, length + length * skipped);
    state->going &=
        inverted(end->scatters) & (end->throughput > 0.0f) & (state->gone < state->length * 0.999999f - 1e-3f);
}

#if WK_ON_DEVICE
WK_INLINE void track_smoke(const wk_trace_photons_args *trace, GLOBAL uint32_t *tallies, tracking_state *state,
                           int count)
{
    while (state->going) {
        const tracking_step next = plan_step(trace, tallies, state);
        take_step(trace, tallies, state, &next);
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

/* The photons that one vector has in hand. */
typedef struct packet {
    tracking_state now;
    tracking_step next;
    int photon_of_lane[WK_LANES];
    unsigned taken;
} packet;

/* Paths differ so much in length that a vector would be two thirds idle. So a lane whose photon is through takes the
 * next that waits, which this returns. */
WK_INLINE int refill(packet *lanes, tracking_state *states, int next, int count)
{
    const unsigned going = lane_bits(lanes->now.going);
    if (__builtin_popcount(going) > (next < count ? WK_LANES - WK_LANES / 4 : 0)) {
        return next;
    }
    for (unsigned through = lanes->taken & ~going; through != 0; through &= through - 1) {
        const int photon = lanes->photon_of_lane[first_lane(through)];
        copy_lane(&states[photon / WK_LANES].end, photon % WK_LANES, &lanes->now.end, first_lane(through),
                  sizeof(segment_end));
    }
    lanes->taken = going;
    for (unsigned free = lane_bits(EVERY_LANE) & ~going; free != 0 && next < count; next++) {
        if (states[next / WK_LANES].going[next % WK_LANES] != 0) {
            lanes->photon_of_lane[first_lane(free)] = next;
            copy_lane(&lanes->now, first_lane(free), &states[next / WK_LANES], next % WK_LANES, sizeof lanes->now);
            lanes->taken |= free & -free;
            free &= free - 1;
        }
    }
    return next;
}

WK_INLINE void prefetch_step(const wk_medium *medium, const uint32_t *tallies, const tracking_step *next)
{
    const ptrdiff_t plane = (ptrdiff_t)WK_BRICK_SIDE * WK_BRICK_SIDE;
    UNROLLED
    WK_EACH_LANE (lane) {
        const float *nodes = medium->channels[WK_EXTINCTION] + next->here.node[lane];
        WK_PREFETCH(nodes);
        WK_PREFETCH(nodes + WK_BRICK_SIDE + 1);
        WK_PREFETCH(nodes + plane);
        WK_PREFETCH(nodes + plane + WK_BRICK_SIDE + 1);
        if (tallies != NULL) {
            WK_PREFETCH(tallies + WK_TALLY_NUMBERS * (ptrdiff_t)next->cell[lane]);
        }
    }
}

/* Two vectors take turns, so that what one needs comes from memory while the other steps. */
static void track_smoke(const wk_trace_photons_args *trace, uint32_t *tallies, tracking_state *states, int count)
{
    packet packets[2] = {0};
    for (int next = 0, turn = 0; next < count || (packets[0].taken | packets[1].taken) != 0; turn ^= 1) {
        packet *lanes = &packets[turn];
        if (lanes->taken != 0) {
            take_step(trace, tallies, &lanes->now, &lanes->next);
        }
        next = refill(lanes, states, next, count);
        if (lanes->taken != 0) {
            lanes->next = plan_step(trace, tallies, &lanes->now);
            prefetch_step(&trace->world->medium, tallies, &lanes->next);
        }
    }
}
#endif

#endif
