/* Photons on their way, and the two maps that are made of them: clusters, which light solids, particles and haze, and
 * the fluence, which lights smoke. */
#ifndef WK_LIGHT_PHOTONS_MAPS_H
#define WK_LIGHT_PHOTONS_MAPS_H

#include "compute/record.h"

/* The fire's photons and the lamps' are emitted and kept apart, since their powers may differ by any factor. */
enum { WK_FROM_FIRE, WK_FROM_LAMPS, WK_EMITTER_KINDS };

/* How a photon's path segment began. A lamp's direct light is exact without photons, so that one leaves no trace. */
enum { WK_ENDED, WK_BORN_IN_GAS, WK_BORN_ON_PARTICLE, WK_BORN_AT_LAMP, WK_SCATTERED, WK_SCATTERED_BY_HAZE, WK_BOUNCED };

/* In place of a count of bounces, for a sun's photon that falls far off. It stands for so wide an area that it would
 * make a bright speck wherever it went next, so it bounces once and is then stored. */
enum { WK_DISTANT = 254, WK_DISTANT_BOUNCED };

typedef GLOBAL struct wk_photon {
    float origin[3], direction[3];
    float power[3];  /* its channels add up to 1 for an average new one */
    float normal[3]; /* of the solid that it bounced from */
    float weight;    /* the share of a plain new photon's power that it has */
    uint32_t seed;
    int16_t convex; /* that solid if it is convex, else -1 */
    uint8_t start, bounces;
} wk_photon;

/* For the clusters: where a segment began, and the power that it brought through the smoke near there. For the
 * cylinder: a volume photon, or a surface photon where a segment ended. */
typedef GLOBAL struct wk_stored_photon {
    float position[3], power[3];
    float direction[3]; /* the normal on a solid, and else its direction */
    int16_t convex;
    uint8_t start;
} wk_stored_photon;

static inline int wk_dominant_axis(GLOBAL const float *direction)
{
    const int axis = fabsf(direction[1]) > fabsf(direction[0]) ? 1 : 0;
    return fabsf(direction[2]) > fabsf(direction[axis]) ? 2 : axis;
}

/* The stored photons of a block of voxels, as one small light. Its children follow it, up to `skip`. */
typedef GLOBAL struct wk_cluster {
    float centre[3], spread;  /* the mean and the variance of their positions */
    float middle[3], half[3]; /* their box */
    float reach;              /* nearer than this, its children stand in for it; 0 for a leaf */
    float openness;           /* the most of its light that they may take over, from 0 to 1 */
    float leaf_size;          /* about the width of its smallest full leaf */
    float power[3];
    float first_moment[3]; /* the mean of `direction` */
    /* In the air, the means of its products: xx, yy, zz, xy, yz and zx. On a solid, the covariance of the positions. */
    float second_moment[6];
    float corners[4][3];                /* on a solid, the offsets of four points that have that covariance */
    float representatives[4][3];        /* and a photon near each, that is not a faint one */
    float representative[3], normal[3]; /* where shadow rays go: a central photon that is not faint, or the centre */
    int32_t skip, begin, end;           /* the last two are of its photons */
    int16_t convex;
    uint8_t depth;
    bool on_solid;
    bool one_solid; /* whether all its photons left the same convex solid */
} wk_cluster;

#define WK_DEEPEST_CLUSTER 64

WK_ARGUMENTS(wk_clusters,
    BUFFER(const wk_cluster *, nodes),
    PLAIN(int count;
          float near; /* metres; the smoke so near a photon's origin has dimmed its stored power already */));

/* Photons add the length of their path through a cell, times their power, as integers, whose sum has no order. */
enum { WK_TALLY_SQUARES = 3, WK_TALLY_FLUX, WK_TALLY_NUMBERS = 8 };

typedef GLOBAL struct wk_fluence_cell {
    float light[3];
    float known;   /* 1, or 0 if nothing is */
    float flux[4]; /* along the three axes, of the channels' sum */
} wk_fluence_cell;

/* A dense grid over the medium. Its cells are blocks of whole voxels. */
WK_ARGUMENTS(wk_fluence,
    BUFFER(wk_fluence_cell *, cells),
    BUFFER(GLOBAL uint8_t *, walled), /* whether a solid may touch the cell */
    PLAIN(int counts[3];
          int side; /* voxels */));

#define WK_CELL_REACH 0.87f /* from its centre to its corners, in sides */

static inline size_t wk_cell_count(const wk_fluence *fluence)
{
    return (size_t)fluence->counts[0] * (size_t)fluence->counts[1] * (size_t)fluence->counts[2];
}

/* On a solid, the irradiance, and how its logarithm changes with the normal. In haze, the radiance, and in
 * `gradient[0]` the share of that which lies in front of the smoke. */
typedef GLOBAL struct wk_irradiance {
    float light[3], gradient[3];
} wk_irradiance;

#endif
