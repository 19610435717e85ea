/* A device's particles, of which every block but the last is full. */
#include "compute/work_group.h"
#include "particles/args.h"

#define WORDS (WK_LARGEST_BLOCK / 64)

/* An item is a batch of the blocks that have changed. */
WK_KERNEL(write_block_headers, wk_compaction_args, args)
{
    const wk_particle_storage *storage = args->storage;
    const int first = args->old_count / storage->capacity;
    EACH_OF_BATCH (offset, storage->block_count - first) {
        wk_block *block = wk_block_at(storage, first + offset);
        block->first = (int64_t)(first + offset) * storage->capacity;
        block->count = min((int)(storage->count - block->first), storage->capacity);
        block->pitch = wk_pitch_of(storage);
        if (block->first >= args->old_count) {
            block->dead_count = block->hit_count = 0;
            for (int word = 0; word < WORDS; word++) {
                block->dead[word] = block->hit[word] = 0;
            }
        }
    }
}

WK_KERNEL(count_living, wk_compaction_args, args)
{
    EACH_OF_BATCH (index, args->storage->block_count) {
        args->before[index] = wk_block_at(args->storage, index)->count - wk_block_at(args->storage, index)->dead_count;
    }
}

typedef SHARED struct dead_counts {
    int before[WORDS];
} dead_counts;

/* An item is a block. */
WK_KERNEL_WITH(copy_living, wk_compaction_args, args, dead_counts)
{
    const wk_particle_storage *storage = args->storage;
    wk_block *block = wk_block_at(storage, item);
    EACH_STRIDED (word, 0, WORDS) {
        int dead = 0;
        for (int earlier = 0; earlier < word; earlier++) {
            dead += (int)popcount(block->dead[earlier]);
        }
        work->before[word] = dead;
    }
    group_barrier();
    EACH_STRIDED (index, 0, block->count) {
        const int dead = work->before[index / 64] + (int)popcount(block->dead[index / 64] & ((1UL << index % 64) - 1));
        const int place = (int)args->before[item] + index - dead;
        GLOBAL float *to = wk_array((wk_block *)(args->to + place / storage->capacity * wk_block_bytes(storage)), 0) +
                           place % storage->capacity;
        for (int channel = 0; channel < storage->channels.count && !wk_marked(block->dead, index); channel++) {
            to[channel * block->pitch] = wk_array(block, channel)[index];
        }
    }
}
