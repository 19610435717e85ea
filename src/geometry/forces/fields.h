/* The placed forces, on particles and on the gas alike. */
#ifndef WK_GEOMETRY_FORCES_FIELDS_H
#define WK_GEOMETRY_FORCES_FIELDS_H

#include "data/kinds.h"
#include "geometry/noise.h"

/* A force at one moment, but for its strength, which may be each particle's own. */
typedef GLOBAL struct wk_force {
    int type;
    float position[3];
    float axis[3]; /* a unit vector, or 0 for a pull toward a point */
    float power, core;
    float electric[3], magnetic[3];
    struct wk_noise noise;
} wk_force;

WK_INLINE real3 from_axis(const wk_force *force, real3 point)
{
    return across3(minus3(point, splat3(force->position)), splat3(force->axis));
}

WK_INLINE bool is_acceleration_field(const wk_force *force)
{
    return (WK_FORCES_WITH(WK_STRENGTH_KEY) >> force->type & 1) != 0;
}

/* For a strength of 1. */
WK_INLINE real3 field_acceleration(const wk_force *force, real3 point)
{
    switch (force->type) {
    case WK_ATTRACT: {
        /* Inside the core it falls in a straight line, as inside a planet. */
        real3 offset = from_axis(force, point);
        real distance = at_least(length3(offset), force->core);
        return times3(offset, -1.0f / (distance * raised(distance, force->power)));
    }
    case WK_RANDOM_FORCE:
        return noise_curl(&force->noise, point);
    default:
        return zero3();
    }
}

/* In radians a second. */
WK_INLINE real vortex_rate(const wk_force *force, real3 offset, real magnitude)
{
    return magnitude / raised(at_least(length3(offset), force->core), force->power);
}

WK_INLINE real3 vortex_velocity(const wk_force *force, real3 point, real magnitude)
{
    real3 offset = from_axis(force, point);
    return times3(cross3(splat3(force->axis), offset), vortex_rate(force, offset, magnitude));
}

/* How far the tip of `offset`, which is square to the axis, moves as it turns. Half angles keep small turns exact. */
WK_INLINE real3 rotation_offset3(real3 offset, real3 axis, real radians)
{
    rotation2 part = turning_of(radians * (0.25f / WK_PI_F));
    return times3(along3(times3(cross3(axis, offset), part.cosine), offset, -part.sine), 2.0f * part.sine);
}

/* The exact turn, so that the distance from the axis stays. */
WK_INLINE real3 vortex_shift(const wk_force *force, real3 point, real magnitude, real seconds)
{
    real3 offset = from_axis(force, point);
    return rotation_offset3(offset, splat3(force->axis), vortex_rate(force, offset, magnitude) * seconds);
}

/* A charge's velocity turns about `spin`, which is -charge / mass * magnetic. */
WK_INLINE real3 gyrated(real3 velocity, real3 spin, real seconds)
{
    real3 axis = unit3(spin);
    return plus3(velocity, rotation_offset3(across3(velocity, axis), axis, length3(spin) * seconds));
}

/* A helix's chord is shorter than its arc. This is the difference as a velocity, from that at the arc's middle. */
WK_INLINE real3 gyration_shortfall(real3 velocity, real3 spin, real seconds)
{
    real radians = at_least(0.5f * length3(spin) * seconds, 1e-12f);
    real chord = turning_of(radians * (0.5f / WK_PI_F)).sine / radians;
    return times3(across3(velocity, unit3(spin)),
                  choose(radians > 0.02f, chord - 1.0f, radians * radians * (-1.0f / 6.0f)));
}

#endif
