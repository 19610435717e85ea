/* Gives new particles their places in the storage. */
#include "particles/stages.h"

#define SHARED_BIRTHS 512 /* fewer are not worth waking a thread for */

static void emit_batch(const void *argument, int item, void *scratch)
{
    (void)scratch;
    const wk_birth_queue *queue = argument;
    const wk_emission *args = &queue->emission;
    const wk_placed_batch *placed = &queue->batches[item];
    const wk_frame still =
        placed_emitter(args->instance, args->system, args->time_step->to, queue->system_state->pose.frame);
    for (birth_slot at = placed->first; at.index < placed->first.index + placed->count;
         at.index++, at.rank++, at.id++) {
        emit(args, &placed->batch, at, args->moves ? NULL : &still);
    }
}

static void emit_all(const void *args, int item, void *scratch)
{
    for (; item < ((const wk_birth_queue *)args)->count; item++) {
        emit_batch(args, item, scratch);
    }
}

void wk_open_birth_queue(wk_birth_queue *queue, wk_particles *particles, int system)
{
    queue->particles = particles;
    queue->system = wk_system_at(particles->instance->scene, system);
    queue->system_state = &particles->system_states[system];
    const int parent = queue->system->parent.index;
    queue->emission = (wk_emission){.instance = particles->instance,
                                    .time_step = &particles->time_step,
                                    .system = queue->system,
                                    .storage = &queue->system_state->storage,
                                    .parents = &particles->system_states[parent >= 0 ? parent : system].storage,
                                    .fixed = queue->system_state->fixed ? &queue->system_state->pose : NULL,
                                    .share = queue->system_state->share,
                                    .is_fixed = queue->system_state->fixed,
                                    .moves = !queue->system_state->fixed || particles->instance->sweeping};
    queue->count = 0;
    queue->births = 0;
}

void wk_flush_births(wk_birth_queue *queue)
{
    if (queue->births >= SHARED_BIRTHS) {
        wk_run(queue->particles->machine, emit_batch, queue, queue->count);
    } else if (queue->count > 0) {
        wk_run(queue->particles->machine, emit_all, queue, 1);
    }
    queue->count = 0;
    queue->births = 0;
}

void wk_refuse_births(wk_birth_queue *queue, double births)
{
    wk_particles *particles = queue->particles;
    particles->dropped = (int64_t)fmin((double)particles->dropped + births, 9e18);
    if (particles->most == 0) {
        particles->failed_system = 1 + (int)(queue->system_state - particles->system_states);
    }
}

/* Births that could never fit are refused before the memory is filled with them. */
int64_t wk_births_allowed(wk_birth_queue *queue, double wanted)
{
    const wk_particles *particles = queue->particles;
    const wk_particle_storage *storage = &queue->system_state->storage;
    if (particles->failed_system != 0) {
        return 0;
    }
    double room = WK_MOST_PARTICLES - (double)storage->count;
    if (particles->most > 0) {
        room = wk_clamp((double)(particles->most - particles->alive), 0, room);
    } else if (wanted > WK_LARGEST_BLOCK) {
        double unheld = fmax(wanted + (double)storage->count - (double)wk_room_of(storage), 0);
        bool fits = wanted <= room && wk_budget_allows(&particles->machine->budget,
                                                       (size_t)unheld * storage->channels.count * sizeof(float));
        room = fits ? room : 0;
    }
    if (wanted > room) {
        wk_refuse_births(queue, wanted - room);
    }
    return (int64_t)wk_clamp(wanted, 0, room);
}
