/* Births, with a thread for each. Shapes are sampled here by the same code as on the host. */
#ifndef WK_PARTICLES_BIRTH_EMIT_DEVICE_H
#define WK_PARTICLES_BIRTH_EMIT_DEVICE_H

#define WK_POSES_SHAPES

#include "data/body.c"
#include "data/value.c"
#include "geometry/posed_mesh.c"
#include "geometry/posed_shape.c"
#include "geometry/sampling.c"

#include "compute/work_group.h"
#include "particles/birth/children.h"
#include "particles/birth/emit.h"

/* Returns how many births there are in a parent's batch. */
static wk_wide batch_of(const wk_spawn_args *args, int offset, wk_birth_batch *batch)
{
    const wk_particle_storage *parents = args->emission.parents;
    const int parent = args->first_parent + offset;
    wk_block *block = wk_block_at(parents, parent / parents->capacity);
    return args->emission.system->parent.index >= 0
               ? child_batch(&args->emission, parent / parents->capacity, parent % parents->capacity, batch)
               : reborn_batch(&args->emission, block, parent % parents->capacity, batch);
}

WK_INLINE void spawn_batch(const wk_spawn_args *args, int item)
{
    const wk_particle_storage *storage = args->emission.storage;
    EACH_OF_BATCH (birth, args->count) {
        wk_birth_batch batch = args->batch;
        int rank = birth;
        if (args->parent_count > 0) {
            WK_FIND_LAST(low, args->parent_count, args->before[low] <= birth)
            batch_of(args, low, &batch);
            rank -= (int)args->before[low];
        }
        const int place = args->place + birth;
        const birth_slot at = {wk_block_at(storage, place / storage->capacity), place % storage->capacity, rank,
                               args->id + birth};
        emit(&args->emission, &batch, at, NULL);
    }
}

#endif
