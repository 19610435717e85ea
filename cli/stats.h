#ifndef WICK_CLI_STATS_H
#define WICK_CLI_STATS_H

#include "cli.h"

/* `frames` holds the stats after each frame from 1 to in->last, and `last` those at the very end. */
wick_status write_stats(const char *path, const input *in, const wick_stats *frames, const wick_stats *last,
                        double write_seconds, double total_seconds, wick_error *error);

#endif
