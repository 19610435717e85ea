#ifndef WICK_CLI_STATS_H
#define WICK_CLI_STATS_H

#include "cli.h"

typedef struct run_stats {
    const input *in;
    const wick_stats *frames;  /* after each, from 1 to in->last */
    const wick_stats *last;    /* at the very end */
    const wick_device *device; /* or NULL */
    double write_seconds, total_seconds;
} run_stats;

/* Returns the exit status. */
int write_stats(const char *path, const run_stats *run);

#endif
