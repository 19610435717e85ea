/* From linear light to what a display shows. */
#ifndef WK_RENDER_POST_TONE_CURVE_H
#define WK_RENDER_POST_TONE_CURVE_H

#include "compute/maths.h"

/* Linear near black, with a long shoulder. */
WK_INLINE real film_response(real x)
{
    return x * (x + 0.35f) / (x * (x + 0.65f) + 0.4f);
}

/* Each channel saturates on its own, as in a camera, which turns bright orange into yellow. Strong light also spills
 * into the other channels, which makes the hottest yellow pale; deep red spills no blue, or it would turn pink. */
WK_INLINE real3 filmic(real3 light)
{
    real peak = largest3(light);
    real spill = peak * peak / (peak + 8.0f);
    return make3(film_response(light.x + 0.02f * spill), film_response(light.y + 0.16f * spill),
                 film_response(light.z + 0.11f * spill * at_most(4.0f * light.y / at_least(peak, 1e-9f), 1.0f)));
}

/* Clips to the range from 0 to 1. The power is a polynomial in the fourth root, within a hundredth of a byte's step. */
WK_INLINE real srgb_encoded(real x)
{
    x = clamped(x, 0.0f, 1.0f);
    real root = square_root(square_root(x));
    real curved =
        1.0f + (root - 1.0f) * (1.06480586f + root * (0.86695629f + root * (-0.25049921f + root * 0.07843722f)));
    return choose(x > 0.0031308f, curved, 12.92f * x);
}

#endif
