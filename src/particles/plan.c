/* What each system needs to store and to do, as its keys decide. */
#include "particles/stages.h"

#include "base/random.h"

static uint8_t claim(wk_channels *channels, bool needed, int count)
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
    return system->velocity.present || system->spherical_velocity.present || system->random_velocity.present ||
           system->space == WK_LOCAL_SPACE || has_force(system, WK_FLOW) || has_force(system, WK_VORTEX);
}

static wk_channels channels_of(const wk_system *system, bool events)
{
    const bool traced = events || system->feeds_fire.item.node != NULL || (system->children >> WK_ALONG_TRAIL & 1) != 0;
    wk_channels has = {.count = WK_BASIC_CHANNELS};
    has.outward = claim(&has, system->spherical_velocity.present, 3);
    has.profile = claim(&has, system->velocity.present && system->velocity_profile != WK_PLANAR_PROFILE, 1);
    has.drift = claim(&has, drifts(system), 3);
    has.tangents = claim(&has, system->draw.style == WK_SURFACE_STYLE, 6);
    has.end = claim(&has, traced || system->children != 0 || system->steady > 0, 1);
    has.hit = claim(&has, wk_meets_solids(system) && (events || (system->children & ~(1U << WK_ALONG_TRAIL)) != 0),
                    WK_HIT_CHANNELS);
    has.moving = has.count;
    has.strand = claim(&has, system->draw.style == WK_RIBBON_STYLE, 1);
    has.before = claim(&has, traced, 6);
    has.older = claim(&has, wk_has_tail(system), 12);
    has.trailed = (system->children >> WK_ALONG_TRAIL & 1) != 0;
    return has;
}

static void review_system(const wk_particles *particles, const wk_system *system, wk_brood *brood)
{
    const wick_scene *scene = particles->take->scene;
    const wk_value *const pulls[] = {&system->gravity, &system->wind, &system->drag, &system->air_velocity,
                                     &system->mass};
    const bool meets = wk_meets_solids(system);
    const bool asks_host = meets && particles->machine->collide != NULL;
    const bool forced = system->forces.count > 0 || system->follow_fire.present;
    bool constant = true;
    bool keyed = false;
    for (int index = 0; index < WK_COUNT(pulls); index++) {
        constant &= wk_is_constant(pulls[index]);
        keyed |= pulls[index]->key_count > 0;
    }
    const bool terms_keyed =
        system->velocity.key_count + system->spherical_velocity.key_count + system->random_velocity.key_count > 0;
    brood->ballistic =
        constant && !forced && !drifts(system) && !asks_host && (system->deaths & ~(unsigned)WK_DIES_ON_HIT) == 0;
    brood->curved = forced || asks_host || (keyed && wk_greatest(&system->drag, 0) > 0) ||
                    (meets && (keyed || terms_keyed || particles->solids_move || !particles->solids_are_flat));
    brood->parabolic = constant && !forced && !meets && !drifts(system) && system->drag.mean[0] == 0;
    brood->heard = brood->swarm.channels.end != 0;
    brood->fixed = !wk_body_changes(scene, &system->body) && !wk_body_varies(&system->body);
    const wk_moment moment = wk_scene_moment(scene, 0);
    brood->pose.frame = wk_body_frame(scene, &system->body, &moment);
    brood->pose.shape = wk_shape_in(&brood->pose.frame, &system->body, &moment);
}

bool wk_review_particles(wk_particles *particles)
{
    const wick_scene *scene = particles->take->scene;
    const wk_moment moment = wk_scene_moment(scene, 0);
    if (scene->particles.count == 0) {
        return true;
    }
    if (!wk_reserve(&particles->machine->budget, &particles->solids,
                    (size_t)scene->solids.count * sizeof(wk_trajectory))) {
        return false;
    }
    particles->solids_move = false;
    particles->solid_segments = particles->busiest = 0;
    particles->solids_are_flat = true;
    for (int index = 0; index < scene->solids.count; index++) {
        const wk_body *body = &((const wk_solid *)scene->solids.items)[index].body;
        ((wk_trajectory *)particles->solids.data)[index] =
            (wk_trajectory){.shape = wk_pose(scene, body, &moment, particles->take->origin)};
        particles->solids_move |= wk_body_changes(scene, body);
        particles->solids_are_flat &= body->shape.type == WK_PLANE;
    }
    for (int index = 0; index < scene->particles.count; index++) {
        review_system(particles, wk_system_at(scene, index), &particles->broods[index]);
    }
    return true;
}

bool wk_particles_start(wk_particles *particles)
{
    const wick_scene *scene = particles->take->scene;
    if (!wk_reserve(&particles->machine->budget, &particles->memory,
                    (size_t)scene->particles.count * sizeof(wk_brood))) {
        return false;
    }
    particles->broods = particles->memory.data;
    for (int index = 0; index < scene->particles.count; index++) {
        const wk_system *system = wk_system_at(scene, index);
        wk_brood *brood = &particles->broods[index];
        *brood = (wk_brood){.next_burst = -HUGE_VAL, .tail_times = {-HUGE_VAL, -HUGE_VAL}, .share = 1};
        brood->swarm.key = wk_hash_text(particles->take->seed, system->body.item.name);
        brood->swarm.channels = channels_of(system, particles->keeps_events);
        wk_swarm_start(&brood->swarm, system->rate_per_pixel.present ? HUGE_VAL : system->alive + 1);
    }
    return wk_review_particles(particles);
}

void wk_particles_free(wk_particles *particles)
{
    wk_budget *budget = &particles->machine->budget;
    for (int index = 0; particles->broods != NULL && index < particles->take->scene->particles.count; index++) {
        wk_swarm_free(&particles->broods[index].swarm, budget);
    }
    WK_RELEASE_ALL(budget, &particles->memory, &particles->solids, &particles->forces, &particles->weights,
                   &particles->events, &particles->feeds, &particles->places, &particles->segments.buffer);
}

void wk_thin_particles(wk_particles *particles, double most)
{
    const wick_scene *scene = particles->take->scene;
    for (int rank = 0; rank < scene->particles.count; rank++) {
        const int index = scene->order[rank];
        const wk_system *system = wk_system_at(scene, index);
        double of_parents = 1;
        for (int above = system->parent.index; above >= 0; above = wk_system_at(scene, above)->parent.index) {
            of_parents *= particles->broods[above].share;
        }
        particles->broods[index].share = system->early ? 1 : most / fmax(system->alive * of_parents, most);
    }
}

size_t wk_particle_room(const wk_particles *particles)
{
    size_t room = 0;
    for (int index = 0; index < particles->take->scene->particles.count; index++) {
        room += wk_room_of(&particles->broods[index].swarm);
    }
    return room;
}

bool wk_particles_live(const wk_particles *particles, double time)
{
    const wick_scene *scene = particles->take->scene;
    bool live = particles->alive > 0;
    for (int index = 0; index < scene->particles.count; index++) {
        const wk_system *system = wk_system_at(scene, index);
        const double stop = fmin(system->stop, particles->take->stop);
        const bool flows = system->rate.present || system->rate_per_pixel.present || system->steady > 0;
        const double next_burst = particles->broods[index].next_burst;
        const bool bursts = system->count.present && next_burst < HUGE_VAL && next_burst <= stop;
        live |= system->parent.item.node == NULL && (flows || bursts) && time <= stop && time < particles->take->stop;
    }
    return live;
}
