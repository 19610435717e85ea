/* The fire and the scene's `volumes` in one grid, for the renderer. */
#ifndef WK_EFFECT_SCENERY_H
#define WK_EFFECT_SCENERY_H

#include "fire/fire.h"

/* Starts zeroed. The look is the fire's, or with no fire the first volume's. All the rest glow as a tint. */
typedef struct wk_scenery {
    wk_fire all; /* only what a picture needs of it */
    wk_look look;
} wk_scenery;

typedef struct wk_sight {
    const wk_take *take;
    wk_machine *machine;
    const wick_loader *loader;
    wk_fire *fire; /* or NULL */
    double time;
} wk_sight;

wick_status wk_gather_scenery(wk_scenery *scenery, const wk_sight *sight, wick_error *error);
void wk_include_volumes(const wick_scene *scene, double time, wk_box *box);

#endif
