/* What the kernels of prefix sums and sorting are given. */
#ifndef WK_COMPUTE_ARGS_H
#define WK_COMPUTE_ARGS_H

#include "compute/record.h"

/* An item is `span` of the amounts. */
WK_ARGUMENTS(wk_prefix_sum_args,
    BUFFER(GLOBAL double *, amounts),
    BUFFER(GLOBAL double *, starts), /* of each span; NULL if there is only one */
    PLAIN(int count, span;));

#define WK_DIGIT_BITS 6
#define WK_DIGITS (1 << WK_DIGIT_BITS)
#define WK_SORTED_AT_ONCE 2048

/* One digit of a radix sort. */
WK_ARGUMENTS(wk_radix_sort_args,
    BUFFER(GLOBAL const uint64_t *, from),
    BUFFER(GLOBAL uint64_t *, to),
    BUFFER(GLOBAL double *, counts), /* for each digit, of each item */
    PLAIN(int count, items, shift;));

#define WK_COPIED_AT_ONCE 8192 /* bytes */

WK_ARGUMENTS(wk_copy_args, BUFFER(GLOBAL char *, from, to));

#endif
