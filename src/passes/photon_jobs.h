/* What the passes that send, fly and map photons are given. An item is a batch, unless a pass says otherwise. */
#ifndef WK_PASSES_PHOTON_JOBS_H
#define WK_PASSES_PHOTON_JOBS_H

#include "passes/render_jobs.h"
#include "wick/effect.h"

#define WK_COLUMNS 64 /* of a brick, along one axis */

/* Those that send are laid end to end by their power. */
typedef GLOBAL struct wk_sending {
    const wk_shot *shot;
    wk_photon *photons;
    int count;
    uint32_t key;
    double unit;           /* 0 while the power is yet to be summed */
    GLOBAL double *shares; /* the power before each sender's, and after the last */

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
} wk_sending;

#define WK_FOR_RANKS 3
#define WK_SUN_REACH 10.0f /* times that ball's radius: most of a sun's photons fall so near */

/* How many photons come before so much power. `dither` is the key's chance WK_FOR_RANKS. */
static inline int wk_rank_at(const wk_sending *job, double power, float dither)
{
    return (int)wk_clamp(power / job->unit + (double)dither, 0, job->count);
}

/* One leg of every photon. Each of `groups` items takes its turn of the batches. */
typedef GLOBAL struct wk_volley {
    const wk_shot *shot;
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
} wk_volley;

/* A run of the sorted photons, which is a cluster unless it holds more than one class. */
typedef GLOBAL struct wk_twig {
    int32_t begin, end;
    uint8_t depth;
    uint8_t above; /* how many of the clusters that hold it begin where it does */
    bool is_cluster;
} wk_twig;

typedef GLOBAL struct wk_building {
    const wk_stored_photon *photons;
    int count, leaf;
    float per_voxel;
    GLOBAL uint64_t *keys, *entries;
    wk_twig *twigs;
    GLOBAL double *opened; /* how many clusters begin before each photon, and after the last; and then how many twigs */
    wk_cluster *nodes;
    int twig_count, node_count;
    double unit, quality;
    bool central; /* whether nearly all the light starts in the first root */
} wk_building;

#define WK_BLUR_LEVELS 4

typedef GLOBAL struct wk_smoothing {
    const wk_shot *shot;
    GLOBAL const uint32_t *tallies;
    int groups;
    float tally_scale;
    double unit;
    int level, axis; /* the levels lie after the fluence's cells, which are the narrowest */
} wk_smoothing;

/* The side, in pixels, of the squares in which photons are gathered. */
#define WK_SQUARE 64
#define WK_POSTS ((WK_SQUARE + 1) * (WK_SQUARE + 1))

static inline int wk_squares(int pixels)
{
    return (pixels + WK_SQUARE - 1) / WK_SQUARE;
}

typedef GLOBAL struct wk_post {
    float point[3], normal[3];
    float distance;
    float extent; /* of the haze that it sees, from 0 to 2 */
    int16_t solid, convex;
} wk_post;

typedef GLOBAL struct wk_square_work {
    struct wk_post posts[WK_POSTS];
    struct wk_gleam gleams[WK_POSTS];
    int32_t wanted[WK_POSTS];
    int wanted_count;
} wk_square_work;

typedef GLOBAL struct wk_gathering {
    const wk_shot *shot;
    int first;            /* the square of item 0 */
    wk_square_work *work; /* on a device, for each item */
} wk_gathering;

#endif
