/* The batches that particles give rise to: children at their deaths and hits and along their trails, and their own
 * rebirths. Each function returns how many births there are. */
#ifndef WK_PARTICLES_BIRTH_CHILDREN_H
#define WK_PARTICLES_BIRTH_CHILDREN_H

#include "particles/history.h"

#define TRAIL_ROUNDING 2e-6 /* a share of the births: a parent's life is only a float */

static inline double batch_at(const wk_emission *args, wk_birth_batch *batch, double time, kinematics state)
{
    const wk_system *system = args->system;
    if (time < system->start - WK_SAME_TIME || time > system->stop + WK_SAME_TIME) {
        return 0;
    }
    wk_moment moment = wk_life_moment(&batch->parent, time);
    moment.seed =
        rehashed(moment.seed, (uint32_t)(args->storage->key + (uint64_t)((time - batch->parent.birth) * 1e3)));
    batch->time = time;
    batch->total = (int64_t)ceil(floor(wk_number(&system->count, &moment) + 0.5) * args->share);
    batch->parent.ends[0] = batch->parent.ends[1] = state;
    return (double)batch->total;
}

/* How many children the parent has had by then, with the fraction. It needs no memory, and so no frame rate can change
 * it. */
static inline double births_until(const wk_emission *args, const wk_history *parent, double time)
{
    const wk_system *system = args->system;
    const double first = wk_clamp(parent->birth, system->start, system->stop);
    wk_moment moment = wk_life_moment(parent, wk_clamp(time, first, system->stop));
    moment.seed = rehashed(moment.seed, args->storage->key);
    double births = system->rate.present ? wk_integral(&system->rate, &moment, first) : 0;
    births += system->count.present ? wk_integral(&system->count, &moment, first) / parent->life : 0;
    return births * args->share * (1 + TRAIL_ROUNDING);
}

static inline double batch_along(const wk_emission *args, wk_birth_batch *batch)
{
    const wk_history *parent = &batch->parent;
    const double before = births_until(args, parent, parent->times[0]);
    const double after = births_until(args, parent, parent->times[1]);
    if (!(floor(after) > floor(before))) {
        return 0;
    }
    batch->time = fmax(parent->times[0], args->system->start);
    batch->first = floor(before) + 1 - before;
    batch->rate = (after - before) / (fmin(parent->times[1], args->system->stop) - batch->time);
    return floor(after) - floor(before);
}

static inline double child_batch(const wk_emission *args, int which, int index, wk_birth_batch *batch)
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
    return batch_at(args, batch, batch->parent.birth + (double)wk_array(block, hit + WK_HIT_AGE)[index],
                    wk_state_at(block, hit + WK_HIT_POSITION, index));
}

static inline double reborn_batch(const wk_emission *args, wk_block *block, int index, wk_birth_batch *batch)
{
    if (!wk_marked(block->dead, index)) {
        return 0;
    }
    *batch = (wk_birth_batch){.time = args->storage->epoch + (double)wk_array(block, WK_BIRTH)[index] +
                                      (double)wk_array(block, args->storage->channels.end)[index]};
    return fmin(batch->time, args->time_step->to) <= args->last_rebirth ? 1 : 0;
}

#endif
