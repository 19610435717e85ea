/* Births from any emitter. */
#include "particles/birth/emit_device.h"

WK_KERNEL(spawn, wk_spawn_args, args)
{
    spawn_batch(args, item);
}
