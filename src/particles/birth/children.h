/* The batches that particles give rise to: children at their deaths and hits and along their trails, and their own
 * rebirths. Each function returns how many births there are. */
#ifndef WK_PARTICLES_BIRTH_CHILDREN_H
#define WK_PARTICLES_BIRTH_CHILDREN_H

#include "particles/history.h"

#define TRAIL_ROUNDING 2e-6 /* a share of the births: a parent's life is only a float */

static inline wk_wide batch_at(const wk_emission *args, wk_birth_batch *batch, double time, kinematics state)
{
    const wk_system *system = args->system;
    if (wk_difference(system->start, time) > WK_SAME_TIME || wk_difference(time, system->stop) > WK_SAME_TIME) {
        return 0;
    }
    wk_moment moment = wk_life_moment(&batch->parent, time);
    moment.seed = rehashed(moment.seed,
                           (uint32_t)(args->storage->key + (uint64_t)(wk_difference(time, batch->parent.birth) * 1e3)));
    batch->time = time;
    batch->total = (int64_t)ceil(floor(wk_number(&system->count, &moment) + 0.5) * wk_narrow(args->share));
    batch->parent.ends[0] = batch->parent.ends[1] = state;
    return (wk_wide)batch->total;
}

/* How many children the parent has had by then, with the fraction. It needs no memory, and so no frame rate can change
 * it. */
static inline wk_wide births_until(const wk_emission *args, const wk_history *parent, double time)
{
    const wk_system *system = args->system;
    const double first = wk_between(parent->birth, system->start, system->stop);
    wk_moment moment = wk_life_moment(parent, wk_between(time, first, system->stop));
    moment.seed = rehashed(moment.seed, args->storage->key);
    wk_wide births = system->rate.present ? wk_integral(&system->rate, &moment, first) : 0;
    births += system->count.present ? wk_integral(&system->count, &moment, first) / wk_narrow(parent->life) : 0;
    return births * wk_narrow(args->share) * (1 + TRAIL_ROUNDING);
}

static inline wk_wide batch_along(const wk_emission *args, wk_birth_batch *batch)
{
    const wk_history *parent = &batch->parent;
    const wk_wide before = births_until(args, parent, parent->times[0]);
    const wk_wide after = births_until(args, parent, parent->times[1]);
    if (!(floor(after) > floor(before))) {
        return 0;
    }
    batch->time = wk_greater(parent->times[0], args->system->start);
    batch->first = wk_widen(floor(before) + 1 - before);
    batch->rate =
        wk_widen((after - before) / wk_difference(wk_lesser(parent->times[1], args->system->stop), batch->time));
    return floor(after) - floor(before);
}

static inline wk_wide child_batch(const wk_emission *args, int which, int index, wk_birth_batch *batch)
{
    wk_block *block = wk_block_at(args->parents, which);
    const int at = args->system->parent.at;
    const int hit = args->parents->channels.hit;
    if (at != WK_ALONG_TRAIL && !wk_marked(at == WK_AT_DEATH ? block->dead : block->hit, index)) {
        return 0;
    }
    *batch = (wk_birth_batch){.parent = wk_history_of(args->time_step, args->parents, block, index),
                              .slot = wk_slot_of(which, index)};
    if (at == WK_ALONG_TRAIL) {
        return batch_along(args, batch);
    }
    if (wk_marked(block->hit, index)) {
        wk_put3(batch->normal, 1, wk_triple_at(block, hit + WK_HIT_NORMAL, index));
    }
    if (at == WK_AT_DEATH) {
        return batch_at(args, batch, batch->parent.times[1], batch->parent.ends[1]);
    }
    return batch_at(args, batch, wk_advanced(batch->parent.birth, (wk_wide)wk_array(block, hit + WK_HIT_AGE)[index]),
                    wk_state_at(block, hit + WK_HIT_POSITION, index));
}

static inline wk_wide reborn_batch(const wk_emission *args, wk_block *block, int index, wk_birth_batch *batch)
{
    if (!wk_marked(block->dead, index)) {
        return 0;
    }
    const double birth = wk_advanced(args->storage->epoch, (wk_wide)wk_array(block, WK_BIRTH)[index]);
    *batch = (wk_birth_batch){.time = wk_advanced(birth, (wk_wide)wk_array(block, args->storage->channels.end)[index])};
    return wk_is_less(args->last_rebirth, wk_lesser(batch->time, args->time_step->to)) ? 0 : 1;
}

#endif
