/* Where a placed force is at one moment. */
#ifndef WK_GEOMETRY_FORCES_PLACEMENT_H
#define WK_GEOMETRY_FORCES_PLACEMENT_H

#include "geometry/forces/fields.h"
#include "geometry/pose.h"

WK_RECORD(wk_placed_mask,
    EMBEDDED(wk_shape, shape),
    PLAIN(bool present, has_shape, invert;
          float softness;
          float zeros[WK_RAMP_KINDS], slopes[WK_RAMP_KINDS]; /* a slope of 0 is no ramp */
          float up[3];));

struct wk_placed_mask wk_place_mask(const wk_instance *instance, const wk_mask_settings *settings, double time);

WK_RECORD(wk_placed_force,
    RECORD(wk_force_settings, settings),
    EMBEDDED(wk_placed_mask, mask),
    PLAIN(struct wk_force force;
          float speed, radius, suction, orbit; /* of a curve */
          bool closed;
          float axes[3][3];              /* the scene's, in the world */
          float to_index[3][3], zero[3]; /* the world's point p lies at to_index * p + zero in its field */));

/* `noise_size` serves a random force that has no size. */
struct wk_placed_force wk_place_force(const wk_instance *instance, const wk_force_settings *settings,
                                      const wk_moment *moment, double noise_size);

static inline const wk_value *wk_strength_of(const wk_force_settings *settings)
{
    return settings->type == WK_VORTEX ? &settings->magnitude : &settings->strength;
}

#endif
