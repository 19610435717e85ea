/* The order of a step of Reeves's particle systems (1983): births, motion, rebirths, and at last the events and the
 * removal of the dead. */
#include "particles/stages.h"

#define EPOCH_SECONDS 4    /* ages are exact to a float's last digit at this */
#define MOST_REBIRTHS 4096 /* rounds in a step; a flow that needs more catches up in the next */

static void set_clock(const wk_particles *particles, wk_particle_storage *storage)
{
    const wk_time_step *time_step = &particles->time_step;
    if (storage->count == 0 || time_step->from - storage->epoch > EPOCH_SECONDS) {
        const wk_compaction_args shift = {.storage = storage,
                                          .seconds = (float)(floor(time_step->from) - storage->epoch)};
        WK_RUN(particles->machine, shift_births, &shift, storage->block_count);
        storage->epoch = floor(time_step->from);
    }
    storage->clock = (float)(time_step->to - storage->epoch);
}

/* Bears children along paths that only flying them again can give. */
static void emit_along_paths(wk_birth_queue *queue)
{
    wk_particles *particles = queue->particles;
    const wk_system *system = queue->system;
    wk_particle_storage *storage = &queue->system_state->storage;
    wk_particle_storage *parents = &particles->system_states[system->parent.index].storage;
    const wk_moment emitter_life = wk_body_moment(&system->body, particles->time_step.from);
    wk_retrace_args args = {.system = system,
                            .storage = storage,
                            .first_block = wk_max(storage->block_count - 1, 0),
                            .old_count = storage->count,
                            .first_id = (uint32_t)storage->next_id,
                            .system_age = (float)(emitter_life.time - emitter_life.life_from),
                            .system_life = (float)(emitter_life.life_to - emitter_life.life_from)};
    queue->emission.retraced = wk_plan_motion(particles, system->parent.index, &args.plan);
    args.plan.storage = parents;
    particles->backend->add_children(queue);
    wk_flush_births(queue);
    if (queue->emission.retraced && storage->count != args.old_count) {
        particles->backend->retrace(particles, &args);
    }
}

static void emit_system(wk_particles *particles, int system)
{
    wk_birth_queue queue;
    wk_open_birth_queue(&queue, particles, system);
    set_clock(particles, &queue.system_state->storage);
    queue.system_state->first_id = queue.system_state->storage.next_id;
    const wk_parent *parent = &queue.system->parent;
    if (parent->index < 0) {
        wk_schedule_births(&queue);
    } else if (parent->at == WK_ALONG_TRAIL && !particles->system_states[parent->index].parabolic) {
        emit_along_paths(&queue);
    } else {
        particles->backend->add_children(&queue);
    }
    wk_flush_births(&queue);
}

static void renew_steady_flow(wk_particles *particles, int system, wk_motion_args *plan)
{
    wk_birth_queue queue;
    wk_open_birth_queue(&queue, particles, system);
    plan->only_newborn = true;
    /* One that dies as it is born would be reborn without end. */
    const double rounds = 2 + (double)plan->dt / (plan->system->life_frames.present ? WK_SHORTEST_LIFE
                                                                                    : wk_least(&plan->system->life, 0));
    for (int round = 0; round < fmin(rounds, MOST_REBIRTHS) && wk_schedule_rebirths(&queue, round == 0); round++) {
        wk_flush_births(&queue);
        particles->backend->move(particles, plan);
    }
}

/* Moves one system of the first of `count` effects, and the same system of the others along with it. */
static void move(wk_particles *const *group, int count, int index)
{
    wk_particles *particles = group[0];
    const wk_system *system = wk_system_at(particles->instance->scene, index);
    wk_particle_storage *storages[WK_LARGEST_GROUP];
    for (int member = 0; member < count; member++) {
        storages[member] = &group[member]->system_states[index].storage;
    }
    wk_motion_args plan;
    if (!wk_plan_motion(particles, index, &plan)) {
        /* With a budget they wait out the step. */
        particles->failed_system = particles->most == 0 ? 1 + index : 0;
        return;
    }
    plan.storage = &particles->system_states[index].storage;
    plan.storages = storages;
    plan.storage_count = count;
    particles->backend->move(particles, &plan);
    if (system->steady > 0) {
        renew_steady_flow(particles, index, &plan);
    }
}

/* The older state is kept at least a tail's length ago. */
static void time_tails(const wk_time_step *time_step, const wk_system *system, wk_system_state *system_state)
{
    system_state->storage.shifts_tails =
        wk_has_tail(system) &&
        (system_state->tail_times[1] <= time_step->to - system->draw.length || system_state->storage.count == 0);
    if (system_state->storage.shifts_tails) {
        system_state->tail_times[0] = system_state->tail_times[1];
        system_state->tail_times[1] = time_step->from;
    }
}

/* Whether nothing of an effect's own, such as its time, bears on the system's motion. */
static bool moves_plainly(const wk_particles *particles, int index)
{
    const wk_system *system = wk_system_at(particles->instance->scene, index);
    const bool timed = system->bounce.restitution.key_count + system->bounce.friction.key_count > 0;
    return particles->system_states[index].ballistic && system->steady == 0 &&
           !(wk_meets_solids(system) && (particles->solids_move || timed));
}

static bool is_set_alike(const wk_value *one, const wk_value *other)
{
    return one->amended == other->amended && one->mean[0] == other->mean[0] && one->mean[1] == other->mean[1] &&
           one->mean[2] == other->mean[2];
}

/* Of two effects whose systems move plainly, and may have had keys set. */
static bool move_alike(const wk_particles *first, const wk_particles *second, int index)
{
    const wk_system *one = wk_system_at(first->instance->scene, index);
    const wk_system *other = wk_system_at(second->instance->scene, index);
    const wk_vector apart = wk_minus(first->instance->origin, second->instance->origin);
    if (wk_meets_solids(one) && wk_dot(apart, apart) > 0) {
        return false;
    }
    return one == other ||
           (!first->instance->scene->solids_amended && !second->instance->scene->solids_amended &&
            wk_meets_solids(one) == wk_meets_solids(other) && is_set_alike(&one->gravity, &other->gravity) &&
            is_set_alike(&one->wind, &other->wind) && is_set_alike(&one->drag, &other->drag) &&
            is_set_alike(&one->air_velocity, &other->air_velocity) && is_set_alike(&one->mass, &other->mass) &&
            is_set_alike(&one->bounce.restitution, &other->bounce.restitution) &&
            is_set_alike(&one->bounce.friction, &other->bounce.friction));
}

void wk_step_particles(wk_particles *const *group, int count, bool early)
{
    const wick_scene *scene = group[0]->instance->scene;
    for (int rank = 0; rank < scene->particles.count; rank++) {
        const int index = scene->order[rank];
        const wk_system *system = wk_system_at(scene, index);
        if (system->early != early) {
            continue;
        }
        for (int member = 0; member < count; member++) {
            time_tails(&group[member]->time_step, system, &group[member]->system_states[index]);
            emit_system(group[member], index);
        }
        for (int first = 0, end = 1; first < count; first = end++) {
            const bool plain = moves_plainly(group[first], index);
            while (plain && end < count && moves_plainly(group[end], index) &&
                   move_alike(group[first], group[end], index)) {
                end++;
            }
            move(group + first, end - first, index);
        }
    }
}

static wick_status report_out_of_memory(const wk_particles *particles, wick_error *error)
{
    const size_t limit = particles->machine->budget.limit;
    char memory[64] = "the machine's memory";
    if (limit != 0) {
        snprintf(memory, sizeof memory, "the memory limit of %zu MiB", limit >> 20);
    }
    return WK_FAIL(error, WICK_OUT_OF_MEMORY,
                   "particles.%.60s outgrew %s, or %.0f particles; lower its rate, count or life",
                   wk_system_at(particles->instance->scene, particles->failed_system - 1)->body.item.name, memory,
                   WK_MOST_PARTICLES);
}

wick_status wk_end_particle_step(wk_particles *particles, wick_error *error)
{
    const wick_scene *scene = particles->instance->scene;
    particles->alive = 0;
    particles->solids_fitted = false;
    for (int rank = 0; rank < scene->particles.count; rank++) {
        wk_system_state *system_state = &particles->system_states[scene->order[rank]];
        if (particles->keeps_events) {
            wk_list_events(particles, scene->order[rank]);
        }
        if (!particles->backend->compact(particles, &system_state->storage)) {
            particles->failed_system = 1 + scene->order[rank];
        }
        particles->alive += system_state->storage.count;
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
    return particles->failed_system == 0 ? WICK_OK : report_out_of_memory(particles, error);
}
