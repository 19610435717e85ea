/* Where a noise pattern is at one moment. */
#ifndef WK_GEOMETRY_NOISE_DRIFT_H
#define WK_GEOMETRY_NOISE_DRIFT_H

#include "geometry/noise.h"

/* The pattern rises at about the speed that buoyancy gives to gas of its size, so it scales as fires do. */
struct wk_noise wk_drifting_noise(uint32_t seed, double feature_size, double time);

#endif
