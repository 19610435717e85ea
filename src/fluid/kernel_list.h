/* The fluid's kernels. */
#ifndef WK_FLUID_KERNEL_LIST_H
#define WK_FLUID_KERNEL_LIST_H

#include "compute/kernel_list.h"

/* clang-format off */
#define WK_FLUID_KERNELS(BOTH, CPU, DEVICE) \
    DEVICE(bound_feeds, wk_retile_args, "fluid/tiling/tiling_device.cl") \
    DEVICE(want_around_gas, wk_retile_args, "fluid/tiling/tiling_device.cl") \
    DEVICE(want_requested, wk_retile_args, "fluid/tiling/tiling_device.cl") \
    DEVICE(age_tiles, wk_retile_args, "fluid/tiling/tiling_device.cl") \
    DEVICE(count_tiles, wk_retile_args, "fluid/tiling/tiling_device.cl") \
    DEVICE(list_free_slots, wk_retile_args, "fluid/tiling/tiling_device.cl") \
    DEVICE(place_tiles, wk_retile_args, "fluid/tiling/tiling_device.cl") \
    DEVICE(link_tiles, wk_retile_args, "fluid/tiling/tiling_device.cl") \
    DEVICE(mark_level, wk_retile_args, "fluid/tiling/tiling_device.cl") \
    DEVICE(link_level, wk_retile_args, "fluid/tiling/tiling_device.cl") \
    DEVICE(want_packets, wk_tile_transfer_args, "fluid/tiling/tiling_device.cl") \
    DEVICE(pack_packet, wk_tile_transfer_args, "fluid/tiling/tiling_device.cl") \
    DEVICE(unpack_packet, wk_tile_transfer_args, "fluid/tiling/tiling_device.cl") \
    BOTH(summarize_tiles, wk_step, "fluid/tiling/summary_kernel.c") \
    BOTH(feed_gas, wk_step, "fluid/sources/feed_kernel.c") \
    BOTH(clear_channels, wk_clear_args, "fluid/sources/spray_kernel.c") \
    BOTH(deposit_impulses, wk_step, "fluid/sources/feed_kernel.c") \
    BOTH(deposit_water, wk_step, "fluid/sources/feed_kernel.c") \
    BOTH(push_gas, wk_step, "fluid/sources/spray_kernel.c") \
    BOTH(boil_water, wk_step, "fluid/sources/spray_kernel.c") \
    BOTH(blow_gas, wk_step, "fluid/sources/blow_kernel.c") /* sources that swell or blow outward */ \
    BOTH(carry_gas, wk_step, "fluid/sources/blow_kernel.c") /* those that turn or bend */ \
    BOTH(apply_directed_force, wk_directed_args, "fluid/directed_kernel.c") \
    BOTH(fade_under_mask, wk_directed_args, "fluid/directed_kernel.c") \
    BOTH(apply_sources, wk_step, "fluid/combustion/burn_kernel.c") /* solids and sources */ \
    BOTH(burn_gas, wk_step, "fluid/combustion/burn_kernel.c") /* burning, cooling and fading */ \
    BOTH(find_strain, wk_step, "fluid/combustion/eddy_dissipation_kernel.c") \
    BOTH(spread_flame, wk_step, "fluid/combustion/eddy_dissipation_kernel.c") \
    BOTH(find_eddies, wk_step, "fluid/combustion/eddy_dissipation_kernel.c") \
    BOTH(burn_mixed, wk_step, "fluid/combustion/eddy_dissipation_kernel.c") \
    BOTH(release_fuel, wk_pyrolysis_args, "fluid/combustion/pyrolysis_kernel.c") \
    BOTH(sum_fuel, wk_pyrolysis_args, "fluid/combustion/pyrolysis_kernel.c") \
    BOTH(diffuse, wk_diffusion_args, "fluid/forces_kernel.c") \
    BOTH(curl, wk_step, "fluid/forces_kernel.c") \
    BOTH(apply_forces, wk_step, "fluid/forces_kernel.c") /* buoyancy, confinement, turbulence, placed forces */ \
    BOTH(find_faces, wk_step, "fluid/pressure/projection_kernel.c") /* their velocity and weight */ \
    BOTH(assemble, wk_step, "fluid/pressure/projection_kernel.c") /* sums the squares of right side and residual */ \
    BOTH(clear_pressure, wk_step, "fluid/pressure/projection_kernel.c") /* when the last is a worse guess than none */ \
    BOTH(project, wk_step, "fluid/pressure/projection_kernel.c") /* each face's velocity, less the pressure's slope */ \
    BOTH(flood_tiles, wk_flood_fill_args, "fluid/pressure/flood_fill_kernel.c") \
    BOTH(balance_pockets, wk_flood_fill_args, "fluid/pressure/flood_fill_kernel.c") \
    BOTH(coarsen, wk_multigrid_args, "fluid/pressure/multigrid_kernel.c") /* a level's couplings and leaks from the finer */ \
    BOTH(sum_diagonal, wk_multigrid_args, "fluid/pressure/multigrid_kernel.c") \
    BOTH(relax, wk_multigrid_args, "fluid/pressure/multigrid_kernel.c") /* one sweep; sums the result times the residual */ \
    BOTH(restrict_residual, wk_multigrid_args, "fluid/pressure/multigrid_kernel.c") \
    BOTH(solve_coarsest, wk_multigrid_args, "fluid/pressure/multigrid_kernel.c") \
    BOTH(prolong, wk_multigrid_args, "fluid/pressure/multigrid_kernel.c") \
    BOTH(update_direction, wk_multigrid_args, "fluid/pressure/multigrid_kernel.c") /* sums what it adds to the curvature */ \
    BOTH(update_solution, wk_multigrid_args, "fluid/pressure/multigrid_kernel.c") /* sums the new residual's square */ \
    BOTH(sum_partials, wk_multigrid_args, "fluid/pressure/multigrid_kernel.c") \
    BOTH(bundle, wk_step, "fluid/advection/advect_device.cl") /* centres the velocity, and packs what is carried */ \
    BOTH(advect, wk_step, "fluid/advection/advect_device.cl") \
    BOTH(trace_flow, wk_step, "fluid/advection/advect_device.cl") \
    BOTH(advect_fine, wk_step, "fluid/advection/advect_fine_device.cl") \
    BOTH(start_from_flow, wk_step, "fluid/refinement/prolong_kernel.c") \
    BOTH(match_flow, wk_step, "fluid/refinement/prolong_kernel.c") \
    CPU(prolong_gas, wk_prolong_args, "") \
    BOTH(restrict_gas, wk_step, "fluid/refinement/restrict_kernel.c") /* and packs the fine tile's bundles */ \
    BOTH(note_restricted, wk_step, "fluid/refinement/restrict_kernel.c") \
    BOTH(balance_nodes, wk_step, "fluid/advection/balance_kernel.c") \
    BOTH(conserve, wk_step, "fluid/advection/conserve_kernel.c")
/* clang-format on */

enum {
    WK_BEFORE_FLUID_KERNELS = WK_COMPUTE_KERNELS_END - 1,
    WK_FLUID_KERNELS(WK_NUMBERED, WK_NUMBERED, WK_NUMBERED) WK_FLUID_KERNELS_END
};

#endif
