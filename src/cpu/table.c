#include "cpu/table.h"

#define ENTRY(name, job, file) [WK_PASS_##name] = WK_NAMED(name),

extern const wk_passes WK_NAMED(passes);
const wk_passes WK_NAMED(passes) = {{WK_EACH_PASS(ENTRY, ENTRY, WK_NO_PASS)}};
