/* Moves the particles, with a thread for each. Under a constant pull and drag, a lean kernel streams most of them
 * through and lists the rest, so that the long way too runs on full warps. */
#include "particles/motion/step.h"

typedef SHARED struct slow_list {
    int count, first;
    ushort indices[WK_LARGEST_BLOCK];
} slow_list;

WK_INLINE void mark_particle(GLOBAL uint64_t *marks, GLOBAL int *count, int index)
{
    atomic_or((GLOBAL uint *)marks + index / 32, 1U << index % 32);
    atomic_inc(count);
}

/* An item is a block. */
WK_KERNEL_WITH(stream_particles, wk_motion_args, plan, slow_list)
{
    const wk_particle_storage *storage = plan->storage;
    const ballistics all = ballistics_of(plan);
    wk_block *block = wk_block_at(storage, item);
    if (IS_FIRST_IN_GROUP) {
        work->count = 0;
    }
    group_barrier();
    EACH_STRIDED (index, 0, block->count) {
        keep_states(plan, storage, block, index, index + 1);
        if (stream_vector(plan, &all, all.solids, wk_array(block, 0) + index, block->pitch, storage->clock, plan->dt,
                          NO_LANE)) {
            if (storage->channels.end == 0 &&
                is_expired(storage->clock - wk_array(block, WK_BIRTH)[index], wk_array(block, WK_LIFE)[index])) {
                mark_particle(block->dead, &block->dead_count, index);
            } else {
                work->indices[atomic_next(&work->count)] = index;
            }
        }
    }
    group_barrier();
    if (IS_FIRST_IN_GROUP && work->count > 0) {
        work->first = atomic_add(plan->slow, work->count);
    }
    group_barrier();
    EACH_STRIDED (entry, 0, work->count) {
        plan->slow[1 + work->first + entry] = item * storage->capacity + work->indices[entry];
    }
}

/* The items share those that are listed, or with no list all from `first` on. */
WK_KERNEL(integrate_particles, wk_motion_args, plan)
{
    const wk_particle_storage *storage = plan->storage;
    const int count = plan->slow != NULL ? *plan->slow : (int)storage->count - plan->first;
    for (int entry = item * WK_GROUP_SIZE + LOCAL_ID; entry < count; entry += plan->items * WK_GROUP_SIZE) {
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
WK_KERNEL(retrace_parents, wk_retrace_args, args)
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
