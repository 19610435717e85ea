/* Draws the points of light by bands of rows. */
#include "render/raster/points.h"

#define DOTS_AHEAD 16

typedef struct workspace {
    float light[3][WK_LARGEST_BLOCK], distance[WK_LARGEST_BLOCK], x[WK_LARGEST_BLOCK], y[WK_LARGEST_BLOCK];
    int32_t band[WK_LARGEST_BLOCK]; /* WK_BANDS for one that is not seen */
} workspace;

WK_KERNEL_WITH(project_points, wk_point_args, dotting, workspace)
{
    const wk_camera *camera = &dotting->shot->stage.camera;
    wk_block *block = wk_block_at(dotting->storage, dotting->first_block + item);
    const int band_height = camera->height / WK_BANDS + 1;
    for (int i = 0; i < block->count; i += WK_LANES) {
        const point_lanes seen = dots_at(dotting, block, i);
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
    wk_point_block *out = &dotting->blocks[item];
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

WK_INLINE void draw_dot(const wk_shot *shot, const wk_light_point *dot)
{
    const splat_weights on = splash_of(dot);
    const int x = on.x;
    const int y = on.y;
    const ptrdiff_t pixel = x + (ptrdiff_t)shot->width * y;
    const bool inside = (unsigned)x < (unsigned)shot->width - 1 && (unsigned)y < (unsigned)shot->height - 1;
    const bool in_front = shot->distances == NULL || (inside && shot->distances[pixel] >= dot->distance);
    if (!in_front && !wk_point_shows(shot, x, y, dot->distance)) {
        return;
    }
    if (!inside || shot->layers[WK_PARTICLE_LAYER] != NULL) {
        draw_dot_with_care(shot, dot, &on);
        return;
    }
    const quad light = *(const quad *)dot->light * (quad){1, 1, 1, 0};
    quad *upper = (quad *)shot->linear + pixel;
    upper[0] += light * on.weights[0];
    upper[1] += light * on.weights[1];
    upper[shot->width] += light * on.weights[2];
    upper[shot->width + 1] += light * on.weights[3];
}

/* Each block has only a few points in a band, too few for the processor to foresee their pixels. So they are gathered
 * first, and their pixels asked for some points ahead. */
static void draw_gathered(const wk_shot *shot, const wk_light_point *some, int count)
{
    for (int index = 0; index < count; index++) {
        const wk_light_point *ahead = &some[wk_min(index + DOTS_AHEAD, count - 1)];
        const ptrdiff_t below = (int)ahead->x + (ptrdiff_t)shot->width * wk_min((int)ahead->y, shot->height - 1);
        const ptrdiff_t pixel = below > shot->width ? below - shot->width - 1 : 0;
        __builtin_prefetch(shot->linear + 4 * pixel);
        __builtin_prefetch(shot->linear + 4 * below);
        __builtin_prefetch(shot->distances != NULL ? shot->distances + pixel : shot->linear);
        draw_dot(shot, &some[index]);
    }
}

typedef struct point_list {
    wk_light_point points[2 * WK_LARGEST_BLOCK];
} point_list;

WK_KERNEL_WITH(add_points, wk_point_args, dotting, point_list)
{
    const int band = 2 * item + dotting->parity;
    wk_light_point *some = work->points;
    int count = 0;
    for (const wk_point_block *block = dotting->blocks; block < dotting->blocks + dotting->block_count; block++) {
        const int more = block->starts[band + 1] - block->starts[band];
        memcpy(some + count, block->points + block->starts[band], (size_t)more * sizeof *some);
        count += more;
        if (count >= WK_LARGEST_BLOCK / 2) {
            draw_gathered(dotting->shot, some, count);
            count = 0;
        }
    }
    draw_gathered(dotting->shot, some, count);
}
