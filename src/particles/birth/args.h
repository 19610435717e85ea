/* What births, and all else that reads the particles' histories, are given. */
#ifndef WK_PARTICLES_BIRTH_ARGS_H
#define WK_PARTICLES_BIRTH_ARGS_H

#include "compute/args.h"
#include "fluid/sources/feed.h"
#include "particles/args.h"
#include "particles/motion/ballistics.h"

/* For a program that leaves out meshes, the emitter's motion, and tangents. */
#ifndef WK_ONLY_PLAIN_EMITTERS
#define WK_ONLY_PLAIN_EMITTERS 0
#endif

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

/* For a device: the emitter with a seed of 0 as the step starts, and how the whole effect moves in the step. */
typedef SHARED struct wk_emitter_start {
    float origin[3], axes[3][3];
    float effect_axes[3][3];
    float velocity[3];
    float spin_axis[3], spin; /* turns a second */
} wk_emitter_start;

/* One system in one step. */
WK_ARGUMENTS(wk_emission,
    RECORD(wk_time_step, time_step),
    RECORD(wk_system, system),
    RECORD(wk_particle_storage, storage),
    RECORD(wk_particle_storage, parents), /* of a child; for rebirths, its own */
    BUFFER(const wk_cdf_entry *, cdf), /* of the fire's tiles, for births in it */
    HOST(GLOBAL const wk_instance *instance;
         GLOBAL const struct wk_fixed_pose *fixed;), /* NULL unless `is_fixed` */
    PLAIN(double share;        /* of its births that a draft makes; else 1 */
          double last_rebirth; /* the time after which the dead are not replaced */
          float most_quanta;   /* of the CDF */
          struct wk_emitter_start start;
          bool is_fixed; /* the emitter has one pose in the scene */
          bool moves;    /* it has more, or the effect sweeps */
          bool retraced; /* a wk_retrace_args follows */));

/* `count` births on a device, into the places from `place` on. They are of one batch, or of those of a run of parents.
 */
WK_ARGUMENTS(wk_spawn_args,
    EMBEDDED(wk_emission, emission),
    PLAIN(wk_birth_batch batch;
          int first_parent, parent_count;
          int place, count;
          uint64_t id;),
    BUFFER(GLOBAL int64_t *, before)); /* the births before each of those parents' */

/* An item is a tile. */
WK_ARGUMENTS(wk_weigh_tiles_args, RECORD(wk_grid, grid), PLAIN(int channel;), BUFFER(wk_cdf_entry *, cdf));

/* An item is a block. */
WK_ARGUMENTS(wk_feed_args,
    RECORD(wk_time_step, time_step),
    RECORD(wk_system, system),
    RECORD(wk_particle_storage, storage),
    RECORDS(wk_amount, fuels, fuel_count),
    PLAIN(int fuel_count;
          double voxel_size;
          float pool_flux[WK_MOST_FUELS], kg_per_kj[WK_MOST_FUELS]; /* 0 for the paper's fuels */
          double longest;),          /* metres, of a path */
    BUFFER(GLOBAL int64_t *, before), /* the feeds before each particle's */
    BUFFER(GLOBAL int32_t *, too_long), /* how many paths are */
    BUFFER(wk_feed *, feeds));

#endif
