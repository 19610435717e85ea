/* Photons on their way through several media. Their coefficients add, and a photon that scatters does so in one of
 * them, drawn by its share of the scattering there. Only the medium in focus is tallied. */
#ifndef WK_LIGHT_PHOTONS_MIXED_TRACKING_H
#define WK_LIGHT_PHOTONS_MIXED_TRACKING_H

#include "light/media/mixture.h"
#include "light/photons/tracking.h"

/* The media along one segment of a photon's way, per metre. */
typedef struct mixture {
    real end, scattering, absorption;
    integer scatterer; /* the one that is drawn */
    integer in_focus;
    uint32_t ahead;
} mixture;

/* `pick` is from 0 to 1, and is stretched back over that range after each choice. */
WK_INLINE mixture mixture_at(const wk_trace_photons_args *trace, const tracking_state *all, real jitter, real pick,
                             uint32_t ahead)
{
    const wk_stage *stage = trace->stage;
    mixture sum = {all->length, splat(0.0f), splat(0.0f), splat_integer(0), NO_LANE, 0};
    for (int index = 0; index < stage->media_count; index++) {
        const wk_medium *medium = &stage->media[index];
        if ((ahead & BIT_OF_MEDIUM(index)) == 0) {
            continue;
        }
        const segment own =
            segment_at(stage, medium, &all->path, all->gone, trace->step, jitter, all->going, AT_FRAME_TIME);
        sum.ahead |= any_lane(all->going & (own.end < NO_HIT)) ? BIT_OF_MEDIUM(index) : 0;
        sum.end = minimum(sum.end, own.end);
        if (!any_lane(own.here.filled)) {
            continue;
        }
        const real extinction = only_if(own.here.filled, sample(medium, WK_EXTINCTION, &own.here) / medium->voxel_size);
        const real scattering = extinction * greatest_albedo(medium);
        sum.scattering += scattering;
        sum.absorption += extinction - scattering;
        const real share = scattering / at_least(sum.scattering, 1e-30f);
        const integer drawn = pick < share;
        sum.scatterer = choose_integer(drawn, splat_integer(index), sum.scatterer);
        pick = at_most(choose(drawn, pick, pick - share) / at_least(choose(drawn, share, 1.0f - share), 1e-30f), 1.0f);
        sum.in_focus |= index == stage->focus ? own.here.filled : NO_LANE;
    }
    return sum;
}

/* Here the crossing's lengths are metres along the photon's own ray, and its depth is that of scattering alone.
 * Returns the medium in which each scatters. */
WK_SELDOM integer cross_media(const wk_trace_photons_args *trace, GLOBAL uint32_t *tallies, tracking_state *all,
                              real pick)
{
    const wk_stage *stage = trace->stage;
    const ray in_focus = into_medium(&stage->medium, &all->path);
    const float per_metre = 1.0f / stage->medium.voxel_size;
    const real jitter = all->dither;
    leg_outcome *end = &all->end;
    integer scatterer = splat_integer(0);
    real absorbed = splat(0.0f);
    for (uint32_t ahead = EVERY_MEDIUM; any_lane(all->going);) {
        const mixture here = mixture_at(trace, all, jitter, pick, ahead);
        const real next = surely_past(all->gone, here.end);
        const integer filled = all->going & (here.in_focus | (here.scattering + here.absorption > 0.0f));
        real length = only_if(filled, next - all->gone);
        const integer scatters = filled & (all->depth + here.scattering * length > all->free_depth);
        length = choose(scatters, (all->free_depth - all->depth) / at_least(here.scattering, 1e-20f), length);
        all->depth += here.scattering * length;
        absorbed += here.absorption * length;
        const real kept = after_roulette(exponential(-absorbed), all->least, all->luck);
        const real middle = only_if(filled, all->gone + 0.5f * length);
        if (tallies != NULL && any_lane(here.in_focus)) {
            const real3 point = along3(in_focus.origin, in_focus.direction, middle * per_metre);
            tally(tallies, cell_of(&stage->fluence, tallies, point), all, 0.5f * (end->kept + kept),
                  only_if(here.in_focus, length * (per_metre * trace->tally_scale)), here.in_focus);
        }
        end->kept = choose(filled, kept, end->kept);
        end->kept_near = choose(filled & (middle < trace->near), only_if(inverted(scatters), kept), end->kept_near);
        end->far = choose(scatters, all->gone + length, end->far);
        end->scatters |= scatters;
        scatterer = choose_integer(scatters, here.scatterer, scatterer);
        all->gone = choose(all->going, next, all->gone);
        all->going &= inverted(end->scatters) & (end->kept > 0.0f) & (all->gone < all->length);
        ahead = here.ahead;
    }
    return scatterer;
}

#endif
