/* Between a scene's axes and a game's, as wick_effect_options names them. */
#ifndef WK_GEOMETRY_AXES_H
#define WK_GEOMETRY_AXES_H

#include "wick/effect.h"

static inline float wk_sign_of_depth(unsigned axes)
{
    return ((axes & WICK_Y_UP) != 0) != ((axes & WICK_LEFT_HANDED) != 0) ? -1 : 1;
}

/* Both work in place. */
static inline void wk_to_game_axes(unsigned axes, float vector[3])
{
    const float depth = wk_sign_of_depth(axes) * vector[1];
    const float height = vector[2];
    vector[1] = (axes & WICK_Y_UP) != 0 ? height : depth;
    vector[2] = (axes & WICK_Y_UP) != 0 ? depth : height;
}

static inline void wk_to_scene_axes(unsigned axes, float vector[3])
{
    const float depth = vector[(axes & WICK_Y_UP) != 0 ? 2 : 1];
    vector[2] = vector[(axes & WICK_Y_UP) != 0 ? 1 : 2];
    vector[1] = wk_sign_of_depth(axes) * depth;
}

#endif
