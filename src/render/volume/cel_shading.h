/* The gas as a cartoon has it: flat colours with hard edges. */
#ifndef WK_RENDER_VOLUME_CEL_SHADING_H
#define WK_RENDER_VOLUME_CEL_SHADING_H

#include "render/volume/marcher.h"

/* On the film: the glow at a flame's outline, and how many times brighter that is where its bands end. */
#define OUTLINE_GLOW 0.22f
#define BANDS_SPAN 60.0f
#define OUTLINE_OPACITY 0.4f
#define TONES_SPAN 12.0f /* the ratio of light over which smoke has as many tones as there are bands */
#define EDGE_WIDTH 0.07f /* of a band, which smooths its steps */

WK_INLINE real past_edge(real x)
{
    return eased(clamped(x * (1 / EDGE_WIDTH) + 0.5f, 0.0f, 1.0f));
}

WK_INLINE real3 flat_smoke(const wk_film *film, real3 light)
{
    const float per_tone = (float)film->bands / LANE(logarithm(splat(TONES_SPAN)), 0);
    const real level = logarithm(at_least(largest3(light) * film->gain, 1e-6f)) * per_tone;
    const real tone = to_real(floored(level));
    return times3(light, exponential((tone + past_edge(level - tone - 0.5f) - level) * (1 / per_tone)));
}

WK_SELDOM march_result cel_shaded(const wk_film *film, march_result gas)
{
    const real glow = logarithm(at_least(largest3(gas.emission) * (film->gain / OUTLINE_GLOW), 1e-6f)) *
                      ((float)film->bands / LANE(logarithm(splat(BANDS_SPAN)), 0));
    real3 flame = zero3();
    for (int band = 0; band < film->bands; band++) {
        flame = blend3(flame, splat3(film->band_colors[band]), past_edge(glow - (float)band));
    }
    const real opacity = 1.0f - gas.transmittance;
    const real covered = past_edge(opacity - OUTLINE_OPACITY);
    const real clear = 1.0f - past_edge(glow);
    gas.emission = times3(flame, splat(1 / film->gain));
    gas.smoke = times3(flat_smoke(film, times3(gas.smoke, 1.0f / at_least(opacity, 1e-3f))), covered * clear);
    gas.transmittance = (1.0f - covered) * clear;
    return gas;
}

#endif
