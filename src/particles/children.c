/* Births at another system's deaths and hits, and along its trails. */
#include "particles/stages.h"

#define ROUNDING 2e-6 /* a share of the births: a parent's life is only a float */

static void bear_at(wk_nursery *nursery, wk_litter *litter, double time, passage state)
{
    const wk_system *system = nursery->system;
    if (time < system->start - WK_SAME_TIME || time > system->stop + WK_SAME_TIME) {
        return;
    }
    wk_moment moment = wk_life_moment(&litter->parent, time);
    moment.draw =
        redrawn(moment.draw, (uint32_t)(nursery->brood->swarm.key + (uint64_t)((time - litter->parent.birth) * 1e3)));
    litter->time = time;
    litter->total = (int64_t)ceil(floor(wk_number(&system->count, &moment) + 0.5) * nursery->brood->share);
    litter->parent.ends[0] = litter->parent.ends[1] = state;
    wk_order_births(nursery, litter, (double)litter->total);
}

/* How many the parent has borne by then, with the fraction. It needs no memory, and so no frame rate can change it. */
static double borne_by(const wk_nursery *nursery, const wk_history *parent, double time)
{
    const wk_system *system = nursery->system;
    const double first = wk_clamp(parent->birth, system->start, system->stop);
    wk_moment moment = wk_life_moment(parent, wk_clamp(time, first, system->stop));
    moment.draw = redrawn(moment.draw, nursery->brood->swarm.key);
    double births = system->rate.present ? wk_integral(&system->rate, &moment, first) : 0;
    births += system->count.present ? wk_integral(&system->count, &moment, first) / parent->life : 0;
    return births * nursery->brood->share * (1 + ROUNDING);
}

static void bear_along(wk_nursery *nursery, wk_litter *litter)
{
    const wk_history *parent = &litter->parent;
    const double before = borne_by(nursery, parent, parent->times[0]);
    const double after = borne_by(nursery, parent, parent->times[1]);
    if (floor(after) > floor(before)) {
        litter->time = fmax(parent->times[0], nursery->system->start);
        litter->first = floor(before) + 1 - before;
        litter->rate = (after - before) / (fmin(parent->times[1], nursery->system->stop) - litter->time);
        wk_order_births(nursery, litter, floor(after) - floor(before));
    }
}

static void bear_from(wk_nursery *nursery, const wk_swarm *parents, wk_block *block, int index)
{
    const int hit = parents->channels.hit;
    wk_litter litter = {.parent = wk_history_of(nursery->particles, parents, block, index)};
    if (nursery->system->parent.at == WK_ALONG_TRAIL) {
        bear_along(nursery, &litter);
        return;
    }
    if (wk_marked(block->hit, index)) {
        wk_put3(litter.normal, 1, wk_triple_at(block, hit + WK_HIT_NORMAL, index));
    }
    if (nursery->system->parent.at == WK_AT_DEATH) {
        bear_at(nursery, &litter, litter.parent.times[1], litter.parent.ends[1]);
    } else {
        bear_at(nursery, &litter, litter.parent.birth + (double)wk_array(block, hit + WK_HIT_AGE)[index],
                (passage){wk_triple_at(block, hit + WK_HIT_POSITION, index),
                          wk_triple_at(block, hit + WK_HIT_VELOCITY, index)});
    }
}

void wk_schedule_children(wk_nursery *nursery)
{
    const int at = nursery->system->parent.at;
    const wk_swarm *parents = &nursery->particles->broods[nursery->system->parent.index].swarm;
    for (int which = 0; which < parents->block_count; which++) {
        wk_block *block = wk_block_at(parents, which);
        const bool any = at == WK_ALONG_TRAIL || (at == WK_AT_DEATH ? block->dead_count : block->hit_count) > 0;
        for (int index = 0; index < block->count && any; index++) {
            if (at == WK_ALONG_TRAIL || wk_marked(at == WK_AT_DEATH ? block->dead : block->hit, index)) {
                bear_from(nursery, parents, block, index);
            }
        }
    }
}
