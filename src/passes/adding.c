/* Running sums. Each member takes a stretch of the item's span. */
#define WK_ONE_LANE

#include "passes/crew.h"
#include "passes/order_jobs.h"

typedef struct stretch {
    int begin, end;
    double sum;
} stretch;

static stretch stretch_of(const wk_adding *job, int item)
{
    const int length = (job->span + WK_CREW - 1) / WK_CREW;
    stretch own = {.begin = item * job->span + MEMBER * length};
    own.end = wk_min(own.begin + length, wk_min((item + 1) * job->span, job->count));
    for (int index = own.begin; index < own.end; index++) {
        own.sum += job->amounts[index];
    }
    return own;
}

WK_PASS(sum_spans, wk_adding, job)
{
    const double sum = crew_sum(crew, stretch_of(job, item).sum);
    if (LEADS) {
        job->starts[item] = sum;
    }
}

WK_PASS(add_up, wk_adding, job)
{
    const stretch own = stretch_of(job, item);
    double total = job->starts != NULL ? job->starts[item] : 0;
    double sum = crew_before(crew, own.sum, &total);
    for (int index = own.begin; index < own.end; index++) {
        const double amount = job->amounts[index];
        job->amounts[index] = sum;
        sum += amount;
    }
    if (LEADS && (item + 1) * job->span >= job->count) {
        job->amounts[job->count] = total;
    }
}
