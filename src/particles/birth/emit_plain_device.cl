/* Births from a simple shape at rest, in fewer registers. */
#define WK_ONLY_PLAIN_EMITTERS 1

#include "particles/birth/emit_device.h"

WK_KERNEL(count_children, wk_spawn_args, args)
{
    EACH_OF_BATCH (offset, args->parent_count) {
        wk_birth_batch batch;
        args->before[offset] = (int64_t)wk_clamp(batch_of(args, offset, &batch), 0, 2 * WK_MOST_PARTICLES);
    }
}

WK_KERNEL(spawn_plain, wk_spawn_args, args)
{
    spawn_batch(args, item);
}
