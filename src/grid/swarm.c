#include "grid/swarm.h"

#include "base/maths.h"

#include <string.h>

void wk_swarm_start(wk_swarm *swarm, double expected)
{
    swarm->capacity = (int)wk_clamp(ceil(expected / WK_WIDEST_VECTOR), 1, WK_LARGEST_BLOCK / (double)WK_WIDEST_VECTOR) *
                      WK_WIDEST_VECTOR;
    /* Blocks are joined only when two fit in one, so a swarm with many may need twice its number. */
    swarm->first_blocks =
        expected <= WK_LARGEST_BLOCK || isinf(expected) ? 1 : (int)fmin(2 * expected / WK_LARGEST_BLOCK + 2, 1000);
}

void wk_swarm_free(wk_swarm *swarm, wk_budget *budget)
{
    for (int index = 0; index < swarm->slab_count; index++) {
        wk_release(budget, (wk_buffer *)swarm->slabs.data + index);
    }
    WK_RELEASE_ALL(budget, &swarm->slabs, &swarm->list, &swarm->packed[0], &swarm->packed[1]);
}

/* The first slab is to hold all that are expected, and each later one adds a quarter, until slabs are huge pages. */
static bool add_slab(wk_swarm *swarm, wk_budget *budget)
{
    const size_t bytes = wk_block_bytes(swarm);
    const size_t wanted = (size_t)(swarm->made > 0 ? swarm->made / 4 + 1 : swarm->first_blocks) * bytes;
    wk_buffer slab = {0};
    if (!wk_reserve(budget, &slab, wanted < WK_HUGE_PAGE / 2 ? wanted : WK_HUGE_PAGE)) {
        return false;
    }
    const size_t blocks = slab.size / bytes;
    if (!wk_grow(budget, &swarm->slabs, ((size_t)swarm->slab_count + 1) * sizeof slab) ||
        !wk_grow(budget, &swarm->list, ((size_t)swarm->made + blocks) * sizeof(wk_block *))) {
        wk_release(budget, &slab);
        return false;
    }
    ((wk_buffer *)swarm->slabs.data)[swarm->slab_count++] = slab;
    memset(slab.data, 0, slab.size);
    for (size_t index = blocks; index-- > 0;) {
        wk_block *block = (wk_block *)((char *)slab.data + index * bytes);
        block->pitch = wk_pitch_of(swarm);
        block->next_free = swarm->free;
        swarm->free = block;
    }
    swarm->made += (int64_t)blocks;
    return true;
}

wk_block *wk_open_block(wk_swarm *swarm, wk_budget *budget)
{
    if (swarm->block_count > 0 && wk_block_at(swarm, swarm->block_count - 1)->count < swarm->capacity) {
        return wk_block_at(swarm, swarm->block_count - 1);
    }
    return wk_new_block(swarm, budget);
}

wk_block *wk_new_block(wk_swarm *swarm, wk_budget *budget)
{
    if (swarm->free == NULL && !add_slab(swarm, budget)) {
        return NULL;
    }
    wk_block *block = swarm->free;
    swarm->free = block->next_free;
    ((wk_block **)swarm->list.data)[swarm->block_count++] = block;
    return block;
}

static void move_run(wk_block *to, int place, wk_block *from, int start, int count, int channels)
{
    for (int channel = 0; channel < channels && count > 0; channel++) {
        memmove(wk_array(to, channel) + place, wk_array(from, channel) + start, (size_t)count * sizeof(float));
    }
}

void wk_bury(wk_block *block, int channels)
{
    if (block->hit_count > 0) {
        block->hit_count = 0;
        memset(block->hit, 0, sizeof block->hit);
    }
    int kept = 0;
    int start = 0; /* of the run of living particles that has yet to move */
    for (int word = 0; block->dead_count > 0; word++) {
        for (; block->dead[word] != 0; block->dead[word] &= block->dead[word] - 1, block->dead_count--) {
            const int dead = 64 * word + __builtin_ctzll(block->dead[word]);
            move_run(block, kept, block, start, kept < start ? dead - start : 0, channels);
            kept += dead - start;
            start = dead + 1;
        }
    }
    move_run(block, kept, block, start, kept < start ? block->count - start : 0, channels);
    block->count -= start - kept;
}

void wk_tidy(wk_swarm *swarm)
{
    wk_block **blocks = swarm->list.data;
    int kept = 0;
    swarm->count = 0;
    for (int index = 0; index < swarm->block_count; index++) {
        wk_block *block = blocks[index];
        wk_block *last = kept > 0 ? blocks[kept - 1] : NULL;
        swarm->count += block->count;
        if (last != NULL && last->count + block->count <= swarm->capacity) {
            move_run(last, last->count, block, 0, block->count, swarm->channels.count);
            last->count += block->count;
            block->count = 0;
        }
        if (block->count > 0) {
            blocks[kept++] = block;
        } else {
            block->next_free = swarm->free;
            swarm->free = block;
        }
    }
    swarm->block_count = kept;
}

void wk_number_blocks(const wk_swarm *swarm)
{
    int64_t first = 0;
    for (int index = 0; index < swarm->block_count && swarm->blocks == NULL; index++) {
        wk_block_at(swarm, index)->first = first;
        first += wk_block_at(swarm, index)->count;
    }
}
