/* What the kernels of prefix sums, distributions and sorting are given. */
#ifndef WK_COMPUTE_ARGS_H
#define WK_COMPUTE_ARGS_H

#include "compute/record.h"

/* An item is `span` of the amounts. */
WK_ARGUMENTS(wk_prefix_sum_args,
    BUFFER(GLOBAL int64_t *, amounts),
    BUFFER(GLOBAL int64_t *, starts), /* of each span; NULL if there is only one */
    PLAIN(int count, span;));

/* Of a discrete distribution. A weight of any size becomes a whole number of quanta, whose sums are exact. */
typedef GLOBAL union wk_cdf_entry {
    float weight;
    int64_t quanta;
} wk_cdf_entry;

#define WK_WEIGHTS_AT_ONCE 4096

/* The entry after the total has the largest weight. */
WK_ARGUMENTS(wk_cdf_args, BUFFER(wk_cdf_entry *, cdf), PLAIN(int count; float most_quanta;));

static inline int64_t wk_quanta(float weight, float largest, float most_quanta)
{
    return weight > 0 ? (int64_t)(weight / largest * most_quanta) : 0;
}

#define WK_DIGIT_BITS 6
#define WK_DIGITS (1 << WK_DIGIT_BITS)
#define WK_SORTED_AT_ONCE 2048

/* One digit of a radix sort. */
WK_ARGUMENTS(wk_radix_sort_args,
    BUFFER(GLOBAL const uint64_t *, from),
    BUFFER(GLOBAL uint64_t *, to),
    BUFFER(GLOBAL int64_t *, counts), /* for each digit, of each item */
    PLAIN(int count, items, shift;));

#define WK_COPIED_AT_ONCE 8192 /* bytes */

WK_ARGUMENTS(wk_copy_args, BUFFER(GLOBAL char *, from, to));

#endif
