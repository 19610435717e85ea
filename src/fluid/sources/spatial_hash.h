/* Finds the shapes that may touch a tile, by spatial hashing (Teschner et al. 2003). */
#ifndef WK_FLUID_SOURCES_SPATIAL_HASH_H
#define WK_FLUID_SOURCES_SPATIAL_HASH_H

#include "base/random.h"
#include "geometry/sdf.h"

/* From a tile's centre to its corners, with room for the blend at a source's edge and for distances that are only
 * close. */
#define WK_TILE_REACH 9.0f /* voxels */

#define WK_NO_SHAPE INT32_MAX

typedef GLOBAL int32_t wk_hash_entry;

/* `table` starts with where each bucket begins in it, then where the shapes too large for any do, and then their end.
 * Each such list holds its shapes' numbers in rising order. */
WK_ARGUMENTS(wk_spatial_hash,
    COPIED(wk_hash_entry, table, length),
    PLAIN(int length;
          int buckets; /* a power of two */
          int shift;   /* from tiles to cells */));

/* No tile touches the shape whose centre lies farther than this from the shape's along an axis. */
static inline float wk_touching_span(const wk_shape *shape, float voxel_size)
{
    return shape->half_size[0] + shape->half_size[1] + shape->half_size[2] + shape->padding +
           WK_TILE_REACH * voxel_size;
}

static inline int wk_bucket_of(int buckets, int32_t x, int32_t y, int32_t z)
{
    return (int)(wk_hash((uint32_t)x + (uint32_t)y * 0x9e3779b1U, (uint32_t)z) & (uint32_t)(buckets - 1));
}

/* What is left of a bucket, and of the large shapes. */
typedef struct wk_candidates {
    GLOBAL const int32_t *table;
    int next[2], end[2];
} wk_candidates;

static inline wk_candidates wk_candidates_at(const wk_spatial_hash *hash, int32_t x, int32_t y, int32_t z)
{
    const int bucket = wk_bucket_of(hash->buckets, x >> hash->shift, y >> hash->shift, z >> hash->shift);
    return (wk_candidates){hash->table,
                           {hash->table[bucket], hash->table[hash->buckets]},
                           {hash->table[bucket + 1], hash->table[hash->buckets + 1]}};
}

/* In rising order and once each, and then WK_NO_SHAPE. */
static inline int32_t wk_next_candidate(wk_candidates *left)
{
    int32_t least = WK_NO_SHAPE;
    for (int list = 0; list < 2; list++) {
        if (left->next[list] < left->end[list] && left->table[left->next[list]] < least) {
            least = left->table[left->next[list]];
        }
    }
    for (int list = 0; list < 2; list++) {
        while (left->next[list] < left->end[list] && left->table[left->next[list]] == least) {
            left->next[list]++;
        }
    }
    return least;
}

#endif
