/* The step's births, hits and deaths, for the host. */
#include "particles/stages.h"

#define FEWEST_EVENTS 32

static void add_event(wk_particles *particles, wick_event event, wick_event_kind kind, double time, passage state)
{
    /* Room for twice as many, so that a step that is busier than any before need not allocate. */
    const size_t needed = ((size_t)particles->event_count + 1) * sizeof event;
    if (needed > particles->events.size &&
        !wk_grow(&particles->machine->budget, &particles->events, 2 * needed + FEWEST_EVENTS * sizeof event)) {
        particles->starved = particles->most == 0 ? 1 + event.system : 0;
        return;
    }
    event.kind = kind;
    event.time = time;
    wk_put3(event.position, 1, state.position);
    wk_put3(event.velocity, 1, state.velocity);
    ((wick_event *)particles->events.data)[particles->event_count++] = event;
}

static void list_events_of(wk_particles *particles, int system, wk_block *block, int index, bool newborn)
{
    const wk_swarm *swarm = &particles->broods[system].swarm;
    const wk_history history = wk_history_of(&particles->tick, swarm, block, index);
    const wick_event event = {.system = system, .id = wk_whole_id(swarm, history.id)};
    if (newborn) {
        add_event(particles, event, WICK_BIRTH, history.times[0], history.ends[0]);
    }
    if (wk_marked(block->hit, index)) {
        const int hit = swarm->channels.hit;
        wick_event with_normal = event;
        wk_put3(with_normal.normal, 1, wk_triple_at(block, hit + WK_HIT_NORMAL, index));
        add_event(particles, with_normal, WICK_HIT,
                  wk_clamp(history.birth + (double)wk_array(block, hit + WK_HIT_AGE)[index], history.times[0],
                           history.times[1]),
                  (passage){wk_triple_at(block, hit + WK_HIT_POSITION, index),
                            wk_triple_at(block, hit + WK_HIT_VELOCITY, index)});
    }
    if (wk_marked(block->dead, index)) {
        add_event(particles, event, WICK_DEATH, history.times[1], history.ends[1]);
    }
}

void wk_list_events(wk_particles *particles, int system)
{
    const wk_brood *brood = &particles->broods[system];
    wk_note_host_work(particles->machine, WICK_LISTING_EVENTS);
    wk_fetch_swarm(particles->machine, &brood->swarm);
    int64_t old = brood->swarm.count - (int64_t)(brood->swarm.next_id - brood->first_id);
    for (int which = 0; which < brood->swarm.block_count; which++) {
        wk_block *block = wk_block_at(&brood->swarm, which);
        const bool any = block->dead_count + block->hit_count > 0 || old < block->count;
        for (int index = 0; index < block->count && any; index++) {
            if (index >= old || wk_marked(block->dead, index) || wk_marked(block->hit, index)) {
                list_events_of(particles, system, block, index, index >= old);
            }
        }
        old -= block->count;
    }
}
