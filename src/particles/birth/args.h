/* What births, and all else that reads the particles' histories, are given. */
#ifndef WK_PARTICLES_BIRTH_ARGS_H
#define WK_PARTICLES_BIRTH_ARGS_H

#include "fluid/sources/feed.h"
#include "particles/args.h"
#include "particles/motion/ballistics.h"

#define WK_SAME_TIME 1e-9 /* seconds */

/* What one particle did in the step. */
typedef struct wk_history {
    double birth, life;
    double times[2]; /* the part of the step in which it lived */
    kinematics ends[2];
    uint32_t id, seed;
} wk_history;

/* Births that differ only in their rank. */
typedef struct wk_birth_batch {
    double time;
    /* For a stream, birth n comes when the rate, which starts at `time` and climbs by `slope`, has added up to
     * `first` + n. With no rate and no slope all come at once. */
    double first, rate, slope;
    int64_t total;     /* of a burst, for regular spacing; else 0 */
    wk_history parent; /* with a life of 0 if there is none */
    uint32_t slot;     /* where that lies */
    float normal[3];   /* of what it hit, or 0 */
} wk_birth_batch;

/* One system in one step. */
WK_ARGUMENTS(wk_emission,
    RECORD(wk_instance, instance),
    RECORD(wk_time_step, time_step),
    RECORD(wk_system, system),
    RECORD(wk_particle_storage, storage),
    RECORD(wk_particle_storage, parents), /* of a child; for rebirths, its own */
    RECORD(wk_fixed_pose, fixed),         /* NULL if the emitter has more than one pose */
    /* For births in the fire: the sum of its grid before each tile, and after the last. */
    BUFFER(GLOBAL const double *, weights),
    PLAIN(double share;        /* of its births that a draft makes; else 1 */
          double last_rebirth; /* the time after which the dead are not replaced */
          bool retraced;       /* a wk_retrace_args follows */));

/* `count` births on a device, into the places from `place` on. They are of one batch, or of those of a run of parents.
 */
WK_ARGUMENTS(wk_spawn_args,
    EMBEDDED(wk_emission, emission),
    PLAIN(wk_birth_batch batch;
          int first_parent, parent_count;
          int place, count;
          uint64_t id;),
    BUFFER(GLOBAL double *, before)); /* the births before each of those parents' */

/* An item is a tile. */
WK_ARGUMENTS(wk_weigh_tiles_args, RECORD(wk_grid, grid), PLAIN(int channel;), BUFFER(GLOBAL double *, weights));

#define WK_TOO_MANY_FEEDS 1e15

/* An item is a block. */
WK_ARGUMENTS(wk_feed_args,
    RECORD(wk_time_step, time_step),
    RECORD(wk_system, system),
    RECORD(wk_particle_storage, storage),
    RECORDS(wk_amount, fuels, fuel_count),
    PLAIN(int fuel_count;
          double voxel_size;
          float pool_flux[WK_MOST_FUELS], kg_per_kj[WK_MOST_FUELS]; /* 0 for the paper's fuels */
          double longest;),          /* metres; a longer path counts as WK_TOO_MANY_FEEDS */
    BUFFER(GLOBAL double *, before), /* the feeds before each particle's */
    BUFFER(wk_feed *, feeds));

#endif
