/* What each system needs to store and to do, as its keys decide. */
#include "particles/stages.h"

#include "base/random.h"

static uint8_t request(wk_channels *channels, bool needed, int count)
{
    channels->count = (uint8_t)(channels->count + (needed ? count : 0));
    return needed ? (uint8_t)(channels->count - count) : 0;
}

static bool has_force(const wk_system *system, int type)
{
    bool found = false;
    for (int index = 0; index < system->forces.count; index++) {
        found |= ((const wk_force_settings *)system->forces.items)[index].type == type;
    }
    return found;
}

static bool drifts(const wk_system *system)
{
    return wk_has_velocity_terms(system) || system->space == WK_LOCAL_SPACE || has_force(system, WK_FLOW) ||
           has_force(system, WK_VORTEX);
}

static wk_channels channels_of(const wk_system *system, bool events)
{
    const bool traced = events || system->feeds_fire.item.node != NULL || (system->children >> WK_ALONG_TRAIL & 1) != 0;
    wk_channels has = {.count = WK_BASIC_CHANNELS};
    has.outward = request(&has, system->spherical_velocity.present, 3);
    has.profile = request(&has, system->velocity.present && system->velocity_profile != WK_PLANAR_PROFILE, 1);
    has.drift = request(&has, drifts(system), 3);
    has.tangents = request(&has, system->draw.style == WK_SURFACE_STYLE, 6);
    has.end = request(&has, traced || system->children != 0 || system->steady > 0, 1);
    has.hit = request(&has, wk_meets_solids(system) && (events || (system->children & ~(1U << WK_ALONG_TRAIL)) != 0),
                      WK_HIT_CHANNELS);
    has.dragged = request(&has, system->feeds_fire.momentum.present, 3);
    has.rested = request(&has, wk_tumbles_to_rest(system), 1);
    has.moving = has.count;
    has.strand = request(&has, system->draw.style == WK_RIBBON_STYLE, 1);
    has.before = request(&has, traced, 6);
    has.older = request(&has, wk_has_tail(system), 12);
    has.trailed = (system->children >> WK_ALONG_TRAIL & 1) != 0;
    return has;
}

static void review_system(const wk_particles *particles, const wk_system *system, wk_system_state *system_state)
{
    const wick_scene *scene = particles->instance->scene;
    const wk_value *const pulls[] = {&system->gravity, &system->wind, &system->drag, &system->air_velocity,
                                     &system->mass};
    const bool meets = wk_meets_solids(system);
    const bool asks_host = meets && particles->machine->collide != NULL;
    const bool forced = system->forces.count > 0 || system->follow_fire.present || system->bounce.stick ||
                        system_state->storage.channels.rested != 0;
    bool constant = true;
    bool keyed = false;
    for (int index = 0; index < WK_COUNT(pulls); index++) {
        constant &= wk_is_constant(pulls[index]);
        keyed |= pulls[index]->key_count > 0;
    }
    const bool terms_keyed =
        system->velocity.key_count + system->spherical_velocity.key_count + system->random_velocity.key_count > 0;
    system_state->ballistic =
        constant && !forced && !drifts(system) && !asks_host && (system->deaths & ~(unsigned)WK_DIES_ON_HIT) == 0;
    system_state->curved = forced || asks_host || (keyed && wk_greatest(&system->drag, 0) > 0) ||
                           (meets && (keyed || terms_keyed || particles->solids_move || !particles->solids_are_flat));
    system_state->parabolic = constant && !forced && !meets && !drifts(system) && system->drag.mean[0] == 0;
    system_state->fixed = !wk_body_changes(&system->body) && !wk_body_varies(&system->body);
    const wk_moment moment = wk_scene_moment(scene, 0);
    system_state->pose.frame = wk_body_frame(&system->body, &moment);
    system_state->pose.shape = wk_shape_in(&system_state->pose.frame, &system->body, &moment);
}

bool wk_review_particles(wk_particles *particles)
{
    const wick_scene *scene = particles->instance->scene;
    const wk_moment moment = wk_scene_moment(scene, 0);
    if (scene->particles.count == 0) {
        return true;
    }
    if (!wk_reserve(&particles->machine->budget, &particles->solids,
                    (size_t)scene->solids.count * sizeof(wk_trajectory))) {
        return false;
    }
    particles->solids_move = false;
    particles->solid_segments = particles->most_segments = 0;
    particles->solids_are_flat = true;
    for (int index = 0; index < scene->solids.count; index++) {
        const wk_body *body = &((const wk_solid *)scene->solids.items)[index].body;
        ((wk_trajectory *)particles->solids.data)[index] =
            (wk_trajectory){.shape = wk_pose(body, &moment, particles->instance->origin)};
        particles->solids_move |= wk_body_changes(body);
        particles->solids_are_flat &= body->shape.type == WK_PLANE;
    }
    for (int index = 0; index < scene->particles.count; index++) {
        review_system(particles, wk_system_at(scene, index), &particles->system_states[index]);
    }
    return true;
}

bool wk_particles_start(wk_particles *particles)
{
    const wick_scene *scene = particles->instance->scene;
    const bool started = particles->system_states != NULL;
    if (!wk_reserve(&particles->machine->budget, &particles->memory,
                    (size_t)scene->particles.count * sizeof(wk_system_state))) {
        return false;
    }
    particles->system_states = particles->memory.data;
    particles->backend = particles->machine->backend->kind == WK_CPU ? &wk_cpu_particles : &wk_device_particles;
    for (int index = 0; index < scene->particles.count; index++) {
        const wk_system *system = wk_system_at(scene, index);
        wk_system_state *system_state = &particles->system_states[index];
        wk_particle_storage storage = {.channels = channels_of(system, particles->keeps_events)};
        wk_storage_start(&storage, system->rate_per_pixel.present ? HUGE_VAL : system->alive + 1);
        if (started && system_state->storage.made > 0 &&
            system_state->storage.channels.count == storage.channels.count) {
            storage = system_state->storage;
            wk_empty_storage(&storage);
        } else if (started) {
            wk_storage_free(&system_state->storage, &particles->machine->budget);
        }
        storage.key = wk_hash_text(particles->instance->seed, system->body.item.name);
        *system_state =
            (wk_system_state){storage, .next_burst = -HUGE_VAL, .tail_times = {-HUGE_VAL, -HUGE_VAL}, .share = 1};
    }
    particles->alive = particles->dropped = particles->event_count = 0;
    particles->feed_count = 0;
    particles->time_step = (wk_time_step){0};
    return wk_review_particles(particles);
}

void wk_particles_free(wk_particles *particles)
{
    wk_budget *budget = &particles->machine->budget;
    for (int index = 0; particles->system_states != NULL && index < particles->instance->scene->particles.count;
         index++) {
        wk_storage_free(&particles->system_states[index].storage, budget);
    }
    WK_RELEASE_ALL(budget, &particles->memory, &particles->solids, &particles->forces, &particles->weights,
                   &particles->events, &particles->feeds, &particles->places, &particles->segments.buffer);
}

void wk_thin_particles(wk_particles *particles, double most)
{
    const wick_scene *scene = particles->instance->scene;
    for (int rank = 0; rank < scene->particles.count; rank++) {
        const int index = scene->order[rank];
        const wk_system *system = wk_system_at(scene, index);
        double of_parents = 1;
        for (int above = system->parent.index; above >= 0; above = wk_system_at(scene, above)->parent.index) {
            of_parents *= particles->system_states[above].share;
        }
        particles->system_states[index].share = system->early ? 1 : most / fmax(system->alive * of_parents, most);
    }
}

size_t wk_particle_room(const wk_particles *particles)
{
    size_t room = 0;
    for (int index = 0; index < particles->instance->scene->particles.count; index++) {
        room += wk_room_of(&particles->system_states[index].storage);
    }
    return room;
}

bool wk_particles_live(const wk_particles *particles, double time)
{
    const wick_scene *scene = particles->instance->scene;
    bool live = particles->alive > 0;
    for (int index = 0; index < scene->particles.count; index++) {
        const wk_system *system = wk_system_at(scene, index);
        const double stop = fmin(system->stop, particles->instance->stop);
        const bool flows = system->rate.present || system->rate_per_pixel.present || system->steady > 0;
        const double next_burst = particles->system_states[index].next_burst;
        const bool bursts = system->count.present && next_burst < HUGE_VAL && next_burst <= stop;
        live |=
            system->parent.item.node == NULL && (flows || bursts) && time <= stop && time < particles->instance->stop;
    }
    return live;
}
