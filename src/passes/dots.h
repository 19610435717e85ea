/* Points of light, when nothing in the picture could be in front of them but solids. */
#ifndef WK_PASSES_DOTS_H
#define WK_PASSES_DOTS_H

#include "passes/figure_jobs.h"
#include "passes/values.h"

/* A vector of wk_dot_of_light. */
typedef struct dots {
    real3 light;
    real distance, x, y;
    whole shown;
} dots;

WK_INLINE dots dots_at(const wk_dotting *dotting, wk_block *block, int i)
{
    const wk_camera *camera = &dotting->shot->camera;
    const lives now = lives_in(dotting->swarm, block, i, dotting->time);
    const real4 color = value_at(&dotting->system->color, 4, &now);
    const real strength = number_at(&dotting->system->brightness, &now) * at_most(color.v[3], 1.0f);
    const sighting seen = sighted(camera, load_three(wk_array(block, WK_POSITION) + i, block->pitch));
    return (dots){times3(first3(color), strength), seen.distance, seen.x + 0.5f,
                  clamped(seen.y + 0.5f, 0.0f, (float)camera->height + 0.999f),
                  in_picture(camera, seen, splat(0.499f))};
}

/* The first of a dot's four pixels, and the share of each. */
typedef struct splash {
    int x, y;
    float weights[4];
} splash;

WK_INLINE splash splash_of(const wk_dot_of_light *dot)
{
    const float right = dot->x - (float)(int)dot->x;
    const float down = dot->y - (float)(int)dot->y;
    return (splash){(int)dot->x - 1,
                    (int)dot->y - 1,
                    {(1 - right) * (1 - down), right * (1 - down), (1 - right) * down, right * down}};
}

static inline void draw_dot_with_care(const wk_shot *shot, const wk_dot_of_light *dot, const splash *on)
{
    GLOBAL float *layer = shot->layers[WK_PARTICLE_LAYER];
    for (int corner = 0; corner < 4; corner++) {
        const int column = on->x + (corner & 1);
        const int row = on->y + (corner >> 1);
        if (column < 0 || column >= shot->width || row < 0 || row >= shot->height) {
            continue;
        }
        const ptrdiff_t pixel = column + (ptrdiff_t)shot->width * row;
        for (int channel = 0; channel < 3; channel++) {
            add_to(&shot->linear[4 * pixel + channel], dot->light[channel] * on->weights[corner]);
            if (layer != NULL) {
                add_to(&layer[3 * pixel + channel], dot->light[channel] * on->weights[corner]);
            }
        }
    }
}

#endif
