/* Under a constant pull and drag, this streams most particles through and lists the rest, so that the long way too runs
 * on full warps. */
#include "particles/motion/move_device.h"

typedef SHARED struct slow_list {
    int count, first;
    ushort indices[WK_LARGEST_BLOCK];
} slow_list;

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
