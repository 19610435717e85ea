/* The transfer function of IEC 61966-2-1. libwick gives its own `power`, which is the same on every system. */
#ifndef WK_BASE_SRGB_H
#define WK_BASE_SRGB_H

#include "base/maths.h"

static inline double wk_srgb_to_linear(double encoded, double (*power)(double, double))
{
    return encoded <= 0.04045 ? encoded / 12.92 : power((encoded + 0.055) / 1.055, 2.4);
}

static inline uint8_t wk_srgb_byte(double linear)
{
    linear = wk_clamp(linear, 0, 1);
    return (uint8_t)(255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055) + 0.5);
}

#endif
