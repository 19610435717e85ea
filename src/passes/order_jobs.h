/* What the passes that add up and sort are given. */
#ifndef WK_PASSES_ORDER_JOBS_H
#define WK_PASSES_ORDER_JOBS_H

#include "base/dialect.h"

#include <stdint.h>

/* An item is `span` of the amounts. */
typedef GLOBAL struct wk_adding {
    GLOBAL double *amounts;
    GLOBAL double *starts; /* of each span; NULL if there is only one */
    int count, span;
} wk_adding;

#define WK_DIGIT_BITS 6
#define WK_DIGITS (1 << WK_DIGIT_BITS)
#define WK_SORTED_AT_ONCE 2048

/* One digit of a radix sort. */
typedef GLOBAL struct wk_sorting {
    GLOBAL const uint64_t *from;
    GLOBAL uint64_t *to;
    GLOBAL double *counts; /* for each digit, of each item */
    int count, items, shift;
} wk_sorting;

#define WK_COPIED_AT_ONCE 8192 /* bytes */

/* Between the device's own addresses. */
typedef GLOBAL struct wk_copying {
    uint64_t from, to;
} wk_copying;

#endif
