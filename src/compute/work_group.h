/* A kernel is written once for both machines. Each of its items goes to a work-group: on a device many threads with one
 * lane each, and on the CPU one thread with a vector of lanes. All the threads must reach each group_ function. */
#ifndef WK_COMPUTE_WORK_GROUP_H
#define WK_COMPUTE_WORK_GROUP_H

#include "base/maths.h"
#include "compute/kernel_list.h"
#include "compute/maths.h"
#include "compute/record.h"

#if WK_ON_DEVICE || defined(WK_ONE_LANE)
#include "compute/one_lane.h"
#endif

#if WK_ON_DEVICE
#include "compute/opencl/work_group.cl"
#else
#include "compute/cpu/work_group.h"
#endif

#define IS_FIRST_IN_GROUP (LOCAL_ID == 0)
#define EACH_STRIDED(i, begin, end) for (int i = (begin) + LOCAL_ID; (i) < (end); (i) += WK_GROUP_SIZE, READ_AGAIN())
#define EACH_VECTOR_IN(i, begin, end) \
    for (int i = (begin) + LOCAL_ID * WK_LANES; (i) < (end); (i) += WK_GROUP_SIZE * WK_LANES, READ_AGAIN())

/* The same, with all the threads in every turn, so that they can confer. `i` may lie past the end. */
#define EACH_IN_LOCKSTEP(i, begin, end) \
    for (int i##_turn = (begin), i = i##_turn + LOCAL_ID; i##_turn < (end); \
         i##_turn += WK_GROUP_SIZE, (i) += WK_GROUP_SIZE)

/* For kernels whose item is WK_BATCH of `count` things. */
#define BATCH_END(count) wk_min((item + 1) * WK_BATCH, count)
#define EACH_OF_BATCH(i, count) EACH_STRIDED (i, item * WK_BATCH, BATCH_END(count))

#define EACH_AXIS(axis) \
    UNROLLED \
    for (int axis = 0; (axis) < 3; (axis)++)

/* Three floats in any memory, to and from a lane. */
#define set_lane(vectors, lane, from) \
    (LANE((vectors)->x, lane) = (from)[0], LANE((vectors)->y, lane) = (from)[1], LANE((vectors)->z, lane) = (from)[2])
#define get_lane(to, vectors, lane) \
    do { \
        const real3 all_lanes = (vectors); \
        (to)[0] = LANE(all_lanes.x, lane); \
        (to)[1] = LANE(all_lanes.y, lane); \
        (to)[2] = LANE(all_lanes.z, lane); \
    } while (0)

#define COPY(to, from, count) \
    for (int copied = 0; copied < (count); copied++) \
    (to)[copied] = (from)[copied]

WK_INLINE int64_t group_count(wk_work_group *work_group, int64_t own)
{
    int64_t total = 0;
    group_scan(work_group, own, &total);
    return total;
}

WK_INLINE bool group_any(wk_work_group *work_group, bool own)
{
    int found = own ? 1 : 0;
    group_max_int(work_group, &found, 1);
    return found != 0;
}

#endif
