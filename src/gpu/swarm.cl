/* A device's swarm, in which every block but the last is full. */
#include "passes/crew.h"
#include "passes/particle_jobs.h"

#define WORDS (WK_LARGEST_BLOCK / 64)

/* An item is a batch of the blocks that have changed. */
WK_PASS(head_blocks, wk_packing, job)
{
    const wk_swarm *swarm = job->swarm;
    const int first = job->old_count / swarm->capacity;
    EACH_OF_BATCH (offset, swarm->block_count - first) {
        wk_block *block = wk_block_at(swarm, first + offset);
        block->first = (int64_t)(first + offset) * swarm->capacity;
        block->count = min((int)(swarm->count - block->first), swarm->capacity);
        block->pitch = wk_pitch_of(swarm);
        if (block->first >= job->old_count) {
            block->dead_count = block->hit_count = 0;
            for (int word = 0; word < WORDS; word++) {
                block->dead[word] = block->hit[word] = 0;
            }
        }
    }
}

WK_PASS(count_living, wk_packing, job)
{
    EACH_OF_BATCH (index, job->swarm->block_count) {
        job->before[index] = wk_block_at(job->swarm, index)->count - wk_block_at(job->swarm, index)->dead_count;
    }
}

typedef SHARED struct graves {
    int before[WORDS];
} graves;

/* An item is a block. */
WK_PASS_WITH(copy_living, wk_packing, job, graves)
{
    const wk_swarm *swarm = job->swarm;
    wk_block *block = wk_block_at(swarm, item);
    EACH_SHARE (word, 0, WORDS) {
        int dead = 0;
        for (int earlier = 0; earlier < word; earlier++) {
            dead += (int)popcount(block->dead[earlier]);
        }
        work->before[word] = dead;
    }
    together();
    EACH_SHARE (index, 0, block->count) {
        const int dead = work->before[index / 64] + (int)popcount(block->dead[index / 64] & ((1UL << index % 64) - 1));
        const int place = (int)job->before[item] + index - dead;
        GLOBAL float *to = wk_array((wk_block *)(job->to + place / swarm->capacity * wk_block_bytes(swarm)), 0) +
                           place % swarm->capacity;
        for (int channel = 0; channel < swarm->channels.count && !wk_marked(block->dead, index); channel++) {
            to[channel * block->pitch] = wk_array(block, channel)[index];
        }
    }
}
