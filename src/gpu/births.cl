/* Births, with a thread for each. Emitters are posed here by the same code as on the host. */
#undef POSED
#define POSED

#include "base/maths.c"
#include "scene/posing.c"
#include "scene/value.c"
#include "shape/pose.c"
#include "shape/spots.c"
#include "shape/take.c"

#include "passes/birth.h"
#include "passes/crew.h"
#include "passes/litters.h"

/* Returns how many births there are in a parent's litter. */
static double litter_of(const wk_delivery *job, int offset, wk_litter *litter)
{
    const wk_swarm *parents = job->bearing.parents;
    const int parent = job->first_parent + offset;
    wk_block *block = wk_block_at(parents, parent / parents->capacity);
    return job->bearing.system->parent.index >= 0
               ? child_litter(&job->bearing, parent / parents->capacity, parent % parents->capacity, litter)
               : reborn_litter(&job->bearing, block, parent % parents->capacity, litter);
}

WK_PASS(count_litters, wk_delivery, job)
{
    EACH_OF_BATCH (offset, job->parent_count) {
        wk_litter litter;
        job->before[offset] = litter_of(job, offset, &litter);
    }
}

WK_PASS(deliver, wk_delivery, job)
{
    const wk_swarm *swarm = job->bearing.swarm;
    EACH_OF_BATCH (birth, job->count) {
        wk_litter litter = job->litter;
        int rank = birth;
        if (job->parent_count > 0) {
            int low = 0;
            for (int high = job->parent_count; high - low > 1;) {
                const int middle = low + (high - low) / 2;
                *(job->before[middle] <= birth ? &low : &high) = middle;
            }
            litter_of(job, low, &litter);
            rank -= (int)job->before[low];
        }
        const int place = job->place + birth;
        const cradle at = {wk_block_at(swarm, place / swarm->capacity), place % swarm->capacity, rank, job->id + birth};
        bear(&job->bearing, &litter, at, NULL, emitter_moment(job->bearing.take->scene, job->bearing.system, 0, 0));
    }
}
