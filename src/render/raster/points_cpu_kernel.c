/* Draws the points of light by bands of rows. */
#include "render/raster/points.h"

#define POINTS_AHEAD 16

typedef struct workspace {
    float light[3][WK_LARGEST_BLOCK], distance[WK_LARGEST_BLOCK], x[WK_LARGEST_BLOCK], y[WK_LARGEST_BLOCK];
    int32_t band[WK_LARGEST_BLOCK]; /* WK_BANDS for one that is not seen */
} workspace;

WK_KERNEL_WITH(project_points, wk_point_args, args, workspace)
{
    const wk_camera *camera = &args->film->world.camera;
    wk_block *block = wk_block_at(args->storage, args->first_block + item);
    const int band_height = camera->height / WK_BANDS + 1;
    for (int i = 0; i < block->count; i += WK_LANES) {
        const point_lanes seen = project_lanes(args, block, i);
        const integer band = truncated((to_real(truncated(seen.y)) + 0.5f) * (1.0f / (float)band_height));
        store_three(work->light[0] + i, WK_LARGEST_BLOCK, seen.light);
        store(work->distance + i, seen.distance);
        store(work->x + i, seen.x);
        store(work->y + i, seen.y);
        store_integer(work->band + i, choose_integer(seen.shown, band, splat_integer(WK_BANDS)));
    }
    int next[WK_BANDS + 2] = {0};
    for (int index = 0; index < block->count; index++) {
        next[work->band[index] + 1]++;
    }
    wk_point_block *out = &args->blocks[item];
    for (int band = 0; band <= WK_BANDS; band++) {
        next[band + 1] += next[band];
        out->starts[band] = (uint16_t)next[band];
    }
    for (int index = 0; index < block->count; index++) {
        out->points[next[work->band[index]]++] =
            (wk_light_point){{work->light[0][index], work->light[1][index], work->light[2][index]},
                             work->distance[index],
                             work->x[index],
                             work->y[index]};
    }
}

WK_INLINE void splat_point(const wk_film *film, const wk_light_point *point)
{
    const splat_weights on = splat_weights_of(point);
    const int x = on.x;
    const int y = on.y;
    const ptrdiff_t pixel = x + (ptrdiff_t)film->width * y;
    const bool inside = (unsigned)x < (unsigned)film->width - 1 && (unsigned)y < (unsigned)film->height - 1;
    const bool in_front = film->distances == NULL || (inside && film->distances[pixel] >= point->distance);
    if (!in_front && !wk_point_shows(film, x, y, point->distance)) {
        return;
    }
    if (!inside || film->layers[WK_PARTICLE_LAYER] != NULL) {
        splat_point_clipped(film, point, &on);
        return;
    }
    const quad light = *(const quad *)point->light * (quad){1, 1, 1, 0};
    quad *upper = (quad *)film->linear + pixel;
    upper[0] += light * on.weights[0];
    upper[1] += light * on.weights[1];
    upper[film->width] += light * on.weights[2];
    upper[film->width + 1] += light * on.weights[3];
}

/* Each block has only a few points in a band, too few for the processor to foresee their pixels. So they are gathered
 * first, and their pixels asked for some points ahead. */
static void draw_gathered(const wk_film *film, const wk_light_point *some, int count)
{
    for (int index = 0; index < count; index++) {
        const wk_light_point *ahead = &some[wk_min(index + POINTS_AHEAD, count - 1)];
        const ptrdiff_t below = (int)ahead->x + (ptrdiff_t)film->width * wk_min((int)ahead->y, film->height - 1);
        const ptrdiff_t pixel = below > film->width ? below - film->width - 1 : 0;
        __builtin_prefetch(film->linear + 4 * pixel);
        __builtin_prefetch(film->linear + 4 * below);
        __builtin_prefetch(film->distances != NULL ? film->distances + pixel : film->linear);
        splat_point(film, &some[index]);
    }
}

typedef struct point_list {
    wk_light_point points[2 * WK_LARGEST_BLOCK];
} point_list;

WK_KERNEL_WITH(add_points, wk_point_args, args, point_list)
{
    const int band = 2 * item + args->parity;
    wk_light_point *some = work->points;
    int count = 0;
    for (const wk_point_block *block = args->blocks; block < args->blocks + args->block_count; block++) {
        const int more = block->starts[band + 1] - block->starts[band];
        memcpy(some + count, block->points + block->starts[band], (size_t)more * sizeof *some);
        count += more;
        if (count >= WK_LARGEST_BLOCK / 2) {
            draw_gathered(args->film, some, count);
            count = 0;
        }
    }
    draw_gathered(args->film, some, count);
}
