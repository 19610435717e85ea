/* Points of light, when nothing in the picture could be in front of them but solids. */
#ifndef WK_RENDER_RASTER_POINTS_H
#define WK_RENDER_RASTER_POINTS_H

#include "particles/lanes.h"
#include "render/raster/args.h"

/* A vector of wk_light_point. */
typedef struct point_lanes {
    real3 light;
    real distance, x, y;
    integer shown;
} point_lanes;

WK_INLINE point_lanes project_lanes(const wk_point_args *args, wk_block *block, int i)
{
    const wk_camera *camera = &args->film->world.camera;
    const life_interval now = life_interval_at(args->storage, block, i, args->time);
    const real4 color = value_at(&args->system->color, 4, &now);
    const real strength = number_at(&args->system->brightness, &now) * at_most(color.v[3], 1.0f);
    const projection seen = projected(camera, load_three(wk_array(block, WK_POSITION) + i, block->pitch));
    return (point_lanes){times3(first3(color), strength), seen.distance, seen.x + 0.5f,
                         clamped(seen.y + 0.5f, 0.0f, (float)camera->height + 0.999f),
                         in_picture(camera, seen, splat(0.499f))};
}

/* The first of a point's four pixels, and the share of each. */
typedef struct splat_weights {
    int x, y;
    float weights[4];
} splat_weights;

WK_INLINE splat_weights splat_weights_of(const wk_light_point *point)
{
    const float right = point->x - (float)(int)point->x;
    const float down = point->y - (float)(int)point->y;
    return (splat_weights){(int)point->x - 1,
                           (int)point->y - 1,
                           {(1 - right) * (1 - down), right * (1 - down), (1 - right) * down, right * down}};
}

static inline void splat_point_clipped(const wk_film *film, const wk_light_point *point, const splat_weights *on)
{
    GLOBAL float *layer = film->layers[WK_PARTICLE_LAYER];
    for (int corner = 0; corner < 4; corner++) {
        const int column = on->x + (corner & 1);
        const int row = on->y + (corner >> 1);
        if (column < 0 || column >= film->width || row < 0 || row >= film->height) {
            continue;
        }
        const ptrdiff_t pixel = column + (ptrdiff_t)film->width * row;
        for (int channel = 0; channel < 3; channel++) {
            atomic_add_to(&film->linear[4 * pixel + channel], point->light[channel] * on->weights[corner]);
            if (layer != NULL) {
                atomic_add_to(&layer[3 * pixel + channel], point->light[channel] * on->weights[corner]);
            }
        }
    }
}

#endif
