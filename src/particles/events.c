/* The step's births, hits and deaths, for the host. */
#include "particles/stages.h"

#include "geometry/axes.h"

#define FEWEST_EVENTS 32

static void add_event(wk_particles *particles, wick_event event, wick_event_kind kind, double time, kinematics state)
{
    /* Room for twice as many, so that a step that is busier than any before need not allocate. */
    const size_t needed = ((size_t)particles->event_count + 1) * sizeof event;
    if (needed > particles->events.size &&
        !wk_grow(&particles->machine->budget, &particles->events, 2 * needed + FEWEST_EVENTS * sizeof event)) {
        particles->failed_system = particles->most == 0 ? 1 + event.system : 0;
        return;
    }
    event.kind = kind;
    event.time = time;
    wk_to_floats(wk_along(particles->instance->origin, vector_of(state.position), 1), event.position);
    wk_put3(event.velocity, 1, state.velocity);
    wk_to_game_axes(particles->machine->axes, event.position);
    wk_to_game_axes(particles->machine->axes, event.velocity);
    wk_to_game_axes(particles->machine->axes, event.normal);
    ((wick_event *)particles->events.data)[particles->event_count++] = event;
}

/* What Vega's terms and a local space add to a particle's velocity at one end of its history. */
static real3 added_velocity(const wk_particles *particles, int which, wk_block *block, int index,
                            const wk_history *history, int end)
{
    const wk_system *system = wk_system_at(particles->instance->scene, which);
    const wk_channels *has = &particles->system_states[which].storage.channels;
    const wk_moment moment = wk_life_moment(history, history->times[end]);
    real3 sum = real3_of(wk_triple(&system->velocity, &moment));
    sum.z *= has->profile != 0 ? wk_array(block, has->profile)[index] : 1;
    sum = along3(sum, in_unit_ball(history->seed, WK_FOR_RANDOM_VELOCITY),
                 (float)wk_number(&system->random_velocity, &moment));
    if (has->outward != 0) {
        sum = along3(sum, wk_triple_at(block, has->outward, index),
                     (float)wk_number(&system->spherical_velocity, &moment));
    }
    if (system->space == WK_LOCAL_SPACE) {
        const double time = end == 0 ? moment.time + WK_SAME_TIME : moment.time - 2 * VELOCITY_SECONDS;
        const wk_frame first = wk_emitter_frame(particles->instance, system, time, particles->instance->seed);
        const wk_frame last =
            wk_emitter_frame(particles->instance, system, time + VELOCITY_SECONDS, particles->instance->seed);
        const wk_frame back = wk_inverse_frame(&first);
        const wk_vector point = vector_of(history->ends[end].position);
        const wk_vector later = wk_point_in(&last, wk_point_in(&back, point));
        sum = plus3(sum, real3_of(wk_times(wk_minus(later, point), 1 / VELOCITY_SECONDS)));
    }
    return sum;
}

/* A history takes a newborn's drift from the end of its step. */
static kinematics state_at_birth(const wk_particles *particles, int system, wk_block *block, int index,
                                 const wk_history *history)
{
    kinematics state = history->ends[0];
    if (particles->system_states[system].storage.channels.drift != 0 && history->times[1] > history->times[0]) {
        state.velocity = plus3(state.velocity, minus3(added_velocity(particles, system, block, index, history, 0),
                                                      added_velocity(particles, system, block, index, history, 1)));
    }
    return state;
}

static void list_events_of(wk_particles *particles, int system, wk_block *block, int index, bool newborn)
{
    const wk_particle_storage *storage = &particles->system_states[system].storage;
    const wk_history history = wk_history_of(&particles->time_step, storage, block, index);
    const wick_event event = {.system = system, .id = wk_whole_id(storage, history.id)};
    if (newborn) {
        add_event(particles, event, WICK_BIRTH, history.times[0],
                  state_at_birth(particles, system, block, index, &history));
    }
    if (wk_marked(block->hit, index)) {
        const int hit = storage->channels.hit;
        wick_event with_normal = event;
        wk_put3(with_normal.normal, 1, wk_triple_at(block, hit + WK_HIT_NORMAL, index));
        add_event(particles, with_normal, WICK_HIT,
                  wk_clamp(history.birth + (double)wk_array(block, hit + WK_HIT_AGE)[index], history.times[0],
                           history.times[1]),
                  wk_state_at(block, hit + WK_HIT_POSITION, index));
    }
    if (wk_marked(block->dead, index)) {
        add_event(particles, event, WICK_DEATH, history.times[1], history.ends[1]);
    }
}

void wk_list_events(wk_particles *particles, int system)
{
    const wk_system_state *system_state = &particles->system_states[system];
    wk_note_host_work(particles->machine, WICK_LISTING_EVENTS);
    wk_fetch_storage(particles->machine, &system_state->storage);
    int64_t old = system_state->storage.count - (int64_t)(system_state->storage.next_id - system_state->first_id);
    for (int which = 0; which < system_state->storage.block_count; which++) {
        wk_block *block = wk_block_at(&system_state->storage, which);
        const bool any = block->dead_count + block->hit_count > 0 || old < block->count;
        for (int index = 0; index < block->count && any; index++) {
            if (index >= old || wk_marked(block->dead, index) || wk_marked(block->hit, index)) {
                list_events_of(particles, system, block, index, index >= old);
            }
        }
        old -= block->count;
    }
}
