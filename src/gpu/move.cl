/* Moves the particles, with a thread for each. Under a constant pull and drag, a lean pass streams most of them through
 * and lists the rest, so that the long way too runs on full warps. */
#include "passes/moving.h"

typedef SHARED struct oddities {
    int count, first;
    ushort indices[WK_LARGEST_BLOCK];
} oddities;

WK_INLINE void mark_particle(GLOBAL uint64_t *marks, GLOBAL int *count, int index)
{
    atomic_or((GLOBAL uint *)marks + index / 32, 1U << index % 32);
    atomic_inc(count);
}

/* An item is a block. */
WK_PASS_WITH(stream_particles, wk_stride, stride, oddities)
{
    const wk_swarm *swarm = *stride->swarms;
    const ballistics all = ballistics_of(stride);
    wk_block *block = wk_block_at(swarm, item);
    if (LEADS) {
        work->count = 0;
    }
    together();
    EACH_SHARE (index, 0, block->count) {
        keep_states(stride, swarm, block, index, index + 1);
        if (stream_vector(stride, &all, all.solids, wk_array(block, 0) + index, block->pitch, swarm->clock, stride->dt,
                          NO_LANE)) {
            if (swarm->channels.end == 0 &&
                is_spent(swarm->clock - wk_array(block, WK_BIRTH)[index], wk_array(block, WK_LIFE)[index])) {
                mark_particle(block->dead, &block->dead_count, index);
            } else {
                work->indices[next_number(&work->count)] = index;
            }
        }
    }
    together();
    if (LEADS && work->count > 0) {
        work->first = atomic_add(stride->odd, work->count);
    }
    together();
    EACH_SHARE (entry, 0, work->count) {
        stride->odd[1 + work->first + entry] = item * swarm->capacity + work->indices[entry];
    }
}

/* The items share those that are listed, or with no list all from `first` on. */
WK_PASS(travel_particles, wk_stride, stride)
{
    const wk_swarm *swarm = *stride->swarms;
    const int count = stride->odd != NULL ? *stride->odd : (int)swarm->count - stride->first;
    for (int entry = (int)get_global_id(0); entry < count; entry += (int)get_global_size(0)) {
        const int place = stride->odd != NULL ? stride->odd[1 + entry] : stride->first + entry;
        const int index = place % swarm->capacity;
        wk_block *block = wk_block_at(swarm, place / swarm->capacity);
        if (stride->odd == NULL) {
            keep_states(stride, swarm, block, index, index + 1);
        }
        const fate met = move_vector(stride, wk_array(block, 0) + index, block->pitch,
                                     swarm->clock - wk_array(block, WK_BIRTH)[index], WK_NEVER,
                                     particle_draw(wk_word_at(block, WK_ID, index), swarm->key));
        if (met.dead) {
            mark_particle(block->dead, &block->dead_count, index);
        }
        if (met.hit) {
            mark_particle(block->hit, &block->hit_count, index);
        }
    }
}

/* An item is a batch of the newborn. */
WK_PASS(retrace_parents, wk_retracing, job)
{
    const wk_stride *stride = &job->stride;
    const wk_swarm *parents = *stride->swarms;
    const wk_channels *has = &parents->channels;
    EACH_OF_BATCH (birth, (int)(job->swarm->count - job->old_count)) {
        const int place = (int)job->old_count + birth;
        const int index = place % job->swarm->capacity;
        wk_block *children = wk_block_at(job->swarm, place / job->swarm->capacity);
        const uint32_t slot = wk_word_at(children, WK_ID, index);
        wk_block *block = wk_block_at(parents, slot / WK_LARGEST_BLOCK);
        GLOBAL const float *first = wk_array(block, 0) + slot % WK_LARGEST_BLOCK;
        const ptrdiff_t pitch = block->pitch;
        const trailing born = trailing_at(job, children, index);
        const float age = parents->clock - first[WK_BIRTH * pitch];
        traveller who = load_traveller(stride, first, pitch,
                                       particle_draw(wk_word_at(block, WK_ID, slot % WK_LARGEST_BLOCK), parents->key));
        who.position = LOAD3(has->before);
        who.velocity = LOAD3(has->before + 3);
        who.outward = first_outward(stride, who.outward, age, first[has->end * pitch]);
        travel(stride, age, born.time, &who);
        float state[6];
        get_lane(state, who.position, 0);
        get_lane(state + 3, times3(plus3(who.velocity, drift_of(stride, &who)), born.inherit), 0);
        place_child(job, children, index, state, born.id);
    }
}
