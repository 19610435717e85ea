/* Points of light, when nothing in the picture could be in front of them but solids. */
#include "cpu/figure_jobs.h"
#include "cpu/values.h"

#define DOTS_AHEAD 16

typedef struct workspace {
    float light[3][WK_LARGEST_BLOCK], distance[WK_LARGEST_BLOCK], x[WK_LARGEST_BLOCK], y[WK_LARGEST_BLOCK];
    int32_t band[WK_LARGEST_BLOCK]; /* WK_BANDS for one that is not seen */
} workspace;

void WK_PASS(project_dots)(const void *job, int item, void *scratch)
{
    const wk_dotting *dotting = job;
    const wk_camera *camera = &dotting->shot->camera;
    wk_block *block = wk_block_at(dotting->swarm, dotting->first_block + item);
    const int band_height = camera->height / WK_BANDS + 1;
    workspace *work = scratch;
    for (int i = 0; i < block->count; i += WK_LANES) {
        const lives now = lives_in(dotting->swarm, block, i, dotting->time);
        const real4 color = value_at(&dotting->system->color, 4, &now);
        const real strength = number_at(&dotting->system->brightness, &now) * at_most(color.v[3], 1.0f);
        const sighting seen = sighted(camera, load_three(wk_array(block, WK_POSITION) + i, block->pitch));
        const real y = clamped(seen.y + 0.5f, 0.0f, (float)camera->height + 0.999f);
        const whole band = truncated((to_real(truncated(y)) + 0.5f) * (1.0f / (float)band_height));
        store_three(work->light[0] + i, WK_LARGEST_BLOCK, times3(first3(color), strength));
        store(work->distance + i, seen.distance);
        store(work->x + i, seen.x + 0.5f);
        store(work->y + i, y);
        store_whole(work->band + i, choose_whole(in_picture(camera, seen, splat(0.499f)), band, splat_whole(WK_BANDS)));
    }
    int next[WK_BANDS + 2] = {0};
    for (int index = 0; index < block->count; index++) {
        next[work->band[index] + 1]++;
    }
    wk_dotted_block *out = &dotting->blocks[item];
    for (int band = 0; band <= WK_BANDS; band++) {
        next[band + 1] += next[band];
        out->starts[band] = (uint16_t)next[band];
    }
    for (int index = 0; index < block->count; index++) {
        out->dots[next[work->band[index]]++] =
            (wk_dot_of_light){{work->light[0][index], work->light[1][index], work->light[2][index]},
                              work->distance[index],
                              work->x[index],
                              work->y[index]};
    }
}

static void draw_dot_with_care(const wk_shot *shot, const wk_dot_of_light *dot, int x, int y, const float weights[4])
{
    float *layer = shot->layers[WK_PARTICLE_LAYER];
    for (int corner = 0; corner < 4; corner++) {
        const int column = x + (corner & 1);
        const int row = y + (corner >> 1);
        if (column < 0 || column >= shot->width || row < 0 || row >= shot->height) {
            continue;
        }
        const ptrdiff_t pixel = column + (ptrdiff_t)shot->width * row;
        for (int channel = 0; channel < 3; channel++) {
            shot->linear[4 * pixel + channel] += dot->light[channel] * weights[corner];
            if (layer != NULL) {
                layer[3 * pixel + channel] += dot->light[channel] * weights[corner];
            }
        }
    }
}

WK_INLINE void draw_dot(const wk_shot *shot, const wk_dot_of_light *dot)
{
    const int x = (int)dot->x - 1;
    const int y = (int)dot->y - 1;
    const float right = dot->x - (float)(x + 1);
    const float down = dot->y - (float)(y + 1);
    const float weights[4] = {(1 - right) * (1 - down), right * (1 - down), (1 - right) * down, right * down};
    const ptrdiff_t pixel = x + (ptrdiff_t)shot->width * y;
    const bool inside = (unsigned)x < (unsigned)shot->width - 1 && (unsigned)y < (unsigned)shot->height - 1;
    const bool in_front = shot->distances == NULL || (inside && shot->distances[pixel] >= dot->distance);
    if (!in_front && !wk_point_shows(shot, x, y, dot->distance)) {
        return;
    }
    if (!inside || shot->layers[WK_PARTICLE_LAYER] != NULL) {
        draw_dot_with_care(shot, dot, x, y, weights);
        return;
    }
    const quad light = *(const quad *)dot->light * (quad){1, 1, 1, 0};
    quad *upper = (quad *)shot->linear + pixel;
    upper[0] += light * weights[0];
    upper[1] += light * weights[1];
    upper[shot->width] += light * weights[2];
    upper[shot->width + 1] += light * weights[3];
}

/* Each block has only a few dots in a band, too few for the processor to foresee their pixels. So they are gathered
 * first, and their pixels asked for some dots ahead. */
static void draw_gathered(const wk_shot *shot, const wk_dot_of_light *dots, int count)
{
    for (int index = 0; index < count; index++) {
        const wk_dot_of_light *ahead = &dots[wk_min(index + DOTS_AHEAD, count - 1)];
        const ptrdiff_t below = (int)ahead->x + (ptrdiff_t)shot->width * wk_min((int)ahead->y, shot->height - 1);
        const ptrdiff_t pixel = below > shot->width ? below - shot->width - 1 : 0;
        __builtin_prefetch(shot->linear + 4 * pixel);
        __builtin_prefetch(shot->linear + 4 * below);
        __builtin_prefetch(shot->distances != NULL ? shot->distances + pixel : shot->linear);
        draw_dot(shot, &dots[index]);
    }
}

void WK_PASS(draw_dots)(const void *job, int item, void *scratch)
{
    const wk_dotting *dotting = job;
    const int band = 2 * item + dotting->parity;
    wk_dot_of_light *dots = scratch;
    int count = 0;
    for (const wk_dotted_block *block = dotting->blocks; block < dotting->blocks + dotting->block_count; block++) {
        const int more = block->starts[band + 1] - block->starts[band];
        memcpy(dots + count, block->dots + block->starts[band], (size_t)more * sizeof *dots);
        count += more;
        if (count >= WK_LARGEST_BLOCK / 2) {
            draw_gathered(dotting->shot, dots, count);
            count = 0;
        }
    }
    draw_gathered(dotting->shot, dots, count);
}
