/* A particle's flight under dv/dt = pull - drag * v, and when it meets a surface. */
#ifndef WK_PARTICLES_MOTION_BALLISTICS_H
#define WK_PARTICLES_MOTION_BALLISTICS_H

#include "compute/maths.h"

/* A bounce that would rise less than this, in metres, is the last. */
#define WK_LOWEST_HOP 2e-4f
#define WK_NEVER 1e30f

/* The exact solution over some time, at any drag: v' = kept v + reach pull, and x' = x + reach v + bend pull. */
typedef struct ballistic_terms {
    real kept, reach, bend;
} ballistic_terms;

WK_INLINE ballistic_terms ballistic_terms_of(real drag, real seconds)
{
    real z = drag * seconds;
    real second = 1.0f / 120.0f - z * (1.0f / 720.0f - z * (1.0f / 5040.0f));
    second = 0.5f - z * (1.0f / 6.0f - z * (1.0f / 24.0f - z * second));
    real first = 1.0f - z * second;
    real kept = 1.0f - z * first;
    integer stiff = z > 0.4f;
    if (any_lane(stiff)) {
        real inverse = 1.0f / at_least(z, 0.4f);
        kept = choose(stiff, exponential(-z), kept);
        first = choose(stiff, (1.0f - kept) * inverse, first);
        second = choose(stiff, (1.0f - first) * inverse, second);
    }
    return (ballistic_terms){kept, first * seconds, second * seconds * seconds};
}

WK_INLINE real3 ballistic_offset(ballistic_terms over, real3 velocity, real3 pull)
{
    return along3(times3(velocity, over.reach), pull, over.bend);
}

WK_INLINE real3 ballistic_velocity(ballistic_terms over, real3 velocity, real3 pull)
{
    return along3(times3(velocity, over.kept), pull, over.reach);
}

/* A lower bound on when a particle closes a gap, from its speed and acceleration away from the other side. Drag only
 * ever weakens an acceleration, so one that helps is counted in full and one that hinders not at all. */
WK_INLINE real time_of_impact(real gap, real speed, real acceleration)
{
    real pull = at_least(-acceleration, 0.0f);
    real arrival = square_root(speed * speed + 2.0f * pull * gap);
    integer falling = speed < 0.0f;
    real divisor = choose(falling, arrival - speed, pull);
    return choose(divisor > 1e-15f, choose(falling, 2.0f * gap, arrival + speed) / at_least(divisor, 1e-15f),
                  splat(WK_NEVER));
}

/* Rounding may not keep a particle alive for a frame more, at any frame rate. */
WK_INLINE integer is_expired(real age, real life)
{
    return age >= life * (1.0f - 1e-6f) - 1e-6f;
}

typedef struct kinematics {
    real3 position, velocity;
} kinematics;

/* Hermite's cubic between two moments that lie `seconds` apart. It is exact for a constant acceleration. */
WK_INLINE kinematics hermite_between(kinematics from, kinematics to, real seconds, real share)
{
    real3 run = minus3(to.position, from.position);
    real3 leaving = minus3(times3(from.velocity, seconds), run);
    real3 arriving = minus3(times3(to.velocity, seconds), run);
    real3 bulge = along3(times3(leaving, 1.0f - share), arriving, -share);
    return (kinematics){along3(along3(from.position, run, share), bulge, share * (1.0f - share)),
                        blend3(from.velocity, to.velocity, share)};
}

#endif
