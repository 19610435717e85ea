/* The kernels are compiled once for each instruction set, and an effect picks one table of them. */
#ifndef WK_COMPUTE_CPU_DISPATCH_H
#define WK_COMPUTE_CPU_DISPATCH_H

#include "base/pool.h"
#include "compute/kernel_list.h"

typedef struct wk_dispatch_table {
    wk_task *tasks[WK_MOST_KERNELS];
} wk_dispatch_table;

const wk_dispatch_table *wk_dispatch_table_for(wick_isa isa);

#ifdef WK_ISA
#define WK_JOINED(name, isa) wk_##name##_##isa
#define WK_WITH_ISA(name, isa) WK_JOINED(name, isa)
#define WK_NAMED(name) WK_WITH_ISA(name, WK_ISA)
#endif

#endif
