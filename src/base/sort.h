#ifndef WK_BASE_SORT_H
#define WK_BASE_SORT_H

#include "base/dialect.h"

/* An entry is a key in its high half and an index in its low one. */
static inline uint64_t wk_entry(uint32_t key, int index)
{
    return (uint64_t)key << 32 | (uint32_t)index;
}

static inline int wk_entry_index(uint64_t entry)
{
    return (int)(uint32_t)entry;
}

/* Floats that are not negative are in the order of their bits. */
static inline uint32_t wk_distance_key(float distance)
{
    const union {
        float value;
        uint32_t bits;
    } both = {distance};
    return distance > 0 ? both.bits : 0;
}

/* A radix sort by rising key, keeping the order of equal ones. `entries` has room for twice `count`. */
void wk_sort(uint64_t *entries, int count);

#endif
