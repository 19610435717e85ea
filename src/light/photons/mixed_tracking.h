/* Photons on their way through several media. Their coefficients add, and a photon that scatters does so in one of
 * them, drawn by its share of the scattering there. Only the current medium is tallied. */
#ifndef WK_LIGHT_PHOTONS_MIXED_TRACKING_H
#define WK_LIGHT_PHOTONS_MIXED_TRACKING_H

#include "light/media/mixture.h"
#include "light/photons/tracking.h"

/* The media along one segment of a photon's path, per metre. */
typedef struct mixture {
    real end, scattering, absorption;
    integer scatterer; /* the one that is drawn */
    integer in_current;
    uint32_t ahead;
} mixture;

/* `pick` is from 0 to 1, and is stretched back over that range after each choice. */
WK_INLINE mixture mixture_at(const wk_trace_photons_args *trace, const tracking_state *state, real jitter, real pick,
                             uint32_t ahead)
{
    const wk_world *world = trace->world;
    mixture sum = {state->length, splat(0.0f), splat(0.0f), splat_integer(0), NO_LANE, 0};
    for (int index = 0; index < world->media_count; index++) {
        const wk_medium *medium = &world->media[index];
        if ((ahead & BIT_OF_MEDIUM(index)) == 0) {
            continue;
        }
        const medium_step step =
            step_at(world, medium, &state->path, state->gone, trace->step, jitter, state->going, AT_FRAME_TIME);
        sum.ahead |= any_lane(state->going & (step.end < NO_HIT)) ? BIT_OF_MEDIUM(index) : 0;
        sum.end = minimum(sum.end, step.end);
        if (!any_lane(step.here.filled)) {
            continue;
        }
        const real extinction =
            only_if(step.here.filled, sample(medium, WK_EXTINCTION, &step.here) / medium->voxel_size);
        const real scattering = extinction * medium->palest;
        sum.scattering += scattering;
        sum.absorption += extinction - scattering;
        const real share = scattering / at_least(sum.scattering, 1e-30f);
        const integer drawn = pick < share;
        sum.scatterer = choose_integer(drawn, splat_integer(index), sum.scatterer);
        pick = at_most(choose(drawn, pick, pick - share) / at_least(choose(drawn, share, 1.0f - share), 1e-30f), 1.0f);
        sum.in_current |= index == world->current ? step.here.filled : NO_LANE;
    }
    return sum;
}

/* Here the crossing's lengths are metres along the photon's own ray, and its depth is that of scattering alone.
 * Returns the medium in which each scatters. */
WK_SELDOM integer track_media(const wk_trace_photons_args *trace, GLOBAL uint32_t *tallies, tracking_state *state,
                              real pick)
{
    const wk_world *world = trace->world;
    const ray in_current = into_medium(&world->medium, &state->path);
    const float per_metre = 1.0f / world->medium.voxel_size;
    const real jitter = state->dither;
    segment_end *end = &state->end;
    integer scatterer = splat_integer(0);
    real absorbed = splat(0.0f);
    for (uint32_t ahead = EVERY_MEDIUM; any_lane(state->going);) {
        const mixture here = mixture_at(trace, state, jitter, pick, ahead);
        const real next = surely_past(state->gone, here.end);
        const integer filled = state->going & (here.in_current | (here.scattering + here.absorption > 0.0f));
        real length = only_if(filled, next - state->gone);
        const integer scatters = filled & (state->depth + here.scattering * length > state->free_depth);
        length = choose(scatters, (state->free_depth - state->depth) / at_least(here.scattering, 1e-20f), length);
        state->depth += here.scattering * length;
        absorbed += here.absorption * length;
        const real throughput = after_roulette(exponential(-absorbed), state->cutoff, state->roulette);
        const real middle = only_if(filled, state->gone + 0.5f * length);
        if (tallies != NULL && any_lane(here.in_current)) {
            const real3 point = along3(in_current.origin, in_current.direction, middle * per_metre);
            tally(tallies, cell_of(&world->fluence, point), state, 0.5f * (end->throughput + throughput),
                  only_if(here.in_current, length * (per_metre * trace->tally_scale)), here.in_current);
        }
        end->throughput = choose(filled, throughput, end->throughput);
        end->near_throughput =
            choose(filled & (middle < trace->near), only_if(inverted(scatters), throughput), end->near_throughput);
        end->far = choose(scatters, state->gone + length, end->far);
        end->scatters |= scatters;
        scatterer = choose_integer(scatters, here.scatterer, scatterer);
        state->gone = choose(state->going, next, state->gone);
        state->going &= inverted(end->scatters) & (end->throughput > 0.0f) & (state->gone < state->length);
        ahead = here.ahead;
    }
    return scatterer;
}

#endif
