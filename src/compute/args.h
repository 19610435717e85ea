/* What the kernels of prefix sums and sorting are given. */
#ifndef WK_COMPUTE_ARGS_H
#define WK_COMPUTE_ARGS_H

#include "base/dialect.h"

/* An item is `span` of the amounts. */
typedef GLOBAL struct wk_prefix_sum_args {
    GLOBAL double *amounts;
    GLOBAL double *starts; /* of each span; NULL if there is only one */
    int count, span;
} wk_prefix_sum_args;

#define WK_DIGIT_BITS 6
#define WK_DIGITS (1 << WK_DIGIT_BITS)
#define WK_SORTED_AT_ONCE 2048

/* One digit of a radix sort. */
typedef GLOBAL struct wk_radix_sort_args {
    GLOBAL const uint64_t *from;
    GLOBAL uint64_t *to;
    GLOBAL double *counts; /* for each digit, of each item */
    int count, items, shift;
} wk_radix_sort_args;

#define WK_COPIED_AT_ONCE 8192 /* bytes */

/* Between the device's own addresses. */
typedef GLOBAL struct wk_copy_args {
    uint64_t from, to;
} wk_copy_args;

#endif
