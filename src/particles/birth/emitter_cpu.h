/* Where an emitter stands, in doubles. */
#ifndef WK_PARTICLES_BIRTH_EMITTER_CPU_H
#define WK_PARTICLES_BIRTH_EMITTER_CPU_H

#include "particles/birth/args.h"

/* A child's emitter is placed by its parent, so the effect only turns it. */
static inline wk_frame placed_emitter(const wk_instance *instance, const wk_system *system, double time, wk_frame local)
{
    if (!wk_has_parent(system)) {
        return wk_placed(instance, time, local);
    }
    if (!instance->placed) {
        return local;
    }
    wk_frame outer = wk_world_placement(instance, time);
    outer.origin = (wk_vector){{0}};
    return wk_frame_in(&outer, &local);
}

static inline wk_frame wk_emitter_frame(const wk_instance *instance, const wk_system *system, double time,
                                        uint32_t seed)
{
    const wk_moment moment = wk_emitter_moment(system, time, seed);
    const wk_frame local = wk_body_frame(&system->body, &moment);
    return placed_emitter(instance, system, time, local);
}

static inline wk_frame frame_at_birth(const wk_emission *args, const wk_moment *moment)
{
    return args->fixed != NULL ? placed_emitter(args->instance, args->system, moment->time, args->fixed->frame)
                               : wk_emitter_frame(args->instance, args->system, moment->time, moment->seed);
}

static inline wk_shape shape_at_birth(const wk_emission *args, const wk_frame *frame, const wk_moment *moment)
{
    return args->fixed != NULL ? args->fixed->shape : wk_shape_in(frame, &args->system->body, moment);
}

/* The axes at one of two close moments, and for an origin how far a point of the emitter's own space goes. */
static inline wk_frame displacement_of(const wk_emission *args, wk_vector point, const wk_moment *from,
                                       const wk_moment *to)
{
    wk_frame first = frame_at_birth(args, from);
    const wk_frame last = frame_at_birth(args, to);
    first.origin = wk_minus(wk_point_in(&last, point), wk_point_in(&first, point));
    return first;
}

#endif
