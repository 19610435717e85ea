/* Gives new particles their places in the swarm. */
#include "particles/stages.h"

#define SHARED_BIRTHS 512 /* fewer are not worth waking a thread for */
#define LARGEST_LITTER 128

static void bear_litter(const void *argument, int item, void *scratch)
{
    (void)scratch;
    const wk_nursery *nursery = argument;
    const wk_bearing *job = &nursery->bearing;
    const wk_placed_litter *placed = &nursery->litters[item];
    const wk_frame still = placed_emitter(job->take, job->system, job->tick->to, nursery->brood->pose.frame);
    const wk_moment moment = emitter_moment(job->take->scene, job->system, 0, 0);
    for (cradle at = placed->first; at.index < placed->first.index + placed->count; at.index++, at.rank++, at.id++) {
        bear(job, &placed->litter, at, job->fixed != NULL && !job->take->sweeping ? &still : NULL, moment);
    }
}

static void bear_all(const void *job, int item, void *scratch)
{
    for (; item < ((const wk_nursery *)job)->count; item++) {
        bear_litter(job, item, scratch);
    }
}

void wk_open_nursery(wk_nursery *nursery, wk_particles *particles, int system)
{
    nursery->particles = particles;
    nursery->system = wk_system_at(particles->take->scene, system);
    nursery->brood = &particles->broods[system];
    const int parent = nursery->system->parent.index;
    nursery->bearing = (wk_bearing){.take = particles->take,
                                    .tick = &particles->tick,
                                    .system = nursery->system,
                                    .swarm = &nursery->brood->swarm,
                                    .parents = &particles->broods[parent >= 0 ? parent : system].swarm,
                                    .fixed = nursery->brood->fixed ? &nursery->brood->pose : NULL,
                                    .share = nursery->brood->share};
    nursery->count = 0;
    nursery->births = 0;
}

void wk_close_nursery(wk_nursery *nursery)
{
    if (nursery->births >= SHARED_BIRTHS) {
        wk_run(nursery->particles->machine, bear_litter, nursery, nursery->count);
    } else if (nursery->count > 0) {
        wk_run(nursery->particles->machine, bear_all, nursery, 1);
    }
    nursery->count = 0;
    nursery->births = 0;
}

static void refuse(wk_nursery *nursery, double births)
{
    wk_particles *particles = nursery->particles;
    particles->dropped = (int64_t)fmin((double)particles->dropped + births, 9e18);
    if (particles->most == 0) {
        particles->starved = 1 + (int)(nursery->brood - particles->broods);
    }
}

/* Births that could never fit are refused before the memory is filled with them. */
static int64_t births_allowed(wk_nursery *nursery, double wanted)
{
    const wk_particles *particles = nursery->particles;
    const wk_swarm *swarm = &nursery->brood->swarm;
    double room = WK_MOST_PARTICLES - (double)swarm->count;
    if (particles->most > 0) {
        room = wk_clamp((double)(particles->most - particles->alive), 0, room);
    } else if (wanted > WK_LARGEST_BLOCK) {
        double unheld = fmax(wanted + (double)swarm->count - (double)wk_room_of(swarm), 0);
        bool fits = wanted <= room && wk_budget_allows(&particles->machine->budget,
                                                       (size_t)unheld * swarm->channels.count * sizeof(float));
        room = fits ? room : 0;
    }
    if (wanted > room) {
        refuse(nursery, wanted - room);
    }
    return (int64_t)wk_clamp(wanted, 0, room);
}

static void deliver(wk_nursery *nursery, wk_delivery *job, int64_t count)
{
    if (!wk_deliver(nursery->particles, &nursery->brood->swarm, job, count)) {
        refuse(nursery, (double)count);
    }
}

void wk_order_litters(wk_nursery *nursery, int first_parent, int parent_count)
{
    wk_particles *particles = nursery->particles;
    wk_delivery job = {.bearing = nursery->bearing, .first_parent = first_parent, .parent_count = parent_count};
    const double count = wk_count_litters(particles, &job);
    if (count < 0) {
        refuse(nursery, 0);
        return;
    }
    particles->alive -= job.bearing.parents == job.bearing.swarm ? (int64_t)count : 0;
    deliver(nursery, &job, particles->starved == 0 ? births_allowed(nursery, count) : 0);
}

void wk_order_births(wk_nursery *nursery, const wk_litter *litter, double count)
{
    wk_particles *particles = nursery->particles;
    wk_swarm *swarm = &nursery->brood->swarm;
    const int64_t allowed = particles->starved == 0 ? births_allowed(nursery, count) : 0;
    if (particles->machine->remote != NULL) {
        deliver(nursery, &(wk_delivery){.bearing = nursery->bearing, .litter = *litter}, allowed);
        return;
    }
    for (int64_t rank = 0; rank < allowed;) {
        wk_block *block = wk_open_block(swarm, &particles->machine->budget);
        if (block == NULL) {
            refuse(nursery, (double)(allowed - rank));
            return;
        }
        wk_placed_litter *next = &nursery->litters[nursery->count++];
        next->litter = *litter;
        next->first = (cradle){block, block->count, rank, swarm->next_id};
        next->count = wk_min(swarm->capacity - block->count,
                             allowed - rank < LARGEST_LITTER ? (int)(allowed - rank) : LARGEST_LITTER);
        block->count += next->count;
        swarm->count += next->count;
        swarm->next_id += (uint64_t)next->count;
        particles->alive += next->count;
        nursery->births += next->count;
        rank += next->count;
        if (nursery->count == WK_NURSERY_LITTERS) {
            wk_close_nursery(nursery);
        }
    }
}
