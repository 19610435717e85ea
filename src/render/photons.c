/* Sends the fire's photons and then the lamps', flies them leg by leg, and makes the maps that the picture needs. */
#include "render/renderer.h"

#define MOST_LEGS 96
#define MOST_STORED 8 /* for each that is sent; later ones are left out, which only a white room would notice */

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

static bool has_smoke_to_light(const wk_renderer *renderer)
{
    const wk_medium *medium = &renderer->shot.medium;
    return !is_cylinder(renderer) && medium->brick_count > 0 && medium->extinction_per_soot > 0 &&
           medium->albedo[0] + medium->albedo[1] + medium->albedo[2] > 0;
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

static void close_ranks(wk_photon_store *store, const wk_volley *volley, int most_stored)
{
    wk_stored_photon *stored = store->stored.data;
    store->flying_count = 0;
    for (int index = 0; index < volley->count; index++) {
        const bool kept = volley->stored[index].start != WK_ENDED && store->stored_count < most_stored;
        stored[store->stored_count] = volley->stored[index];
        store->stored_count += kept ? 1 : 0;
        const bool flies = volley->photons[index].start != WK_ENDED;
        volley->photons[store->flying_count] = volley->photons[index];
        store->flying_count += flies ? 1 : 0;
    }
}

/* The root mean square distance of the new photons from their centre. About that far out, one shadow ray can stand for
 * all of a cluster's. */
static float spread_of_births(const wk_photon_store *store)
{
    wk_vector mean = {{0}};
    double variance = 0;
    int taken = 0;
    for (int index = 0; index < store->flying_count; index += store->flying_count / 4096 + 1, taken++) {
        const wk_vector offset = wk_minus(wk_from_floats(((const wk_photon *)store->flying.data)[index].origin), mean);
        mean = wk_along(mean, offset, 1.0 / (taken + 1));
        variance += wk_dot(offset, offset) * taken / (taken + 1);
    }
    return (float)sqrt(variance / wk_max(taken, 1));
}

static bool fly_all(wk_renderer *renderer, int kind, bool tallies, bool stores)
{
    const wk_photon_settings *settings = &renderer->scene->render.photons;
    wk_photon_store *store = &renderer->photons;
    const bool by_rays = kind == WK_FROM_FIRE && !is_cylinder(renderer);
    store->near = by_rays ? 0.8f * spread_of_births(store) + 2 * wk_photon_voxel(renderer->scene) : HUGE_VALF;
    wk_volley volley = {.shot = &renderer->shot,
                        .photons = store->flying.data,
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
            !wk_grow(&renderer->machine->budget, &store->stored,
                     (size_t)(store->stored_count + store->flying_count) * sizeof(wk_stored_photon))) {
            return false;
        }
        volley.count = store->flying_count;
        volley.stored = (wk_stored_photon *)store->stored.data + store->stored_count;
        volley.groups =
            wk_min((volley.count + WK_PHOTONS_AT_ONCE - 1) / WK_PHOTONS_AT_ONCE, tallies ? store->groups : INT32_MAX);
        WK_RUN(renderer->machine, fly_photons, &volley, volley.groups);
        close_ranks(store, &volley, stores ? MOST_STORED * settings->count : 0);
    }
    return true;
}

static bool map_photons(wk_renderer *renderer, const wk_particles *particles, int kind)
{
    wk_photon_store *store = &renderer->photons;
    const wk_shot *shot = &renderer->shot;
    const bool smoke = has_smoke_to_light(renderer);
    const bool stores =
        shot->surface_count > 0 || (kind == WK_FROM_FIRE && shot->haze > 0) || has_lit_particles(renderer, particles);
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
    for (int index = 3 * first; index < 3 * store->stored_count && is_cylinder(renderer); index++) {
        ((wk_stored_photon *)store->stored.data)[index / 3].power[index % 3] *= (float)store->unit;
    }
    return is_cylinder(renderer) || wk_make_clusters(renderer, kind);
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

bool wk_gather_photons(wk_renderer *renderer)
{
    const wk_photon_settings *settings = &renderer->scene->render.photons;
    wk_photon_store *store = &renderer->photons;
    wk_shot *shot = &renderer->shot;
    const int from_fire = shot->clusters[WK_FROM_FIRE].count;
    const bool wanted[2] = {shot->surface_count > 0 &&
                                (is_cylinder(renderer) || from_fire + shot->clusters[WK_FROM_LAMPS].count > 0),
                            is_cylinder(renderer) || (shot->haze > 0 && from_fire > 0)};
    for (int which = 0; which < 2; which++) {
        if (wanted[which] && !wk_reserve(&renderer->machine->budget, &store->gleams[which],
                                         (size_t)shot->width * (size_t)shot->height * sizeof(wk_gleam))) {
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
        WK_RUN(renderer->machine, gather_cylinders, &job, shot->height);
        shot->medium.brick_count = 0;
    } else if (wanted[0] || wanted[1]) {
        WK_RUN(renderer->machine, gather_square, shot, wk_squares(shot->width) * wk_squares(shot->height));
    }
    return true;
}

void wk_photon_store_free(wk_photon_store *store, wk_budget *budget)
{
    WK_RELEASE_ALL(budget, &store->flying, &store->stored, &store->volume, &store->shares, &store->columns,
                   &store->entries, &store->clusters[0], &store->clusters[1], &store->tallies, &store->levels,
                   &store->walled, &store->gleams[0], &store->gleams[1], &store->lists[0], &store->lists[1],
                   &store->lists[2], &store->lists[3]);
}
