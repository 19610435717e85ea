/* All that can move a particle, for a vector of them over one step. */
#ifndef WK_PARTICLES_MOTION_INTEGRATE_H
#define WK_PARTICLES_MOTION_INTEGRATE_H

#include "geometry/forces/curve.h"
#include "geometry/forces/mask.h"
#include "geometry/forces/sampled_fields.h"
#include "particles/collision/conservative_advancement.h"
#include "particles/lanes.h"

#define FARTHEST 1e12f /* metres, and m/s: no force may drive a particle out of the floats */

/* For a program that leaves out solids, moving spaces, tangents, and systems that are `directed`. */
#ifndef WK_ONLY_FREE_FLIGHT
#define WK_ONLY_FREE_FLIGHT 0
#endif

WK_INLINE bool has_tangents(const wk_motion_args *plan)
{
    return !WK_ONLY_FREE_FLIGHT && plan->storage->channels.tangents != 0;
}

WK_INLINE bool is_directed(const wk_motion_args *plan)
{
    return !WK_ONLY_FREE_FLIGHT && plan->system->directed;
}

typedef struct particle_lanes {
    real3 position, velocity; /* its own velocity */
    real3 outward, scatter;   /* the ways of `spherical_velocity` and `random_velocity` */
    real profile;
    real3 tangents[2];
    real3 dragged;       /* as its channel */
    life_interval lives; /* over the substep */

    integer stopped, hit;
    real hit_age;
    real3 hit_position, hit_velocity, hit_normal;
} particle_lanes;

/* What acts over one substep: dv/dt = pull - drag * v, and a turning about `spin`. */
typedef struct acceleration_terms {
    real3 pull, weighted_pull;
    real drag;
    real3 air; /* the gas's velocity, and its part of the drag */
    real follow;
    real3 spin;
    bool spins;
} acceleration_terms;

WK_INLINE real3 bounded3(real3 a)
{
    return make3(clamped(a.x, -FARTHEST, FARTHEST), clamped(a.y, -FARTHEST, FARTHEST),
                 clamped(a.z, -FARTHEST, FARTHEST));
}

/* The mean of Vega's terms, which do not build up. */
static inline INLINED real3 keyed_velocity(const wk_system *system, const particle_lanes *particle)
{
    real3 sum = zero3();
    if (system->velocity.present) {
        sum = mean_triple(&system->velocity, &particle->lives);
        sum.z *= particle->profile;
    }
    if (system->spherical_velocity.present) {
        sum = along3(sum, particle->outward, mean_number(&system->spherical_velocity, &particle->lives));
    }
    if (system->random_velocity.present) {
        sum = along3(sum, particle->scatter, mean_number(&system->random_velocity, &particle->lives));
    }
    return sum;
}

static inline real3 air_velocity_at(const wk_air *air, real3 point)
{
    WK_EACH_LANE (lane) {
        float velocity[3];
        const float at[3] = {LANE(point.x, lane), LANE(point.y, lane), LANE(point.z, lane)};
        wk_air_velocity(air, at, velocity);
        LANE(point.x, lane) = velocity[0];
        LANE(point.y, lane) = velocity[1];
        LANE(point.z, lane) = velocity[2];
    }
    return point;
}

WK_SELDOM real weight_in_air(const wk_air *air, const wk_placed_mask *mask, real3 point, real3 velocity)
{
    float gas[2][WK_LANES] = {{0}};
    for (int lane = 0; lane < WK_LANES && (has_ramp(mask, WK_OVER_SOOT) || has_ramp(mask, WK_OVER_TEMPERATURE));
         lane++) {
        float found[2];
        const float at[3] = {LANE(point.x, lane), LANE(point.y, lane), LANE(point.z, lane)};
        wk_sample_air(air, at, WK_SOOT, 2, found);
        gas[0][lane] = found[0];
        gas[1][lane] = found[1];
    }
    return mask_weight(mask, point, load(gas[1]), load(gas[0]), length3(velocity));
}

/* A force's strength, times its mask. */
WK_INLINE real masked(const wk_motion_args *plan, const wk_placed_force *placed, real strength, real3 point,
                      real3 velocity)
{
    return is_directed(plan) && placed->mask.present
               ? strength * weight_in_air(&plan->air, &placed->mask, point, velocity)
               : strength;
}

/* The draws last a fixed time of the particle's life, so the frame rate does not change how far they scatter it. */
static inline real3 random_pull(const wk_force_settings *settings, const life_interval *lives, unsigned index)
{
    const float per_second = (float)(1 / wk_narrow(settings->interval));
    const real first = at_most(lives->age * per_second, 1e9f);
    const real width = at_least(lives->span * per_second, 1e-9f);
    const word seed = rehashed(lives->seed, WK_FOR_FORCES + index) + (word)truncated(first);
    const real3 earlier = in_unit_ball(mixed(seed), 0);
    const real later = at_least(1.0f - (to_real(truncated(first)) + 1.0f - first) / width, 0.0f);
    return any_lane(later > 0.0f)
               ? choose3(later > 0.0f, blend3(earlier, in_unit_ball(mixed(seed + 1U), 0), later), earlier)
               : earlier;
}

WK_INLINE acceleration_terms accumulate_forces(const wk_motion_args *plan, const wk_placed_force *forces,
                                               const particle_lanes *particle, real3 middle)
{
    const wk_system *system = plan->system;
    const life_interval *lives = &particle->lives;
    const means gravity = means_of(&system->gravity, 3, lives);
    const means wind = means_of(&system->wind, 3, lives);
    const real per_mass = 1.0f / mean_number(&system->mass, lives);
    acceleration_terms on = {.drag = at_most(mean_number(&system->drag, lives) * per_mass, 1e9f)};
    real3 pull = times3(mean_triple(&system->air_velocity, lives), on.drag);
    if (system->follow_fire.present) {
        on.follow = mean_number(&system->follow_fire, lives);
        on.air = air_velocity_at(&plan->air, middle);
        pull = along3(pull, on.air, on.follow);
        on.drag += on.follow;
    }
    for (int index = 0; index < plan->force_count; index++, READ_AGAIN()) {
        const wk_force *force = &forces[index].force;
        const wk_force_settings *settings = FOLLOW(forces[index].settings);
        const bool guides = is_directed(plan) && (force->type == WK_DRAG || force->type == WK_CURVE_FORCE);
        const bool acts = guides || force->type == WK_ELECTROMAGNETIC || is_acceleration_field(force);
        const real weight = acts ? masked(plan, &forces[index], splat(1.0f), middle, particle->velocity) : splat(0.0f);
        if (guides) {
            const guidance led = force->type == WK_DRAG ? (guidance){splat3(plan->air.wind), splat(1.0f)}
                                                        : curve_guidance(&forces[index], middle);
            const real coupling = mean_number(&settings->coupling, lives) * weight * led.weight;
            pull = along3(pull, led.velocity, coupling);
            on.drag += coupling;
        } else if (force->type == WK_ELECTROMAGNETIC) {
            real charge = mean_number(&system->charge, lives) * per_mass * weight;
            pull = along3(pull, splat3(force->electric), charge);
            on.spin = bounded3(along3(on.spin, splat3(force->magnetic), -charge));
            on.spins = true;
        } else if (is_acceleration_field(force)) {
            const bool white_noise = force->type == WK_RANDOM_FORCE && wk_narrow(settings->size) == 0;
            real3 way = white_noise ? random_pull(settings, lives, (unsigned)index) : field_acceleration(force, middle);
            pull = along3(pull, way, mean_number(&settings->strength, lives) * weight);
        }
    }
    on.pull = plus3(pull, plus3(first3(gravity.mean), first3(wind.mean)));
    on.weighted_pull = plus3(pull, plus3(first3(gravity.weighted), first3(wind.weighted)));
    return on;
}

/* The mean velocity at which the flows and vortices carry a point over the substep, while `other` moves it too. Flows
 * are read halfway, and a vortex turns it exactly between the two halves of all else. */
static inline INLINED real3 carried_velocity(const wk_motion_args *plan, const wk_placed_force *forces,
                                             const life_interval *lives, real3 point, real3 other)
{
    const wk_placed_force *end = forces + plan->force_count;
    real3 flow = zero3();
    for (const wk_placed_force *placed = forces; placed < end; placed++, READ_AGAIN()) {
        if (placed->force.type == WK_FLOW) {
            real3 uniform = mean_triple(&FOLLOW(placed->settings)->velocity, lives);
            real3 first = flow_at(placed, uniform, point);
            bool varies = FOLLOW(FOLLOW(placed->settings)->field.values) != NULL;
            flow = along3(
                flow, varies ? flow_at(placed, uniform, along3(point, plus3(first, other), 0.5f * lives->span)) : first,
                masked(plan, placed, splat(1.0f), point, other));
        }
    }
    const real seconds = at_least(lives->span, 1e-9f);
    const real3 middle = along3(point, plus3(flow, other), 0.5f * lives->span);
    real3 swung = zero3();
    for (const wk_placed_force *placed = forces; placed < end; placed++, READ_AGAIN()) {
        if (placed->force.type == WK_VORTEX) {
            real magnitude =
                masked(plan, placed, mean_number(&FOLLOW(placed->settings)->magnitude, lives), middle, other);
            swung = plus3(swung, vortex_shift(&placed->force, plus3(middle, swung), magnitude, seconds));
        }
    }
    return along3(flow, swung, 1.0f / seconds);
}

/* A random walk (Hin and Post 1993). The drift up the gradient keeps an even density even. */
static inline real3 eddy_velocity(const wk_motion_args *plan, const wk_placed_force *forces,
                                  const particle_lanes *particle, int substep)
{
    real3 sum = zero3();
    for (int index = 0; index < plan->force_count; index++, READ_AGAIN()) {
        if (forces[index].force.type == WK_EDDY) {
            real3 gradient;
            real factor = masked(plan, &forces[index],
                                 mean_number(&FOLLOW(forces[index].settings)->diffusivity, &particle->lives),
                                 particle->position, particle->velocity);
            real diffusivity = factor * diffusivity_at(&forces[index], particle->position, &gradient);
            word seed = rehashed(rehashed(particle->lives.seed, WK_FOR_FORCES + (unsigned)index),
                                 plan->number * WK_MOST_SUBSTEPS + (unsigned)substep);
            real speed = square_root(2.0f * diffusivity / at_least(particle->lives.span, 1e-9f));
            sum = plus3(sum, along3(times3(gradient, factor), normal_deviates(seed), speed));
        }
    }
    return sum;
}

/* A tangent is the way to a neighbour, which the flow carries too. */
static inline void carry_tangents(const wk_motion_args *plan, const wk_placed_force *forces, particle_lanes *particle,
                                  real3 other, real3 carried, integer active)
{
    const real reach = 100.0f * skin_at(particle->position, 1.0f);
    real3 moved[2];
    for (int which = 0; which < 2; which++) {
        real3 there = carried_velocity(plan, forces, &particle->lives,
                                       along3(particle->position, particle->tangents[which], reach), other);
        moved[which] = along3(particle->tangents[which], minus3(there, carried), particle->lives.span / reach);
    }
    moved[0] = unit3(moved[0]);
    particle->tangents[0] = choose3(active, moved[0], particle->tangents[0]);
    particle->tangents[1] = choose3(active, unit3(across3(moved[1], moved[0])), particle->tangents[1]);
}

WK_INLINE void store_path_end(const particle_path *path, integer lanes, real3 keyed, particle_lanes *particle)
{
    particle->position = choose3(lanes, path->position, particle->position);
    particle->velocity = choose3(lanes, minus3(path->velocity, plus3(keyed, path->carried)), particle->velocity);
}

WK_INLINE void note_hits(const particle_path *path, integer lanes, particle_lanes *particle)
{
    const integer first = lanes & path->hit & inverted(particle->hit);
    particle->hit_age = choose(first, particle->lives.age + (particle->lives.span - path->hit_left), particle->hit_age);
    particle->hit_position = choose3(first, path->hit_position, particle->hit_position);
    particle->hit_velocity = choose3(first, path->hit_velocity, particle->hit_velocity);
    particle->hit_normal = choose3(first, path->hit_normal, particle->hit_normal);
    particle->hit |= first;
    particle->stopped |= lanes & path->stopped;
}

#if WK_ON_DEVICE
#define ASKS_HOST(plan) false
#define collide_with_host(plan, start, path, sailed, keyed, asking, particle)
#else
#include "particles/collision/host_surfaces.h"
#endif

/* Flies the substep again among the solids, for those that come near one. `particle` has flown it freely from `start`.
 */
static inline void collide_with_solids(const wk_motion_args *plan, particle_path *start, real3 keyed, integer active,
                                       particle_lanes *particle)
{
    const wk_system *system = plan->system;
    const integer near = active & may_reach_solids(plan, start->position, start->velocity,
                                                   along3(start->pull, start->velocity, -start->drag), start->left);
    if (!(ASKS_HOST(plan) || any_lane(near))) {
        return;
    }
    start->restitution = number_at(&system->bounce.restitution, &particle->lives);
    start->friction = number_at(&system->bounce.friction, &particle->lives);
    start->run = system->bounce.stick ? number_at(&system->bounce.run, &particle->lives) : splat(0.0f);
    start->last_touch = start->position;
    start->stopped = start->hit = splat_integer(0);
    start->hit_left = splat(0.0f);
    start->hit_position = start->hit_velocity = start->hit_normal = zero3();
    particle_path again;
    particle_path *path = start;
    if (ASKS_HOST(plan)) {
        again = *start;
        path = &again;
    }
    advance_among_solids(path, near);
    store_path_end(path, near, keyed, particle);
    if (ASKS_HOST(plan)) {
        collide_with_host(plan, start, path, near, keyed, active, particle);
    } else {
        note_hits(path, near, particle);
    }
}

/* Whether the system's space is local, and moves in this step. */
WK_INLINE bool in_moving_space(const wk_motion_args *plan)
{
    return !WK_ONLY_FREE_FLIGHT && plan->emitter_segments > 0;
}

/* The clock's float may fall short of the step's end, where the emitter may have jumped. */
WK_INLINE rigid_state emitter_at(const wk_motion_args *plan, real time)
{
    const wk_segment *last = plan->segments + plan->segment_count - 1;
    return state_along(last + 1 - plan->emitter_segments, plan->emitter_segments,
                       choose(time >= plan->dt, maximum(time, splat(last->start)), time));
}

WK_SELDOM void turn_particle(const rigid_state *from, const rigid_state *to, integer active, particle_lanes *particle)
{
    real3 *vectors[] = {&particle->velocity, &particle->outward, &particle->tangents[0], &particle->tangents[1]};
    for (int index = 0; index < WK_COUNT(vectors); index++) {
        *vectors[index] = choose3(active, turned_with(from, to, *vectors[index]), *vectors[index]);
    }
}

/* `local_motion` is the mean velocity at which its space carries it. */
WK_INLINE void integrate_substep(const wk_motion_args *plan, int substep, real3 local_motion, integer active,
                                 particle_lanes *particle)
{
    const wk_system *system = plan->system;
    const real seconds = particle->lives.span;
    const bool forced = plan->force_count > 0;
    const wk_placed_force *forces = forced ? plan->forces + (ptrdiff_t)substep * plan->force_count : NULL;
    const real3 keyed =
        wk_has_velocity_terms(system) ? plus3(keyed_velocity(system, particle), local_motion) : local_motion;
    const real3 heading = plus3(particle->velocity, keyed);
    real3 carried = zero3();
    if (forced) {
        carried = carried_velocity(plan, forces, &particle->lives, particle->position, heading);
        if (has_tangents(plan)) {
            carry_tangents(plan, forces, particle, heading, carried, active);
        }
    }
    const acceleration_terms on =
        accumulate_forces(plan, forces, particle, along3(particle->position, plus3(heading, carried), 0.5f * seconds));
    READ_AGAIN();
    real3 velocity = particle->velocity;
    if (forced) {
        carried = plus3(carried, eddy_velocity(plan, forces, particle, substep));
    }
    if (on.spins) {
        velocity = gyrated(velocity, on.spin, 0.5f * seconds);
        carried = plus3(carried, gyration_shortfall(velocity, on.spin, seconds));
    }
    const real3 position = particle->position;
    const real3 added = plus3(keyed, carried);
    const ballistic_terms over = ballistic_terms_of(on.drag, seconds);
    particle->position = choose3(
        active, plus3(position, along3(ballistic_offset(over, velocity, on.weighted_pull), added, seconds)), position);
    particle->velocity = choose3(active, ballistic_velocity(over, velocity, on.pull), particle->velocity);
    if (!WK_ONLY_FREE_FLIGHT && wk_meets_solids(system)) {
        particle_path path; /* most of it is set only for a flight that comes near a solid */
        path.plan = plan;
        path.fatal = (system->deaths & WK_DIES_ON_HIT) != 0;
        path.plane_count = 0;
        path.start = particle->lives.time;
        path.pull = along3(on.pull, added, on.drag);
        path.drag = on.drag;
        path.position = position;
        path.velocity = plus3(velocity, added);
        path.carried = carried;
        path.left = seconds;
        collide_with_solids(plan, &path, keyed, active, particle);
    }
    if (is_directed(plan)) {
        const real3 slip = along3(minus3(particle->position, position), plus3(added, on.air), -seconds);
        particle->dragged = choose3(active, along3(particle->dragged, slip, on.follow), particle->dragged);
    }
    if (on.spins) {
        particle->velocity = choose3(active, gyrated(particle->velocity, on.spin, 0.5f * seconds), particle->velocity);
    }
    if (forced) {
        particle->position = bounded3(particle->position);
        particle->velocity = bounded3(particle->velocity);
    }
}

/* A substep in a local space. The particle's own motion is that in the space as it lies halfway through. */
typedef struct local_substep {
    rigid_state middle, end;
    real3 start, velocity;
    real3 shift; /* which that velocity stands for */
} local_substep;

#define SHORTEST_CHORD 1e-4f /* seconds; over less, rounding would hide the velocity */

WK_SELDOM void begin_local_substep(const wk_motion_args *plan, real since, real until, integer active,
                                   particle_lanes *particle, local_substep *local_motion)
{
    const real seconds = particle->lives.span;
    const rigid_state start = emitter_at(plan, since);
    local_motion->middle = emitter_at(plan, particle->lives.time + 0.5f * seconds);
    local_motion->end = emitter_at(plan, until);
    local_motion->start = particle->position;
    local_motion->shift = shift_with(&start, &local_motion->end, particle->position);
    turn_particle(&start, &local_motion->middle, active, particle);
    const real3 relative = plus3(particle->velocity, keyed_velocity(plan->system, particle));
    const real3 swerve = minus3(turned_with(&local_motion->middle, &local_motion->end, relative), relative);
    local_motion->velocity =
        choose3(seconds > SHORTEST_CHORD, along3(swerve, local_motion->shift, 1.0f / at_least(seconds, SHORTEST_CHORD)),
                velocity_with(&start, particle->position));
}

/* The flight went by a chord, which is right but for how the space turns what an acceleration added. Among solids it
 * stands, since a correction could lead through one. */
WK_SELDOM void end_local_substep(const wk_motion_args *plan, const local_substep *local_motion, integer active,
                                 particle_lanes *particle)
{
    if (!wk_meets_solids(plan->system)) {
        const real3 relative =
            along3(minus3(particle->position, local_motion->start), local_motion->velocity, -particle->lives.span);
        const real3 there =
            plus3(local_motion->start,
                  plus3(local_motion->shift, turned_with(&local_motion->middle, &local_motion->end, relative)));
        particle->position = choose3(active, there, particle->position);
    }
    turn_particle(&local_motion->middle, &local_motion->end, active, particle);
}

/* Flies each particle from the step's start, or its birth, to the step's end, its death or `until` seconds into the
 * step. `age` is that at the step's end. Leaves `particle->lives` at the moment that it got to. */
WK_INLINE void integrate(const wk_motion_args *plan, real age, real until, particle_lanes *particle)
{
    const real born = at_least(plan->dt - age, 0.0f);
    const real first_age = at_least(age - plan->dt, 0.0f);
    const real dies = maximum(minimum(at_most(born + (particle->lives.life - first_age), plan->dt), until), born);
    for (int substep = 0; substep < plan->substeps; substep++, READ_AGAIN()) {
        const float start = plan->dt * (float)substep / (float)plan->substeps;
        const float end =
            substep + 1 < plan->substeps ? plan->dt * (float)(substep + 1) / (float)plan->substeps : plan->dt;
        particle->lives.time = at_least(born, start);
        particle->lives.span = at_least(at_most(dies, end) - particle->lives.time, 0.0f);
        particle->lives.age = first_age + (particle->lives.time - born);
        const integer active = (particle->lives.span > 0.0f) & inverted(particle->stopped);
        if (!any_lane(active)) {
            continue;
        }
        local_substep local_motion;
        if (in_moving_space(plan)) {
            const integer newborn = (age <= plan->dt) & (born >= start);
            begin_local_substep(plan, choose(newborn, WK_POSED_BIRTH(born, plan->dt), particle->lives.time),
                                at_most(dies, end), active, particle, &local_motion);
        }
        integrate_substep(plan, substep, in_moving_space(plan) ? local_motion.velocity : zero3(), active, particle);
        if (in_moving_space(plan)) {
            end_local_substep(plan, &local_motion, active, particle);
        }
    }
    const real last_age =
        minimum(minimum(at_least(age, 0.0f), particle->lives.life), first_age + at_least(until - born, 0.0f));
    particle->lives.age = choose(particle->stopped, particle->hit_age, last_age);
    particle->lives.time = born + (particle->lives.age - first_age);
    particle->lives.span = splat(0.0f);
}

#endif
