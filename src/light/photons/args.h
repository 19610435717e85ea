/* What the kernels that emit, trace and map photons are given. An item is a batch, unless a kernel says otherwise. */
#ifndef WK_LIGHT_PHOTONS_ARGS_H
#define WK_LIGHT_PHOTONS_ARGS_H

#include "light/stage.h"

#if !WK_ON_DEVICE
#include "wick/effect.h"
#endif

#define WK_COLUMNS 64 /* of a brick, along one axis */

/* Those that send are laid end to end by their power. */
typedef GLOBAL struct wk_emit_photons_args {
    const wk_stage *stage;
    wk_photon *photons;
    int count;
    uint32_t key;
    double unit;           /* 0 while the power is yet to be summed */
    GLOBAL double *shares; /* the power before each emitter's, and after the last */

    /* The fire */
    GLOBAL float *columns; /* the optical depth of each column of each brick */
    double min_temperature;

    /* One system of particles, whose photons are those from `first` up to `end` */
    const wick_particle *particles;
    int particle_count, first, end;
    double strength, before;

    /* The lamps: the box of the smoke, and a ball about all that there is to light */
    float low[3], high[3], centre[3], radius;
    float beyond; /* how much farther off a sun's photons start, for the shadows of other media */
} wk_emit_photons_args;

#define WK_FOR_RANKS 3
#define WK_SUN_REACH 10.0f /* times that ball's radius: most of a sun's photons fall so near */

/* How many photons come before so much power. `dither` is the key's chance WK_FOR_RANKS. */
static inline int wk_rank_at(const wk_emit_photons_args *args, double power, float dither)
{
    return (int)wk_clamp(power / args->unit + (double)dither, 0, args->count);
}

#define WK_CASTER_GROUPS 64

/* Of some of the particles that cast shadows. */
typedef struct wk_caster_bounds {
    wk_box box;
    double count, radii, cubes; /* sums */
} wk_caster_bounds;

typedef GLOBAL struct wk_splat_args {
    const wick_particle *particles;
    int count;
    float solidity;
    GLOBAL wk_caster_bounds *bounds;
    struct wk_opacity_grid opacity;
} wk_splat_args;

/* One leg of every photon. Each of `groups` items takes its turn of the batches. */
typedef GLOBAL struct wk_trace_photons_args {
    const wk_stage *stage;
    wk_photon *photons; /* each becomes its next leg */
    wk_stored_photon *stored;
    int count, groups;
    GLOBAL uint32_t *tallies; /* NULL if no smoke is to be lit. On the CPU each group has its own */
    float tally_scale;
    float step, cutoff, haze;
    float near; /* as in wk_clusters */
    int bounces;
    bool outward, stores_ends;

    /* For closing the ranks afterwards */
    GLOBAL double *places; /* for each batch, of what it stores; and then of what flies on */
    wk_photon *next_photons;
    wk_stored_photon *kept;
    int room;               /* in `kept` */
    GLOBAL double *answers; /* how many are stored and how many fly on; or the photons' spread */
} wk_trace_photons_args;

/* A run of the sorted photons, which is a cluster unless it holds more than one class. */
typedef GLOBAL struct wk_subtree {
    int32_t begin, end;
    uint8_t depth;
    uint8_t above; /* how many of the clusters that hold it begin where it does */
    bool is_cluster;
} wk_subtree;

typedef GLOBAL struct wk_cluster_args {
    const wk_stored_photon *photons;
    int count, leaf;
    float per_voxel;
    GLOBAL uint64_t *keys, *entries;
    wk_subtree *subtrees;
    GLOBAL double
        *opened; /* how many clusters begin before each photon, and after the last; and then how many subtrees */
    wk_cluster *nodes;
    int subtree_count, node_count;
    double unit, quality;
    bool central; /* whether nearly all the light starts in the first root */
} wk_cluster_args;

#define WK_BLUR_LEVELS 4

typedef GLOBAL struct wk_fluence_args {
    const wk_stage *stage;
    GLOBAL const uint32_t *tallies;
    int groups;
    float tally_scale;
    double unit;
    int level, axis; /* the levels lie after the fluence's cells, which are the narrowest */
} wk_fluence_args;

#endif
