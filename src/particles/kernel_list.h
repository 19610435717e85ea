/* The particles' kernels. Those from `evaluate_particles` on serve only pictures and exports. */
#ifndef WK_PARTICLES_KERNEL_LIST_H
#define WK_PARTICLES_KERNEL_LIST_H

#include "fluid/kernel_list.h"

/* clang-format off */
#define WK_PARTICLE_KERNELS(BOTH, CPU, DEVICE) \
    BOTH(shift_births, wk_compaction_args, "particles/history_kernel.c") \
    BOTH(weigh_tiles, wk_weigh_tiles_args, "particles/history_kernel.c") \
    BOTH(count_feeds, wk_feed_args, "particles/history_kernel.c") \
    BOTH(list_feeds, wk_feed_args, "particles/history_kernel.c") \
    DEVICE(count_children, wk_spawn_args, "particles/birth/emit_plain_device.cl") \
    DEVICE(spawn_plain, wk_spawn_args, "particles/birth/emit_plain_device.cl") \
    DEVICE(spawn, wk_spawn_args, "particles/birth/emit_device.cl") \
    BOTH(cut_strands, wk_jump_args, "particles/ribbons_kernel.c") \
    BOTH(jump_particles, wk_jump_args, "particles/history_kernel.c") \
    CPU(retrace_blocks, wk_retrace_args, "") \
    DEVICE(retrace_free_parents, wk_retrace_args, "particles/motion/move_free_device.cl") \
    DEVICE(retrace_parents, wk_retrace_args, "particles/motion/move_device.cl") \
    CPU(move_particles, wk_motion_args, "") \
    DEVICE(stream_particles, wk_motion_args, "particles/motion/stream_device.cl") \
    DEVICE(integrate_free_particles, wk_motion_args, "particles/motion/move_free_device.cl") \
    DEVICE(integrate_particles, wk_motion_args, "particles/motion/move_device.cl") \
    DEVICE(write_block_headers, wk_compaction_args, "particles/storage_device.cl") \
    DEVICE(count_living, wk_compaction_args, "particles/storage_device.cl") \
    DEVICE(copy_living, wk_compaction_args, "particles/storage_device.cl") \
    BOTH(evaluate_particles, wk_attribute_args, "particles/attributes_kernel.c") \
    BOTH(key_strands, wk_ribbon_args, "particles/ribbons_kernel.c") \
    BOTH(link_strands, wk_ribbon_args, "particles/ribbons_kernel.c")
/* clang-format on */

enum {
    WK_BEFORE_PARTICLE_KERNELS = WK_FLUID_KERNELS_END - 1,
    WK_PARTICLE_KERNELS(WK_NUMBERED, WK_NUMBERED, WK_NUMBERED) WK_PARTICLE_KERNELS_END
};

#endif
