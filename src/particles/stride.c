/* What one system's motion needs to know of a step: its solids, its forces, its space and its ways of death. */
#include "particles/stages.h"

#define SUBSTEPS_PER_SEGMENT 2 /* of a local space among solids, since each is a straight line */

static wk_rigid rigid_of(const wk_frame *frame)
{
    wk_rigid rigid;
    wk_to_floats(frame->origin, rigid.origin);
    for (int own = 0; own < 3; own++) {
        wk_to_floats(frame->axes[own], rigid.axes[own]);
    }
    return rigid;
}

static double substep_time(const wk_stride *stride, double substep)
{
    return stride->from + (double)stride->dt * substep / stride->substeps;
}

static bool place_forces(wk_particles *particles, wk_stride *stride)
{
    const wk_system *system = stride->system;
    const int count = system->forces.count;
    if (!wk_reserve(&particles->machine->budget, &particles->forces,
                    (size_t)(stride->substeps * count) * sizeof(wk_placed_force))) {
        return false;
    }
    wk_placed_force *forces = particles->forces.data;
    for (int index = 0; index < stride->substeps * count; index++) {
        const int substep = index / count;
        wk_moment moment =
            wk_spell_moment(particles->take->scene, system->start, system->stop, substep_time(stride, substep + 0.5));
        forces[index] = wk_place_force(particles->take, (const wk_force_settings *)system->forces.items + index % count,
                                       &moment, 1);
    }
    stride->forces = forces;
    return true;
}

static void set_deaths(const wk_particles *particles, wk_stride *stride)
{
    const wick_scene *scene = particles->take->scene;
    const wk_background *background = &scene->render.background;
    const wk_moment moment = wk_scene_moment(scene, particles->tick.to);
    const wk_frame place = wk_placement(particles->take, moment.time);
    const wk_frame inverse = wk_inverse_frame(&place);
    stride->to_bounds = rigid_of(&inverse);
    stride->camera = particles->tick.camera;
    wk_to_floats(background->color.present ? wk_triple(&background->color, &moment) : (wk_vector){{-1, -1, -1}},
                 stride->background);
}

static bool fit(wk_particles *particles, const wk_body *body, const wk_system *system, wk_trajectory *out)
{
    const wk_mover mover = {particles->take, body, system, particles->tick.from, particles->tick.to};
    const wk_fit_outcome outcome = wk_fit_trajectory(&mover, &particles->machine->budget, &particles->segments, out);
    particles->too_fast = outcome == WK_TOO_FAST_TO_FIT ? body : particles->too_fast;
    return outcome == WK_FITTED;
}

/* Once in a step, for all the systems. */
static bool fit_solids(wk_particles *particles)
{
    const wick_scene *scene = particles->take->scene;
    if (!particles->solids_move || particles->solids_fitted) {
        return true;
    }
    particles->segments.count = particles->busiest = 0;
    for (int index = 0; index < scene->solids.count; index++) {
        const wk_body *body = &((const wk_solid *)scene->solids.items)[index].body;
        wk_trajectory *path = (wk_trajectory *)particles->solids.data + index;
        if (wk_body_changes(scene, body) && !fit(particles, body, NULL, path)) {
            particles->solid_segments = 0;
            return false;
        }
        particles->busiest = wk_max(particles->busiest, path->count);
    }
    particles->solid_segments = particles->segments.count;
    particles->solids_fitted = true;
    return true;
}

static bool is_zero(const wk_value *value)
{
    return wk_is_constant(value) && value->mean[0] == 0 && value->mean[1] == 0 && value->mean[2] == 0;
}

/* Whether something drives it along the world's axes, which a space that turns must then meet in substeps. */
static bool is_driven(const wk_system *system)
{
    return !is_zero(&system->gravity) || !is_zero(&system->wind) || !is_zero(&system->drag) ||
           system->velocity.present || system->spherical_velocity.present || system->random_velocity.present ||
           system->forces.count > 0 || system->follow_fire.present;
}

static int substeps_of(const wk_stride *stride, const wk_brood *brood)
{
    const wk_system *system = stride->system;
    const double usual = ceil((double)stride->dt / system->max_step - 1e-4);
    double substeps = brood->curved ? usual : 1;
    if (stride->emitter_segments > 0) {
        const wk_segment *first = stride->segments + stride->segment_count - stride->emitter_segments;
        const bool turns = stride->emitter_segments > 1 || wk_length(wk_from_floats(first->gibbs[0])) > 0;
        const bool swerves = turns || wk_length(wk_from_floats(first->shift[1])) > 1e-3;
        if ((swerves && wk_meets_solids(system)) || (turns && is_driven(system))) {
            substeps = fmax(usual, SUBSTEPS_PER_SEGMENT * stride->emitter_segments);
        }
    }
    return (int)wk_clamp(substeps, 1, WK_MOST_SUBSTEPS);
}

bool wk_plan_stride(wk_particles *particles, int index, wk_stride *stride)
{
    const wk_system *system = wk_system_at(particles->take->scene, index);
    const wk_tick *tick = &particles->tick;
    const wk_brood *brood = &particles->broods[index];
    *stride = (wk_stride){.system = system,
                          .machine = particles->machine,
                          .from = tick->from,
                          .dt = tick->dt,
                          .number = tick->number,
                          .ballistic = brood->ballistic,
                          .buries = !brood->heard,
                          .air = tick->air};
    wk_to_floats(particles->take->origin, stride->origin);
    if (wk_meets_solids(system)) {
        if (!fit_solids(particles)) {
            return false;
        }
        stride->solids = particles->solids.data;
        stride->solid_count = particles->take->scene->solids.count;
        stride->busiest = particles->busiest;
    }
    particles->segments.count = particles->solid_segments;
    wk_trajectory emitter = {0};
    if (system->space == WK_LOCAL_SPACE &&
        (particles->take->sweeping || wk_body_changes(particles->take->scene, &system->body)) &&
        !fit(particles, &system->body, system, &emitter)) {
        return false;
    }
    stride->segments = particles->segments.buffer.data;
    stride->segment_count = particles->segments.count;
    stride->emitter_segments = emitter.count;
    stride->substeps = substeps_of(stride, brood);
    if ((system->deaths & ~(unsigned)WK_DIES_ON_HIT) != 0) {
        set_deaths(particles, stride);
    }
    return system->forces.count == 0 || place_forces(particles, stride);
}

void wk_carry_system(wk_particles *particles, int system, const wk_frame *from, const wk_frame *to)
{
    const wk_swarm *swarm = &particles->broods[system].swarm;
    double change = wk_length(wk_minus(to->origin, from->origin));
    for (int own = 0; own < 3; own++) {
        change += wk_length(wk_minus(to->axes[own], from->axes[own]));
    }
    if (change > 0) {
        const wk_frame back = wk_inverse_frame(from);
        const wk_frame map = wk_frame_in(to, &back);
        WK_RUN(particles->machine, jump_particles, (&(wk_jump){swarm, rigid_of(&map)}), swarm->block_count);
    }
}

void wk_shift_particles(wk_particles *particles, wk_vector shift)
{
    const wk_frame from = wk_world_frame();
    wk_frame to = from;
    to.origin = shift;
    for (int system = 0; system < particles->take->scene->particles.count; system++) {
        if (particles->broods[system].swarm.count > 0) {
            wk_carry_system(particles, system, &from, &to);
        }
    }
}
