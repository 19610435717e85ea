/* A step of a vector of particles: the long way, or the short one under a constant pull and drag. */
#ifndef WK_PASSES_MOVING_H
#define WK_PASSES_MOVING_H

#include "passes/travel.h"

#define INVISIBLE 1e-6f
#define SAME_COLOR 2e-4f /* under the darkest level of a picture's byte */

WK_INLINE real3 mapped(const wk_rigid *map, real3 point)
{
    return plus3(splat3(map->origin), combined3(map->axes, point));
}

static whole is_invisible(const wk_stride *stride, const lives *whose)
{
    const real4 color = value_at(&stride->system->color, 4, whose);
    const real3 light = times3(first3(color), number_at(&stride->system->brightness, whose));
    const real3 off = minus3(light, splat3(stride->background));
    whole hidden = largest3(light) <= INVISIBLE;
    if (stride->system->draw.blend == WK_ALPHA) {
        hidden = largest3(make3(absolute(off.x), absolute(off.y), absolute(off.z))) <= SAME_COLOR;
    }
    /* One that fades in is clear at the moment of its birth. */
    return (hidden | (color.v[3] <= INVISIBLE)) & (whose->age > 1e-3f * stride->dt);
}

static whole is_lost(const wk_stride *stride, const traveller *who)
{
    const wk_system *system = stride->system;
    whole lost = splat_whole(0);
    if ((system->deaths & WK_DIES_OUTSIDE) != 0) {
        const real3 own = mapped(&stride->to_bounds, who->position);
        const real along[3] = {own.x, own.y, own.z};
        for (int axis = 0; axis < 3; axis++) {
            lost |= (along[axis] < (float)system->bounds.min[axis]) | (along[axis] > (float)system->bounds.max[axis]);
        }
    }
    if ((system->deaths & WK_DIES_OFF_SCREEN) != 0 && stride->camera != NULL) {
        const sighting seen = sighted(stride->camera, who->position);
        lost |= inverted(in_picture(stride->camera, seen, 0.5f * number_at(&system->size, &who->lives) * seen.scale));
    }
    if ((system->deaths & WK_DIES_INVISIBLE) != 0) {
        lost |= is_invisible(stride, &who->lives);
    }
    return lost;
}

#define LOAD3(channel) load_three(first + (channel)*pitch, pitch)
#define STORE3(channel, value) store_three(first + (channel)*pitch, pitch, value)

typedef struct fate {
    whole dead, hit;
} fate;

/* `first` is their first channel. */
WK_INLINE traveller load_traveller(const wk_stride *stride, GLOBAL const float *first, ptrdiff_t pitch, word draw)
{
    const wk_system *system = stride->system;
    const wk_channels *has = &stride->swarms[0]->channels;
    traveller who;
    who.position = LOAD3(WK_POSITION);
    who.velocity = LOAD3(WK_OWN_VELOCITY);
    who.lives.draw = draw;
    who.lives.life = load(first + WK_LIFE * pitch);
    who.lives.base = stride->from;
    who.outward = has->outward != 0 ? LOAD3(has->outward) : zero3();
    who.scatter = system->random_velocity.present ? in_unit_ball(who.lives.draw, WK_FOR_RANDOM_VELOCITY) : zero3();
    who.profile = has->profile != 0 ? load(first + has->profile * pitch) : splat(1.0f);
    who.tangents[0] = has->tangents != 0 ? LOAD3(has->tangents) : zero3();
    who.tangents[1] = has->tangents != 0 ? LOAD3(has->tangents + 3) : zero3();
    who.stopped = who.hit = splat_whole(0);
    who.hit_age = splat(0.0f);
    who.hit_position = who.hit_velocity = who.hit_normal = zero3();
    return who;
}

/* The whole velocity less its own, at the moment that it got to. */
WK_INLINE real3 drift_of(const wk_stride *stride, const traveller *who)
{
    const wk_system *system = stride->system;
    real3 drift = keyed_velocity(system, who);
    if (rides_emitter(stride)) {
        const rigid_state emitter = emitter_at(stride, who->lives.time);
        drift = plus3(drift, velocity_with(&emitter, who->position));
    }
    if (system->forces.count > 0) {
        const real substep = who->lives.time * ((float)stride->substeps / stride->dt);
        const whole which = truncated(clamped(substep, 0.0f, (float)stride->substeps - 1));
        real3 carried = zero3();
        EACH_DISTINCT (one, which) {
            const wk_placed_force *forces = stride->forces + (ptrdiff_t)one * system->forces.count;
            carried =
                choose3(which == one, carried_velocity(stride, forces, &who->lives, who->position, zero3()), carried);
        }
        drift = bounded3(plus3(drift, carried));
    }
    return drift;
}

/* The way of `spherical_velocity` as the step began, for one that has flown it up to `last_age`. */
WK_INLINE real3 first_outward(const wk_stride *stride, real3 outward, real age, real last_age)
{
    if (!rides_emitter(stride)) {
        return outward;
    }
    const rigid_state last = emitter_at(stride, stride->dt - (age - last_age));
    const rigid_state first = emitter_at(stride, at_least(stride->dt - age, 0.0f));
    return turned_with(&last, &first, outward);
}

/* The long way. `age` is that at the step's end, and `until` is as in travel(). */
WK_INLINE fate move_vector(const wk_stride *stride, GLOBAL float *first, ptrdiff_t pitch, real age, real until,
                           word draw)
{
    const wk_system *system = stride->system;
    const wk_channels *has = &stride->swarms[0]->channels;
    traveller who = load_traveller(stride, first, pitch, draw);
    travel(stride, age, until, &who);

    STORE3(WK_POSITION, who.position);
    STORE3(WK_OWN_VELOCITY, who.velocity);
    if (has->drift != 0) {
        STORE3(has->drift, drift_of(stride, &who));
    }
    if (has->outward != 0) {
        STORE3(has->outward, who.outward);
    }
    if (has->tangents != 0) {
        STORE3(has->tangents, who.tangents[0]);
        STORE3(has->tangents + 3, who.tangents[1]);
    }
    if (has->end != 0) {
        store(first + has->end * pitch, who.lives.age);
    }
    if (has->hit != 0) {
        store(first + (has->hit + WK_HIT_AGE) * pitch, who.hit_age);
        STORE3(has->hit + WK_HIT_POSITION, who.hit_position);
        STORE3(has->hit + WK_HIT_VELOCITY, who.hit_velocity);
        STORE3(has->hit + WK_HIT_NORMAL, who.hit_normal);
    }
    whole dead = who.stopped | is_spent(age, who.lives.life);
    if ((system->deaths & ~(unsigned)WK_DIES_ON_HIT) != 0) {
        dead |= is_lost(stride, &who);
    }
    return (fate){dead, has->hit != 0 ? who.hit : NO_LANE};
}

/* One floor is a still plane that the pull does not lead away from. */
enum { NO_SOLIDS, ONE_FLOOR, ANY_SOLIDS };

/* The same for every particle of the step. */
typedef struct ballistics {
    flight over;
    real3 pull;
    real3 bent, gained; /* what it adds to a position and to a velocity */
    real drag;
    int solids;
    real3 up;    /* the floor's normal */
    real height; /* along that */
    float extent;
} ballistics;

static ballistics ballistics_of(const wk_stride *stride)
{
    const wk_system *system = stride->system;
    ballistics all = {.drag = at_most(splat((float)(system->drag.mean[0] / system->mass.mean[0])), 1e9f)};
    all.pull = plus3(first3(splat4(system->gravity.mean)), first3(splat4(system->wind.mean)));
    all.pull = along3(all.pull, first3(splat4(system->air_velocity.mean)), all.drag);
    all.solids = stride->solid_count > 0 ? ANY_SOLIDS : NO_SOLIDS;
    all.over = flight_of(all.drag, splat(stride->dt));
    all.bent = times3(all.pull, all.over.bend);
    all.gained = times3(all.pull, all.over.reach);
    if (stride->solid_count == 1 && stride->solids->shape.type == WK_PLANE && stride->solids->count == 0) {
        const wk_shape *floor = &stride->solids->shape;
        all.up = splat3(floor->axes[2]);
        all.height = dot3(all.up, splat3(floor->centre));
        all.extent = extent_of(floor);
        all.solids = LANE(dot3(all.pull, all.up), 0) <= 0 ? ONE_FLOOR : ANY_SOLIDS;
    }
    return all;
}

static whole comes_near_solids(const wk_stride *stride, const ballistics *all, real3 position, real3 velocity)
{
    const real3 acceleration = along3(all->pull, velocity, -all->drag);
    const real length = stride->dt * (length3(velocity) + 0.5f * stride->dt * length3(acceleration));
    whole near = splat_whole(0);
    for (int index = 0; index < stride->solid_count; index++) {
        near |= may_reach(&stride->solids[index], position, length);
    }
    return near;
}

/* The short way. Returns the lanes that it leaves: those of `more`, and those that are born, die or come near a solid.
 */
WK_INLINE whole stream_vector(const wk_stride *stride, const ballistics *all, int solids, GLOBAL float *first,
                              ptrdiff_t pitch, real clock, real dt, whole more)
{
    const real3 position = LOAD3(WK_POSITION);
    const real3 velocity = LOAD3(WK_OWN_VELOCITY);
    const real age = clock - load(first + WK_BIRTH * pitch);
    const real3 there = plus3(position, along3(all->bent, velocity, all->over.reach));
    more |= (age <= dt) | is_spent(age, load(first + WK_LIFE * pitch));
    if (solids == ONE_FLOOR) {
        /* Its height cannot dip and rise again within the step. */
        more |= dot3(there, all->up) - all->height < 3.0f * skin_at(there, all->extent);
    } else if (solids == ANY_SOLIDS) {
        more |= comes_near_solids(stride, all, position, velocity);
    }
    STORE3(WK_POSITION, choose3(more, position, there));
    STORE3(WK_OWN_VELOCITY, choose3(more, velocity, along3(all->gained, velocity, all->over.kept)));
    return more;
}

static void copy_state(wk_block *block, int to, int from, int begin, int end)
{
    for (int part = 0; part < 6; part++) {
        GLOBAL float *restrict target = wk_array(block, to + part) + begin;
        GLOBAL const float *restrict source = wk_array(block, from + part) + begin;
        COPY(target, source, end - begin);
    }
}

static void save_state(const wk_channels *has, wk_block *block, int channel, int begin, int end)
{
    copy_state(block, channel, WK_POSITION, begin, end);
    for (int axis = 0; axis < 3 && has->drift != 0; axis++) {
        for (int index = begin; index < end; index++) {
            wk_array(block, channel + 3 + axis)[index] += wk_array(block, has->drift + axis)[index];
        }
    }
}

/* Before a run of a block moves: what its histories and its tails need. */
WK_INLINE void keep_states(const wk_stride *stride, const wk_swarm *swarm, wk_block *block, int begin, int end)
{
    const wk_channels *has = &swarm->channels;
    if (has->trailed) {
        copy_state(block, has->before, WK_POSITION, begin, end);
    } else if (has->before != 0) {
        save_state(has, block, has->before, begin, end);
    }
    if (swarm->shifts_tails && !stride->only_newborn) {
        copy_state(block, has->older, has->older + 6, begin, end);
        save_state(has, block, has->older + 6, begin, end);
    }
}

/* A vector of children that wait for their parents' states, from `i` on in a block. */
typedef struct trailing {
    real time; /* of their births, in seconds into the step */
    real inherit;
    word id;
} trailing;

WK_INLINE trailing trailing_at(const wk_retracing *job, wk_block *block, int i)
{
    const word id = (word)lane_numbers() + (job->first_id + (uint32_t)(block->first + i - job->old_count));
    const real time = job->stride.dt - (job->swarm->clock - load(wk_array(block, WK_BIRTH) + i));
    const lives spell = {.draw = particle_draw(id, job->swarm->key),
                         .age = job->spell_age + time,
                         .life = splat(job->spell_length),
                         .time = time,
                         .base = job->stride.from};
    return (trailing){time, number_at(&job->system->inherit, &spell), id};
}

/* Gives one child its parent's position, and its share of the velocity. */
WK_INLINE void place_child(const wk_retracing *job, wk_block *block, int index, const float state[6], uint32_t id)
{
    const int older = job->swarm->channels.older;
    for (int part = 0; part < 6; part++) {
        wk_array(block, WK_POSITION + part)[index] += state[part];
        for (int copy = 0; copy < 12 && older != 0; copy += 6) {
            wk_array(block, older + copy + part)[index] += state[part];
        }
    }
    ((wk_stored_word *)wk_array(block, WK_ID))[index] = id;
}

#endif
