/* A new particle's first state. For one at a time. */
#ifndef WK_PARTICLES_BIRTH_EMIT_H
#define WK_PARTICLES_BIRTH_EMIT_H

#include "base/random.h"
#include "compute/doubles.h"
#include "geometry/sampling.h"
#include "particles/history.h"

#if WK_ON_DEVICE
#include "particles/birth/emitter_device.h"
#else
#include "particles/birth/emitter_cpu.h"
#endif

#define VELOCITY_SECONDS 1e-6 /* over which an emitter's velocity is measured */
#define LEAST_JUMP 1e-5       /* metres */

/* Where one birth goes, and which it is of its batch's and of its system's. */
typedef struct birth_slot {
    wk_block *block;
    int index;
    int64_t rank;
    uint64_t id;
} birth_slot;

static inline double birth_time(const wk_birth_batch *batch, int64_t rank)
{
    const wk_wide births = wk_narrow(batch->first) + (wk_wide)rank;
    const wk_wide rate = wk_narrow(batch->rate);
    const wk_wide slope = wk_narrow(batch->slope);
    if (slope == 0) {
        return wk_advanced(batch->time, rate > 0 ? births / rate : 0);
    }
    const wk_wide rate_then = sqrt(fmax(rate * rate + 2 * slope * births, 0));
    return wk_advanced(batch->time, 2 * births / fmax(rate + rate_then, (wk_wide)1e-30));
}

/* A point of the gas, in proportion to the system's grid. */
static inline kinematics sample_fire_point(const wk_emission *args, uint32_t seed)
{
    const wk_air *air = &args->time_step->air;
    const wk_cdf_entry *cdf = args->cdf;
    const int64_t quanta =
        (cdf[air->grid->count].quanta >> 32) * rehashed(seed, WK_FOR_FIRE) +
        (int64_t)((uint64_t)(uint32_t)cdf[air->grid->count].quanta * rehashed(seed, WK_FOR_FIRE) >> 32);
    WK_FIND_LAST(low, air->grid->count, cdf[low].quanta <= quanta)
    wk_wide wanted =
        (wk_wide)(quanta - cdf[low].quanta) / (wk_wide)args->most_quanta * (wk_wide)cdf[air->grid->count + 1].weight;
    const wk_tile *tile = wk_tile_in_order(air->grid, low);
    GLOBAL const float *values = wk_channel(tile, args->system->parent.fire == WK_IN_FLAME ? WK_FLAME : WK_SOOT);
    int voxel = 0;
    for (int next = 0; next < WK_VOXELS && wanted >= 0; next++) {
        voxel = values[next] > 0 ? next : voxel;
        wanted -= (wk_wide)values[next];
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
static inline real3 spread_about(real3 aim, wk_wide degrees, uint32_t seed)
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
        const wk_vector hit = wk_from_floats(batch->normal);
        aim = real3_of(
            (wk_vector){{wk_dot(frame->axes[0], hit), wk_dot(frame->axes[1], hit), wk_dot(frame->axes[2], hit)}});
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
    wk_wide frames = wk_number(&system->life_frames, moment) / wk_number(&system->attenuation, moment);
    return (float)wk_clamp(frames * wk_narrow(system->frame_seconds), WK_SHORTEST_LIFE, wk_narrow(system->life.high));
}

/* The mean velocity of a point of the emitter, over a short while from `time` on. */
static inline wk_vector emitter_velocity_from(const wk_emission *args, const wk_shape *shape,
                                              const wk_shape_sample *sampled, double time, uint32_t seed)
{
    const wk_system *system = args->system;
    const wk_moment from = wk_emitter_moment(system, time, seed);
    const wk_moment to = wk_emitter_moment(system, wk_advanced(time, VELOCITY_SECONDS), seed);
    const wk_frame gone = displacement_of(args, vector_of(sampled->point), &from, &to);
    const wk_vector velocity = wk_times(gone.origin, 1 / wk_difference(to.time, from.time));
    if (args->is_fixed || system->body.shape.type == WK_POINT) {
        return velocity;
    }
    return wk_along(velocity, wk_turned_by(&gone, wk_deformation_velocity(&system->body, shape, sampled, &from, &to)),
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
    const wk_vector later = emitter_velocity_from(args, shape, sampled, wk_advanced(time, VELOCITY_SECONDS), seed);
    return real3_of(wk_length(velocity) > 4 * wk_length(later) ? later : velocity);
}

/* A local space is read at just the time from which the particle's first flight will start. */
static inline double posing_time(const wk_emission *args, double time)
{
    const wk_time_step *time_step = args->time_step;
    if (args->system->space != WK_LOCAL_SPACE) {
        return time;
    }
    const float age = args->storage->clock - (float)wk_difference(time, args->storage->epoch);
    const float born = WK_POSED_BIRTH(at_least(time_step->dt - age, 0), time_step->dt);
    return born < time_step->dt ? wk_advanced(time_step->from, (wk_wide)born)
                                : wk_advanced(time_step->to, WK_KEY_MARGIN * (wk_wide)time_step->dt);
}

/* `still` is the emitter's frame, if that is the same for the whole batch. */
static inline INLINED void emit(const wk_emission *args, const wk_birth_batch *batch, birth_slot at,
                                const wk_frame *still)
{
    const wk_system *system = args->system;
    const wk_channels *has = &args->storage->channels;
    const uint32_t id = (uint32_t)at.id;
    const uint32_t seed = particle_seed(id, args->storage->key);
    const double time = wk_between(birth_time(batch, at.rank), args->time_step->from, args->time_step->to);
    const wk_moment moment = wk_emitter_moment(system, time, seed);
    const ptrdiff_t pitch = at.block->pitch;
    GLOBAL float *slot = wk_array(at.block, 0) + at.index;
    slot[WK_BIRTH * pitch] = (float)wk_difference(time, args->storage->epoch);
    slot[WK_LIFE * pitch] = life_of(system, &moment);
    *(wk_stored_word *)(slot + WK_ID * pitch) = args->retraced ? batch->slot : id;

    const wk_moment posed = wk_emitter_moment(system, posing_time(args, time), seed);
    wk_frame moving;
    const wk_frame *frame = still;
    if (still == NULL) {
        moving = frame_at_birth(args, &posed);
        frame = &moving;
    }
    wk_shape shape;
    wk_shape_sample sampled = {zero3(), zero3(), -1};
    float profile = 1;
    const wk_sample_request request = request_of(args, batch, at, seed);
    if (system->body.shape.type != WK_POINT) {
        shape = shape_at_birth(args, frame, &posed);
        sampled = wk_sample_shape(&shape, WK_ONLY_PLAIN_EMITTERS ? NULL : FOLLOW(system->body.shape.mesh), &request);
        profile = profile_at(system->velocity_profile, &shape, sampled.point);
    }
    const wk_vector away = wk_turned_by(frame, vector_of(sampled.point));
    const wk_vector place = wk_along(frame->origin, away, 1);
    const float inherit = (float)wk_number(&system->inherit, &moment);
    kinematics anchor = {zero3(), zero3()};
    if (wk_has_parent(system) && !args->retraced) {
        anchor = system->of_fire ? sample_fire_point(args, seed) : wk_kinematics_at(&batch->parent, time);
    }
    if (!WK_ONLY_PLAIN_EMITTERS && inherit != 0 && args->moves) {
        anchor.velocity = plus3(anchor.velocity, emitter_velocity(args, &shape, &sampled, time, seed));
    }
    const real3 position = plus3(anchor.position, real3_of(place));
    const real3 velocity =
        along3(launch_velocity(system, batch, frame, sampled.normal, profile, &moment), anchor.velocity, inherit);

    wk_put3(slot + WK_POSITION * pitch, pitch, position);
    wk_put3(slot + WK_OWN_VELOCITY * pitch, pitch, velocity);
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
    if (!WK_ONLY_PLAIN_EMITTERS && has->tangents != 0) {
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
