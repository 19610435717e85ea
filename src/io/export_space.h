#ifndef WK_IO_EXPORT_SPACE_H
#define WK_IO_EXPORT_SPACE_H

#include "wick/effect.h"

/* The position, the velocity and the size, in the file's axes and units. */
static inline void wk_to_export_space(const wick_particles *all, const wick_particle *particle, float out[7])
{
    for (int index = 0; index < 6; index++) {
        const float *vector = index < 3 ? particle->position : particle->velocity;
        const int axis = all->y_up && index % 3 > 0 ? 3 - index % 3 : index % 3;
        out[index] = (all->y_up && axis == 1 ? 0 - vector[axis] : vector[axis]) * (float)all->scale;
    }
    out[6] = particle->size * (float)all->scale;
}

#endif
