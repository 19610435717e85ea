/* A pass is written once for both machines. Each of its items is worked by a crew: on a device the threads of a
 * work-group, each with one lane, and on the CPU one thread with a vector of them. All the members must reach each
 * together() and each crew_ function. */
#ifndef WK_PASSES_CREW_H
#define WK_PASSES_CREW_H

#include "base/maths.h"
#include "kernels/maths.h"
#include "passes/passes.h"

#if WK_ON_DEVICE || defined(WK_ONE_LANE)
#include "passes/one_lane.h"
#endif

#if WK_ON_DEVICE
#include "gpu/crew.cl"
#else
#include "cpu/crew.h"
#endif

#define LEADS (MEMBER == 0)
#define EACH_SHARE(i, begin, end) for (int i = (begin) + MEMBER; (i) < (end); (i) += WK_CREW)
#define EACH_VECTOR_IN(i, begin, end) for (int i = (begin) + MEMBER * WK_LANES; (i) < (end); (i) += WK_CREW * WK_LANES)

/* The same, with all the members in every turn, so that they can confer. `i` may lie past the end. */
#define EACH_TURN(i, begin, end) \
    for (int i##_turn = (begin), i = i##_turn + MEMBER; i##_turn < (end); i##_turn += WK_CREW, (i) += WK_CREW)

/* For passes whose item is WK_BATCH of `count` things. */
#define BATCH_END(count) wk_min((item + 1) * WK_BATCH, count)
#define EACH_OF_BATCH(i, count) EACH_SHARE (i, item * WK_BATCH, BATCH_END(count))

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

WK_INLINE bool crew_any(wk_crew *crew, bool own)
{
    int found = own ? 1 : 0;
    crew_most(crew, &found, 1);
    return found != 0;
}

#endif
