#include "cpu/passes.h"

#define ENTRY(name) .name = WK_PASS(name),

extern const wk_passes WK_PASS(passes);
const wk_passes WK_PASS(passes) = {WK_EACH_PASS(ENTRY)};
