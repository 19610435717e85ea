/* Photon mapping (Jensen 1996). Emits the fire's photons and then the lamps', traces them segment by segment, and makes
 * the maps that the picture needs. */
#include "light/transport.h"

#define MOST_SEGMENTS 96
#define THIN_STEPS 3      /* times as long, in thin smoke */
#define FULLY_LIT_MEDIA 4 /* more than these share their photons */
#define MOST_STORED 8     /* for each that is emitted; later ones are left out, which only a white room would notice */

static bool scatters(const wk_transport *light, const wk_medium *medium)
{
    return !light->world->cylinder && medium->brick_count > 0 && medium->extinction_per_soot > 0 && wk_scatters(medium);
}

static int count_smoke_to_light(const wk_transport *light)
{
    int count = 0;
    for (int index = 0; index < light->medium_count; index++) {
        count += scatters(light, wk_medium_at(light, index)) ? 1 : 0;
    }
    return count;
}

static bool has_lit_particles(const wk_transport *light, const wk_particles *particles)
{
    bool found = false;
    for (int index = 0; index < light->scene->particles.count; index++) {
        found |= wk_system_at(light->scene, index)->draw.lit && particles->system_states[index].storage.count > 0;
    }
    return found;
}

/* The cylinder's: each photon where its segment begins, in its own colour at its weight. */
static bool store_in_volume(wk_transport *light)
{
    wk_photon_store *store = &light->photons;
    const wk_photon *photons = store->live.data;
    const int count = wk_min(store->live_count, MOST_STORED * light->scene->render.photons.count - store->volume_count);
    if (!wk_grow(&light->machine->budget, &store->volume,
                 (size_t)(store->volume_count + count) * sizeof(wk_stored_photon))) {
        return false;
    }
    wk_stored_photon *volume = store->volume.data;
    wk_fetch(light->machine, store->live.data, (size_t)count * sizeof *photons);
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

/* Keeps what the segment has stored, and the photons that survive. */
static bool compact_photons(wk_transport *light, wk_trace_photons_args *trace, int most_stored)
{
    wk_machine *machine = light->machine;
    wk_photon_store *store = &light->photons;
    const int batches = wk_batches(trace->count);
    const size_t kept = (size_t)store->stored_count * sizeof(wk_stored_photon);
    trace->room = wk_min(wk_max(most_stored - store->stored_count, 0), trace->count);
    /* The later segments mostly store fewer between them than the first. */
    const size_t wanted = (size_t)trace->room * sizeof(wk_stored_photon) * (kept == 0 ? 2 : 1);
    if (!wk_enlarge(machine, &store->stored, kept + wanted, kept) ||
        !wk_reserve(&machine->budget, &store->next_live,
                    (size_t)light->scene->render.photons.count * sizeof(wk_photon)) ||
        !wk_reserve(&machine->budget, &light->offsets, (2 * (size_t)batches + 1) * sizeof(int64_t))) {
        return false;
    }
    trace->compacted = (wk_stored_photon *)store->stored.data + store->stored_count;
    trace->next_photons = store->next_live.data;
    trace->offsets = light->offsets.data;
    WK_RUN(machine, count_survivors, trace, batches);
    if (!wk_prefix_sum(machine, trace->offsets, 2 * batches)) {
        return false;
    }
    WK_RUN(machine, compact_photons, trace, batches);
    wk_fetch(machine, trace->results, 2 * sizeof(int64_t));
    store->stored_count += (int)trace->results[0];
    store->live_count = (int)trace->results[1];
    const wk_buffer traced = store->live;
    store->live = store->next_live;
    store->next_live = traced;
    return true;
}

static bool trace_all(wk_transport *light, int kind, bool tallies, bool stores)
{
    const wk_photon_settings *settings = &light->scene->render.photons;
    wk_photon_store *store = &light->photons;
    const bool thin = light->world->medium.coarse.cells != NULL;
    store->near = HUGE_VALF;
    if (kind == WK_FROM_FIRE && !light->world->cylinder && !thin) {
        store->near = store->widest_near > 0 ? store->widest_near
                                             : wk_near_distance(light, store->live.data, store->live_count,
                                                                (float)light->scene->fire.voxel_size);
    }
    wk_trace_photons_args trace = {.world = light->world,
                                   .results = light->results.data,
                                   .tallies = tallies ? store->tallies.data : NULL,
                                   .tally_scale = store->tally_scale,
                                   .step = (float)(settings->step * (thin ? THIN_STEPS : 1)),
                                   .cutoff = (float)settings->cutoff,
                                   .haze = kind == WK_FROM_FIRE ? (float)light->scene->render.haze : 0,
                                   .near = store->near,
                                   .bounces = settings->bounces,
                                   .outward = settings->outward,
                                   .stores_ends = light->world->cylinder};
    for (int segment = 0; segment < MOST_SEGMENTS && store->live_count > 0; segment++) {
        if ((trace.stores_ends && kind == WK_FROM_FIRE && !store_in_volume(light)) ||
            !wk_reserve(&light->machine->budget, &store->segments,
                        (size_t)store->live_count * sizeof(wk_stored_photon))) {
            return false;
        }
        trace.photons = store->live.data;
        trace.count = store->live_count;
        trace.stored = store->segments.data;
        trace.groups = wk_min((trace.count + WK_PHOTON_RUN - 1) / WK_PHOTON_RUN,
                              tallies && !light->machine->backend->has_atomics ? store->groups : INT32_MAX);
        WK_RUN(light->machine, trace_photons, &trace, trace.groups);
        if (!compact_photons(light, &trace, stores ? MOST_STORED * settings->count : 0)) {
            return false;
        }
    }
    return true;
}

/* The cylinder's photons on solids are the host's. Those from `first` on are put in true units. */
static void keep_for_cylinder(wk_transport *light, int first)
{
    wk_photon_store *store = &light->photons;
    wk_stored_photon *stored = store->stored.data;
    wk_fetch(light->machine, stored, (size_t)store->stored_count * sizeof *stored);
    for (int index = 3 * first; index < 3 * store->stored_count; index++) {
        stored[index / 3].power[index % 3] *= (float)store->unit;
    }
    wk_send(light->machine, stored, (size_t)store->stored_count * sizeof *stored);
}

/* `smoke` lights the current medium, and `stores` makes the clusters. */
static bool emit_and_trace(wk_transport *light, const wk_particles *particles, int kind, bool smoke, bool stores)
{
    wk_photon_store *store = &light->photons;
    if (!smoke && !stores && !light->world->cylinder) {
        return true;
    }
    if (!(kind == WK_FROM_FIRE ? wk_emit_from_fire(light, particles) : wk_emit_from_lamps(light))) {
        return false;
    }
    const int first = store->stored_count = light->world->cylinder ? store->stored_count : 0;
    if (store->live_count == 0) {
        return true;
    }
    if (light->scene->render.lighting == WK_UNLIT) {
        return store_in_volume(light);
    }
    if ((smoke && !wk_lay_out_fluence(light)) || !trace_all(light, kind, smoke, stores) ||
        (smoke && !wk_estimate_fluence(light))) {
        return false;
    }
    store->unit *= kind == WK_FROM_FIRE ? light->scene->render.photons.strength : 1;
    if (light->world->cylinder) {
        keep_for_cylinder(light, first);
    }
    return light->world->cylinder || wk_make_clusters(light, kind);
}

/* Each of several media has photons of its own, which pass through all. Those of its own glow are apart from the rest,
 * and a sun's are aimed at it, so that it loses none to a brighter or a larger one. */
static bool light_each_medium(wk_transport *light, const wk_particles *particles, int kind)
{
    wk_photon_store *store = &light->photons;
    bool lit = true;
    store->thinning = (count_smoke_to_light(light) + FULLY_LIT_MEDIA - 1) / FULLY_LIT_MEDIA;
    for (int index = 0; index < light->medium_count && lit; index++) {
        const int last = kind == WK_FROM_FIRE ? WK_OTHER_MEDIA : WK_CURRENT_MEDIUM;
        for (int emitters = WK_CURRENT_MEDIUM; emitters <= last && lit; emitters++) {
            wk_select_medium(light, index);
            store->emitters = (wk_emitters)emitters;
            lit = !scatters(light, &light->world->medium) || emit_and_trace(light, particles, kind, true, false);
        }
    }
    store->thinning = 0;
    store->emitters = WK_ALL_MEDIA;
    light->world->current = -1;
    return lit;
}

static bool map_photons(wk_transport *light, const wk_particles *particles, int kind)
{
    wk_world *world = light->world;
    const bool stores =
        world->surface_count > 0 || (kind == WK_FROM_FIRE && world->haze > 0) || has_lit_particles(light, particles);
    if (world->media_count == 0) {
        return emit_and_trace(light, particles, kind, count_smoke_to_light(light) > 0, stores);
    }
    const bool mapped = (kind != WK_FROM_FIRE || wk_sum_media_power(light)) &&
                        light_each_medium(light, particles, kind) &&
                        emit_and_trace(light, particles, kind, false, stores);
    for (int index = 0; index < world->media_count; index++) {
        world->medium.thick |= world->media[index].thick;
    }
    return mapped;
}

/* A lone convex solid in clear air cannot light itself. */
static bool has_indirect_light(const wk_transport *light, const wk_particles *particles)
{
    const wk_world *world = light->world;
    const bool hollow = world->surface_count == 1 &&
                        (world->surfaces->shape.type == WK_MESH || world->surfaces->shape.type == WK_TORUS);
    return world->lamp_count > 0 && (count_smoke_to_light(light) > 0 || world->surface_count > 1 || hollow ||
                                     (world->surface_count > 0 && has_lit_particles(light, particles)));
}

bool wk_map_photons(wk_transport *light, const wk_particles *particles)
{
    const wk_render_settings *settings = &light->scene->render;
    wk_photon_store *store = &light->photons;
    memset(light->world->clusters, 0, sizeof light->world->clusters);
    store->stored_count = store->volume_count = 0;
    const bool travel = wk_has_photons(light->scene);
    if ((travel || (light->world->cylinder && settings->photons.count > 0)) &&
        !map_photons(light, particles, WK_FROM_FIRE)) {
        return false;
    }
    if (travel && has_indirect_light(light, particles) && !map_photons(light, particles, WK_FROM_LAMPS)) {
        return false;
    }
    return !light->world->cylinder || wk_bin_for_cylinder(light);
}

void wk_photon_store_free(wk_photon_store *store, wk_budget *budget)
{
    WK_RELEASE_ALL(budget, &store->live, &store->next_live, &store->segments, &store->tallies, &store->stored,
                   &store->volume, &store->cdf, &store->columns, &store->clusters[0], &store->clusters[1],
                   &store->walled, &store->lists[0], &store->lists[1], &store->lists[2], &store->lists[3]);
}
