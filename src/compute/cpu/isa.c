/* Picks the instruction set. */
#include "base/error.h"
#include "base/platform.h"
#include "compute/cpu/dispatch.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

extern const wk_dispatch_table wk_table_baseline, wk_table_avx2, wk_table_avx512;

const char *wick_isa_name(wick_isa isa)
{
    static const char *const names[] = {"baseline", "avx2", "avx512"};
    return (unsigned)isa <= WICK_ISA_AVX512 ? names[isa] : "unknown";
}

/* The widest up to `cap` that is built, and that this processor has. */
static wick_isa find_isa(wick_isa cap)
{
#ifdef WK_HAS_AVX512
    if (cap >= WICK_ISA_AVX512 && wk_has_avx512()) {
        return WICK_ISA_AVX512;
    }
#endif
#ifdef WK_HAS_AVX2
    if (cap >= WICK_ISA_AVX2 && wk_has_avx2()) {
        return WICK_ISA_AVX2;
    }
#endif
    (void)cap;
    return WICK_ISA_BASELINE;
}

/* Asking the processor costs a virtual machine tens of microseconds, and every new effect asks. */
static wick_isa best_isa(wick_isa cap)
{
    static atomic_int known[WICK_ISA_AVX512 + 1]; /* from 1 */
    if (known[cap] == 0) {
        known[cap] = 1 + (int)find_isa(cap);
    }
    return (wick_isa)(known[cap] - 1);
}

wick_status wick_isa_in_use(wick_isa *isa, wick_error *error)
{
    const char *cap = getenv("WICK_ISA");
    *isa = best_isa(WICK_ISA_AVX512);
    if (cap == NULL || *cap == '\0') {
        return WICK_OK;
    }
    for (wick_isa named = WICK_ISA_BASELINE; named <= WICK_ISA_AVX512; named++) {
        if (strcmp(cap, wick_isa_name(named)) == 0) {
            *isa = best_isa(named);
            return WICK_OK;
        }
    }
    return WK_FAIL(error, WICK_BAD_INPUT, "WICK_ISA: expected baseline, avx2 or avx512, found \"%.40s\"", cap);
}

const wk_dispatch_table *wk_dispatch_table_for(wick_isa isa)
{
#ifdef WK_HAS_AVX512
    if (isa == WICK_ISA_AVX512) {
        return &wk_table_avx512;
    }
#endif
#ifdef WK_HAS_AVX2
    if (isa == WICK_ISA_AVX2) {
        return &wk_table_avx2;
    }
#endif
    (void)isa;
    return &wk_table_baseline;
}
