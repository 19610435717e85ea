/* The parts of a particle system's step. */
#ifndef WK_PARTICLES_STAGES_H
#define WK_PARTICLES_STAGES_H

#include "kernels/chance.h"
#include "kernels/flight.h"
#include "particles/particles.h"

#define WK_SAME_TIME 1e-9 /* seconds */

/* What one particle did in the step. */
typedef struct wk_history {
    double birth, life;
    double times[2]; /* the part of the step in which it lived */
    passage ends[2];
    uint32_t id, draw;
} wk_history;

/* Births that differ only in their rank. */
typedef struct wk_litter {
    double time;
    /* For a stream, birth n comes when the rate, which starts at `time` and climbs by `slope`, has added up to
     * `first` + n. With no rate and no slope all come at once. */
    double first, rate, slope;
    int64_t total;     /* of a burst, for regular spacing; else 0 */
    wk_history parent; /* with a life of 0 if there is none */
    float normal[3];   /* of what it hit, or 0 */

    wk_block *block;
    int index, count;
    int64_t rank;
    uint64_t id;
} wk_litter;

#define WK_NURSERY_LITTERS 48

/* birth.c: the litters of one system that have their places, and wait to be filled in together. */
typedef struct wk_nursery {
    wk_particles *particles;
    const wk_system *system;
    wk_brood *brood;
    const double *weights; /* for births in the fire: the sum of its grid up to and with each tile */
    int count;
    int64_t births;
    wk_litter litters[WK_NURSERY_LITTERS];
} wk_nursery;

void wk_open_nursery(wk_nursery *nursery, wk_particles *particles, int system);
void wk_order_births(wk_nursery *nursery, const wk_litter *litter, double count);
void wk_close_nursery(wk_nursery *nursery);

/* The emitter's place in the world. */
wk_frame wk_emitter_frame(const wk_particles *particles, const wk_system *system, double time, uint32_t draw);

/* schedule.c: when a system with no parent system bears, and how many. */
void wk_schedule_births(wk_nursery *nursery);

/* Replaces those of a steady flow that have died since the last births. Returns whether there were any. */
bool wk_schedule_rebirths(wk_nursery *nursery, bool first_round);

/* children.c */
void wk_schedule_children(wk_nursery *nursery);

/* history.c */
wk_history wk_history_of(const wk_particles *particles, const wk_swarm *swarm, wk_block *block, int index);
passage wk_passage_at(const wk_history *history, double time);
real3 wk_triple_at(wk_block *block, int channel, int index);
void wk_list_events(wk_particles *particles, int system);

static inline wk_moment wk_life_moment(const wk_history *history, double time)
{
    return (wk_moment){time, history->birth, history->birth + history->life, history->draw};
}

static inline void wk_put3(float *to, ptrdiff_t pitch, real3 value)
{
    to[0] = value.x;
    to[pitch] = value.y;
    to[2 * pitch] = value.z;
}

/* Whether a facet's normal is the velocity times a tangent, rather than the emitter's own. */
static inline bool wk_streams(const wk_system *system)
{
    const int type = system->body.shape.type;
    return type == WK_POINT || type == WK_LINE || (type == WK_RING && !system->count.present);
}

#endif
