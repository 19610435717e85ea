/* The parts of a particle system's step. */
#ifndef WK_PARTICLES_STAGES_H
#define WK_PARTICLES_STAGES_H

#include "particles/particles.h"
#include "passes/birth.h"

#define WK_NURSERY_LITTERS 48

/* A part of a litter that has its place. */
typedef struct wk_placed_litter {
    wk_litter litter;
    cradle first;
    int count;
} wk_placed_litter;

/* birth.c: the litters of one system that have their places, and wait to be filled in together. */
typedef struct wk_nursery {
    wk_particles *particles;
    const wk_system *system;
    wk_brood *brood;
    wk_bearing bearing;
    int count;
    int64_t births;
    wk_placed_litter litters[WK_NURSERY_LITTERS];
} wk_nursery;

void wk_open_nursery(wk_nursery *nursery, wk_particles *particles, int system);
void wk_order_births(wk_nursery *nursery, const wk_litter *litter, double count);
void wk_close_nursery(wk_nursery *nursery);

/* On a device: the litters of a run of the bearing's parents, which for rebirths die to make room for them. */
void wk_order_litters(wk_nursery *nursery, int first_parent, int parent_count);

/* schedule.c: when a system with no parent system bears, and how many. */
void wk_schedule_births(wk_nursery *nursery);

/* Replaces those of a steady flow that have died since the last births. Returns whether there were any. */
bool wk_schedule_rebirths(wk_nursery *nursery, bool first_round);

void wk_schedule_children(wk_nursery *nursery);

/* stride.c: all of a system's stride but its swarms. It lasts until the next. False for want of memory, or if a body is
 * `too_fast`. */
bool wk_plan_stride(wk_particles *particles, int index, wk_stride *stride);

/* events.c */
void wk_list_events(wk_particles *particles, int system);

/* device_swarm.c. For want of memory these give false, or a count below 0. */
double wk_count_litters(wk_particles *particles, wk_delivery *job);
bool wk_deliver(wk_particles *particles, wk_swarm *swarm, wk_delivery *job, int64_t count);
void wk_move_on_device(wk_particles *particles, wk_stride stride);
bool wk_bury_on_device(wk_particles *particles, wk_swarm *swarm);

/* Whether a facet's normal is the velocity times a tangent, rather than the emitter's own. */
static inline bool wk_streams(const wk_system *system)
{
    const int type = system->body.shape.type;
    return type == WK_POINT || type == WK_LINE || (type == WK_RING && !system->count.present);
}

#endif
