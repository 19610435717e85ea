#include "particles/particles.h"

#include <string.h>

static bool append(wk_budget *budget, wk_particle_storage *to, const wk_particle_storage *from, int64_t skipped)
{
    for (int which = 0; which < from->block_count; which++) {
        wk_block *source = wk_block_at(from, which);
        const int first = (int)wk_clamp((double)skipped, 0, source->count);
        skipped -= first;
        for (int done = first; done < source->count; done += to->capacity) {
            wk_block *block = wk_new_block(to, budget);
            if (block == NULL) {
                return false;
            }
            block->count = wk_min(source->count - done, to->capacity);
            for (int channel = 0; channel < to->channels.count; channel++) {
                memcpy(wk_array(block, channel), wk_array(source, channel) + done,
                       (size_t)block->count * sizeof(float));
            }
            for (int index = 0; index < block->count; index++) {
                wk_array(block, WK_BIRTH)[index] += to->clock - from->clock;
            }
        }
    }
    wk_merge_blocks(to);
    return true;
}

static bool take_from_host(wk_machine *machine, wk_particle_storage *storage, const wk_particle_storage *from)
{
    if (!machine->backend->shares_memory) {
        return wk_send_storage(machine, storage, from);
    }
    for (int index = 0; index < storage->block_count; index++) {
        wk_block_at(storage, index)->count = 0;
    }
    wk_merge_blocks(storage);
    return append(&machine->budget, storage, from, 0);
}

bool wk_replace_oldest(wk_machine *machine, wk_particle_storage *storage, int64_t count,
                       const wk_particle_storage *other)
{
    wk_particle_storage staged = {
        .capacity = storage->capacity, .clock = storage->clock, .channels = storage->channels, .first_blocks = 1};
    wk_fetch_storage(machine, storage);
    const bool replaced = (other == NULL || append(&machine->budget, &staged, other, 0)) &&
                          append(&machine->budget, &staged, storage, count) &&
                          take_from_host(machine, storage, &staged);
    wk_storage_free(&staged, &machine->budget);
    return replaced;
}
