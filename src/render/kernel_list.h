/* The kernels that make the picture. */
#ifndef WK_RENDER_KERNEL_LIST_H
#define WK_RENDER_KERNEL_LIST_H

#include "light/kernel_list.h"

/* clang-format off */
#define WK_RENDER_KERNELS(BOTH, CPU, DEVICE) \
    BOTH(paint_sky, wk_sky_args, "render/post/sky_kernel.c") \
    BOTH(splat_vents, wk_char_args, "render/surface/charring_kernel.c") \
    BOTH(normalise_char, wk_char_args, "render/surface/charring_kernel.c") \
    CPU(gather_cylinders, wk_cylinder_args, "") \
    BOTH(find_hits, wk_film, "render/surface/hits_kernel.c") \
    BOTH(count_edges, wk_film, "render/surface/edges_kernel.c") \
    BOTH(list_edges, wk_film, "render/surface/edges_kernel.c") \
    BOTH(find_edge_hits, wk_film, "render/surface/hits_kernel.c") \
    BOTH(bound_screen_tiles, wk_gather_args, "render/surface/shafts_kernel.c") \
    BOTH(gather_irradiance, wk_gather_args, "render/surface/gather_kernel.c") \
    BOTH(trace_sparse_rays, wk_film, "render/volume/sparse_rays_kernel.c") \
    BOTH(find_rough_rays, wk_film, "render/volume/sparse_rays_kernel.c") \
    BOTH(trace_bucket, wk_film, "render/volume/march_kernel.c") \
    BOTH(antialias_edges, wk_film, "render/volume/march_kernel.c") /* more rays for the pixels on solids' edges */ \
    BOTH(trace_slabs, wk_film, "render/volume/deep_kernel.c") \
    BOTH(copy_hot_air, wk_hot_air_args, "render/volume/hot_air_kernel.c") \
    BOTH(trace_hot_air, wk_hot_air_args, "render/volume/hot_air_kernel.c") \
    BOTH(warp_picture, wk_hot_air_args, "render/post/warp_kernel.c") \
    BOTH(add_subframe, wk_accumulate_args, "render/post/accumulate_kernel.c") \
    BOTH(trace_motion, wk_film, "render/volume/motion_vectors_kernel.c") \
    BOTH(light_particles, wk_setup_args, "render/raster/lighting_kernel.c") \
    BOTH(simplify_ribbons, wk_setup_args, "render/raster/setup_kernel.c") \
    BOTH(set_up_primitives, wk_setup_args, "render/raster/setup_kernel.c") \
    DEVICE(key_primitives, wk_binning_args, "render/raster/binning_device.cl") \
    DEVICE(count_bins, wk_binning_args, "render/raster/binning_device.cl") \
    DEVICE(pair_bins, wk_binning_args, "render/raster/binning_device.cl") \
    DEVICE(list_bins, wk_binning_args, "render/raster/binning_device.cl") \
    BOTH(composite_bins, wk_composite_args, "render/raster/composite_device.cl") \
    DEVICE(scatter_points, wk_point_args, "render/raster/composite_device.cl") \
    CPU(project_points, wk_point_args, "") \
    CPU(add_points, wk_point_args, "") \
    CPU(spread_tile, wk_spread_args, "") \
    CPU(light_texels, wk_texel_light_args, "") \
    BOTH(shrink_picture, wk_bloom_args, "render/post/bloom_kernel.c") \
    BOTH(downsample_bloom, wk_bloom_args, "render/post/bloom_kernel.c") \
    BOTH(upsample_bloom, wk_bloom_args, "render/post/bloom_kernel.c") \
    BOTH(tone_map, wk_film, "render/post/tone_map_device.cl")
/* clang-format on */

enum {
    WK_BEFORE_RENDER_KERNELS = WK_LIGHT_KERNELS_END - 1,
    WK_RENDER_KERNELS(WK_NUMBERED, WK_NUMBERED, WK_NUMBERED) WK_RENDER_KERNELS_END
};

#endif
