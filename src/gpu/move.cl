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
                                     swarm->clock - wk_array(block, WK_BIRTH)[index],
                                     particle_draw(wk_word_at(block, WK_ID, index), swarm->key));
        if (met.dead) {
            mark_particle(block->dead, &block->dead_count, index);
        }
        if (met.hit) {
            mark_particle(block->hit, &block->hit_count, index);
        }
    }
}
