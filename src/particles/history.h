/* What a particle did in the step, read from it before the dead are removed. For one at a time. */
#ifndef WK_PARTICLES_HISTORY_H
#define WK_PARTICLES_HISTORY_H

#include "compute/random.h"
#include "particles/birth/args.h"

#define WK_BIRTH_ROUNDING 3e-7 /* seconds: a birth is stored as a float */

static inline real3 wk_triple_at(wk_block *block, int channel, int index)
{
    return make3(wk_array(block, channel)[index], wk_array(block, channel + 1)[index],
                 wk_array(block, channel + 2)[index]);
}

/* A position, and the velocity that follows it. */
static inline kinematics wk_state_at(wk_block *block, int channel, int index)
{
    return (kinematics){wk_triple_at(block, channel, index), wk_triple_at(block, channel + 3, index)};
}

static inline wk_history wk_history_of(const wk_time_step *time_step, const wk_particle_storage *storage,
                                       wk_block *block, int index)
{
    const wk_channels *has = &storage->channels;
    wk_history history = {.birth = wk_advanced(storage->epoch, (wk_wide)wk_array(block, WK_BIRTH)[index]),
                          .life = wk_widen((wk_wide)wk_array(block, WK_LIFE)[index]),
                          .id = wk_word_at(block, WK_ID, index)};
    history.seed = particle_seed(history.id, storage->key);
    history.times[0] = wk_between(history.birth, time_step->from, time_step->to);
    history.times[1] = time_step->to;
    if (wk_marked(block->dead, index)) {
        history.times[1] = wk_between(wk_advanced(history.birth, (wk_wide)wk_array(block, has->end)[index]),
                                      history.times[0], time_step->to);
    }
    kinematics *now = &history.ends[1];
    *now = wk_state_at(block, WK_POSITION, index);
    if (has->drift != 0) {
        now->velocity = plus3(now->velocity, wk_triple_at(block, has->drift, index));
    }
    history.ends[0] = *now;
    if (has->before != 0) {
        history.ends[0] = wk_state_at(block, has->before, index);
    }
    if (has->drift != 0 && (has->trailed || wk_difference(time_step->from, history.birth) <= WK_BIRTH_ROUNDING)) {
        history.ends[0].velocity = plus3(history.ends[0].velocity, wk_triple_at(block, has->drift, index));
    }
    return history;
}

static inline kinematics wk_kinematics_at(const wk_history *history, double time)
{
    const wk_wide seconds = wk_difference(history->times[1], history->times[0]);
    const float share = (float)wk_clamp(wk_difference(time, history->times[0]) / seconds, 0, 1);
    return hermite_between(history->ends[0], history->ends[1], share > 0 && share < 1 ? (float)seconds : 0, share);
}

static inline wk_moment wk_life_moment(const wk_history *history, double time)
{
    return (wk_moment){time, history->birth, wk_sum(history->birth, history->life), history->seed};
}

/* A macro, so that it serves every address space. */
#define wk_put3(to, pitch, value) \
    do { \
        const real3 all_three = (value); \
        (to)[0] = all_three.x; \
        (to)[pitch] = all_three.y; \
        (to)[2 * (size_t)(pitch)] = all_three.z; \
    } while (0)

#endif
