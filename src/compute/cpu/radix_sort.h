#ifndef WK_COMPUTE_CPU_RADIX_SORT_H
#define WK_COMPUTE_CPU_RADIX_SORT_H

#include "compute/machine.h"

/* wk_sort, on the machine's threads. */
void wk_sort_in_parallel(const wk_machine *machine, uint64_t *entries, int count);

#endif
