/* Where an emitter stands, in floats. The host gives its place as the step starts, and this follows only how far it has
 * gone from there, so that neither a distant place nor a short while is lost to rounding. emitter_cpu.h says what each
 * of the last three functions gives. */
#ifndef WK_PARTICLES_BIRTH_EMITTER_DEVICE_H
#define WK_PARTICLES_BIRTH_EMITTER_DEVICE_H

#include "compute/doubles.h"
#include "particles/birth/args.h"

/* A point at two moments, in the space of what carries it. */
typedef struct carried {
    real3 place;   /* at the first, roughly */
    real3 shift;   /* from there */
    real3 axes[3]; /* at the second */
} carried;

/* What a rotation about a unit vector adds to `point`, by Rodrigues's formula. */
static real3 swing(real3 point, real3 axis, float turns)
{
    const rotation2 half = turning_of(turns / 2);
    const real3 side = cross3(axis, point);
    return times3(along3(times3(side, half.cosine), cross3(axis, side), half.sine), 2 * half.sine);
}

/* By `turns` at the first moment, and by so many `more` at the second. */
static void turn(carried *point, real3 axis, float turns, float more)
{
    point->shift = plus3(point->shift, swing(plus3(point->place, point->shift), axis, more));
    point->shift = plus3(point->shift, swing(point->shift, axis, turns));
    point->place = plus3(point->place, swing(point->place, axis, turns));
    EACH_AXIS (own) {
        point->axes[own] = plus3(point->axes[own], swing(point->axes[own], axis, turns + more));
    }
}

/* From the emitter's own space to the scene's. */
static carried carried_by_bodies(const wk_body *body, real3 place, wk_moment from, wk_moment to)
{
    carried point = {place, zero3(), {make3(1, 0, 0), make3(0, 1, 0), make3(0, 0, 1)}};
    if (body->shape.type == WK_MESH) {
        const real3 centre = real3_of(wk_from_doubles(FOLLOW(body->shape.mesh)->centre.v));
        point.place = plus3(place, product3(centre, real3_of(wk_triple(&body->scale, &from))));
        point.shift = product3(centre, real3_of(wk_change(&body->scale, &from, &to)));
    }
    while (body != NULL) {
        const wk_vector degrees = wk_triple(&body->rotation, &from);
        const wk_vector more = wk_change(&body->rotation, &from, &to);
        ROLLED
        for (int axis = 0; axis < 3; axis++) {
            turn(&point, make3(axis == 0, axis == 1, axis == 2), degrees.v[axis] / 360, more.v[axis] / 360);
        }
        point.place = plus3(point.place, real3_of(wk_triple(&body->position, &from)));
        point.shift = plus3(point.shift, real3_of(wk_change(&body->position, &from, &to)));
        READ_AGAIN();
        body = FOLLOW(body->parent);
        if (body != NULL) {
            from = wk_body_moment(body, from.time);
            to = wk_body_moment(body, to.time);
        }
    }
    return point;
}

static CALLED wk_frame displacement_of(const wk_emission *args, wk_vector local, const wk_moment *from,
                                       const wk_moment *to)
{
    const wk_emitter_start *start = &args->start;
    const float seconds = wk_difference(to->time, from->time);
    carried point = carried_by_bodies(&args->system->body, real3_of(local), *from, *to);
    point.place = combined3(start->effect_axes, point.place);
    point.shift = combined3(start->effect_axes, point.shift);
    EACH_AXIS (axis) {
        point.axes[axis] = combined3(start->effect_axes, point.axes[axis]);
    }
    turn(&point, splat3(start->spin_axis), start->spin * wk_difference(from->time, args->time_step->from),
         start->spin * seconds);
    return (wk_frame){vector_of(along3(point.shift, splat3(start->velocity), seconds)),
                      {vector_of(point.axes[0]), vector_of(point.axes[1]), vector_of(point.axes[2])}};
}

static wk_frame frame_at_birth(const wk_emission *args, const wk_moment *moment)
{
    const wk_emitter_start *start = &args->start;
    wk_frame frame = {
        .axes = {wk_from_floats(start->axes[0]), wk_from_floats(start->axes[1]), wk_from_floats(start->axes[2])}};
    if (!WK_ONLY_PLAIN_EMITTERS && args->moves) {
        const wk_moment first = wk_emitter_moment(args->system, args->time_step->from, 0);
        frame = displacement_of(args, frame.origin, &first, moment);
    }
    frame.origin = wk_along(wk_from_floats(start->origin), frame.origin, 1);
    return frame;
}

static wk_shape shape_at_birth(const wk_emission *args, const wk_frame *frame, const wk_moment *moment)
{
    return wk_shape_in(frame, &args->system->body, moment);
}

#endif
