/* How a particle bounces. */
#ifndef WK_PARTICLES_COLLISION_RESPONSE_H
#define WK_PARTICLES_COLLISION_RESPONSE_H

#include "compute/maths.h"

/* Sims's v' = (1 - friction) v_t - restitution v_n. */
WK_INLINE real3 rebound(real3 velocity, real3 normal, real restitution, real friction)
{
    real inward = dot3(velocity, normal);
    return along3(times3(along3(velocity, normal, -inward), 1.0f - friction), normal, -restitution * inward);
}

#endif
