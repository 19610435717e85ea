/* The parts of a particle system's step. */
#ifndef WK_PARTICLES_STAGES_H
#define WK_PARTICLES_STAGES_H

#include "particles/birth/emit.h"
#include "particles/particles.h"

#define WK_QUEUED_BATCHES 48

/* A part of a batch that has its place. */
typedef struct wk_placed_batch {
    wk_birth_batch batch;
    birth_slot first;
    int count;
} wk_placed_batch;

/* birth/queue.c: the batches of one system that have their places, and wait to be filled in together. */
typedef struct wk_birth_queue {
    wk_particles *particles;
    const wk_system *system;
    wk_system_state *system_state;
    wk_emission emission;
    int count;
    int64_t births;
    wk_placed_batch batches[WK_QUEUED_BATCHES];
} wk_birth_queue;

void wk_open_birth_queue(wk_birth_queue *queue, wk_particles *particles, int system);
void wk_flush_births(wk_birth_queue *queue);

/* How many of them there is room for; the rest are refused. */
int64_t wk_births_allowed(wk_birth_queue *queue, double wanted);
void wk_refuse_births(wk_birth_queue *queue, double births);

/* birth/emitter_start.c */
wk_emitter_start wk_start_of_emitter(const wk_emission *args);

/* schedule.c: when a system with no parent system bears, and how many. */
void wk_schedule_births(wk_birth_queue *queue);

/* Replaces those of a steady flow that have died since the last births. Returns whether there were any. */
bool wk_schedule_rebirths(wk_birth_queue *queue, bool first_round);

/* motion/plan.c: all the arguments of a system's motion but its particles. It lasts until the next. False for want of
 * memory, or if a body is `too_fast`. */
bool wk_plan_motion(wk_particles *particles, int index, wk_motion_args *plan);

/* events.c */
void wk_list_events(wk_particles *particles, int system);

/* What the CPU and a device each do their own way. */
typedef struct wk_particle_backend {
    void (*add_births)(wk_birth_queue *queue, const wk_birth_batch *batch, double count);
    void (*replace_dead)(wk_birth_queue *queue, bool first_round);
    void (*add_children)(wk_birth_queue *queue);
    void (*retrace)(wk_particles *particles, const wk_retrace_args *args);
    void (*move)(wk_particles *particles, const wk_motion_args *plan);
    bool (*compact)(wk_particles *particles, wk_particle_storage *storage); /* false for want of memory */
} wk_particle_backend;

extern const wk_particle_backend wk_cpu_particles, wk_device_particles;

/* Whether a surface particle's normal is the velocity times a tangent, rather than the emitter's own. */
static inline bool wk_normal_follows_flow(const wk_system *system)
{
    const int type = system->body.shape.type;
    return type == WK_POINT || type == WK_LINE || (type == WK_RING && !system->count.present);
}

#endif
