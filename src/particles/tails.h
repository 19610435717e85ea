/* Where a vector of particles is, and where it was a tail's length ago. */
#ifndef WK_PARTICLES_TAILS_H
#define WK_PARTICLES_TAILS_H

#include "particles/args.h"
#include "particles/lanes.h"
#include "particles/motion/ballistics.h"

WK_INLINE kinematics state_at(wk_block *block, int channel, int i)
{
    return (kinematics){load_three(wk_array(block, channel) + i, block->pitch),
                        load_three(wk_array(block, channel + 3) + i, block->pitch)};
}

WK_INLINE kinematics present_state(const wk_particle_storage *storage, wk_block *block, int i)
{
    kinematics state = state_at(block, WK_POSITION, i);
    if (storage->channels.drift != 0) {
        state.velocity = plus3(state.velocity, load_three(wk_array(block, storage->channels.drift) + i, block->pitch));
    }
    return state;
}

static inline real3 tail_of(const wk_attribute_args *args, wk_block *block, int i, kinematics now, real age, real ago)
{
    const kinematics older = state_at(block, args->storage->channels.older, i);
    const kinematics newer = state_at(block, args->storage->channels.older + 6, i);
    const real older_ago = at_most(age, args->tail_ages[0]);
    const real newer_ago = at_most(age, args->tail_ages[1]);
    const real between = older_ago - newer_ago;
    const kinematics early = hermite_between(older, newer, between, clamped((older_ago - ago) / between, 0.0f, 1.0f));
    const kinematics late = hermite_between(newer, now, newer_ago, 1.0f - clamped(ago / newer_ago, 0.0f, 1.0f));
    return choose3(ago > newer_ago, early.position, late.position);
}

#endif
