/* Particles on the CPU: a list of blocks, each of which closes its own gaps. */
#include "particles/birth/children.h"
#include "particles/stages.h"

#define LARGEST_BATCH 128

static void add_births(wk_birth_queue *queue, const wk_birth_batch *batch, double count)
{
    wk_particles *particles = queue->particles;
    wk_particle_storage *storage = &queue->system_state->storage;
    const int64_t allowed = wk_births_allowed(queue, count);
    for (int64_t rank = 0; rank < allowed;) {
        wk_block *last = storage->block_count > 0 ? wk_block_at(storage, storage->block_count - 1) : NULL;
        wk_block *block =
            last != NULL && last->count < storage->capacity ? last : wk_new_block(storage, &particles->machine->budget);
        if (block == NULL) {
            wk_refuse_births(queue, (double)(allowed - rank));
            return;
        }
        wk_placed_batch *next = &queue->batches[queue->count++];
        next->batch = *batch;
        next->first = (birth_slot){block, block->count, rank, storage->next_id};
        next->count = wk_min(storage->capacity - block->count,
                             allowed - rank < LARGEST_BATCH ? (int)(allowed - rank) : LARGEST_BATCH);
        block->count += next->count;
        storage->count += next->count;
        storage->next_id += (uint64_t)next->count;
        particles->alive += next->count;
        queue->births += next->count;
        rank += next->count;
        if (queue->count == WK_QUEUED_BATCHES) {
            wk_flush_births(queue);
        }
    }
}

static void replace_dead(wk_birth_queue *queue, bool first_round)
{
    wk_particle_storage *storage = &queue->system_state->storage;
    const int first_block = first_round ? 0 : storage->old_blocks - 1;
    int index = first_round ? 0 : storage->old_count;
    storage->old_blocks = storage->block_count;
    storage->old_count = storage->block_count > 0 ? wk_block_at(storage, storage->block_count - 1)->count : 0;
    for (int which = first_block; which < storage->old_blocks; which++, index = 0) {
        wk_block *block = wk_block_at(storage, which);
        for (const int end = which + 1 < storage->old_blocks ? block->count : storage->old_count;
             index < end && block->dead_count > 0; index++) {
            wk_birth_batch batch;
            queue->particles->alive -= wk_marked(block->dead, index) ? 1 : 0;
            if (reborn_batch(&queue->emission, block, index, &batch) > 0) {
                add_births(queue, &batch, 1);
            }
        }
    }
}

static void add_children(wk_birth_queue *queue)
{
    const int at = queue->system->parent.at;
    const wk_particle_storage *parents = queue->emission.parents;
    for (int which = 0; which < parents->block_count; which++) {
        wk_block *block = wk_block_at(parents, which);
        const bool any = at == WK_ALONG_TRAIL || (at == WK_AT_DEATH ? block->dead_count : block->hit_count) > 0;
        for (int index = 0; index < block->count && any; index++) {
            wk_birth_batch batch;
            const double count = child_batch(&queue->emission, which, index, &batch);
            if (count > 0) {
                add_births(queue, &batch, count);
            }
        }
    }
}

static void retrace(wk_particles *particles, const wk_retrace_args *args)
{
    wk_number_blocks(args->storage);
    WK_RUN(particles->machine, retrace_blocks, args, args->storage->block_count - args->first_block);
}

static void move(wk_particles *particles, const wk_motion_args *plan)
{
    const int blocks = plan->storage->block_count - (plan->only_newborn ? plan->storage->old_blocks - 1 : 0);
    WK_RUN(particles->machine, move_particles, plan, plan->storage_count == 1 ? blocks : 1);
}

static void compact_block(const void *args, int item, void *scratch)
{
    (void)scratch;
    const wk_particle_storage *storage = args;
    wk_compact_block(wk_block_at(storage, item), storage->channels.count);
}

static bool compact(wk_particles *particles, wk_particle_storage *storage)
{
    wk_run(particles->machine, compact_block, storage, storage->channels.end != 0 ? storage->block_count : 0);
    wk_merge_blocks(storage);
    return true;
}

const wk_particle_backend wk_cpu_particles = {add_births, replace_dead, add_children, retrace, move, compact};
