/* Files figures by bin, front to back: a sort by distance, and then one by bin that keeps that order. */
#include "base/sort.h"
#include "passes/crew.h"
#include "passes/figure_jobs.h"

WK_PASS(key_figures, wk_filing, job)
{
    EACH_OF_BATCH (index, job->count) {
        job->entries[job->count - 1 - index] =
            wk_entry(wk_distance_key(wk_figure_distance(&job->figures[index])), index);
    }
}

/* Returns how many bins it reaches, and lists them unless `pairs` is NULL. */
static int file_figure(const wk_filing *job, int rank, GLOBAL uint64_t *pairs)
{
    const int index = wk_entry_index(job->entries[rank]);
    const wk_figure *figure = &job->figures[index];
    int count = 0;
    EACH_BIN_OF (bin, figure, job->columns) {
        if (pairs != NULL) {
            pairs[count] = wk_entry(bin, index);
        }
        count++;
    }
    return count;
}

WK_PASS(count_bins, wk_filing, job)
{
    EACH_OF_BATCH (rank, job->count) {
        job->places[rank] = file_figure(job, rank, NULL);
    }
}

WK_PASS(pair_bins, wk_filing, job)
{
    EACH_OF_BATCH (rank, job->count) {
        file_figure(job, rank, job->pairs + (int)job->places[rank]);
    }
}

/* An item is a batch of the pairs, and of the bins. */
WK_PASS(list_bins, wk_filing, job)
{
    EACH_OF_BATCH (index, job->pair_count) {
        job->lists[index] = wk_entry_index(job->pairs[index]);
    }
    EACH_OF_BATCH (bin, job->bins + 1) {
        int low = 0;
        for (int high = job->pair_count; low < high;) {
            const int middle = low + (high - low) / 2;
            const bool before = (int)(job->pairs[middle] >> 32) < bin;
            *(before ? &low : &high) = before ? middle + 1 : middle;
        }
        job->starts[bin] = low;
    }
}
