/* What the kernels that emit, trace and map photons are given. An item is a batch, unless a kernel says otherwise. */
#ifndef WK_LIGHT_PHOTONS_ARGS_H
#define WK_LIGHT_PHOTONS_ARGS_H

#include "compute/args.h"
#include "light/world.h"

#if !WK_ON_DEVICE
#include "wick/effect.h"
#endif

#define WK_COLUMNS 64 /* of a brick, along one axis */

/* The emitters are laid end to end by their power. */
WK_ARGUMENTS(wk_emit_photons_args,
    RECORD(wk_world, world),
    BUFFER(wk_photon *, photons),
    BUFFER(wk_cdf_entry *, cdf),
    PLAIN(int count;
          uint32_t key;
          float dither; /* from 0 to 1; it shifts all the ranks */
          double unit;  /* a photon's power */

          int first, end; /* the photons of the emitters in hand */
          int64_t stride, offset; /* in the CDF's quanta; the first is 0 while the power is yet to be summed */
          float largest, most_quanta;),

    /* The fire */
    BUFFER(GLOBAL float *, columns), /* the optical depth of each column of each brick */
    PLAIN(double min_temperature;),

    /* One system of particles */
    BUFFER(const wick_particle *, particles),
    PLAIN(int particle_count;
          float strength;),

    /* The lamps: the box of the smoke, and a ball about all that there is to light */
    PLAIN(float low[3], high[3], centre[3], radius;
          float beyond; /* how much farther off a sun's photons start, for the shadows of other media */));

#define WK_SUN_REACH 10.0f /* times that ball's radius: most of a sun's photons fall so near */

#define WK_CASTER_GROUPS 64

/* Of some of the particles that cast shadows. */
typedef struct wk_caster_bounds {
    float low[3], high[3];
    float count, radii, cubes; /* sums */
} wk_caster_bounds;

WK_ARGUMENTS(wk_splat_args,
    BUFFER(const wick_particle *, particles),
    PLAIN(int count;
          float solidity;),
    BUFFER(GLOBAL wk_caster_bounds *, bounds),
    EMBEDDED(wk_opacity_grid, opacity));

#define WK_PHOTON_RUN 1024

/* One segment of every photon. Each of `groups` items takes its turn of the runs. */
WK_ARGUMENTS(wk_trace_photons_args,
    RECORD(wk_world, world),
    BUFFER(wk_photon *, photons), /* each becomes its next segment */
    BUFFER(wk_stored_photon *, stored),
    BUFFER(GLOBAL uint32_t *, tallies), /* NULL if no smoke is to be lit. On the CPU each group has its own */
    PLAIN(int count, groups;
          float tally_scale;
          float step, cutoff, haze;
          float near; /* as in wk_clusters */
          int bounces;
          bool outward, stores_ends;),

    /* For compacting them afterwards */
    BUFFER(GLOBAL int64_t *, offsets), /* for each batch, of what it stores; and then of what survives */
    BUFFER(wk_photon *, next_photons),
    BUFFER(wk_stored_photon *, compacted),
    PLAIN(int room;),                /* in `compacted` */
    BUFFER(GLOBAL int64_t *, results), /* how many are stored, and how many live on */
    BUFFER(GLOBAL float *, spread));

/* A run of the sorted photons, which is a cluster unless it holds more than one class. */
typedef GLOBAL struct wk_subtree {
    int32_t begin, end;
    uint8_t depth;
    uint8_t above; /* how many of the clusters that hold it begin where it does */
    bool is_cluster;
} wk_subtree;

WK_ARGUMENTS(wk_cluster_args,
    RECORD(wk_world, world),
    BUFFER(const wk_stored_photon *, photons),
    PLAIN(int count, leaf;
          float per_voxel;),
    BUFFER(GLOBAL uint64_t *, keys, entries),
    BUFFER(wk_subtree *, subtrees),
    /* How many clusters begin before each photon, and after the last; and then how many subtrees. */
    BUFFER(GLOBAL int64_t *, starts),
    BUFFER(wk_cluster *, nodes),
    PLAIN(int subtree_count, node_count;
          double unit, quality;
          bool central; /* whether nearly all the light starts in the first root */));

#define WK_BLUR_LEVELS 4

WK_ARGUMENTS(wk_fluence_args,
    RECORD(wk_world, world),
    BUFFER(GLOBAL const uint32_t *, tallies),
    /* The narrowest takes the place of the first group's tallies, and becomes the fluence's cells. */
    BUFFER_ARRAY(GLOBAL float *, levels, WK_BLUR_LEVELS),
    PLAIN(int groups;
          float tally_scale;
          double unit;
          int level, axis;));

#endif
