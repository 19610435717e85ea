/* The order of a step: births, motion, rebirths, and at last the events and the removal of the dead. */
#include "particles/stages.h"

#define EPOCH_SECONDS 4    /* ages are exact to a float's last digit at this */
#define MOST_REBIRTHS 4096 /* rounds in a step; a flow that needs more catches up in the next */

static void set_clock(const wk_particles *particles, wk_swarm *swarm)
{
    const wk_tick *tick = &particles->tick;
    if (swarm->count == 0 || tick->from - swarm->epoch > EPOCH_SECONDS) {
        const wk_packing shift = {.swarm = swarm, .seconds = (float)(floor(tick->from) - swarm->epoch)};
        WK_RUN(particles->machine, shift_births, &shift, swarm->block_count);
        swarm->epoch = floor(tick->from);
    }
    swarm->clock = (float)(tick->to - swarm->epoch);
}

static void give_birth(wk_particles *particles, int system)
{
    wk_nursery nursery;
    wk_open_nursery(&nursery, particles, system);
    set_clock(particles, &nursery.brood->swarm);
    nursery.brood->first_id = nursery.brood->swarm.next_id;
    (nursery.system->parent.index >= 0 ? wk_schedule_children : wk_schedule_births)(&nursery);
    wk_close_nursery(&nursery);
}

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

static bool pose_solids(wk_particles *particles, wk_stride *stride)
{
    const wick_scene *scene = particles->take->scene;
    const int count = scene->solids.count;
    if (particles->solids_move && !wk_reserve(&particles->machine->budget, &particles->obstacles,
                                              (size_t)(stride->substeps * count) * sizeof(wk_obstacle))) {
        return false;
    }
    wk_obstacle *obstacles = particles->obstacles.data;
    for (int index = 0; index < stride->substeps * count && particles->solids_move; index++) {
        const int substep = index / count;
        const wk_body *body = &((const wk_solid *)scene->solids.items)[index % count].body;
        const wk_moment start = wk_scene_moment(scene, substep_time(stride, substep));
        const wk_moment end = wk_scene_moment(scene, substep_time(stride, substep + 1));
        const wk_shape from = wk_pose(scene, body, &start);
        const wk_shape to = wk_pose(scene, body, &end);
        obstacles[index] =
            (wk_obstacle){from, wk_motion_between(&from, &from, &to, (double)stride->dt / stride->substeps)};
        obstacles[index].shape.padding =
            from.type == WK_MESH ? WK_MOVING_MESH_PADDING * (float)wk_travel(&from, &to) : 0;
    }
    stride->obstacles = obstacles;
    stride->obstacle_count = count;
    stride->obstacles_move = particles->solids_move;
    return true;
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

static void set_carry(const wk_particles *particles, wk_stride *stride)
{
    const wk_frame from =
        wk_emitter_frame(particles->take, stride->system, particles->tick.from, particles->take->seed);
    const wk_frame to = wk_emitter_frame(particles->take, stride->system, particles->tick.to, particles->take->seed);
    const wk_frame back = wk_inverse_frame(&from);
    const wk_frame carry = wk_frame_in(&to, &back);
    stride->carry = rigid_of(&carry);
}

static void run_stride(wk_particles *particles, const wk_stride *stride, int items)
{
    if (particles->machine->remote != NULL) {
        wk_move_on_device(particles, *stride);
    } else {
        WK_RUN(particles->machine, move_particles, stride, items);
    }
}

static void renew_steady_flow(wk_particles *particles, int system, wk_stride *stride)
{
    const wk_swarm *swarm = &particles->broods[system].swarm;
    wk_nursery nursery;
    wk_open_nursery(&nursery, particles, system);
    stride->only_newborn = true;
    /* One that dies as it is born would be reborn without end. */
    const double rounds =
        2 + (double)stride->dt /
                (stride->system->life_frames.present ? WK_SHORTEST_LIFE : wk_least(&stride->system->life, 0));
    for (int round = 0; round < fmin(rounds, MOST_REBIRTHS) && wk_schedule_rebirths(&nursery, round == 0); round++) {
        wk_close_nursery(&nursery);
        run_stride(particles, stride, swarm->block_count - swarm->old_blocks + 1);
    }
}

/* Moves one system of the first of `count` effects, and the same system of the others along with it. */
static void move(wk_particles *const *group, int count, int index)
{
    wk_particles *particles = group[0];
    const wk_system *system = wk_system_at(particles->take->scene, index);
    const wk_tick *tick = &particles->tick;
    wk_brood *brood = &particles->broods[index];
    wk_swarm *swarms[WK_LARGEST_GROUP];
    for (int member = 0; member < count; member++) {
        swarms[member] = &group[member]->broods[index].swarm;
    }
    wk_stride stride = {
        .system = system,
        .machine = particles->machine,
        .swarms = swarms,
        .swarm_count = count,
        .from = tick->from,
        .dt = tick->dt,
        .substeps =
            brood->curved ? (int)wk_clamp(ceil((double)tick->dt / system->max_step - 1e-4), 1, WK_MOST_SUBSTEPS) : 1,
        .number = tick->number,
        .ballistic = brood->ballistic,
        .buries = !brood->heard,
        .air = tick->air};
    if ((wk_meets_solids(system) && !pose_solids(particles, &stride)) ||
        (system->forces.count > 0 && !place_forces(particles, &stride))) {
        /* With a budget they wait out the step. */
        particles->starved = particles->most == 0 ? 1 + index : 0;
        return;
    }
    if ((system->deaths & ~(unsigned)WK_DIES_ON_HIT) != 0) {
        set_deaths(particles, &stride);
    }
    if (system->space == WK_LOCAL_SPACE) {
        set_carry(particles, &stride);
    }
    run_stride(particles, &stride, count == 1 ? brood->swarm.block_count : 1);
    if (system->steady > 0) {
        renew_steady_flow(particles, index, &stride);
    }
}

/* The older state is kept at least a tail's length ago. */
static void time_tails(const wk_tick *tick, const wk_system *system, wk_brood *brood)
{
    brood->swarm.shifts_tails =
        wk_has_tail(system) && (brood->tail_times[1] <= tick->to - system->draw.length || brood->swarm.count == 0);
    if (brood->swarm.shifts_tails) {
        brood->tail_times[0] = brood->tail_times[1];
        brood->tail_times[1] = tick->from;
    }
}

/* Whether nothing of an effect's own, such as its time or its place, bears on the system's motion. */
static bool moves_alike(const wk_particles *particles, const wk_system *system, const wk_brood *brood)
{
    const bool timed = system->bounce.restitution.key_count + system->bounce.friction.key_count > 0;
    return brood->ballistic && system->steady == 0 && !(wk_meets_solids(system) && (particles->solids_move || timed));
}

void wk_step_particles(wk_particles *const *group, int count, bool early)
{
    const wick_scene *scene = group[0]->take->scene;
    for (int rank = 0; rank < scene->particles.count; rank++) {
        const int index = scene->order[rank];
        const wk_system *system = wk_system_at(scene, index);
        if (system->early != early) {
            continue;
        }
        bool together = true;
        for (int member = 0; member < count; member++) {
            wk_brood *brood = &group[member]->broods[index];
            time_tails(&group[member]->tick, system, brood);
            give_birth(group[member], index);
            together &= moves_alike(group[member], system, brood);
        }
        for (int member = 0; member < (together ? 1 : count); member++) {
            move(group + member, together ? count : 1, index);
        }
    }
}

static void bury_block(const void *job, int item, void *scratch)
{
    (void)scratch;
    const wk_swarm *swarm = job;
    wk_bury(wk_block_at(swarm, item), swarm->channels.count);
}

static wick_status complain_of_memory(const wk_particles *particles, wick_error *error)
{
    const size_t limit = particles->machine->budget.limit;
    char memory[64] = "the machine's memory";
    if (limit != 0) {
        snprintf(memory, sizeof memory, "the memory limit of %zu MiB", limit >> 20);
    }
    return WK_FAIL(
        error, WICK_OUT_OF_MEMORY, "particles.%.60s outgrew %s, or %.0f particles; lower its rate, count or life",
        wk_system_at(particles->take->scene, particles->starved - 1)->body.item.name, memory, WK_MOST_PARTICLES);
}

wick_status wk_end_particle_step(wk_particles *particles, wick_error *error)
{
    const wick_scene *scene = particles->take->scene;
    particles->alive = 0;
    for (int rank = 0; rank < scene->particles.count; rank++) {
        wk_brood *brood = &particles->broods[scene->order[rank]];
        if (particles->keeps_events) {
            wk_list_events(particles, scene->order[rank]);
        }
        if (particles->machine->remote == NULL) {
            wk_run(particles->machine, bury_block, &brood->swarm, brood->heard ? brood->swarm.block_count : 0);
            wk_tidy(&brood->swarm);
        } else if (!wk_bury_on_device(particles, &brood->swarm)) {
            particles->starved = 1 + scene->order[rank];
        }
        particles->alive += brood->swarm.count;
    }
    return particles->starved == 0 ? WICK_OK : complain_of_memory(particles, error);
}
