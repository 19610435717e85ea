/* How a device moves particles, with a thread for each. */
#ifndef WK_PARTICLES_MOTION_MOVE_DEVICE_H
#define WK_PARTICLES_MOTION_MOVE_DEVICE_H

#include "particles/motion/step.h"

WK_INLINE void mark_particle(GLOBAL uint64_t *marks, GLOBAL int *count, int index)
{
    atomic_or((GLOBAL uint *)marks + index / 32, 1U << index % 32);
    atomic_inc(count);
}

WK_INLINE int entry_count(const wk_motion_args *plan)
{
    return plan->slow != NULL ? *plan->slow : (int)plan->storage->count - plan->first;
}

/* The items share those that are listed, or with no list all from `first` on. */
WK_INLINE void integrate_entries(const wk_motion_args *plan, int item)
{
    const wk_particle_storage *storage = plan->storage;
    for (int entry = item * WK_GROUP_SIZE + LOCAL_ID; entry < entry_count(plan);
         entry += plan->items * WK_GROUP_SIZE, READ_AGAIN()) {
        const int place = plan->slow != NULL ? plan->slow[1 + entry] : plan->first + entry;
        const int index = place % storage->capacity;
        wk_block *block = wk_block_at(storage, place / storage->capacity);
        if (plan->slow == NULL) {
            keep_states(plan, storage, block, index, index + 1);
        }
        const step_outcome met = move_vector(plan, wk_array(block, 0) + index, block->pitch,
                                             storage->clock - wk_array(block, WK_BIRTH)[index], WK_NEVER,
                                             particle_seed(wk_word_at(block, WK_ID, index), storage->key));
        if (met.dead) {
            mark_particle(block->dead, &block->dead_count, index);
        }
        if (met.hit) {
            mark_particle(block->hit, &block->hit_count, index);
        }
    }
}

/* An item is a batch of the newborn. */
WK_INLINE void retrace_batch(const wk_retrace_args *args, int item)
{
    const wk_motion_args *plan = &args->plan;
    const wk_particle_storage *parents = plan->storage;
    const wk_channels *has = &parents->channels;
    EACH_OF_BATCH (birth, (int)(args->storage->count - args->old_count)) {
        const int place = (int)args->old_count + birth;
        const int index = place % args->storage->capacity;
        wk_block *children = wk_block_at(args->storage, place / args->storage->capacity);
        const int slot = (int)wk_word_at(children, WK_ID, index);
        wk_block *block = wk_block_at(parents, slot / WK_LARGEST_BLOCK);
        GLOBAL const float *first = wk_array(block, 0) + slot % WK_LARGEST_BLOCK;
        const ptrdiff_t pitch = block->pitch;
        const pending_children born = pending_children_at(args, children, index);
        const float age = parents->clock - first[WK_BIRTH * pitch];
        particle_lanes particle = load_particles(
            plan, first, pitch, particle_seed(wk_word_at(block, WK_ID, slot % WK_LARGEST_BLOCK), parents->key));
        particle.position = LOAD3(has->before);
        particle.velocity = LOAD3(has->before + 3);
        particle.outward = first_outward(plan, particle.outward, age, first[has->end * pitch]);
        integrate(plan, age, born.time, &particle);
        float state[6];
        get_lane(state, particle.position, 0);
        get_lane(state + 3, times3(plus3(particle.velocity, drift_of(plan, &particle)), born.inherit), 0);
        place_child(args, children, index, state, born.id);
    }
}

#endif
