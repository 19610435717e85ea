/* What the CPU and a device each do their own way in drawing particles. */
#ifndef WK_RENDER_RASTER_RASTERIZER_H
#define WK_RENDER_RASTER_RASTERIZER_H

#include "render/renderer.h"

/* Its functions return false for want of memory. */
typedef struct wk_rasterizer {
    bool (*draw_points)(wk_renderer *renderer, wk_point_args *args);
    bool (*bin)(wk_renderer *renderer, wk_binning_args *args);
    int items_per_bin;
} wk_rasterizer;

extern const wk_rasterizer wk_cpu_rasterizer, wk_device_rasterizer;

#endif
