/* The passes are compiled once for each instruction set, and an effect picks one table of them. */
#ifndef WK_CPU_TABLE_H
#define WK_CPU_TABLE_H

#include "base/pool.h"
#include "passes/passes.h"

typedef struct wk_passes {
    wk_task *tasks[WK_PASS_COUNT];
} wk_passes;

const wk_passes *wk_passes_for(wick_isa isa);

#ifdef WK_ISA
#define WK_JOINED(name, isa) wk_##name##_##isa
#define WK_WITH_ISA(name, isa) WK_JOINED(name, isa)
#define WK_NAMED(name) WK_WITH_ISA(name, WK_ISA)
#define WK_DECLARE(name, job, file) wk_task WK_NAMED(name);
WK_EACH_PASS(WK_DECLARE, WK_DECLARE, WK_NO_PASS)
#undef WK_DECLARE
#endif

#endif
