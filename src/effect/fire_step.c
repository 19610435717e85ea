/* A fire's steps come from its flow, and others would make another fire. So a frame that ends within a step is reached
 * by a part of that step, from a checkpoint at its start, and the next frame goes back to there. */
#include "effect/effect.h"

#define SAME_TIME 1e-6 /* of a frame */
#define FINE_ENOUGH 3  /* so many steps in a frame are cut to fit it instead */

/* A host's sweep is known for one frame only. */
static bool keeps_own_steps(const wick_effect *effect, double time, double seconds)
{
    if (!effect->by_frames || effect->instance.sweeping) {
        return false;
    }
    const double steps = seconds / fmax(wk_natural_step(wk_leader_of(effect->fire), time), 1e-30);
    return steps < FINE_ENOUGH && fabs(steps - round(steps)) > WK_NEAR_ENOUGH * steps;
}

static wick_status advance(wick_effect *effect, double from, double to, double rest, double *released,
                           wick_error *error)
{
    const wk_fire *flow = wk_flow_of(effect->fire);
    WK_TRY(wk_fire_advance(effect->fire, from, to, rest, effect->particles.time_step.to, error));
    effect->stats.substeps += flow->substeps;
    effect->stats.pressure_iterations += flow->iterations;
    *released += flow->released;
    return WICK_OK;
}

static bool drop_feeds(wick_effect *effect, int count)
{
    wk_particles *particles = &effect->particles;
    wk_feed *feeds = particles->feeds.data;
    effect->fire->step.feed_count = particles->feed_count -= count;
    return count == 0 || wk_move(&effect->machine, feeds, feeds + count, (size_t)particles->feed_count * sizeof *feeds);
}

/* `old_feeds` are those of earlier frames. */
static wick_status follow_own_steps(wick_effect *effect, double time, int old_feeds, double *released,
                                    wick_error *error)
{
    wk_checkpoint *checkpoint = &effect->fire->checkpoint;
    const double to = effect->particles.time_step.to;
    const double slack = SAME_TIME * (to - effect->particles.time_step.from);
    double end = time + wk_natural_step(wk_leader_of(effect->fire), time);
    while (end < to + slack) {
        end = end > to - slack ? to : end;
        checkpoint->open = false;
        WK_TRY(advance(effect, time, end, 0, released, error));
        if (end == to) {
            return WICK_OK;
        }
        time = end;
        const double natural = wk_natural_step(wk_leader_of(effect->fire), time);
        end = natural > 0 ? time + natural : to;
    }
    if (!checkpoint->open) {
        WK_TRY(drop_feeds(effect, old_feeds) ? wk_save_checkpoint(effect, error)
                                             : wk_fire_too_large(effect->fire, error));
    }
    WK_TRY(advance(effect, time, to, end - to, released, error));
    checkpoint->open = true;
    checkpoint->time = time;
    checkpoint->released = wk_flow_of(effect->fire)->released;
    return WICK_OK;
}

wick_status wk_step_fire(wick_effect *effect, wick_error *error)
{
    wk_particles *particles = &effect->particles;
    wk_fire *fire = effect->fire;
    wk_checkpoint *checkpoint = &fire->checkpoint;
    const wk_fire *flow = wk_flow_of(fire);
    /* A particle system may warm up for longer than the fire. C libraries differ on fmax(0, -0), and this time is
     * saved. */
    const double from = fmax(particles->time_step.from, 0 - effect->instance.scene->warm_up);
    const double to = particles->time_step.to;
    if (to - from <= 1e-9) {
        return WICK_OK;
    }
    checkpoint->open &= !effect->instance.sweeping && effect->by_frames;
    WK_TRY(checkpoint->open ? wk_restore_checkpoint(effect, error) : WICK_OK);
    const double time = checkpoint->open ? checkpoint->time : from;
    const int old_feeds = particles->feed_count = checkpoint->open ? particles->feed_count : 0;
    const wick_status listed = wk_list_feeds(particles, wk_leader_of(fire)->voxel_size, error);
    WK_TRY(listed == WICK_OUT_OF_MEMORY || (listed == WICK_OK && !wk_add_lead_in_feeds(effect))
               ? wk_fire_too_large(fire, error)
               : listed);
    if (effect->instance.scene->has_water && particles->feed_count > old_feeds) {
        wk_feed *added = (wk_feed *)particles->feeds.data + old_feeds;
        wk_note_host_work(&effect->machine, WICK_WETTING_SOURCES);
        wk_fetch(&effect->machine, added, (size_t)(particles->feed_count - old_feeds) * sizeof *added);
        wk_wet_sources(wk_leader_of(fire), added, particles->feed_count - old_feeds, (from + to) / 2);
    }
    fire->step.feeds = particles->feeds.data;
    fire->step.feed_count = particles->feed_count;

    double released = checkpoint->open ? -checkpoint->released : 0;
    effect->stats.substeps = effect->stats.pressure_iterations = 0;
    const double end = effect->planned_end > 0 ? effect->planned_end : to;
    if (keeps_own_steps(effect, time, end - from)) {
        WK_TRY(follow_own_steps(effect, time, old_feeds, &released, error));
    } else {
        checkpoint->open = false;
        WK_TRY(advance(effect, time, end, 0, &released, error));
    }
    effect->stats.solid_fuel = wk_leader_of(fire)->solid_fuel;
    effect->stats.voxels = 0;
    for (const wk_fire *level = fire; level != NULL; level = level->coarser) {
        effect->stats.voxels += (int64_t)level->step.grid->count * WK_VOXELS;
    }
    effect->stats.divergence = flow->divergence;
    effect->stats.heat_release = fmax(released, 0) / (to - from);
    return WICK_OK;
}
