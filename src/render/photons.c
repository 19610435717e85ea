/* Sends the fire's photons and then the lamps', flies them leg by leg, and makes the maps that the picture needs. */
#include "cpu/cylinder.h"
#include "render/renderer.h"

#include <string.h>

#define SQUARES_AT_ONCE 1024 /* on a device, where each needs working space */
#define MOST_LEGS 96
#define FULLY_LIT_MEDIA 4 /* more than these share their photons */
#define MOST_STORED 8     /* for each that is sent; later ones are left out, which only a white room would notice */

float wk_photon_voxel(const wick_scene *scene)
{
    return (float)scene->fire.voxel_size;
}

double wk_photon_radius(const wick_scene *scene)
{
    return scene->render.photons.radius > 0 ? scene->render.photons.radius : 2 * scene->fire.voxel_size;
}

static bool is_cylinder(const wk_renderer *renderer)
{
    return renderer->scene->render.gather == WK_CYLINDER_GATHER;
}

static bool scatters(const wk_renderer *renderer, const wk_medium *medium)
{
    return !is_cylinder(renderer) && medium->brick_count > 0 && medium->extinction_per_soot > 0 &&
           medium->albedo[0] + medium->albedo[1] + medium->albedo[2] > 0;
}

static int count_smoke_to_light(const wk_renderer *renderer)
{
    int count = 0;
    for (int index = 0; index < renderer->medium_count; index++) {
        count += scatters(renderer, wk_medium_at(renderer, index)) ? 1 : 0;
    }
    return count;
}

static bool has_smoke_to_light(const wk_renderer *renderer)
{
    return count_smoke_to_light(renderer) > 0;
}

static bool has_lit_particles(const wk_renderer *renderer, const wk_particles *particles)
{
    bool found = false;
    for (int index = 0; index < renderer->scene->particles.count; index++) {
        found |= wk_system_at(renderer->scene, index)->draw.lit && particles->broods[index].swarm.count > 0;
    }
    return found;
}

/* The cylinder's: each photon where its leg begins, in its own colour at its weight. */
static bool store_in_volume(wk_renderer *renderer)
{
    wk_photon_store *store = &renderer->photons;
    const wk_photon *photons = store->flying.data;
    const int count =
        wk_min(store->flying_count, MOST_STORED * renderer->scene->render.photons.count - store->volume_count);
    if (!wk_grow(&renderer->machine->budget, &store->volume,
                 (size_t)(store->volume_count + count) * sizeof(wk_stored_photon))) {
        return false;
    }
    wk_stored_photon *volume = store->volume.data;
    wk_fetch(renderer->machine, store->flying.data, (size_t)count * sizeof *photons);
    for (const wk_photon *photon = photons; photon < photons + count; photon++) {
        if (photon->start == WK_BOUNCED) {
            continue;
        }
        wk_stored_photon *stored = &volume[store->volume_count++];
        *stored = (wk_stored_photon){.start = photon->start};
        for (int axis = 0; axis < 3; axis++) {
            stored->position[axis] = photon->origin[axis];
            stored->power[axis] =
                photon->power[axis] * at_most(photon->weight, 1) / at_least(largest3(splat3(photon->power)), 1e-30f);
        }
    }
    return true;
}

/* Keeps what the leg has stored, and those that fly on. */
static bool close_ranks(wk_renderer *renderer, wk_volley *volley, int most_stored)
{
    wk_machine *machine = renderer->machine;
    wk_photon_store *store = &renderer->photons;
    const int batches = wk_batches(volley->count);
    const size_t kept = (size_t)store->stored_count * sizeof(wk_stored_photon);
    volley->room = wk_min(wk_max(most_stored - store->stored_count, 0), volley->count);
    /* The later legs mostly store fewer between them than the first. */
    const size_t wanted = (size_t)volley->room * sizeof(wk_stored_photon) * (kept == 0 ? 2 : 1);
    if (!wk_enlarge(machine, &store->stored, kept + wanted, kept) ||
        !wk_reserve(&machine->budget, &store->next_flying,
                    (size_t)renderer->scene->render.photons.count * sizeof(wk_photon)) ||
        !wk_reserve(&machine->budget, &renderer->places, (2 * (size_t)batches + 1) * sizeof(double))) {
        return false;
    }
    volley->kept = (wk_stored_photon *)store->stored.data + store->stored_count;
    volley->next_photons = store->next_flying.data;
    volley->places = renderer->places.data;
    WK_RUN(machine, count_legs, volley, batches);
    if (!wk_add_up(machine, volley->places, 2 * batches)) {
        return false;
    }
    WK_RUN(machine, close_ranks, volley, batches);
    wk_fetch(machine, volley->answers, 2 * sizeof(double));
    store->stored_count += (int)volley->answers[0];
    store->flying_count = (int)volley->answers[1];
    const wk_buffer flown = store->flying;
    store->flying = store->next_flying;
    store->next_flying = flown;
    return true;
}

/* About as far out as the new photons are spread, one shadow ray can stand for all of a cluster's. */
static float nearness_of(const wk_renderer *renderer)
{
    const wk_photon_store *store = &renderer->photons;
    const wk_volley job = {
        .photons = store->flying.data, .count = store->flying_count, .answers = renderer->answers.data};
    if (store->widest_near > 0) {
        return store->widest_near;
    }
    WK_RUN(renderer->machine, measure_spread, &job, 1);
    return 0.8f * (float)wk_fetched(renderer->machine, job.answers) + 2 * wk_photon_voxel(renderer->scene);
}

static bool fly_all(wk_renderer *renderer, int kind, bool tallies, bool stores)
{
    const wk_photon_settings *settings = &renderer->scene->render.photons;
    wk_photon_store *store = &renderer->photons;
    const bool by_rays = kind == WK_FROM_FIRE && !is_cylinder(renderer);
    store->near = by_rays ? nearness_of(renderer) : HUGE_VALF;
    wk_volley volley = {.shot = &renderer->shot,
                        .answers = renderer->answers.data,
                        .tallies = tallies ? store->tallies.data : NULL,
                        .tally_scale = store->tally_scale,
                        .step = (float)settings->step,
                        .cutoff = (float)settings->cutoff,
                        .haze = kind == WK_FROM_FIRE ? (float)renderer->scene->render.haze : 0,
                        .near = store->near,
                        .bounces = settings->bounces,
                        .outward = settings->outward,
                        .stores_ends = is_cylinder(renderer)};
    for (int leg = 0; leg < MOST_LEGS && store->flying_count > 0; leg++) {
        if ((volley.stores_ends && kind == WK_FROM_FIRE && !store_in_volume(renderer)) ||
            !wk_reserve(&renderer->machine->budget, &store->legs,
                        (size_t)store->flying_count * sizeof(wk_stored_photon))) {
            return false;
        }
        volley.photons = store->flying.data;
        volley.count = store->flying_count;
        volley.stored = store->legs.data;
        volley.groups =
            wk_min(wk_batches(volley.count), tallies && renderer->machine->remote == NULL ? store->groups : INT32_MAX);
        WK_RUN(renderer->machine, fly_photons, &volley, volley.groups);
        if (!close_ranks(renderer, &volley, stores ? MOST_STORED * settings->count : 0)) {
            return false;
        }
    }
    return true;
}

/* The cylinder's photons on solids are the host's. Those from `first` on are put in true units. */
static void keep_for_cylinder(wk_renderer *renderer, int first)
{
    wk_photon_store *store = &renderer->photons;
    wk_stored_photon *stored = store->stored.data;
    wk_fetch(renderer->machine, stored, (size_t)store->stored_count * sizeof *stored);
    for (int index = 3 * first; index < 3 * store->stored_count; index++) {
        stored[index / 3].power[index % 3] *= (float)store->unit;
    }
    wk_send(renderer->machine, stored, (size_t)store->stored_count * sizeof *stored);
}

/* `smoke` lights the medium in focus, and `stores` makes the clusters. */
static bool send_and_fly(wk_renderer *renderer, const wk_particles *particles, int kind, bool smoke, bool stores)
{
    wk_photon_store *store = &renderer->photons;
    if (!smoke && !stores && !is_cylinder(renderer)) {
        return true;
    }
    if (!(kind == WK_FROM_FIRE ? wk_send_from_fire(renderer, particles) : wk_send_from_lamps(renderer))) {
        return false;
    }
    const int first = store->stored_count = is_cylinder(renderer) ? store->stored_count : 0;
    if (store->flying_count == 0) {
        return true;
    }
    if (renderer->scene->render.lighting == WK_UNLIT) {
        return store_in_volume(renderer);
    }
    if ((smoke && !wk_lay_out_fluence(renderer)) || !fly_all(renderer, kind, smoke, stores)) {
        return false;
    }
    if (smoke) {
        wk_light_the_smoke(renderer);
    }
    store->unit *= kind == WK_FROM_FIRE ? renderer->scene->render.photons.strength : 1;
    if (is_cylinder(renderer)) {
        keep_for_cylinder(renderer, first);
    }
    return is_cylinder(renderer) || wk_make_clusters(renderer, kind);
}

/* Each of several media has photons of its own, which pass through all. Those of its own glow are apart from the rest,
 * and a sun's are aimed at it, so that it loses none to a brighter or a larger one. */
static bool light_each_medium(wk_renderer *renderer, const wk_particles *particles, int kind)
{
    wk_photon_store *store = &renderer->photons;
    bool lit = true;
    store->thinning = (count_smoke_to_light(renderer) + FULLY_LIT_MEDIA - 1) / FULLY_LIT_MEDIA;
    for (int index = 0; index < renderer->medium_count && lit; index++) {
        const int last = kind == WK_FROM_FIRE ? WK_OTHER_MEDIA : WK_MEDIUM_IN_FOCUS;
        for (int senders = WK_MEDIUM_IN_FOCUS; senders <= last && lit; senders++) {
            wk_focus_on(renderer, index);
            store->senders = (wk_senders)senders;
            lit = !scatters(renderer, &renderer->shot.medium) || send_and_fly(renderer, particles, kind, true, false);
        }
    }
    store->thinning = 0;
    store->senders = WK_ALL_MEDIA;
    renderer->shot.focus = -1;
    return lit;
}

static bool map_photons(wk_renderer *renderer, const wk_particles *particles, int kind)
{
    wk_shot *shot = &renderer->shot;
    const bool stores =
        shot->surface_count > 0 || (kind == WK_FROM_FIRE && shot->haze > 0) || has_lit_particles(renderer, particles);
    if (shot->media_count == 0) {
        return send_and_fly(renderer, particles, kind, has_smoke_to_light(renderer), stores);
    }
    const bool mapped = (kind != WK_FROM_FIRE || wk_weigh_media(renderer)) &&
                        light_each_medium(renderer, particles, kind) &&
                        send_and_fly(renderer, particles, kind, false, stores);
    for (int index = 0; index < shot->media_count; index++) {
        shot->medium.thick |= shot->media[index].thick;
    }
    return mapped;
}

/* A lone convex solid in clear air cannot light itself. */
static bool lamps_light_twice(const wk_renderer *renderer, const wk_particles *particles)
{
    const wk_shot *shot = &renderer->shot;
    const bool hollow =
        shot->surface_count == 1 && (shot->surfaces->shape.type == WK_MESH || shot->surfaces->shape.type == WK_TORUS);
    return shot->lamp_count > 0 && (has_smoke_to_light(renderer) || shot->surface_count > 1 || hollow ||
                                    (shot->surface_count > 0 && has_lit_particles(renderer, particles)));
}

bool wk_map_photons(wk_renderer *renderer, const wk_particles *particles)
{
    const wk_render_settings *settings = &renderer->scene->render;
    wk_photon_store *store = &renderer->photons;
    memset(renderer->shot.clusters, 0, sizeof renderer->shot.clusters);
    store->stored_count = store->volume_count = 0;
    const bool travel = wk_has_photons(renderer->scene);
    if ((travel || (is_cylinder(renderer) && settings->photons.count > 0)) &&
        !map_photons(renderer, particles, WK_FROM_FIRE)) {
        return false;
    }
    if (travel && lamps_light_twice(renderer, particles) && !map_photons(renderer, particles, WK_FROM_LAMPS)) {
        return false;
    }
    return !is_cylinder(renderer) || wk_file_for_cylinder(renderer);
}

static bool gather_squares(wk_renderer *renderer)
{
    wk_machine *machine = renderer->machine;
    wk_buffer *work = &renderer->photons.squares;
    const int count = wk_squares(renderer->shot.width) * wk_squares(renderer->shot.height);
    const int at_once = machine->remote != NULL ? wk_min(count, SQUARES_AT_ONCE) : count;
    if (machine->remote != NULL && !wk_reserve(&machine->budget, work, (size_t)at_once * sizeof(wk_square_work))) {
        return false;
    }
    for (wk_gathering job = {&renderer->shot, 0, work->data}; job.first < count; job.first += at_once) {
        WK_RUN(machine, gather_square, &job, wk_min(count - job.first, at_once));
    }
    return true;
}

bool wk_gather_photons(wk_renderer *renderer)
{
    const wk_photon_settings *settings = &renderer->scene->render.photons;
    wk_photon_store *store = &renderer->photons;
    wk_shot *shot = &renderer->shot;
    const size_t bytes = (size_t)shot->width * (size_t)shot->height * sizeof(wk_gleam);
    const int from_fire = shot->clusters[WK_FROM_FIRE].count;
    const bool wanted[2] = {shot->surface_count > 0 &&
                                (is_cylinder(renderer) || from_fire + shot->clusters[WK_FROM_LAMPS].count > 0),
                            is_cylinder(renderer) || (shot->haze > 0 && from_fire > 0)};
    for (int which = 0; which < 2; which++) {
        if (wanted[which] && !wk_reserve(&renderer->machine->budget, &store->gleams[which], bytes)) {
            return false;
        }
    }
    shot->on_solids = wanted[0] ? store->gleams[0].data : NULL;
    shot->in_haze = wanted[1] ? store->gleams[1].data : NULL;
    if (is_cylinder(renderer)) {
        const wk_cylinders job = {shot,
                                  store->in_air,
                                  &store->on_solids,
                                  (float)wk_photon_radius(renderer->scene),
                                  wk_photon_voxel(renderer->scene) / 2,
                                  (float)settings->k1,
                                  (float)settings->k2};
        wk_note_host_work(renderer->machine, WICK_CYLINDER_GATHER);
        wk_run(renderer->machine, renderer->machine->passes->tasks[WK_PASS_gather_cylinders], &job, shot->height);
        for (int which = 0; which < 2; which++) {
            wk_send(renderer->machine, store->gleams[which].data, wanted[which] ? bytes : 0);
        }
        shot->medium.brick_count = 0;
        return true;
    }
    return !(wanted[0] || wanted[1]) || gather_squares(renderer);
}

void wk_photon_store_free(wk_photon_store *store, wk_budget *budget)
{
    WK_RELEASE_ALL(budget, &store->flying, &store->next_flying, &store->legs, &store->twigs, &store->squares,
                   &store->stored, &store->volume, &store->shares, &store->columns, &store->entries,
                   &store->clusters[0], &store->clusters[1], &store->tallies, &store->levels, &store->walled,
                   &store->gleams[0], &store->gleams[1], &store->lists[0], &store->lists[1], &store->lists[2],
                   &store->lists[3]);
}
