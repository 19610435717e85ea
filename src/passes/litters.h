/* The litters that particles give rise to: children at their deaths and hits and along their trails, and their own
 * rebirths. Each function returns how many births there are. */
#ifndef WK_PASSES_LITTERS_H
#define WK_PASSES_LITTERS_H

#include "passes/history.h"

#define TRAIL_ROUNDING 2e-6 /* a share of the births: a parent's life is only a float */

static inline double litter_at(const wk_bearing *job, wk_litter *litter, double time, passage state)
{
    const wk_system *system = job->system;
    if (time < system->start - WK_SAME_TIME || time > system->stop + WK_SAME_TIME) {
        return 0;
    }
    wk_moment moment = wk_life_moment(&litter->parent, time);
    moment.draw = redrawn(moment.draw, (uint32_t)(job->swarm->key + (uint64_t)((time - litter->parent.birth) * 1e3)));
    litter->time = time;
    litter->total = (int64_t)ceil(floor(wk_number(&system->count, &moment) + 0.5) * job->share);
    litter->parent.ends[0] = litter->parent.ends[1] = state;
    return (double)litter->total;
}

/* How many the parent has borne by then, with the fraction. It needs no memory, and so no frame rate can change it. */
static inline double borne_by(const wk_bearing *job, const wk_history *parent, double time)
{
    const wk_system *system = job->system;
    const double first = wk_clamp(parent->birth, system->start, system->stop);
    wk_moment moment = wk_life_moment(parent, wk_clamp(time, first, system->stop));
    moment.draw = redrawn(moment.draw, job->swarm->key);
    double births = system->rate.present ? wk_integral(&system->rate, &moment, first) : 0;
    births += system->count.present ? wk_integral(&system->count, &moment, first) / parent->life : 0;
    return births * job->share * (1 + TRAIL_ROUNDING);
}

static inline double litter_along(const wk_bearing *job, wk_litter *litter)
{
    const wk_history *parent = &litter->parent;
    const double before = borne_by(job, parent, parent->times[0]);
    const double after = borne_by(job, parent, parent->times[1]);
    if (!(floor(after) > floor(before))) {
        return 0;
    }
    litter->time = fmax(parent->times[0], job->system->start);
    litter->first = floor(before) + 1 - before;
    litter->rate = (after - before) / (fmin(parent->times[1], job->system->stop) - litter->time);
    return floor(after) - floor(before);
}

static inline double child_litter(const wk_bearing *job, int which, int index, wk_litter *litter)
{
    wk_block *block = wk_block_at(job->parents, which);
    const int at = job->system->parent.at;
    const int hit = job->parents->channels.hit;
    if (at != WK_ALONG_TRAIL && !wk_marked(at == WK_AT_DEATH ? block->dead : block->hit, index)) {
        return 0;
    }
    *litter =
        (wk_litter){.parent = wk_history_of(job->tick, job->parents, block, index), .slot = wk_slot_of(which, index)};
    if (at == WK_ALONG_TRAIL) {
        return litter_along(job, litter);
    }
    if (wk_marked(block->hit, index)) {
        wk_put3(litter->normal, 1, wk_triple_at(block, hit + WK_HIT_NORMAL, index));
    }
    if (at == WK_AT_DEATH) {
        return litter_at(job, litter, litter->parent.times[1], litter->parent.ends[1]);
    }
    return litter_at(job, litter, litter->parent.birth + (double)wk_array(block, hit + WK_HIT_AGE)[index],
                     (passage){wk_triple_at(block, hit + WK_HIT_POSITION, index),
                               wk_triple_at(block, hit + WK_HIT_VELOCITY, index)});
}

static inline double reborn_litter(const wk_bearing *job, wk_block *block, int index, wk_litter *litter)
{
    if (!wk_marked(block->dead, index)) {
        return 0;
    }
    *litter = (wk_litter){.time = job->swarm->epoch + (double)wk_array(block, WK_BIRTH)[index] +
                                  (double)wk_array(block, job->swarm->channels.end)[index]};
    return fmin(litter->time, job->tick->to) <= job->last_rebirth ? 1 : 0;
}

#endif
