/* The kernels of light transport. */
#ifndef WK_LIGHT_KERNEL_LIST_H
#define WK_LIGHT_KERNEL_LIST_H

#include "particles/kernel_list.h"

/* clang-format off */
#define WK_LIGHT_KERNELS(BOTH, CPU, DEVICE) \
    BOTH(measure_casters, wk_splat_args, "light/media/particle_shadows_kernel.c") \
    BOTH(splat_opacity, wk_splat_args, "light/media/particle_shadows_kernel.c") \
    BOTH(shape_sheet, wk_sheet_args, "light/sheet/sheet_kernel.c") \
    BOTH(measure_sheet, wk_sheet_args, "light/sheet/sheet_kernel.c") \
    BOTH(measure_mixing_layer, wk_world, "light/sheet/folds_kernel.c") \
    BOTH(find_folds, wk_world, "light/sheet/folds_kernel.c") \
    BOTH(choose_bricks, wk_brick_index_args, "light/media/index_kernel.c") \
    BOTH(list_bricks, wk_brick_index_args, "light/media/index_kernel.c") \
    BOTH(index_bricks, wk_brick_index_args, "light/media/index_kernel.c") \
    BOTH(fill_brick, wk_world, "light/media/bricks_kernel.c") \
    BOTH(find_empty_space, wk_leap_args, "light/media/leaps_kernel.c") \
    BOTH(double_leaps, wk_leap_args, "light/media/leaps_kernel.c") \
    BOTH(coarsen_bricks, wk_world, "light/media/bricks_kernel.c") \
    BOTH(tabulate_billows, wk_billows, "light/media/billows_kernel.c") \
    BOTH(find_drifts, wk_world, "light/media/drifts_kernel.c") \
    BOTH(sweep_brick, wk_world, "light/media/motion_blur_kernel.c") \
    BOTH(find_swept_density, wk_world, "light/media/motion_blur_kernel.c") \
    BOTH(map_shadows, wk_shadow_map_args, "light/lamps/shadow_maps_kernel.c") \
    BOTH(light_by_lamps, wk_world, "light/media/bricks_kernel.c") \
    BOTH(light_by_wide_lamps, wk_world, "light/media/bricks_kernel.c") \
    BOTH(light_by_sky, wk_world, "light/media/bricks_kernel.c") \
    BOTH(find_walls, wk_world, "light/media/bricks_kernel.c") \
    BOTH(add_fluence, wk_world, "light/media/bricks_kernel.c") \
    BOTH(sum_brick_columns, wk_emit_photons_args, "light/photons/emission_kernel.c") \
    BOTH(emit_from_brick, wk_emit_photons_args, "light/photons/emission_kernel.c") \
    BOTH(find_particle_power, wk_emit_photons_args, "light/photons/emission_kernel.c") \
    BOTH(emit_from_particles, wk_emit_photons_args, "light/photons/emission_kernel.c") \
    BOTH(emit_from_lamps, wk_emit_photons_args, "light/photons/emission_kernel.c") \
    BOTH(trace_photons, wk_trace_photons_args, "light/photons/trace_kernel.c") \
    BOTH(measure_spread, wk_trace_photons_args, "light/photons/compaction_kernel.c") \
    BOTH(count_survivors, wk_trace_photons_args, "light/photons/compaction_kernel.c") \
    BOTH(compact_photons, wk_trace_photons_args, "light/photons/compaction_kernel.c") \
    BOTH(sum_tallies, wk_fluence_args, "light/photons/fluence_kernel.c") \
    BOTH(blur_lines, wk_fluence_args, "light/photons/fluence_kernel.c") \
    BOTH(choose_blur_widths, wk_fluence_args, "light/photons/fluence_kernel.c") \
    BOTH(key_by_morton_low, wk_cluster_args, "light/photons/clusters_kernel.c") \
    BOTH(key_by_morton_high, wk_cluster_args, "light/photons/clusters_kernel.c") \
    BOTH(build_radix_tree, wk_cluster_args, "light/photons/clusters_kernel.c") \
    BOTH(sum_leaves, wk_cluster_args, "light/photons/clusters_kernel.c") \
    BOTH(join_leaves, wk_cluster_args, "light/photons/clusters_kernel.c") \
    BOTH(centre_representatives, wk_cluster_args, "light/photons/representatives_kernel.c") \
    BOTH(set_cluster_radii, wk_cluster_args, "light/photons/clusters_kernel.c")
/* clang-format on */

enum {
    WK_BEFORE_LIGHT_KERNELS = WK_PARTICLE_KERNELS_END - 1,
    WK_LIGHT_KERNELS(WK_NUMBERED, WK_NUMBERED, WK_NUMBERED) WK_LIGHT_KERNELS_END
};

#endif
