#include "render/renderer.h"

#include "base/random.h"
#include "shape/noise.h"

#include <string.h>

/* In voxels, at `quality: 1`. A longer step than one voxel would make opacity depend on the jitter. */
#define USUAL_STEP 0.7
#define LONGEST_STEP 1.0
#define USUAL_SHADOW_STEP 1.5

#define USUAL_HAZE_SAMPLES 20

static bool reserve_pixels(wk_renderer *renderer, bool with_plate)
{
    const wk_render_settings *settings = &renderer->scene->render;
    wk_budget *budget = &renderer->machine->budget;
    wk_shot *shot = &renderer->shot;
    size_t pixels = (size_t)shot->width * (size_t)shot->height;
    bool reserved = wk_reserve(budget, &renderer->answers, WK_ANSWERS * sizeof(double)) &&
                    wk_reserve(budget, &renderer->linear, pixels * 4 * sizeof(float)) &&
                    wk_reserve(budget, &renderer->display, pixels * 4) &&
                    wk_reserve(budget, &renderer->faces, pixels * sizeof(int32_t)) &&
                    wk_reserve(budget, &renderer->halo, wk_halo_bytes(shot)) &&
                    (!with_plate || wk_reserve(budget, &renderer->plate, pixels * 3 * sizeof(float)));
    for (int index = 0; index < settings->layers.count && reserved; index++) {
        const wk_choice *layer = (const wk_choice *)settings->layers.items + index;
        int channels = layer->meaning == WK_DEPTH_LAYER ? 1 : 3;
        reserved = wk_reserve(budget, &renderer->layer_values[index], pixels * (size_t)channels * sizeof(float));
        shot->layers[layer->meaning] = renderer->layer_values[index].data;
        renderer->layers[index] = (wick_layer){layer->name, channels, shot->layers[layer->meaning]};
    }
    if (renderer->scene->particles.count > 0 && renderer->scene->solids.count > 0) {
        reserved = reserved && wk_reserve(budget, &renderer->distances, pixels * sizeof(float)) &&
                   wk_reserve(budget, &renderer->edges, pixels * 2 * sizeof(float));
    }
    shot->layered = settings->layers.count > 0;
    shot->distances = renderer->distances.data;
    shot->edges = renderer->edges.data;
    shot->linear = renderer->linear.data;
    shot->display = renderer->display.data;
    shot->faces = renderer->faces.data;
    shot->plate = renderer->plate.data;
    return reserved && wk_reserve(budget, &renderer->lamps, (size_t)renderer->scene->lights.count * sizeof(wk_lamp)) &&
           wk_reserve(budget, &renderer->surfaces, (size_t)renderer->scene->solids.count * sizeof(wk_surface));
}

wick_status wk_renderer_start(wk_renderer *renderer, const wick_scene *scene, wk_machine *machine, wick_error *error)
{
    const wk_render_settings *settings = &scene->render;
    bool with_plate = settings->background.file != NULL;
    if (scene->unloaded != NULL) {
        return WK_REJECT(error, scene->unloaded,
                         "names a file, so wick_scene_text needs a loader for a picture to be made");
    }
    renderer->shutter = settings->shutter * wk_frame_time(scene, 1);
    renderer->scene = scene;
    renderer->machine = machine;
    wk_shot *shot = &renderer->shot;
    shot->width = scene->facts.width;
    shot->height = scene->facts.height;
    shot->filmic = settings->tone == WK_FILMIC;
    shot->transparent = settings->background.transparent;
    shot->step = (float)fmin(USUAL_STEP / settings->quality, LONGEST_STEP);
    shot->shadow_step = (float)wk_clamp(USUAL_SHADOW_STEP / sqrt(settings->quality), 0.75, 2.5);
    shot->scatters_photons = wk_has_photons(scene);
    shot->haze_samples = (int)ceil(USUAL_HAZE_SAMPLES * settings->quality);
    shot->shadows = settings->shadows;
    shot->haze = (float)settings->haze;
    shot->cylinder = settings->gather == WK_CYLINDER_GATHER;
    shot->fading = shot->cylinder ? (float)settings->photons.k3 : 0;
    shot->lamp_stride = settings->quality >= 1 ? 1 : 2;
    shot->ambient_stride = settings->quality >= 2 ? 1 : 2 * shot->lamp_stride;
    if (!reserve_pixels(renderer, with_plate)) {
        return WK_FAIL(error, WICK_OUT_OF_MEMORY,
                       "no memory is left for a picture of %d by %d; lower render.size or raise fire.voxel_size",
                       shot->width, shot->height);
    }
    renderer->picture = (wick_picture){.size = sizeof(wick_picture),
                                       .width = shot->width,
                                       .height = shot->height,
                                       .transparent = shot->transparent,
                                       .linear = renderer->display_only ? NULL : shot->linear,
                                       .display = shot->display,
                                       .layer_count = renderer->display_only ? 0 : settings->layers.count,
                                       .layers = renderer->layers};
    return WICK_OK;
}

void wk_renderer_free(wk_renderer *renderer)
{
    if (renderer->machine == NULL) {
        return;
    }
    WK_RELEASE_ALL(&renderer->machine->budget, &renderer->lamps, &renderer->surfaces, &renderer->linear,
                   &renderer->display, &renderer->faces, &renderer->plate, &renderer->halo, &renderer->distances,
                   &renderer->edges, &renderer->shade, &renderer->received, &renderer->figures, &renderer->bin_starts,
                   &renderer->binned, &renderer->dots, &renderer->puff_memory, &renderer->pairs, &renderer->places,
                   &renderer->answers);
    wk_free_media(renderer);
    WK_RELEASE_ALL(&renderer->machine->budget, &renderer->bvh, &renderer->bvh_work, &renderer->shadow_maps);
    wk_photon_store_free(&renderer->photons, &renderer->machine->budget);
    wk_cast_free(&renderer->cast, &renderer->machine->budget);
    for (int index = 0; index < WK_LAYER_KINDS; index++) {
        wk_release(&renderer->machine->budget, &renderer->layer_values[index]);
    }
    for (int index = 0; index < WK_COUNT(renderer->subframe_sums); index++) {
        wk_release(&renderer->machine->budget, &renderer->subframe_sums[index]);
    }
}

static wk_lamp lamp_of(const wk_light *light, const wk_moment *moment, wk_vector origin)
{
    wk_lamp lamp = {.is_sun = light->type == WK_SUN, .radius = (float)wk_number(&light->radius, moment)};
    wk_vector to_sun = wk_unit(wk_times(wk_triple(&light->direction, moment), -1), (wk_vector){{0, 0, 1}});
    wk_to_floats(lamp.is_sun ? to_sun : wk_minus(wk_triple(&light->position, moment), origin), lamp.place);
    wk_to_floats(wk_times(wk_triple(&light->color, moment), wk_number(&light->intensity, moment)), lamp.intensity);
    return lamp;
}

static wk_surface surface_of(const wick_scene *scene, const wk_solid *solid, const wk_moment *moment, wk_vector origin)
{
    wk_surface surface = {
        .shape = wk_pose(scene, &solid->body, moment, origin),
        .role = wk_given(&solid->body.item, "role") ? solid->role : scene->render.role,
        .mottle = (float)solid->mottle,
        .noise = wk_drifting_noise(wk_hash_text(0, solid->body.item.name), solid->mottle_size, 0),
    };
    const wk_moment before = wk_scene_moment(scene, moment->time - (double)WK_GLIMPSE);
    const wk_shape earlier = wk_pose(scene, &solid->body, &before, origin);
    surface.motion = wk_motion_between(&earlier, &surface.shape, &surface.shape, (double)WK_GLIMPSE);
    surface.reach = (float)fmin(wk_reach(&surface.shape), 1e15);
    if (surface.shape.type != WK_PLANE) {
        surface.carving =
            (float)(solid->mottle * fmin(1.3 * solid->mottle_size, 0.6 * (double)surface.shape.half_thickness));
    } else {
        const wk_frame place = wk_body_frame(scene, &solid->body, moment);
        const wk_vector slide = wk_minus(wk_from_floats(surface.shape.centre), wk_minus(place.origin, origin));
        for (int axis = 0; axis < 2; axis++) {
            surface.slide[axis] = (float)wk_dot(slide, place.axes[axis]);
        }
    }
    wk_to_floats(wk_triple(&solid->color, moment), surface.color);
    return surface;
}

static void set_the_stage(wk_renderer *renderer, const wk_moment *moment, bool keeps_maps)
{
    const wick_scene *scene = renderer->scene;
    wk_shot *shot = &renderer->shot;
    wk_lamp *lamps = renderer->lamps.data;
    wk_surface *surfaces = renderer->surfaces.data;
    for (int index = 0; index < scene->lights.count; index++) {
        const int map = keeps_maps ? lamps[index].map : 0;
        lamps[index] = lamp_of((const wk_light *)scene->lights.items + index, moment, renderer->origin);
        lamps[index].map = map;
    }
    for (int index = 0; index < scene->solids.count; index++) {
        surfaces[index] = surface_of(scene, (const wk_solid *)scene->solids.items + index, moment, renderer->origin);
    }
    shot->lamps = lamps;
    shot->lamp_count = scene->lights.count;
    shot->surfaces = surfaces;
    shot->surface_count = scene->solids.count;
    shot->camera = wk_aim_camera(scene, moment->time, &renderer->subject, renderer->origin);
    shot->earlier = wk_aim_camera(scene, moment->time - (double)WK_GLIMPSE, &renderer->subject, renderer->origin);
    for (int axis = 0; axis < 3; axis++) {
        shot->camera_velocity[axis] = (shot->camera.position[axis] - shot->earlier.position[axis]) / WK_GLIMPSE;
    }
    wk_to_floats(wk_times(wk_from_floats(shot->camera.right), 1 / (double)shot->camera.pixel), renderer->picture.right);
    wk_to_floats(wk_times(wk_from_floats(shot->camera.down), -1 / (double)shot->camera.pixel), renderer->picture.up);
    memcpy(renderer->picture.forward, shot->camera.forward, sizeof shot->camera.forward);
    wk_to_floats(wk_along(renderer->origin, wk_from_floats(shot->camera.position), 1), renderer->picture.position);
    renderer->picture.orthographic = shot->camera.orthographic != 0;
    renderer->picture.focus = wk_focus_of(scene, moment, &renderer->subject);
    renderer->picture.pixel_size = shot->camera.pixel * (shot->camera.orthographic ? 1 : renderer->picture.focus);
    shot->frame_seconds = (float)wk_frame_time(scene, 1);
    shot->gain = (float)wk_power(2, wk_number(&scene->render.exposure, moment));
    shot->bloom = (float)wk_number(&scene->render.bloom, moment);
    wk_to_floats(wk_triple(&scene->render.ambient, moment), shot->ambient);
    wk_to_floats(wk_triple(&scene->render.background.color, moment), shot->background);
}

bool wk_set_stage(wk_renderer *renderer, double time, bool keeps_maps)
{
    const wk_moment moment = wk_scene_moment(renderer->scene, time);
    set_the_stage(renderer, &moment, keeps_maps);
    return wk_build_solid_bvh(renderer);
}

static wick_status too_many_to_draw(const wk_particles *particles, wick_error *error)
{
    return WK_FAIL(error, WICK_OUT_OF_MEMORY, "no memory is left to draw %lld particles; make them fewer or smaller",
                   (long long)particles->alive);
}

static wick_status too_many_photons(wick_error *error)
{
    return WK_FAIL(error, WICK_OUT_OF_MEMORY,
                   "no memory is left for the photons; lower render.photons.count or render.size");
}

static void light_medium(wk_renderer *renderer)
{
    const wk_shot *shot = &renderer->shot;
    if (shot->medium.albedo[0] + shot->medium.albedo[1] + shot->medium.albedo[2] > 0) {
        const bool ambient = shot->ambient[0] + shot->ambient[1] + shot->ambient[2] > 0;
        WK_RUN(renderer->machine, light_by_lamps, shot, shot->lamp_count > 0 ? shot->medium.brick_count : 0);
        WK_RUN(renderer->machine, light_by_sky, shot, ambient ? shot->medium.brick_count : 0);
    }
}

wick_status wk_light_frame(wk_renderer *renderer, const wk_gas *gases, int gas_count, const wk_particles *particles,
                           double time, wick_error *error)
{
    renderer->time = time;
    renderer->gases = gases;
    renderer->origin = wk_origin_of_picture(renderer->scene, time, &renderer->subject, particles->take->origin);
    if (!wk_set_stage(renderer, time, false)) {
        return WK_NO_MEMORY(error);
    }
    if (!wk_make_shade(renderer, particles)) {
        return too_many_to_draw(particles, error);
    }
    WK_TRY(wk_fill_media(renderer, gas_count, error));
    if (!wk_map_shadows(renderer)) {
        return WK_NO_MEMORY(error);
    }
    for (int index = 0; index < renderer->medium_count; index++) {
        wk_focus_on(renderer, index);
        light_medium(renderer);
    }
    WK_TRY(wk_poll(renderer->machine, error));
    return wk_map_photons(renderer, particles) ? wk_poll(renderer->machine, error) : too_many_photons(error);
}

static void fetch_picture(const wk_renderer *renderer)
{
    const wick_picture *picture = &renderer->picture;
    const size_t pixels = (size_t)picture->width * (size_t)picture->height;
    wk_fetch(renderer->machine, renderer->display.data, 4 * pixels);
    wk_fetch(renderer->machine, renderer->linear.data, picture->linear != NULL ? 4 * pixels * sizeof(float) : 0);
    for (int index = 0; index < picture->layer_count; index++) {
        wk_fetch(renderer->machine, renderer->layer_values[index].data,
                 (size_t)picture->layers[index].channels * pixels * sizeof(float));
    }
}

static wick_status trace_subframe(wk_renderer *renderer, int turn, int count, wick_error *error)
{
    const wk_shot *shot = &renderer->shot;
    const int patches = wk_patches_across(shot) * ((shot->height + WK_PATCH_HEIGHT - 1) / WK_PATCH_HEIGHT);
    if (!wk_open_subframe(renderer, turn, count)) {
        return WK_NO_MEMORY(error);
    }
    if (!wk_gather_photons(renderer)) {
        return too_many_photons(error);
    }
    WK_RUN(renderer->machine, trace_patch, shot, patches);
    WK_RUN(renderer->machine, smooth_patch, shot, shot->surface_count > 0 ? patches : 0);
    if (!wk_close_subframe(renderer, turn, count)) {
        return WK_FAIL(error, WICK_OUT_OF_MEMORY, "no memory is left for motion blur; lower render.size");
    }
    return turn + 1 < count ? wk_poll(renderer->machine, error) : WICK_OK;
}

wick_status wk_draw_frame(wk_renderer *renderer, const wk_particles *particles, wick_error *error)
{
    wk_shot *shot = &renderer->shot;
    const int subframes = wk_plan_subframes(renderer);
    for (int turn = 0; turn < subframes; turn++) {
        WK_TRY(trace_subframe(renderer, turn, subframes, error));
    }
    WK_RUN(renderer->machine, trace_motion, shot, shot->layers[WK_MOTION_LAYER] != NULL ? shot->height : 0);
    if (!wk_draw_particles(renderer, particles)) {
        return too_many_to_draw(particles, error);
    }
    shot->halo = NULL;
    if (shot->bloom > 0) {
        wk_make_halo(renderer->machine, shot, renderer->halo.data);
    }
    WK_RUN(renderer->machine, develop, shot, shot->height);
    fetch_picture(renderer);
    return WICK_OK;
}
