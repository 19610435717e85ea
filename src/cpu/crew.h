/* The CPU's crew of one. passes/crew.h says what a crew is. */
#ifndef WK_CPU_CREW_H
#define WK_CPU_CREW_H

#include "cpu/table.h"

#include <string.h>

#define WK_CREW 1
#define MEMBER 0
#define together() ((void)0)
#define UNUSED __attribute__((unused))

typedef void wk_crew;

/* Begins a pass. Its body has the job by the name that it gives, `item`, `crew`, and `work` to write in. */
#define WK_PASS_WITH(name, type, job, workspace) \
    _Static_assert(sizeof(workspace) <= WK_SCRATCH_BYTES, "the workspace must fit"); \
    WK_INLINE void name##_item(const type *job, int item, wk_crew *crew, workspace *work); \
    void WK_NAMED(name)(const void *argument, int item, void *scratch) \
    { \
        name##_item(argument, item, NULL, scratch); \
    } \
    WK_INLINE void name##_item(const type *job, UNUSED int item, UNUSED wk_crew *crew, UNUSED workspace *work)
#define WK_PASS(name, type, job) WK_PASS_WITH(name, type, job, const char)

/* Each of the values becomes the greatest that any member has for it. */
#define crew_most(crew, values, count) ((void)(crew), (void)(values))
#define crew_largest crew_most

#define crew_sum(crew, amount) ((void)(crew), (double)(amount))

/* Adds all the members' amounts to `total`, and returns what it was before this one's. */
WK_INLINE double crew_before(UNUSED wk_crew *crew, double amount, double *total)
{
    const double before = *total;
    *total += amount;
    return before;
}

/* Writes that other items may make to the same place. The CPU runs such passes by WK_RUN_IN_TURN. */
#define add_to(sum, amount) (*(sum) += (amount))
#define raise_to(value, least) (*(value) = maximum(*(value), least))

/* A number that no other member gets from that counter. */
#define next_number(counter) ((*(counter))++)

#endif
