/* How each pass's job gets to a device. */
#ifndef WK_GPU_JOBS_H
#define WK_GPU_JOBS_H

#include "base/text.h"
#include "gpu/remote.h"
#include "passes/order_jobs.h"

#include <stdio.h>

typedef struct wk_pass_plan {
    const char *name, *job;
    const char *file; /* empty if only the CPU has the pass */
    size_t job_size;
    wk_carrier *carry;
} wk_pass_plan;

extern const wk_pass_plan wk_pass_plans[WK_PASS_COUNT];

/* Assertions, for the end of a program, that the records which jobs point to have the host's sizes. */
void wk_write_layout_checks(wk_text *out);

/* traffic.c: as wick_pass_stats counts bytes. */
double wk_least_traffic(wk_pass pass, const void *job, int count);

#endif
