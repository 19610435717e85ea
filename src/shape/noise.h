/* Where a noise pattern is at one moment. */
#ifndef WK_SHAPE_NOISE_H
#define WK_SHAPE_NOISE_H

#include "kernels/noise.h"

#include <stdint.h>

/* The pattern rises at about the speed that buoyancy gives to gas of its size, so it scales as fires do. */
struct wk_noise wk_drifting_noise(uint32_t seed, double feature_size, double time);

#endif
