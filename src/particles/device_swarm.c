/* A swarm on a device: its blocks lie side by side, and every one but the last is full, so the host needs to know only
 * how many particles there are. Burial copies the living to a second buffer. */
#include "particles/stages.h"

#include <string.h>

#define MOST_TRAVELLING_ITEMS 8192

static void head_blocks(const wk_machine *machine, wk_swarm *swarm, int64_t count, int64_t old_count)
{
    swarm->count = count;
    swarm->block_count = (int)((count + swarm->capacity - 1) / swarm->capacity);
    const wk_packing job = {.swarm = swarm, .old_count = (int)old_count};
    WK_RUN(machine, head_blocks, &job, wk_batches(swarm->block_count - job.old_count / swarm->capacity));
}

static bool make_room(wk_machine *machine, wk_swarm *swarm, int64_t count)
{
    const size_t bytes = wk_block_bytes(swarm);
    const size_t blocks = (size_t)((count + swarm->capacity - 1) / swarm->capacity);
    const bool made = wk_enlarge(machine, &swarm->packed[0], blocks * bytes, (size_t)swarm->block_count * bytes) &&
                      wk_reserve(&machine->budget, &swarm->packed[1], blocks * bytes);
    swarm->blocks = swarm->packed[0].data;
    swarm->made = wk_max((int)swarm->made, (int)blocks);
    return made;
}

bool wk_deliver(wk_particles *particles, wk_swarm *swarm, wk_delivery *job, int64_t count)
{
    if (count == 0) {
        return true;
    }
    if (!make_room(particles->machine, swarm, swarm->count + count)) {
        return false;
    }
    job->place = (int)swarm->count;
    job->count = (int)count;
    job->id = swarm->next_id;
    head_blocks(particles->machine, swarm, swarm->count + count, swarm->count);
    WK_RUN(particles->machine, deliver, job, wk_batches(job->count));
    swarm->next_id += (uint64_t)count;
    particles->alive += count;
    return true;
}

double wk_count_litters(wk_particles *particles, wk_delivery *job)
{
    wk_machine *machine = particles->machine;
    if (job->parent_count == 0) {
        return 0;
    }
    if (!wk_reserve(&machine->budget, &particles->places, ((size_t)job->parent_count + 1) * sizeof(double))) {
        return -1;
    }
    job->before = particles->places.data;
    WK_RUN(machine, count_litters, job, wk_batches(job->parent_count));
    return wk_add_up(machine, job->before, job->parent_count) ? wk_fetched(machine, job->before + job->parent_count)
                                                              : -1;
}

void wk_move_on_device(wk_particles *particles, wk_stride stride)
{
    wk_machine *machine = particles->machine;
    const wk_swarm *swarm = *stride.swarms;
    stride.first = stride.only_newborn ? swarm->old_count : 0;
    if (stride.ballistic && !stride.only_newborn && swarm->count > 0 &&
        wk_reserve(&machine->budget, &particles->places, (wk_room_of(swarm) + 1) * sizeof(int32_t))) {
        stride.odd = wk_zero(machine, particles->places.data, sizeof(int32_t));
        WK_RUN(machine, stream_particles, &stride, swarm->block_count);
    }
    const int items = ((int)swarm->count - stride.first + WK_DEVICE_CREW - 1) / WK_DEVICE_CREW;
    WK_RUN(machine, travel_particles, &stride, wk_min(items, MOST_TRAVELLING_ITEMS));
}

bool wk_bury_on_device(wk_particles *particles, wk_swarm *swarm)
{
    wk_machine *machine = particles->machine;
    if (swarm->count == 0) {
        return true;
    }
    if (!wk_reserve(&machine->budget, &particles->places, ((size_t)swarm->block_count + 1) * sizeof(double))) {
        return false;
    }
    const wk_packing job = {.swarm = swarm, .before = particles->places.data, .to = swarm->packed[1].data};
    WK_RUN(machine, count_living, &job, wk_batches(swarm->block_count));
    if (!wk_add_up(machine, job.before, swarm->block_count)) {
        return false;
    }
    const int64_t living = (int64_t)wk_fetched(machine, job.before + swarm->block_count);
    if (living < swarm->count) {
        WK_RUN(machine, copy_living, &job, swarm->block_count);
        const wk_buffer old = swarm->packed[0];
        swarm->packed[0] = swarm->packed[1];
        swarm->packed[1] = old;
        swarm->blocks = swarm->packed[0].data;
    }
    head_blocks(machine, swarm, living, 0);
    return true;
}

void wk_fetch_swarm(const wk_machine *machine, const wk_swarm *swarm)
{
    wk_fetch(machine, swarm->blocks, (size_t)swarm->block_count * wk_block_bytes(swarm));
}

bool wk_send_swarm(wk_machine *machine, wk_swarm *swarm, const wk_swarm *from)
{
    swarm->block_count = 0;
    if (!make_room(machine, swarm, from->count)) {
        return false;
    }
    int place = 0;
    for (int which = 0; which < from->block_count; which++) {
        wk_block *block = wk_block_at(from, which);
        for (int index = 0, run = 0; index < block->count; index += run, place += run) {
            float *to = wk_block_at(swarm, place / swarm->capacity)->data + place % swarm->capacity;
            run = wk_min(block->count - index, swarm->capacity - place % swarm->capacity);
            for (int channel = 0; channel < swarm->channels.count; channel++) {
                memcpy(to + (ptrdiff_t)channel * block->pitch, wk_array(block, channel) + index,
                       (size_t)run * sizeof(float));
            }
        }
    }
    wk_send(machine, swarm->blocks, (size_t)((place + swarm->capacity - 1) / swarm->capacity) * wk_block_bytes(swarm));
    head_blocks(machine, swarm, place, 0);
    return true;
}
