/* A new particle's first state. For one at a time. */
#ifndef WK_PARTICLES_BIRTH_EMIT_H
#define WK_PARTICLES_BIRTH_EMIT_H

#include "base/random.h"
#include "compute/doubles.h"
#include "geometry/sampling.h"
#include "particles/history.h"

#define VELOCITY_SECONDS 1e-6 /* over which an emitter's velocity is measured */
#define LEAST_JUMP 1e-5       /* metres */

/* Where one birth goes, and which it is of its batch's and of its system's. */
typedef struct birth_slot {
    wk_block *block;
    int index;
    int64_t rank;
    uint64_t id;
} birth_slot;

static inline wk_moment emitter_moment(const wk_system *system, double time, uint32_t seed)
{
    return (wk_moment){time, system->body.life.life_from, system->body.life.life_to, seed};
}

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
    const wk_moment moment = emitter_moment(system, time, seed);
    const wk_frame local = wk_body_frame(&system->body, &moment);
    return placed_emitter(instance, system, time, local);
}

static inline double birth_time(const wk_birth_batch *batch, int64_t rank)
{
    const double births = batch->first + (double)rank;
    if (batch->slope == 0) {
        return batch->time + (batch->rate > 0 ? births / batch->rate : 0);
    }
    const double rate_then = sqrt(fmax(batch->rate * batch->rate + 2 * batch->slope * births, 0));
    return batch->time + 2 * births / fmax(batch->rate + rate_then, 1e-30);
}

/* A point of the gas, in proportion to the system's grid. */
static inline kinematics sample_fire_point(const wk_emission *args, uint32_t seed)
{
    const wk_air *air = &args->time_step->air;
    GLOBAL const double *weights = args->weights;
    double wanted = (rehashed(seed, WK_FOR_FIRE) + 0.5) / 4294967296.0 * weights[air->grid->count];
    WK_FIND_LAST(low, air->grid->count, weights[low] <= wanted)
    wanted -= weights[low];
    const wk_tile *tile = wk_tile_in_order(air->grid, low);
    GLOBAL const float *values = wk_channel(tile, args->system->parent.fire == WK_IN_FLAME ? WK_FLAME : WK_SOOT);
    int voxel = 0;
    for (int next = 0; next < WK_VOXELS && wanted >= 0; next++) {
        voxel = values[next] > 0 ? next : voxel;
        wanted -= (double)values[next];
    }
    float point[3];
    float velocity[3];
    for (int axis = 0; axis < 3; axis++) {
        float within = random_unit(seed, WK_FOR_FIRE + 1 + (unsigned)axis);
        point[axis] = ((float)(tile->at[axis] * WK_SIDE + wk_coordinate(voxel, axis)) + within) * air->voxel_size;
    }
    wk_air_velocity(air, point, velocity);
    return (kinematics){splat3(point), splat3(velocity)};
}

static inline wk_sample_request request_of(const wk_emission *args, const wk_birth_batch *batch, birth_slot at,
                                           uint32_t seed)
{
    const wk_system *system = args->system;
    const uint64_t id = at.id;
    const uint64_t turns = (uint64_t)(system->sites > 0 ? system->sites : system->steady);
    wk_sample_request request = {system->from, system->spacing, seed, id, 0};
    if (system->sites == 0 && batch->total > 0) {
        request.rank = (uint64_t)at.rank;
        request.total = (uint64_t)batch->total;
    } else if (turns > 0) {
        request.rank = id % turns;
        request.total = turns;
        request.seed = system->sites > 0 ? wk_hash(args->storage->key, (uint32_t)request.rank) : seed;
    }
    return request;
}

static inline float profile_at(int profile, const wk_shape *shape, real3 point)
{
    if (profile == WK_PLANAR_PROFILE) {
        return 1;
    }
    float out = at_most(length2(point.x / shape->half_size[0], point.y / shape->half_size[1]), 1);
    return profile == WK_SPHERICAL_PROFILE ? square_root(1 - out * out) : exponential(-4.5f * out * out);
}

/* Uniform over the cap about a unit vector. */
static inline real3 spread_about(real3 aim, double degrees, uint32_t seed)
{
    if (degrees == 0) {
        return aim;
    }
    const float half_chord = turning_of((float)degrees / 720).sine;
    const float drop = 2 * half_chord * half_chord * random_unit(seed, WK_FOR_AIM);
    const float out = square_root(at_least(drop * (2 - drop), 0));
    const rotation2 about = turning_of(random_unit(seed, WK_FOR_AIM + 1));
    const real3 side = square_to3(aim);
    return along3(along3(times3(aim, 1 - drop), side, out * about.cosine), cross3(aim, side), out * about.sine);
}

static inline real3 launch_velocity(const wk_system *system, const wk_birth_batch *batch, const wk_frame *frame,
                                    real3 normal, float profile, const wk_moment *moment)
{
    const float speed = (float)wk_number(&system->speed, moment);
    if (speed == 0) {
        return zero3();
    }
    real3 aim = system->outward ? normal : real3_of(wk_triple(&system->direction, moment));
    if (system->outward && dot3(aim, aim) == 0) {
        const wk_frame inverse = wk_inverse_frame(frame);
        aim = real3_of(wk_turned_by(&inverse, wk_from_floats(batch->normal)));
    }
    aim = dot3(aim, aim) > 0 ? unit3(aim) : any_direction(moment->seed, WK_FOR_AIM + 2);
    real3 velocity = times3(spread_about(aim, wk_number(&system->spread, moment), moment->seed), speed);
    velocity.z *= profile;
    return real3_of(wk_turned_by(frame, vector_of(velocity)));
}

static inline void put_tangents(const wk_system *system, const wk_frame *frame, const wk_shape_sample *sampled,
                                uint32_t seed, GLOBAL float *to, ptrdiff_t pitch)
{
    const int type = system->body.shape.type;
    real3 normal = type == WK_POINT ? any_direction(seed, WK_FOR_OUTWARD + 2) : sampled->normal;
    real3 first = type == WK_LINE ? make3(0, 0, 1) : square_to3(normal);
    if (type == WK_RING) {
        first = unit3(cross3(normal, sampled->point));
    }
    wk_put3(to, pitch, real3_of(wk_turned_by(frame, vector_of(first))));
    wk_put3(to + 3 * pitch, pitch, real3_of(wk_turned_by(frame, vector_of(cross3(normal, first)))));
}

static inline float life_of(const wk_system *system, const wk_moment *moment)
{
    if (!system->life_frames.present) {
        return (float)wk_number(&system->life, moment);
    }
    double frames = wk_number(&system->life_frames, moment) / wk_number(&system->attenuation, moment);
    return (float)wk_clamp(frames * system->frame_seconds, WK_SHORTEST_LIFE, system->life.high);
}

/* The mean velocity of a point of the emitter, over a short while from `time` on. */
static inline wk_vector emitter_velocity_from(const wk_emission *args, const wk_shape *shape,
                                              const wk_shape_sample *sampled, double time, uint32_t seed)
{
    const wk_system *system = args->system;
    const wk_moment from = emitter_moment(system, time, seed);
    const wk_moment to = emitter_moment(system, time + VELOCITY_SECONDS, seed);
    const wk_frame first = wk_emitter_frame(args->instance, system, from.time, seed);
    const wk_frame last = wk_emitter_frame(args->instance, system, to.time, seed);
    const wk_vector point = vector_of(sampled->point);
    const wk_vector carried =
        wk_times(wk_minus(wk_point_in(&last, point), wk_point_in(&first, point)), 1 / (to.time - from.time));
    if (args->fixed != NULL || system->body.shape.type == WK_POINT) {
        return carried;
    }
    return wk_along(carried, wk_turned_by(&first, wk_deformation_velocity(&system->body, shape, sampled, &from, &to)),
                    1);
}

/* At a key, that with which it leaves. Where looped keys start over it jumps, which is no velocity. */
static inline real3 emitter_velocity(const wk_emission *args, const wk_shape *shape, const wk_shape_sample *sampled,
                                     double time, uint32_t seed)
{
    const wk_vector velocity = emitter_velocity_from(args, shape, sampled, time, seed);
    if (wk_length(velocity) < LEAST_JUMP / VELOCITY_SECONDS) {
        return real3_of(velocity);
    }
    const wk_vector later = emitter_velocity_from(args, shape, sampled, time + VELOCITY_SECONDS, seed);
    return real3_of(wk_length(velocity) > 4 * wk_length(later) ? later : velocity);
}

/* A local space is read at just the time from which the particle's first flight will start. */
static inline double posing_time(const wk_emission *args, double time)
{
    const wk_time_step *time_step = args->time_step;
    if (args->system->space != WK_LOCAL_SPACE) {
        return time;
    }
    const float age = args->storage->clock - (float)(time - args->storage->epoch);
    const float born = WK_POSED_BIRTH(at_least(time_step->dt - age, 0), time_step->dt);
    return born < time_step->dt ? time_step->from + (double)born
                                : time_step->to + WK_KEY_MARGIN * (double)time_step->dt;
}

/* `still` is the emitter's frame, if that is the same for the whole batch. */
static inline void emit(const wk_emission *args, const wk_birth_batch *batch, birth_slot at, const wk_frame *still)
{
    const wk_instance *instance = args->instance;
    const wk_system *system = args->system;
    const wk_channels *has = &args->storage->channels;
    const uint32_t id = (uint32_t)at.id;
    const uint32_t seed = particle_seed(id, args->storage->key);
    const double time = wk_clamp(birth_time(batch, at.rank), args->time_step->from, args->time_step->to);
    const wk_moment moment = emitter_moment(system, time, seed);

    const double posed = posing_time(args, time);
    wk_frame moving;
    const wk_frame *frame = still;
    if (still == NULL) {
        moving = args->fixed != NULL ? placed_emitter(instance, system, posed, args->fixed->frame)
                                     : wk_emitter_frame(instance, system, posed, seed);
        frame = &moving;
    }
    wk_shape shape;
    wk_shape_sample sampled = {zero3(), zero3(), -1};
    float profile = 1;
    const wk_sample_request request = request_of(args, batch, at, seed);
    if (system->body.shape.type != WK_POINT) {
        const wk_moment then = emitter_moment(system, posed, seed);
#if WK_ON_DEVICE
        shape = wk_shape_in(frame, &system->body, &then);
#else
        shape = args->fixed != NULL ? args->fixed->shape : wk_shape_in(frame, &system->body, &then);
#endif
        sampled = wk_sample_shape(&shape, FOLLOW(system->body.shape.mesh), &request);
        profile = profile_at(system->velocity_profile, &shape, sampled.point);
    }
    const wk_vector away = wk_turned_by(frame, vector_of(sampled.point));
    const wk_vector place = wk_along(frame->origin, away, 1);
    const float inherit = (float)wk_number(&system->inherit, &moment);
    kinematics anchor = {zero3(), zero3()};
    if (wk_has_parent(system) && !args->retraced) {
        anchor = system->of_fire ? sample_fire_point(args, seed) : wk_kinematics_at(&batch->parent, time);
    }
    if (inherit != 0 && (instance->sweeping || args->fixed == NULL)) {
        anchor.velocity = plus3(anchor.velocity, emitter_velocity(args, &shape, &sampled, time, seed));
    }
    const real3 position = plus3(anchor.position, real3_of(place));
    const real3 velocity =
        along3(launch_velocity(system, batch, frame, sampled.normal, profile, &moment), anchor.velocity, inherit);

    const ptrdiff_t pitch = at.block->pitch;
    GLOBAL float *slot = wk_array(at.block, 0) + at.index;
    wk_put3(slot + WK_POSITION * pitch, pitch, position);
    wk_put3(slot + WK_OWN_VELOCITY * pitch, pitch, velocity);
    slot[WK_BIRTH * pitch] = (float)(time - args->storage->epoch);
    slot[WK_LIFE * pitch] = life_of(system, &moment);
    *(wk_stored_word *)(slot + WK_ID * pitch) = args->retraced ? batch->slot : id;
    if (has->outward != 0) {
        wk_put3(slot + has->outward * pitch, pitch,
                real3_of(wk_unit(away, vector_of(any_direction(seed, WK_FOR_OUTWARD)))));
    }
    if (has->profile != 0) {
        slot[has->profile * pitch] = profile;
    }
    if (has->drift != 0) {
        wk_put3(slot + has->drift * pitch, pitch, zero3());
    }
    if (has->tangents != 0) {
        put_tangents(system, frame, &sampled, seed, slot + has->tangents * pitch, pitch);
    }
    if (has->strand != 0) {
        *(wk_stored_word *)(slot + has->strand * pitch) =
            system->sites > 0 ? batch->parent.id * (uint32_t)system->sites + (uint32_t)request.rank : batch->parent.id;
    }
    for (int state = 0; state < 12 && has->older != 0; state += 6) {
        wk_put3(slot + (has->older + state) * pitch, pitch, position);
        wk_put3(slot + (has->older + state + 3) * pitch, pitch, velocity);
    }
}

#endif
