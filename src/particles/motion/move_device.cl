/* The long way for any particle. Collisions and moving spaces take nearly all the registers that a thread can have. */
#include "particles/motion/move_device.h"

WK_KERNEL(integrate_particles, wk_motion_args, plan)
{
    integrate_entries(plan, item);
}

WK_KERNEL(retrace_parents, wk_retrace_args, args)
{
    retrace_batch(args, item);
}
