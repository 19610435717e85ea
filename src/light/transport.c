/* The order of lighting a frame. */
#include "light/transport.h"
#include "base/random.h"
#include "geometry/noise_drift.h"
#include "light/lamps/lamps.h"

#define USUAL_SHADOW_STEP 1.5 /* voxels, at `quality: 1` */

bool wk_transport_start(wk_transport *light, const wick_scene *scene, wk_machine *machine, wk_world *world)
{
    const wk_render_settings *settings = &scene->render;
    light->scene = scene;
    light->machine = machine;
    light->world = world;
    world->shadow_step = (float)wk_clamp(USUAL_SHADOW_STEP / sqrt(settings->quality), 0.75, 2.5);
    world->scatters_photons = wk_has_photons(scene);
    world->shadows = settings->shadows;
    world->haze = (float)settings->haze;
    world->cylinder = settings->gather == WK_CYLINDER_GATHER;
    world->lamp_stride = settings->quality >= 1 ? 1 : 2;
    world->ambient_stride = settings->quality >= 2 ? 1 : 2 * world->lamp_stride;
    return wk_reserve(&machine->budget, &light->results, WK_RESULTS * sizeof(int64_t)) &&
           wk_reserve(&machine->budget, &light->lamps, (size_t)wk_count_lamps(scene) * sizeof(wk_lamp));
}

void wk_transport_free(wk_transport *light)
{
    wk_budget *budget = &light->machine->budget;
    for (int index = 0; index < light->store_count; index++) {
        wk_medium_store *store = (wk_medium_store *)light->stores.data + index;
        WK_RELEASE_ALL(budget, &store->glow, &store->bricks, &store->nodes, &store->blocks, &store->pages,
                       &store->leaps, &store->sweep, &store->coarse, &store->billows, &store->drifts, &store->folds,
                       &store->waves);
    }
    WK_RELEASE_ALL(budget, &light->stores, &light->media, &light->lamps, &light->surfaces, &light->opacity,
                   &light->offsets, &light->results, &light->bvh, &light->bvh_work, &light->shadow_maps,
                   &light->debris);
    wk_photon_store_free(&light->photons, budget);
    wk_draw_list_free(&light->draw_list, budget);
}

static wk_surface surface_of(const wick_scene *scene, const wk_solid *solid, const wk_moment *moment, wk_vector origin)
{
    wk_surface surface = {
        .shape = wk_pose(&solid->body, moment, origin),
        .role = wk_given(&solid->body.item, "role") ? solid->role : scene->render.role,
        .mottle = (float)solid->mottle,
        .noise = wk_drifting_noise(wk_hash_text(0, solid->body.item.name), solid->mottle_size, 0),
    };
    const wk_moment before = wk_scene_moment(scene, moment->time - (double)WK_VELOCITY_DT);
    const wk_shape earlier = wk_pose(&solid->body, &before, origin);
    surface.motion = wk_motion_between(&earlier, &surface.shape, &surface.shape, (double)WK_VELOCITY_DT);
    surface.reach = (float)fmin(wk_reach(&surface.shape), 1e15);
    if (surface.shape.type != WK_PLANE) {
        surface.displacement =
            (float)(solid->mottle * fmin(1.3 * solid->mottle_size, 0.6 * (double)surface.shape.half_thickness));
    } else {
        const wk_frame place = wk_body_frame(&solid->body, moment);
        const wk_vector slide = wk_minus(wk_from_floats(surface.shape.centre), wk_minus(place.origin, origin));
        for (int axis = 0; axis < 2; axis++) {
            surface.slide[axis] = (float)wk_dot(slide, place.axes[axis]);
        }
    }
    wk_to_floats(wk_triple(&solid->color, moment), surface.color);
    return surface;
}

bool wk_pose_world(wk_transport *light, double time, bool keeps_maps)
{
    const wick_scene *scene = light->scene;
    const wk_moment moment = wk_scene_moment(scene, time);
    wk_world *world = light->world;
    const int surface_count = scene->solids.count + light->debris_count;
    if (!wk_reserve(&light->machine->budget, &light->surfaces, (size_t)surface_count * sizeof(wk_surface))) {
        return false;
    }
    wk_lamp *lamps = light->lamps.data;
    wk_surface *surfaces = light->surfaces.data;
    world->sharp_count = wk_pose_lamps(scene, &moment, light->origin, keeps_maps, lamps);
    for (int index = 0; index < scene->solids.count; index++) {
        surfaces[index] = surface_of(scene, (const wk_solid *)scene->solids.items + index, &moment, light->origin);
    }
    wk_pose_debris(light, time, surfaces);
    world->lamps = lamps;
    world->lamp_count = wk_count_lamps(scene);
    world->surfaces = surfaces;
    world->surface_count = surface_count;
    wk_to_floats(wk_triple(&scene->render.ambient, &moment), world->ambient);
    return wk_build_solid_bvh(light);
}

wick_status wk_too_many_to_draw(const wk_particles *particles, wick_error *error)
{
    return WK_FAIL(error, WICK_OUT_OF_MEMORY, "no memory is left to draw %lld particles; make them fewer or smaller",
                   (long long)particles->alive);
}

wick_status wk_too_many_photons(wick_error *error)
{
    return WK_FAIL(error, WICK_OUT_OF_MEMORY,
                   "no memory is left for the photons; lower render.photons.count or render.size");
}

wick_status wk_transport_light(wk_transport *light, const wk_gas *gases, int gas_count, const wk_particles *particles,
                               wick_error *error)
{
    light->gases = gases;
    if (!wk_make_opacity_grid(light, particles)) {
        return wk_too_many_to_draw(particles, error);
    }
    WK_TRY(wk_fill_media(light, gas_count, error));
    if (!wk_map_shadows(light)) {
        return WK_NO_MEMORY(error);
    }
    const wk_world *world = light->world;
    const bool ambient = world->ambient[0] + world->ambient[1] + world->ambient[2] > 0;
    for (int index = 0; index < light->medium_count; index++) {
        wk_select_medium(light, index);
        const int bricks = wk_scatters(&world->medium) ? world->medium.brick_count : 0;
        WK_RUN(light->machine, light_by_lamps, world, world->sharp_count > 0 ? bricks : 0);
        WK_RUN(light->machine, light_by_wide_lamps, world, world->lamp_count > world->sharp_count ? bricks : 0);
        WK_RUN(light->machine, light_by_sky, world, ambient ? bricks : 0);
    }
    WK_TRY(wk_poll(light->machine, error));
    return wk_map_photons(light, particles) ? wk_poll(light->machine, error) : wk_too_many_photons(error);
}
