/* A step of a vector of particles: the long way, or the short one under a constant pull and drag. */
#ifndef WK_PARTICLES_MOTION_STEP_H
#define WK_PARTICLES_MOTION_STEP_H

#include "particles/motion/integrate.h"

#define TUMBLING_SPEED 1.0f /* m/s; debris that is slower spins less */
#define INVISIBLE 1e-6f
#define SAME_COLOR 2e-4f /* under the darkest level of a picture's byte */

WK_INLINE real3 mapped(const wk_rigid *map, real3 point)
{
    return plus3(splat3(map->origin), combined3(map->axes, point));
}

static integer is_invisible(const wk_motion_args *plan, const life_interval *lives)
{
    const real4 color = value_at(&plan->system->color, 4, lives);
    const real3 light = times3(first3(color), number_at(&plan->system->brightness, lives));
    const real3 off = minus3(light, splat3(plan->background));
    integer hidden = largest3(light) <= INVISIBLE;
    if (plan->system->draw.blend == WK_ALPHA) {
        hidden = largest3(make3(absolute(off.x), absolute(off.y), absolute(off.z))) <= SAME_COLOR;
    }
    /* One that fades in is clear at the moment of its birth. */
    return (hidden | (color.v[3] <= INVISIBLE)) & (lives->age > 1e-3f * plan->dt);
}

static integer is_lost(const wk_motion_args *plan, const particle_lanes *particle)
{
    const wk_system *system = plan->system;
    integer lost = splat_integer(0);
    if ((system->deaths & WK_DIES_OUTSIDE) != 0) {
        const real3 local = mapped(&plan->to_bounds, particle->position);
        const real along[3] = {local.x, local.y, local.z};
        for (int axis = 0; axis < 3; axis++) {
            lost |= (along[axis] < (float)wk_narrow(system->bounds.min[axis])) |
                    (along[axis] > (float)wk_narrow(system->bounds.max[axis]));
        }
    }
    if ((system->deaths & WK_DIES_OFF_SCREEN) != 0 && plan->camera != NULL) {
        const projection seen = projected(plan->camera, particle->position);
        lost |=
            inverted(in_picture(plan->camera, seen, 0.5f * number_at(&system->size, &particle->lives) * seen.scale));
    }
    if ((system->deaths & WK_DIES_INVISIBLE) != 0) {
        lost |= is_invisible(plan, &particle->lives);
    }
    return lost;
}

#define LOAD3(channel) load_three(first + (channel)*pitch, pitch)
#define STORE3(channel, value) store_three(first + (channel)*pitch, pitch, value)

typedef struct step_outcome {
    integer dead, hit;
} step_outcome;

/* `first` is their first channel. */
WK_INLINE particle_lanes load_particles(const wk_motion_args *plan, GLOBAL const float *first, ptrdiff_t pitch,
                                        word seed)
{
    const wk_system *system = plan->system;
    const wk_channels *has = &plan->storage->channels;
    particle_lanes particle;
    particle.position = LOAD3(WK_POSITION);
    particle.velocity = LOAD3(WK_OWN_VELOCITY);
    particle.lives.seed = seed;
    particle.lives.life = load(first + WK_LIFE * pitch);
    particle.lives.base = plan->from;
    particle.outward = has->outward != 0 ? LOAD3(has->outward) : zero3();
    particle.scatter =
        system->random_velocity.present ? in_unit_ball(particle.lives.seed, WK_FOR_RANDOM_VELOCITY) : zero3();
    particle.profile = has->profile != 0 ? load(first + has->profile * pitch) : splat(1.0f);
    particle.tangents[0] = has_tangents(plan) ? LOAD3(has->tangents) : zero3();
    particle.tangents[1] = has_tangents(plan) ? LOAD3(has->tangents + 3) : zero3();
    particle.stopped = particle.hit = splat_integer(0);
    particle.hit_age = splat(0.0f);
    particle.dragged = particle.hit_position = particle.hit_velocity = particle.hit_normal = zero3();
    return particle;
}

/* The whole velocity less its own, at the moment that it got to. */
WK_INLINE real3 drift_of(const wk_motion_args *plan, const particle_lanes *particle)
{
    const wk_system *system = plan->system;
    real3 drift = keyed_velocity(system, particle);
    if (in_moving_space(plan)) {
        const rigid_state emitter = emitter_at(plan, particle->lives.time);
        drift = plus3(drift, velocity_with(&emitter, particle->position));
    }
    if (plan->force_count > 0) {
        const real substep = particle->lives.time * ((float)plan->substeps / plan->dt);
        const integer which = truncated(clamped(substep, 0.0f, (float)plan->substeps - 1));
        real3 carried = zero3();
        EACH_DISTINCT (one, which) {
            const wk_placed_force *forces = plan->forces + (ptrdiff_t)one * plan->force_count;
            carried = choose3(which == one,
                              carried_velocity(plan, forces, &particle->lives, particle->position, zero3()), carried);
        }
        drift = bounded3(plus3(drift, carried));
    }
    return drift;
}

/* The way of `spherical_velocity` as the step began, for one that has flown it up to `last_age`. */
WK_INLINE real3 first_outward(const wk_motion_args *plan, real3 outward, real age, real last_age)
{
    if (!in_moving_space(plan)) {
        return outward;
    }
    const rigid_state last = emitter_at(plan, plan->dt - (age - last_age));
    const rigid_state first = emitter_at(plan, at_least(plan->dt - age, 0.0f));
    return turned_with(&last, &first, outward);
}

/* The long way. `age` is that at the step's end, and `until` is as in integrate(). */
WK_INLINE step_outcome move_vector(const wk_motion_args *plan, GLOBAL float *first, ptrdiff_t pitch, real age,
                                   real until, word seed)
{
    const wk_system *system = plan->system;
    const wk_channels *has = &plan->storage->channels;
    particle_lanes particle = load_particles(plan, first, pitch, seed);
    integrate(plan, age, until, &particle);
    READ_AGAIN();

    STORE3(WK_POSITION, particle.position);
    STORE3(WK_OWN_VELOCITY, particle.velocity);
    if (has->drift != 0) {
        STORE3(has->drift, drift_of(plan, &particle));
    }
    if (has->outward != 0) {
        STORE3(has->outward, particle.outward);
    }
    if (has_tangents(plan)) {
        STORE3(has->tangents, particle.tangents[0]);
        STORE3(has->tangents + 3, particle.tangents[1]);
    }
    if (is_directed(plan) && has->dragged != 0) {
        STORE3(has->dragged, particle.dragged);
    }
    if (!WK_ONLY_FREE_FLIGHT && has->rested != 0) {
        const real still = at_least(1.0f - length3(particle.velocity) * (1 / TUMBLING_SPEED), 0.0f);
        store(first + has->rested * pitch,
              only_if(age > plan->dt * 1.001f, load(first + has->rested * pitch)) + still * at_most(age, plan->dt));
    }
    if (has->end != 0) {
        store(first + has->end * pitch, particle.lives.age);
    }
    if (has->hit != 0) {
        store(first + (has->hit + WK_HIT_AGE) * pitch, particle.hit_age);
        STORE3(has->hit + WK_HIT_POSITION, particle.hit_position);
        STORE3(has->hit + WK_HIT_VELOCITY, particle.hit_velocity);
        STORE3(has->hit + WK_HIT_NORMAL, particle.hit_normal);
    }
    integer dead = particle.stopped | is_expired(age, particle.lives.life);
    if ((system->deaths & ~(unsigned)WK_DIES_ON_HIT) != 0) {
        dead |= is_lost(plan, &particle);
    }
    return (step_outcome){dead, has->hit != 0 ? particle.hit : NO_LANE};
}

/* One floor is a still plane that the pull does not lead away from. */
enum { NO_SOLIDS, ONE_FLOOR, ANY_SOLIDS };

/* The same for every particle of the step. */
typedef struct ballistics {
    ballistic_terms over;
    real3 pull;
    real3 bent, gained; /* what it adds to a position and to a velocity */
    real drag;
    int solids;
    real3 up;    /* the floor's normal */
    real height; /* along that */
    float extent;
} ballistics;

static ballistics ballistics_of(const wk_motion_args *plan)
{
    const wk_system *system = plan->system;
    ballistics all = {
        .drag = at_most(splat((float)(wk_narrow(system->drag.mean[0]) / wk_narrow(system->mass.mean[0]))), 1e9f)};
    all.pull = plus3(first3(splat4(system->gravity.mean)), first3(splat4(system->wind.mean)));
    all.pull = along3(all.pull, first3(splat4(system->air_velocity.mean)), all.drag);
    all.solids = plan->solid_count > 0 ? ANY_SOLIDS : NO_SOLIDS;
    all.over = ballistic_terms_of(all.drag, splat(plan->dt));
    all.bent = times3(all.pull, all.over.bend);
    all.gained = times3(all.pull, all.over.reach);
    if (plan->solid_count == 1 && plan->solids->shape.type == WK_PLANE && plan->solids->count == 0) {
        const wk_shape *floor = &plan->solids->shape;
        all.up = splat3(floor->axes[2]);
        all.height = dot3(all.up, splat3(floor->centre));
        all.extent = extent_of(floor);
        all.solids = LANE(dot3(all.pull, all.up), 0) <= 0 ? ONE_FLOOR : ANY_SOLIDS;
    }
    return all;
}

/* The short way. Returns the lanes that it leaves: those of `more`, and those that are born, die or come near a solid.
 */
WK_INLINE integer stream_vector(const wk_motion_args *plan, const ballistics *all, int solids, GLOBAL float *first,
                                ptrdiff_t pitch, real clock, real dt, integer more)
{
    const real3 position = LOAD3(WK_POSITION);
    const real3 velocity = LOAD3(WK_OWN_VELOCITY);
    const real age = clock - load(first + WK_BIRTH * pitch);
    const real3 there = plus3(position, along3(all->bent, velocity, all->over.reach));
    more |= (age <= dt) | is_expired(age, load(first + WK_LIFE * pitch));
    if (solids == ONE_FLOOR) {
        /* Its height cannot dip and rise again within the step. */
        more |= dot3(there, all->up) - all->height < 3.0f * skin_at(there, all->extent);
    } else if (solids == ANY_SOLIDS) {
        more |= may_reach_solids(plan, position, velocity, along3(all->pull, velocity, -all->drag), dt);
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
WK_INLINE void keep_states(const wk_motion_args *plan, const wk_particle_storage *storage, wk_block *block, int begin,
                           int end)
{
    const wk_channels *has = &storage->channels;
    if (has->trailed) {
        copy_state(block, has->before, WK_POSITION, begin, end);
    } else if (has->before != 0) {
        save_state(has, block, has->before, begin, end);
    }
    if (storage->shifts_tails && !plan->only_newborn) {
        copy_state(block, has->older, has->older + 6, begin, end);
        save_state(has, block, has->older + 6, begin, end);
    }
}

/* A vector of children that wait for their parents' states, from `i` on in a block. */
typedef struct pending_children {
    real time; /* of their births, in seconds into the step */
    real inherit;
    word id;
} pending_children;

WK_INLINE pending_children pending_children_at(const wk_retrace_args *args, wk_block *block, int i)
{
    const word id = (word)lane_numbers() + (args->first_id + (uint32_t)(block->first + i - args->old_count));
    const real time = args->plan.dt - (args->storage->clock - load(wk_array(block, WK_BIRTH) + i));
    const life_interval emitter_life = {.seed = particle_seed(id, args->storage->key),
                                        .age = args->system_age + time,
                                        .life = splat(args->system_life),
                                        .time = time,
                                        .base = args->plan.from};
    return (pending_children){time, number_at(&args->system->inherit, &emitter_life), id};
}

/* Gives one child its parent's position, and its share of the velocity. */
WK_INLINE void place_child(const wk_retrace_args *args, wk_block *block, int index, const float state[6], uint32_t id)
{
    const int older = args->storage->channels.older;
    for (int part = 0; part < 6; part++) {
        wk_array(block, WK_POSITION + part)[index] += state[part];
        for (int copy = 0; copy < 12 && older != 0; copy += 6) {
            wk_array(block, older + copy + part)[index] += state[part];
        }
    }
    ((wk_stored_word *)wk_array(block, WK_ID))[index] = id;
}

#endif
