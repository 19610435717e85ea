#ifndef COURTYARD_EFFECTS_H
#define COURTYARD_EFFECTS_H

#include "engine.h"

#include <wick/wick.h>

enum { MOST_EFFECTS = 6 };

/* Some effects of one scene. */
typedef struct effect_set {
    wick_scene *scene;
    wick_batcher *batcher;
    wick_effect *effects[MOST_EFFECTS];
    int count;
    GLuint programs[2], textures[1 + WICK_MOST_TEXTURES];
    mesh mesh;
    wick_batch fire; /* the last volume that was drawn */
} effect_set;

bool load_effects(effect_set *set, const char *yaml, int count, double milliseconds, wick_error *error);
void draw_effects(effect_set *set, const wick_drawing *drawing, const float view_projection[16]);

#endif
