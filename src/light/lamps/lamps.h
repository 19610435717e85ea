/* The scene's lights as lamps. A wide one becomes many. */
#ifndef WK_LIGHT_LAMPS_LAMPS_H
#define WK_LIGHT_LAMPS_LAMPS_H

#include "light/world.h"
#include "scene/scene.h"

int wk_count_lamps(const wick_scene *scene);

/* Puts the sharp ones first, and returns how many those are. Leaves each one's `map` as it is, or clears it. */
int wk_pose_lamps(const wick_scene *scene, const wk_moment *moment, wk_vector origin, bool keeps_maps, wk_lamp *lamps);

/* Turns a direction about Z. */
static inline wk_vector wk_turned_about_z(wk_vector way, double sine, double cosine)
{
    return (wk_vector){{cosine * way.v[0] - sine * way.v[1], sine * way.v[0] + cosine * way.v[1], way.v[2]}};
}

#endif
