/* Reads and writes a vector of a block's particles. */
#ifndef WK_PARTICLES_LANES_H
#define WK_PARTICLES_LANES_H

#include "data/value_lanes.h"
#include "particles/storage.h"

/* The present moment of a block's particles from i on. */
WK_INLINE life_interval life_interval_at(const wk_particle_storage *storage, wk_block *block, int i, double time)
{
    return (life_interval){.seed = particle_seed((word)bits_of(load(wk_array(block, WK_ID) + i)), storage->key),
                           .age = at_least(storage->clock - load(wk_array(block, WK_BIRTH) + i), 0.0f),
                           .life = load(wk_array(block, WK_LIFE) + i),
                           .base = time};
}

WK_INLINE real3 load_three(GLOBAL const float *first, ptrdiff_t pitch)
{
    return make3(load(first), load(first + pitch), load(first + 2 * pitch));
}

WK_INLINE void store_three(GLOBAL float *first, ptrdiff_t pitch, real3 value)
{
    store(first, value.x);
    store(first + pitch, value.y);
    store(first + 2 * pitch, value.z);
}

#endif
