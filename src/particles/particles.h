/* All the particle systems of one effect. */
#ifndef WK_PARTICLES_PARTICLES_H
#define WK_PARTICLES_PARTICLES_H

#include "compute/machine.h"
#include "fluid/sources/feed.h"
#include "particles/args.h"
#include "particles/kernel_list.h"
#include "scene/scene.h"
#include "wick/game.h"

#define WK_LARGEST_GROUP 32 /* effects that share their loops */

/* One system's particles, and all else of it that outlives a step. */
typedef struct wk_system_state {
    wk_particle_storage storage;
    double owed;       /* the fraction of a birth that the rate has built up */
    double next_burst; /* its time; infinite if there is none */
    uint32_t bursts;
    int64_t started;      /* of a steady flow's first generation */
    uint64_t first_id;    /* of this step's births */
    double tail_times[2]; /* of the older and the newer state */

    /* What follows from the scene */
    double share;   /* of its births that a draft makes; else 1 */
    bool ballistic; /* as in wk_motion_args */
    bool curved;    /* its motion has no closed form, and needs substeps */
    bool parabolic; /* so its path follows from the two ends of a step */
    bool fixed;     /* its emitter has one pose */
    wk_fixed_pose pose;
} wk_system_state;

typedef struct wk_particles {
    const wk_instance *instance;
    wk_machine *machine;
    const struct wk_particle_backend *backend;
    wk_system_state *system_states;
    int64_t alive;
    int64_t most; /* 0: no budget */
    int64_t dropped;
    int failed_system;       /* one more than the index of a system that ran out of memory with no budget, or 0 */
    const wk_body *too_fast; /* one whose motion had too many segments, or NULL */
    bool keeps_events, solids_move, solids_are_flat;
    bool solids_fitted; /* to the step in hand */
    int solid_segments, most_segments;
    wk_segments segments;
    wk_time_step time_step;

    int64_t event_count;
    int feed_count;
    wk_buffer memory, solids, forces, weights, events, feeds, places;
} wk_particles;

/* `particles` starts zeroed but for its instance, machine, budget and `keeps_events`. Started again, it keeps only
 * its memory. False for want of memory. */
bool wk_particles_start(wk_particles *particles);
void wk_particles_free(wk_particles *particles);

/* Works out anew what follows from the scene, after a value has been set. */
bool wk_review_particles(wk_particles *particles);

/* Thins the births out to about `most` alive in each system, but for those that the fire depends on. */
void wk_thin_particles(wk_particles *particles, double most);

/* Bears and moves the systems that come before the fire, or those that come after it, for the `time_step` of each of a
 * group. A group has one scene but for the keys that were set, one dt and one `keeps_events`. */
void wk_step_particles(wk_particles *const *group, int count, bool early);

/* motion/plan.c: takes the particles along as their local space, or the origin, jumps from one frame to another. */
void wk_carry_system(wk_particles *particles, int system, const wk_frame *from, const wk_frame *to);

/* After the effect has jumped: ends the ribbons that it has left behind. */
void wk_cut_ribbons(wk_particles *particles);

/* feeds.c: after the early systems, adds what they give to the fire to the feeds. A want of memory sets no message. */
wick_status wk_list_feeds(wk_particles *particles, double voxel_size, wick_error *error);

/* After all of them: adds the step's events, and removes its dead. */
wick_status wk_end_particle_step(wk_particles *particles, wick_error *error);

/* What that gave. */
wick_status wk_particle_outcome(const wk_particles *particles, wick_error *error);

/* How many particles all the systems have memory for. */
size_t wk_particle_room(const wk_particles *particles);

/* Whether any are alive, or will be born other than from the fire. */
bool wk_particles_live(const wk_particles *particles, double time);

/* storage_device.c: lets the host read a device's blocks; and gives one the particles that the host holds, or false
 * for want of memory. */
void wk_fetch_storage(const wk_machine *machine, const wk_particle_storage *storage);
bool wk_send_storage(wk_machine *machine, wk_particle_storage *storage, const wk_particle_storage *from);

/* splice.c: takes out the first so many particles, and puts those of `other` in their place, as old as they are. That
 * may be NULL, and has been fetched. False for want of memory. */
bool wk_replace_oldest(wk_machine *machine, wk_particle_storage *storage, int64_t count,
                       const wk_particle_storage *other);

/* attributes.c: `style_data` may be NULL. Each has room for the system's particles. Places count from `origin`. */
void wk_evaluate_particles(const wk_particles *particles, int system, wk_vector origin, wick_particle *out,
                           wk_style_data *style_data);

/* Widens a box, in the world, to hold them and their tails, at the largest size that each system has. */
void wk_include_particles(const wk_particles *particles, wk_box *box);

#endif
