/* The long way for particles that fly freely, in half the registers. */
#define WK_ONLY_FREE_FLIGHT 1

#include "particles/motion/move_device.h"

WK_KERNEL(integrate_free_particles, wk_motion_args, plan)
{
    integrate_entries(plan, item);
}

WK_KERNEL(retrace_free_parents, wk_retrace_args, args)
{
    retrace_batch(args, item);
}
