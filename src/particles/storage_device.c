/* Particles on a device: their blocks lie side by side, and every one but the last is full, so the host needs to know
 * only how many particles there are. Compaction copies the living to a second buffer. */
#include "particles/stages.h"

#include <string.h>

/* Few of the particles take the long way, and an item with none of them costs time too. */
#define ENOUGH_ITEMS 8192
#define MOST_TURNS 16 /* of a work-group's threads */

static void write_block_headers(const wk_machine *machine, wk_particle_storage *storage, int64_t count,
                                int64_t old_count)
{
    storage->count = count;
    storage->block_count = (int)((count + storage->capacity - 1) / storage->capacity);
    const wk_compaction_args args = {.storage = storage, .old_count = (int)old_count};
    WK_RUN(machine, write_block_headers, &args, wk_batches(storage->block_count - args.old_count / storage->capacity));
}

static bool make_room(wk_machine *machine, wk_particle_storage *storage, int64_t count)
{
    const size_t bytes = wk_block_bytes(storage);
    const size_t blocks = (size_t)((count + storage->capacity - 1) / storage->capacity);
    const bool made = wk_enlarge(machine, &storage->packed[0], blocks * bytes, (size_t)storage->block_count * bytes) &&
                      wk_reserve(&machine->budget, &storage->packed[1], blocks * bytes);
    storage->blocks = storage->packed[0].data;
    storage->made = wk_max((int)storage->made, (int)blocks);
    return made;
}

static void spawn(wk_birth_queue *queue, wk_spawn_args *args, double wanted)
{
    wk_particles *particles = queue->particles;
    wk_particle_storage *storage = &queue->system_state->storage;
    const int64_t count = wk_births_allowed(queue, wanted);
    if (count == 0) {
        return;
    }
    if (!make_room(particles->machine, storage, storage->count + count)) {
        wk_refuse_births(queue, (double)count);
        return;
    }
    args->place = (int)storage->count;
    args->count = (int)count;
    args->id = storage->next_id;
    args->emission.start = wk_start_of_emitter(&args->emission);
    write_block_headers(particles->machine, storage, storage->count + count, storage->count);
    const bool plain =
        !args->emission.moves && args->emission.system->body.shape.mesh == NULL && storage->channels.tangents == 0;
    wk_launch(particles->machine, plain ? WK_KERNEL_spawn_plain : WK_KERNEL_spawn, args, wk_batches(args->count));
    storage->next_id += (uint64_t)count;
    particles->alive += count;
}

static void add_births(wk_birth_queue *queue, const wk_birth_batch *batch, double count)
{
    spawn(queue, &(wk_spawn_args){.emission = queue->emission, .batch = *batch}, count);
}

/* Those of a run of parents, which for rebirths die to make room for them. */
static void spawn_from_parents(wk_birth_queue *queue, int first_parent, int parent_count)
{
    wk_particles *particles = queue->particles;
    wk_machine *machine = particles->machine;
    wk_spawn_args args = {.emission = queue->emission, .first_parent = first_parent, .parent_count = parent_count};
    if (parent_count == 0) {
        return;
    }
    if (!wk_reserve(&machine->budget, &particles->places, ((size_t)parent_count + 1) * sizeof(int64_t))) {
        wk_refuse_births(queue, 0);
        return;
    }
    args.before = particles->places.data;
    WK_RUN(machine, count_children, &args, wk_batches(parent_count));
    if (!wk_prefix_sum(machine, args.before, parent_count)) {
        wk_refuse_births(queue, 0);
        return;
    }
    const int64_t count = wk_fetched(machine, args.before + parent_count);
    particles->alive -= args.emission.parents == args.emission.storage ? count : 0;
    spawn(queue, &args, (double)count);
}

static void replace_dead(wk_birth_queue *queue, bool first_round)
{
    wk_particle_storage *storage = &queue->system_state->storage;
    const int first = first_round ? 0 : storage->old_count;
    storage->old_count = (int)storage->count;
    spawn_from_parents(queue, first, storage->old_count - first);
}

static void add_children(wk_birth_queue *queue)
{
    spawn_from_parents(queue, 0, (int)queue->emission.parents->count);
}

static bool flies_freely(const wk_motion_args *plan)
{
    return !wk_meets_solids(plan->system) && plan->emitter_segments == 0 && plan->storage->channels.tangents == 0 &&
           !plan->system->directed;
}

static void retrace(wk_particles *particles, const wk_retrace_args *args)
{
    wk_launch(particles->machine,
              flies_freely(&args->plan) ? WK_KERNEL_retrace_free_parents : WK_KERNEL_retrace_parents, args,
              wk_batches((int)(args->storage->count - args->old_count)));
}

static void move(wk_particles *particles, const wk_motion_args *planned)
{
    wk_motion_args plan = *planned;
    wk_machine *machine = particles->machine;
    const wk_particle_storage *storage = plan.storage;
    plan.first = plan.only_newborn ? storage->old_count : 0;
    if (plan.ballistic && !plan.only_newborn && storage->count > 0 &&
        wk_reserve(&machine->budget, &particles->places, (wk_room_of(storage) + 1) * sizeof(int32_t))) {
        plan.slow = wk_zero(machine, particles->places.data, sizeof(int32_t));
        WK_RUN(machine, stream_particles, &plan, storage->block_count);
    }
    const int items = ((int)storage->count - plan.first + WK_MOST_THREADS_IN_GROUP - 1) / WK_MOST_THREADS_IN_GROUP;
    plan.items = plan.slow != NULL ? wk_max(wk_min(items, ENOUGH_ITEMS), items / MOST_TURNS) : items;
    wk_launch(machine, flies_freely(&plan) ? WK_KERNEL_integrate_free_particles : WK_KERNEL_integrate_particles, &plan,
              plan.items);
}

static bool compact(wk_particles *particles, wk_particle_storage *storage)
{
    wk_machine *machine = particles->machine;
    if (storage->count == 0) {
        return true;
    }
    if (!wk_reserve(&machine->budget, &particles->places, ((size_t)storage->block_count + 1) * sizeof(int64_t))) {
        return false;
    }
    const wk_compaction_args args = {
        .storage = storage, .before = particles->places.data, .to = storage->packed[1].data};
    WK_RUN(machine, count_living, &args, wk_batches(storage->block_count));
    if (!wk_prefix_sum(machine, args.before, storage->block_count)) {
        return false;
    }
    const int64_t living = wk_fetched(machine, args.before + storage->block_count);
    if (living < storage->count) {
        WK_RUN(machine, copy_living, &args, storage->block_count);
        const wk_buffer old = storage->packed[0];
        storage->packed[0] = storage->packed[1];
        storage->packed[1] = old;
        storage->blocks = storage->packed[0].data;
    }
    write_block_headers(machine, storage, living, 0);
    return true;
}

const wk_particle_backend wk_device_particles = {add_births, replace_dead, add_children, retrace, move, compact};

void wk_fetch_storage(const wk_machine *machine, const wk_particle_storage *storage)
{
    wk_fetch(machine, storage->blocks, (size_t)storage->block_count * wk_block_bytes(storage));
}

bool wk_send_storage(wk_machine *machine, wk_particle_storage *storage, const wk_particle_storage *from)
{
    storage->block_count = 0;
    if (!make_room(machine, storage, from->count)) {
        return false;
    }
    int place = 0;
    for (int which = 0; which < from->block_count; which++) {
        wk_block *block = wk_block_at(from, which);
        for (int index = 0, run = 0; index < block->count; index += run, place += run) {
            float *to = wk_array(wk_block_at(storage, place / storage->capacity), 0) + place % storage->capacity;
            run = wk_min(block->count - index, storage->capacity - place % storage->capacity);
            for (int channel = 0; channel < storage->channels.count; channel++) {
                memcpy(to + (ptrdiff_t)channel * block->pitch, wk_array(block, channel) + index,
                       (size_t)run * sizeof(float));
            }
        }
    }
    wk_send(machine, storage->blocks,
            (size_t)((place + storage->capacity - 1) / storage->capacity) * wk_block_bytes(storage));
    write_block_headers(machine, storage, place, 0);
    return true;
}
