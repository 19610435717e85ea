/* The table of the kernels for one instruction set. */
#include "compute/cpu/dispatch.h"
#include "effect/kernels/kernel_list.h"

#define DECLARE(name, args, file) wk_task WK_NAMED(name);
#define ENTRY(name, args, file) [WK_KERNEL_##name] = WK_NAMED(name),

WK_EACH_KERNEL(DECLARE, DECLARE, WK_NO_KERNEL)

extern const wk_dispatch_table WK_NAMED(table);
const wk_dispatch_table WK_NAMED(table) = {{WK_EACH_KERNEL(ENTRY, ENTRY, WK_NO_KERNEL)}};
