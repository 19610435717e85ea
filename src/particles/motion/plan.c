/* What one system's motion needs to know of a step: its solids, its forces, its space and its ways of death. */
#include "particles/stages.h"

#define SUBSTEPS_PER_SEGMENT 2 /* of a local space among solids, since each is a straight line */

static wk_rigid rigid_of(const wk_frame *frame)
{
    wk_rigid rigid;
    wk_to_floats(frame->origin, rigid.origin);
    for (int local_axis = 0; local_axis < 3; local_axis++) {
        wk_to_floats(frame->axes[local_axis], rigid.axes[local_axis]);
    }
    return rigid;
}

static double substep_time(const wk_motion_args *plan, double substep)
{
    return plan->from + (double)plan->dt * substep / plan->substeps;
}

static bool place_forces(wk_particles *particles, wk_motion_args *plan)
{
    const wk_system *system = plan->system;
    const int count = system->forces.count;
    if (!wk_reserve(&particles->machine->budget, &particles->forces,
                    (size_t)(plan->substeps * count) * sizeof(wk_placed_force))) {
        return false;
    }
    wk_placed_force *forces = particles->forces.data;
    for (int index = 0; index < plan->substeps * count; index++) {
        const int substep = index / count;
        wk_moment moment = wk_body_moment(&system->body, substep_time(plan, substep + 0.5));
        forces[index] = wk_place_force(particles->instance,
                                       (const wk_force_settings *)system->forces.items + index % count, &moment, 1);
    }
    plan->forces = forces;
    plan->force_count = count;
    plan->placed_count = plan->substeps * count;
    return true;
}

static void set_deaths(const wk_particles *particles, wk_motion_args *plan)
{
    const wick_scene *scene = particles->instance->scene;
    const wk_background *background = &scene->render.background;
    const wk_moment moment = wk_scene_moment(scene, particles->time_step.to);
    const wk_frame place = wk_placement(particles->instance, moment.time);
    const wk_frame inverse = wk_inverse_frame(&place);
    plan->to_bounds = rigid_of(&inverse);
    plan->camera = particles->time_step.camera;
    wk_to_floats(background->color.present ? wk_triple(&background->color, &moment) : (wk_vector){{-1, -1, -1}},
                 plan->background);
}

static bool fit(wk_particles *particles, const wk_body *body, const wk_system *system, wk_trajectory *out)
{
    const wk_moving_body moving_body = {particles->instance, body, system, particles->time_step.from,
                                        particles->time_step.to};
    const wk_fit_outcome outcome =
        wk_fit_trajectory(&moving_body, &particles->machine->budget, &particles->segments, out);
    particles->too_fast = outcome == WK_TOO_FAST_TO_FIT ? body : particles->too_fast;
    return outcome == WK_FITTED;
}

/* Once in a step, for all the systems. */
static bool fit_solids(wk_particles *particles)
{
    const wick_scene *scene = particles->instance->scene;
    if (!particles->solids_move || particles->solids_fitted) {
        return true;
    }
    particles->segments.count = particles->most_segments = 0;
    for (int index = 0; index < scene->solids.count; index++) {
        const wk_body *body = &((const wk_solid *)scene->solids.items)[index].body;
        wk_trajectory *path = (wk_trajectory *)particles->solids.data + index;
        if (wk_body_changes(body) && !fit(particles, body, NULL, path)) {
            particles->solid_segments = 0;
            return false;
        }
        particles->most_segments = wk_max(particles->most_segments, path->count);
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
           wk_has_velocity_terms(system) || system->forces.count > 0 || system->follow_fire.present;
}

static int substeps_of(const wk_motion_args *plan, const wk_system_state *system_state)
{
    const wk_system *system = plan->system;
    const double usual = ceil((double)plan->dt / system->max_step - 1e-4);
    double substeps = system_state->curved ? usual : 1;
    if (plan->emitter_segments > 0) {
        const wk_segment *first = plan->segments + plan->segment_count - plan->emitter_segments;
        const bool turns = plan->emitter_segments > 1 || wk_length(wk_from_floats(first->gibbs[0])) > 0;
        const bool swerves = turns || wk_length(wk_from_floats(first->shift[1])) > 1e-3;
        if ((swerves && wk_meets_solids(system)) || (turns && is_driven(system))) {
            substeps = fmax(usual, SUBSTEPS_PER_SEGMENT * plan->emitter_segments);
        }
    }
    return (int)wk_clamp(substeps, 1, WK_MOST_SUBSTEPS);
}

bool wk_plan_motion(wk_particles *particles, int index, wk_motion_args *plan)
{
    const wk_system *system = wk_system_at(particles->instance->scene, index);
    const wk_time_step *time_step = &particles->time_step;
    const wk_system_state *system_state = &particles->system_states[index];
    *plan = (wk_motion_args){.system = system,
                             .machine = particles->machine,
                             .from = time_step->from,
                             .dt = time_step->dt,
                             .number = time_step->number,
                             .ballistic = system_state->ballistic,
                             .air = time_step->air};
    wk_to_floats(particles->instance->origin, plan->origin);
    if (wk_meets_solids(system)) {
        if (!fit_solids(particles)) {
            return false;
        }
        plan->solids = particles->solids.data;
        plan->solid_count = particles->instance->scene->solids.count;
        plan->most_segments = particles->most_segments;
    }
    particles->segments.count = particles->solid_segments;
    wk_trajectory emitter = {0};
    if (system->space == WK_LOCAL_SPACE && (particles->instance->sweeping || wk_body_changes(&system->body)) &&
        !fit(particles, &system->body, system, &emitter)) {
        return false;
    }
    plan->segments = particles->segments.buffer.data;
    plan->segment_count = particles->segments.count;
    plan->emitter_segments = emitter.count;
    plan->substeps = substeps_of(plan, system_state);
    if ((system->deaths & ~(unsigned)WK_DIES_ON_HIT) != 0) {
        set_deaths(particles, plan);
    }
    return system->forces.count == 0 || place_forces(particles, plan);
}

void wk_carry_system(wk_particles *particles, int system, const wk_frame *from, const wk_frame *to)
{
    const wk_particle_storage *storage = &particles->system_states[system].storage;
    double change = wk_length(wk_minus(to->origin, from->origin));
    for (int local_axis = 0; local_axis < 3; local_axis++) {
        change += wk_length(wk_minus(to->axes[local_axis], from->axes[local_axis]));
    }
    if (change > 0 && storage->count > 0) {
        const wk_frame back = wk_inverse_frame(from);
        const wk_frame map = wk_frame_in(to, &back);
        WK_RUN(particles->machine, jump_particles, (&(wk_jump_args){storage, rigid_of(&map)}), storage->block_count);
    }
}

void wk_cut_ribbons(wk_particles *particles)
{
    const wick_scene *scene = particles->instance->scene;
    for (int index = 0; index < scene->particles.count; index++) {
        const wk_system *system = wk_system_at(scene, index);
        const wk_particle_storage *storage = &particles->system_states[index].storage;
        const int parent = system->parent.index;
        if (storage->channels.strand != 0 && system->space == WK_WORLD_SPACE &&
            (parent < 0 || wk_system_at(scene, parent)->space == WK_LOCAL_SPACE)) {
            WK_RUN(particles->machine, cut_strands, &(wk_jump_args){.storage = storage}, storage->block_count);
        }
    }
}
