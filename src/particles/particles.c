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

/* Bears children along paths that only flying them again can give. */
static void bear_along_paths(wk_nursery *nursery)
{
    wk_particles *particles = nursery->particles;
    const wk_system *system = nursery->system;
    wk_swarm *swarm = &nursery->brood->swarm;
    wk_swarm *parents = &particles->broods[system->parent.index].swarm;
    const wk_moment spell = wk_spell_moment(particles->take->scene, system->start, system->stop, particles->tick.from);
    wk_retracing job = {.system = system,
                        .swarm = swarm,
                        .first_block = wk_max(swarm->block_count - 1, 0),
                        .old_count = swarm->count,
                        .first_id = (uint32_t)swarm->next_id,
                        .spell_age = (float)(spell.time - spell.life_from),
                        .spell_length = (float)(spell.life_to - spell.life_from)};
    nursery->bearing.retraced = wk_plan_stride(particles, system->parent.index, &job.stride);
    job.stride.swarms = &parents;
    job.stride.swarm_count = 1;
    wk_schedule_children(nursery);
    wk_close_nursery(nursery);
    if (!nursery->bearing.retraced || swarm->count == job.old_count) {
        return;
    }
    if (particles->machine->remote != NULL) {
        WK_RUN(particles->machine, retrace_parents, &job, wk_batches((int)(swarm->count - job.old_count)));
    } else {
        wk_number_blocks(swarm);
        WK_RUN(particles->machine, retrace_blocks, &job, swarm->block_count - job.first_block);
    }
}

static void give_birth(wk_particles *particles, int system)
{
    wk_nursery nursery;
    wk_open_nursery(&nursery, particles, system);
    set_clock(particles, &nursery.brood->swarm);
    nursery.brood->first_id = nursery.brood->swarm.next_id;
    const wk_parent *parent = &nursery.system->parent;
    if (parent->index < 0) {
        wk_schedule_births(&nursery);
    } else if (parent->at == WK_ALONG_TRAIL && !particles->broods[parent->index].parabolic) {
        bear_along_paths(&nursery);
    } else {
        wk_schedule_children(&nursery);
    }
    wk_close_nursery(&nursery);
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
    wk_brood *brood = &particles->broods[index];
    wk_swarm *swarms[WK_LARGEST_GROUP];
    for (int member = 0; member < count; member++) {
        swarms[member] = &group[member]->broods[index].swarm;
    }
    wk_stride stride;
    if (!wk_plan_stride(particles, index, &stride)) {
        /* With a budget they wait out the step. */
        particles->starved = particles->most == 0 ? 1 + index : 0;
        return;
    }
    stride.swarms = swarms;
    stride.swarm_count = count;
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
static bool moves_alike(const wk_particles *particles, const wk_system *system, const wk_brood *brood, wk_vector origin)
{
    const wk_vector apart = wk_minus(particles->take->origin, origin);
    const bool timed = system->bounce.restitution.key_count + system->bounce.friction.key_count > 0;
    return brood->ballistic && system->steady == 0 &&
           !(wk_meets_solids(system) && (particles->solids_move || timed || wk_dot(apart, apart) > 0));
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
            together &= moves_alike(group[member], system, brood, group[0]->take->origin);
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
    particles->solids_fitted = false;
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
    return wk_particle_outcome(particles, error);
}

wick_status wk_particle_outcome(const wk_particles *particles, wick_error *error)
{
    if (particles->too_fast != NULL) {
        return WK_FAIL(error, WICK_BAD_INPUT,
                       "\"%.60s\" turns or changes course too often for particles to follow, over the limit of %d "
                       "pieces of motion (some hundreds of turns) in a step; slow it down or raise fps",
                       particles->too_fast->item.name, WK_MOST_SEGMENTS);
    }
    return particles->starved == 0 ? WICK_OK : complain_of_memory(particles, error);
}
