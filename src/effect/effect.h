#ifndef WK_EFFECT_EFFECT_H
#define WK_EFFECT_EFFECT_H

#include "effect/volume.h"
#include "render/renderer.h"

struct wick_effect {
    const wick_scene *scene;
    const wick_image *background;
    wick_pool *own_pool;
    wk_machine machine;
    wk_fire fire;
    wk_exporter exporter;
    wk_renderer *renderer; /* made for the first picture */
    wick_stats stats;
    bool broken; /* a step was left unfinished */
};

#endif
