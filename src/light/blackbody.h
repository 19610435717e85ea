/* The colour and glow of a temperature, in the scene's working space. */
#ifndef WK_LIGHT_BLACKBODY_H
#define WK_LIGHT_BLACKBODY_H

#include "scene/scene.h"

/* Planck's law through the CIE 1931 observer, with no channel below 0. In any space it is as bright as it is with
 * its largest channel at 1 in Rec. 709. It fades to black from 900 K down to 750 K, so that air never glows. */
wk_vector wk_blackbody(const wk_color_space *space, double kelvin);

/* One channel of Min's graph, given as t0, t1, t2 and p. */
double wk_graph_color(const double graph[4], double kelvin);

wk_vector wk_color_of(const wk_look *look, double kelvin);

/* What the colour is multiplied by. */
double wk_glow_strength(double brightness, double contrast, double kelvin);

/* The share of the soot's extinction that glows. It is the same for all colours, so that smoke does not tint flames. */
static inline double wk_emissivity(const wk_look *look, const wk_moment *moment)
{
    const wk_vector albedo = wk_triple(&look->smoke_color, moment);
    return 1 - (albedo.v[0] + albedo.v[1] + albedo.v[2]) / 3;
}

#endif
