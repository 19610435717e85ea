/* The CPU's work-group of one. compute/work_group.h says what a work-group is. */
#ifndef WK_COMPUTE_CPU_WORK_GROUP_H
#define WK_COMPUTE_CPU_WORK_GROUP_H

#include "compute/cpu/dispatch.h"

#include <string.h>

#define WK_GROUP_SIZE 1
#define LOCAL_ID 0
#define group_barrier() ((void)0)
#define UNUSED __attribute__((unused))

typedef void wk_work_group;

/* Each begins a kernel, whose body has `item` and the arguments by the name that it gives. The threads of a WK_KERNEL
 * never wait for one another. Those of a WK_GROUP_KERNEL may, and have `work_group`; and the first has `work` too. */
#define WK_KERNEL_WITH(name, type, args, workspace) \
    _Static_assert(sizeof(workspace) <= WK_SCRATCH_BYTES, "the workspace must fit"); \
    WK_INLINE void name##_item(const type *args, int item, wk_work_group *work_group, workspace *work); \
    wk_task WK_NAMED(name); \
    void WK_NAMED(name)(const void *argument, int item, void *scratch) \
    { \
        name##_item(argument, item, NULL, scratch); \
    } \
    WK_INLINE void name##_item(const type *args, UNUSED int item, UNUSED wk_work_group *work_group, \
                               UNUSED workspace *work)
#define WK_GROUP_KERNEL(name, type, args) WK_KERNEL_WITH(name, type, args, const char)
#define WK_KERNEL WK_GROUP_KERNEL

/* Each of the values becomes the greatest that any thread has for it. */
#define group_max_int(work_group, values, count) ((void)(work_group), (void)(values))
#define group_max group_max_int

#define group_sum(work_group, amount) ((void)(work_group), (double)(amount))

/* Adds all the threads' counts to `total`, and returns what it was before this one's. */
WK_INLINE int64_t group_scan(UNUSED wk_work_group *work_group, int64_t count, int64_t *total)
{
    const int64_t before = *total;
    *total += count;
    return before;
}

/* Writes that other items may make to the same place. The CPU runs such kernels by WK_RUN_IN_TURN. */
#define atomic_add_to(sum, amount) (*(sum) += (amount))
#define atomic_add_long atomic_add_to
#define atomic_count(sum, amount) __atomic_fetch_add(sum, amount, __ATOMIC_RELAXED) /* safe in any kernel */

/* Of a value that is not below 0. Returns by how much it rose. */
WK_INLINE float atomic_raise_to(float *value, float least)
{
    const float before = *value;
    *value = before > least ? before : least;
    return *value - before;
}

/* A number that no other thread gets from that counter. */
#define lowest_bit __builtin_ctz

/* Sets some bits, and returns those that were set before. */
WK_INLINE int32_t atomic_mark(int32_t *marks, int32_t bits)
{
    const int32_t before = *marks;
    *marks = before | bits;
    return before;
}

#define atomic_next(counter) ((*(counter))++)

#endif
