/* All that can move a particle, for a vector of them over one step. */
#ifndef WK_PASSES_TRAVEL_H
#define WK_PASSES_TRAVEL_H

#include "passes/contact.h"
#include "passes/fields.h"
#include "passes/values.h"

#define FARTHEST 1e12f /* metres, and m/s: no force may drive a particle out of the floats */

typedef struct traveller {
    real3 position, velocity; /* its own velocity */
    real3 outward, scatter;   /* the ways of `spherical_velocity` and `random_velocity` */
    real profile;
    real3 tangents[2];
    lives lives; /* over the substep */

    whole stopped, hit;
    real hit_age;
    real3 hit_position, hit_velocity, hit_normal;
} traveller;

/* What acts over one substep: dv/dt = pull - drag * v, and a turning about `spin`. */
typedef struct influence {
    real3 pull, early_pull;
    real drag;
    real3 spin;
    bool spins;
} influence;

WK_INLINE real3 bounded3(real3 a)
{
    return make3(clamped(a.x, -FARTHEST, FARTHEST), clamped(a.y, -FARTHEST, FARTHEST),
                 clamped(a.z, -FARTHEST, FARTHEST));
}

WK_INLINE bool has_keyed_terms(const wk_system *system)
{
    return system->velocity.present || system->spherical_velocity.present || system->random_velocity.present;
}

/* The mean of Vega's terms, which do not build up. */
static inline real3 keyed_velocity(const wk_system *system, const traveller *who)
{
    real3 sum = zero3();
    if (system->velocity.present) {
        sum = mean_triple(&system->velocity, &who->lives);
        sum.z *= who->profile;
    }
    if (system->spherical_velocity.present) {
        sum = along3(sum, who->outward, mean_number(&system->spherical_velocity, &who->lives));
    }
    if (system->random_velocity.present) {
        sum = along3(sum, who->scatter, mean_number(&system->random_velocity, &who->lives));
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

/* The draws last a fixed time of the particle's life, so the frame rate does not change how far they scatter it. */
static inline real3 random_pull(const wk_force_settings *settings, const lives *whose, unsigned index)
{
    const float per_second = (float)(1 / settings->interval);
    const real first = at_most(whose->age * per_second, 1e9f);
    const real width = at_least(whose->span * per_second, 1e-9f);
    const word draw = redrawn(whose->draw, WK_FOR_FORCES + index) + (word)truncated(first);
    const real3 earlier = in_unit_ball(mixed(draw), 0);
    const real later = at_least(1.0f - (to_real(truncated(first)) + 1.0f - first) / width, 0.0f);
    return any_lane(later > 0.0f)
               ? choose3(later > 0.0f, blend3(earlier, in_unit_ball(mixed(draw + 1U), 0), later), earlier)
               : earlier;
}

WK_INLINE influence influence_on(const wk_stride *stride, const wk_placed_force *forces, const traveller *who,
                                 real3 middle)
{
    const wk_system *system = stride->system;
    const lives *whose = &who->lives;
    const means gravity = means_of(&system->gravity, 3, whose);
    const means wind = means_of(&system->wind, 3, whose);
    const real per_mass = 1.0f / mean_number(&system->mass, whose);
    influence on = {.drag = at_most(mean_number(&system->drag, whose) * per_mass, 1e9f)};
    real3 pull = times3(mean_triple(&system->air_velocity, whose), on.drag);
    if (system->follow_fire.present) {
        real follow = mean_number(&system->follow_fire, whose);
        pull = along3(pull, air_velocity_at(&stride->air, middle), follow);
        on.drag += follow;
    }
    for (int index = 0; index < system->forces.count; index++) {
        const wk_force *force = &forces[index].force;
        const wk_force_settings *settings = forces[index].settings;
        if (force->type == WK_ELECTROMAGNETIC) {
            real charge = mean_number(&system->charge, whose) * per_mass;
            pull = along3(pull, splat3(force->electric), charge);
            on.spin = bounded3(along3(on.spin, splat3(force->magnetic), -charge));
            on.spins = true;
        } else if (force->type == WK_ATTRACT) {
            pull = along3(pull, attraction(force, middle), mean_number(&settings->strength, whose));
        } else if (force->type == WK_RANDOM_FORCE) {
            real3 way =
                settings->size > 0 ? noise_curl(&force->noise, middle) : random_pull(settings, whose, (unsigned)index);
            pull = along3(pull, way, mean_number(&settings->strength, whose));
        }
    }
    on.pull = plus3(pull, plus3(first3(gravity.even), first3(wind.even)));
    on.early_pull = plus3(pull, plus3(first3(gravity.early), first3(wind.early)));
    return on;
}

/* The mean velocity at which the flows and vortices carry a point over the substep, while `other` moves it too. Flows
 * are read halfway, and a vortex turns it exactly between the two halves of all else. */
static inline real3 carried_velocity(const wk_stride *stride, const wk_placed_force *forces, const lives *whose,
                                     real3 point, real3 other)
{
    const wk_placed_force *end = forces + stride->system->forces.count;
    real3 flow = zero3();
    for (const wk_placed_force *placed = forces; placed < end; placed++) {
        if (placed->force.type == WK_FLOW) {
            real3 uniform = mean_triple(&placed->settings->velocity, whose);
            real3 first = flow_at(placed, uniform, point);
            bool varies = placed->settings->field.values != NULL;
            flow = plus3(flow, varies ? flow_at(placed, uniform, along3(point, plus3(first, other), 0.5f * whose->span))
                                      : first);
        }
    }
    const real seconds = at_least(whose->span, 1e-9f);
    const real3 middle = along3(point, plus3(flow, other), 0.5f * whose->span);
    real3 swung = zero3();
    for (const wk_placed_force *placed = forces; placed < end; placed++) {
        if (placed->force.type == WK_VORTEX) {
            real magnitude = mean_number(&placed->settings->magnitude, whose);
            swung = plus3(swung, vortex_shift(&placed->force, plus3(middle, swung), magnitude, seconds));
        }
    }
    return along3(flow, swung, 1.0f / seconds);
}

/* Hin and Post's walk. The drift up the gradient keeps an even crowd even. */
static inline real3 eddy_velocity(const wk_stride *stride, const wk_placed_force *forces, const traveller *who,
                                  int substep)
{
    real3 sum = zero3();
    for (int index = 0; index < stride->system->forces.count; index++) {
        if (forces[index].force.type == WK_EDDY) {
            real3 gradient;
            real factor = mean_number(&forces[index].settings->diffusivity, &who->lives);
            real diffusivity = factor * diffusivity_at(&forces[index], who->position, &gradient);
            word draw = redrawn(redrawn(who->lives.draw, WK_FOR_FORCES + (unsigned)index),
                                stride->number * WK_MOST_SUBSTEPS + (unsigned)substep);
            real speed = square_root(2.0f * diffusivity / at_least(who->lives.span, 1e-9f));
            sum = plus3(sum, along3(times3(gradient, factor), normal_deviates(draw), speed));
        }
    }
    return sum;
}

/* A tangent is the way to a neighbour, which the flow carries too. */
static inline void carry_tangents(const wk_stride *stride, const wk_placed_force *forces, traveller *who, real3 other,
                                  real3 carried, whole active)
{
    const real reach = 100.0f * skin_at(who->position, 1.0f);
    real3 moved[2];
    for (int which = 0; which < 2; which++) {
        real3 there =
            carried_velocity(stride, forces, &who->lives, along3(who->position, who->tangents[which], reach), other);
        moved[which] = along3(who->tangents[which], minus3(there, carried), who->lives.span / reach);
    }
    moved[0] = unit3(moved[0]);
    who->tangents[0] = choose3(active, moved[0], who->tangents[0]);
    who->tangents[1] = choose3(active, unit3(across3(moved[1], moved[0])), who->tangents[1]);
}

WK_INLINE void take_outcome(const voyage *trip, whole lanes, real3 keyed, traveller *who)
{
    who->position = choose3(lanes, trip->position, who->position);
    who->velocity = choose3(lanes, minus3(trip->velocity, plus3(keyed, trip->carried)), who->velocity);
}

WK_INLINE void note_hits(const voyage *trip, whole lanes, traveller *who)
{
    const whole first = lanes & trip->hit & inverted(who->hit);
    who->hit_age = choose(first, who->lives.age + (who->lives.span - trip->hit_left), who->hit_age);
    who->hit_position = choose3(first, trip->hit_position, who->hit_position);
    who->hit_velocity = choose3(first, trip->hit_velocity, who->hit_velocity);
    who->hit_normal = choose3(first, trip->hit_normal, who->hit_normal);
    who->hit |= first;
    who->stopped |= lanes & trip->stopped;
}

#if WK_ON_DEVICE
#define ASKS_HOST(stride) false
#define meet_host(stride, start, trip, sailed, keyed, asking, who)
#else
#include "cpu/host_surfaces.h"
#endif

/* Flies the substep again among the solids, for those that come near one. `who` has flown it freely from `start`. */
static inline void meet_solids(const wk_stride *stride, voyage *start, real3 keyed, whole active, traveller *who)
{
    const wk_system *system = stride->system;
    const real3 acceleration = along3(start->pull, start->velocity, -start->drag);
    const real length = start->left * (length3(start->velocity) + 0.5f * start->left * length3(acceleration));
    whole near = splat_whole(0);
    for (int index = 0; index < start->solid_count; index++) {
        near |= may_reach(&start->solids[index], start->position, length);
    }
    near &= active;
    if (!(ASKS_HOST(stride) || any_lane(near))) {
        return;
    }
    start->restitution = number_at(&system->bounce.restitution, &who->lives);
    start->friction = number_at(&system->bounce.friction, &who->lives);
    start->last_touch = start->position;
    start->stopped = start->hit = splat_whole(0);
    start->hit_left = splat(0.0f);
    start->hit_position = start->hit_velocity = start->hit_normal = zero3();
    voyage again;
    voyage *trip = start;
    if (ASKS_HOST(stride)) {
        again = *start;
        trip = &again;
    }
    sail(trip, near);
    take_outcome(trip, near, keyed, who);
    if (ASKS_HOST(stride)) {
        meet_host(stride, start, trip, near, keyed, active, who);
    } else {
        note_hits(trip, near, who);
    }
}

/* Whether the system's space is local, and moves in this step. */
WK_INLINE bool rides_emitter(const wk_stride *stride)
{
    return stride->emitter_segments > 0;
}

/* The clock's float may fall short of the step's end, where the emitter may have jumped. */
WK_INLINE rigid_state emitter_at(const wk_stride *stride, real time)
{
    const wk_segment *last = stride->segments + stride->segment_count - 1;
    return state_along(last + 1 - stride->emitter_segments, stride->emitter_segments,
                       choose(time >= stride->dt, maximum(time, splat(last->start)), time));
}

WK_SELDOM void turn_traveller(const rigid_state *from, const rigid_state *to, whole active, traveller *who)
{
    real3 *vectors[] = {&who->velocity, &who->outward, &who->tangents[0], &who->tangents[1]};
    for (int index = 0; index < WK_COUNT(vectors); index++) {
        *vectors[index] = choose3(active, turned_with(from, to, *vectors[index]), *vectors[index]);
    }
}

/* `ride` is the mean velocity at which its space carries it. */
WK_INLINE void fly_substep(const wk_stride *stride, int substep, real3 ride, whole active, traveller *who)
{
    const wk_system *system = stride->system;
    const real seconds = who->lives.span;
    const bool forced = system->forces.count > 0;
    const wk_placed_force *forces = forced ? stride->forces + (ptrdiff_t)substep * system->forces.count : NULL;
    const real3 keyed = has_keyed_terms(system) ? plus3(keyed_velocity(system, who), ride) : ride;
    const real3 heading = plus3(who->velocity, keyed);
    real3 carried = zero3();
    if (forced) {
        carried = carried_velocity(stride, forces, &who->lives, who->position, heading);
        if (stride->swarms[0]->channels.tangents != 0) {
            carry_tangents(stride, forces, who, heading, carried, active);
        }
    }
    const influence on =
        influence_on(stride, forces, who, along3(who->position, plus3(heading, carried), 0.5f * seconds));
    real3 velocity = who->velocity;
    if (forced) {
        carried = plus3(carried, eddy_velocity(stride, forces, who, substep));
    }
    if (on.spins) {
        velocity = gyrated(velocity, on.spin, 0.5f * seconds);
        carried = plus3(carried, gyration_shortfall(velocity, on.spin, seconds));
    }
    const real3 position = who->position;
    const real3 added = plus3(keyed, carried);
    const flight over = flight_of(on.drag, seconds);
    who->position =
        choose3(active, plus3(position, along3(flown_offset(over, velocity, on.early_pull), added, seconds)), position);
    who->velocity = choose3(active, flown_velocity(over, velocity, on.pull), who->velocity);
    if (wk_meets_solids(system)) {
        voyage trip; /* most of it is set only for a flight that comes near a solid */
        trip.solids = stride->solids;
        trip.segments = stride->segments;
        trip.solid_count = stride->solid_count;
        trip.busiest = stride->busiest;
        trip.dt = stride->dt;
        trip.fatal = (system->deaths & WK_DIES_ON_HIT) != 0;
        trip.plane_count = 0;
        trip.start = who->lives.time;
        trip.pull = along3(on.pull, added, on.drag);
        trip.drag = on.drag;
        trip.position = position;
        trip.velocity = plus3(velocity, added);
        trip.carried = carried;
        trip.left = seconds;
        meet_solids(stride, &trip, keyed, active, who);
    }
    if (on.spins) {
        who->velocity = choose3(active, gyrated(who->velocity, on.spin, 0.5f * seconds), who->velocity);
    }
    if (forced) {
        who->position = bounded3(who->position);
        who->velocity = bounded3(who->velocity);
    }
}

/* A substep in a local space. The particle's own motion is that in the space as it lies halfway through. */
typedef struct riding {
    rigid_state middle, end;
    real3 start, velocity;
    real3 shift; /* which that velocity stands for */
} riding;

#define SHORTEST_CHORD 1e-4f /* seconds; over less, rounding would hide the velocity */

WK_SELDOM void begin_ride(const wk_stride *stride, real since, real until, whole active, traveller *who, riding *ride)
{
    const real seconds = who->lives.span;
    const rigid_state start = emitter_at(stride, since);
    ride->middle = emitter_at(stride, who->lives.time + 0.5f * seconds);
    ride->end = emitter_at(stride, until);
    ride->start = who->position;
    ride->shift = shift_with(&start, &ride->end, who->position);
    turn_traveller(&start, &ride->middle, active, who);
    const real3 own = plus3(who->velocity, keyed_velocity(stride->system, who));
    const real3 swerve = minus3(turned_with(&ride->middle, &ride->end, own), own);
    ride->velocity =
        choose3(seconds > SHORTEST_CHORD, along3(swerve, ride->shift, 1.0f / at_least(seconds, SHORTEST_CHORD)),
                velocity_with(&start, who->position));
}

/* The flight went by a chord, which is right but for how the space turns what an acceleration added. Among solids it
 * stands, since a correction could lead through one. */
WK_SELDOM void end_ride(const wk_stride *stride, const riding *ride, whole active, traveller *who)
{
    if (!wk_meets_solids(stride->system)) {
        const real3 own = along3(minus3(who->position, ride->start), ride->velocity, -who->lives.span);
        const real3 there = plus3(ride->start, plus3(ride->shift, turned_with(&ride->middle, &ride->end, own)));
        who->position = choose3(active, there, who->position);
    }
    turn_traveller(&ride->middle, &ride->end, active, who);
}

/* Flies each particle from the step's start, or its birth, to the step's end, its death or `until` seconds into the
 * step. `age` is that at the step's end. Leaves `who->lives` at the moment that it got to. */
WK_INLINE void travel(const wk_stride *stride, real age, real until, traveller *who)
{
    const real born = at_least(stride->dt - age, 0.0f);
    const real first_age = at_least(age - stride->dt, 0.0f);
    const real dies = maximum(minimum(at_most(born + (who->lives.life - first_age), stride->dt), until), born);
    for (int substep = 0; substep < stride->substeps; substep++) {
        const float start = stride->dt * (float)substep / (float)stride->substeps;
        const float end =
            substep + 1 < stride->substeps ? stride->dt * (float)(substep + 1) / (float)stride->substeps : stride->dt;
        who->lives.time = at_least(born, start);
        who->lives.span = at_least(at_most(dies, end) - who->lives.time, 0.0f);
        who->lives.age = first_age + (who->lives.time - born);
        const whole active = (who->lives.span > 0.0f) & inverted(who->stopped);
        if (!any_lane(active)) {
            continue;
        }
        riding ride;
        if (rides_emitter(stride)) {
            const whole newborn = (age <= stride->dt) & (born >= start);
            begin_ride(stride, choose(newborn, WK_POSED_BIRTH(born, stride->dt), who->lives.time), at_most(dies, end),
                       active, who, &ride);
        }
        fly_substep(stride, substep, rides_emitter(stride) ? ride.velocity : zero3(), active, who);
        if (rides_emitter(stride)) {
            end_ride(stride, &ride, active, who);
        }
    }
    const real last_age =
        minimum(minimum(at_least(age, 0.0f), who->lives.life), first_age + at_least(until - born, 0.0f));
    who->lives.age = choose(who->stopped, who->hit_age, last_age);
    who->lives.time = born + (who->lives.age - first_age);
    who->lives.span = splat(0.0f);
}

#endif
