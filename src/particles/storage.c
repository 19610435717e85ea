#include "particles/storage.h"

#include "base/maths.h"

#include <string.h>

void wk_storage_start(wk_particle_storage *storage, double expected)
{
    storage->capacity =
        (int)wk_clamp(ceil(expected / WK_WIDEST_VECTOR), 1, WK_LARGEST_BLOCK / (double)WK_WIDEST_VECTOR) *
        WK_WIDEST_VECTOR;
    /* Blocks are joined only when two fit in one, so a system with many may need twice its number. */
    storage->first_blocks =
        expected <= WK_LARGEST_BLOCK || isinf(expected) ? 1 : (int)fmin(2 * expected / WK_LARGEST_BLOCK + 2, 1000);
}

void wk_storage_free(wk_particle_storage *storage, wk_budget *budget)
{
    for (int index = 0; index < storage->slab_count; index++) {
        wk_release(budget, (wk_buffer *)storage->slabs.data + index);
    }
    WK_RELEASE_ALL(budget, &storage->slabs, &storage->list, &storage->packed[0], &storage->packed[1]);
}

/* The first slab is to hold all that are expected, and each later one adds a quarter, until slabs are huge pages. */
static bool add_slab(wk_particle_storage *storage, wk_budget *budget)
{
    const size_t bytes = wk_block_bytes(storage);
    const size_t wanted = (size_t)(storage->made > 0 ? storage->made / 4 + 1 : storage->first_blocks) * bytes;
    wk_buffer slab = {0};
    if (!wk_reserve(budget, &slab, wanted < WK_HUGE_PAGE / 2 ? wanted : WK_HUGE_PAGE)) {
        return false;
    }
    const size_t blocks = slab.size / bytes;
    if (!wk_grow(budget, &storage->slabs, ((size_t)storage->slab_count + 1) * sizeof slab) ||
        !wk_grow(budget, &storage->list, ((size_t)storage->made + blocks) * sizeof(wk_block *))) {
        wk_release(budget, &slab);
        return false;
    }
    ((wk_buffer *)storage->slabs.data)[storage->slab_count++] = slab;
    memset(slab.data, 0, slab.size);
    for (size_t index = blocks; index-- > 0;) {
        wk_block *block = (wk_block *)((char *)slab.data + index * bytes);
        block->pitch = wk_pitch_of(storage);
        block->next_free = storage->free;
        storage->free = block;
    }
    storage->made += (int64_t)blocks;
    return true;
}

wk_block *wk_new_block(wk_particle_storage *storage, wk_budget *budget)
{
    if (storage->free == NULL && !add_slab(storage, budget)) {
        return NULL;
    }
    wk_block *block = storage->free;
    storage->free = block->next_free;
    ((wk_block **)storage->list.data)[storage->block_count++] = block;
    return block;
}

static void move_run(wk_block *to, int place, wk_block *from, int start, int count, int channels)
{
    for (int channel = 0; channel < channels && count > 0; channel++) {
        memmove(wk_array(to, channel) + place, wk_array(from, channel) + start, (size_t)count * sizeof(float));
    }
}

void wk_compact_block(wk_block *block, int channels)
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

void wk_merge_blocks(wk_particle_storage *storage)
{
    wk_block **blocks = storage->list.data;
    int kept = 0;
    storage->count = 0;
    for (int index = 0; index < storage->block_count; index++) {
        wk_block *block = blocks[index];
        wk_block *last = kept > 0 ? blocks[kept - 1] : NULL;
        storage->count += block->count;
        if (last != NULL && last->count + block->count <= storage->capacity) {
            move_run(last, last->count, block, 0, block->count, storage->channels.count);
            last->count += block->count;
            block->count = 0;
        }
        if (block->count > 0) {
            blocks[kept++] = block;
        } else {
            block->next_free = storage->free;
            storage->free = block;
        }
    }
    storage->block_count = kept;
}

void wk_empty_storage(wk_particle_storage *storage)
{
    storage->block_count = storage->blocks == NULL ? storage->block_count : 0;
    for (int index = 0; index < storage->block_count; index++) {
        wk_block_at(storage, index)->count = 0;
    }
    wk_merge_blocks(storage);
    storage->next_id = 0;
    storage->old_blocks = storage->old_count = 0;
    storage->epoch = 0;
    storage->clock = 0;
}

void wk_number_blocks(const wk_particle_storage *storage)
{
    int64_t first = 0;
    for (int index = 0; index < storage->block_count && storage->blocks == NULL; index++) {
        wk_block_at(storage, index)->first = first;
        first += wk_block_at(storage, index)->count;
    }
}
