#include "render/renderer.h"

#include "light/blackbody.h"

/* In voxels, at `quality: 1`. A longer step than one voxel would make opacity depend on the jitter. */
#define USUAL_STEP 0.7
#define LONGEST_STEP 1.0

/* Voxels between the sparse rays. */
#define SPARSEST_IN_THIN_SMOKE 1.3
#define SPARSEST_IN_THICK_SMOKE 0.75

/* Of a cartoon's flame, from its outline to its core, unless a ramp gives the colours. */
#define OUTLINE_K 1150.0
#define CORE_K 3300.0
#define OUTLINE_BRIGHTNESS 0.8
#define CORE_BRIGHTNESS 2.5

#define USUAL_CACHE_ROWS 540
#define USUAL_HAZE_SAMPLES 20

static wick_status too_many_pixels(const wk_film *film, wick_error *error)
{
    return WK_FAIL(error, WICK_OUT_OF_MEMORY,
                   "no memory is left for a picture of %d by %d; lower render.size or raise fire.voxel_size",
                   film->width, film->height);
}

static bool has_sky(const wk_render_settings *settings)
{
    return wk_given(&settings->item, "horizon") && settings->background.file == NULL &&
           !settings->background.transparent && !settings->background.environment;
}

static bool reserve_pixels(wk_renderer *renderer)
{
    const wk_render_settings *settings = &renderer->scene->render;
    wk_budget *budget = &renderer->machine->budget;
    wk_film *film = &renderer->film;
    size_t pixels = (size_t)film->width * (size_t)film->height;
    bool reserved = wk_reserve(budget, &renderer->linear, pixels * 4 * sizeof(float)) &&
                    wk_reserve(budget, &renderer->display, pixels * 4) &&
                    wk_reserve(budget, &renderer->halo, wk_halo_bytes(film)) &&
                    wk_reserve(budget, &renderer->viewed, renderer->scene->view.apply != NULL ? pixels * 4 : 0) &&
                    ((settings->background.file == NULL && !has_sky(settings) && !settings->background.environment) ||
                     wk_reserve(budget, &renderer->plate, pixels * 3 * sizeof(float)));
    for (int index = 0; index < settings->layers.count && reserved; index++) {
        const wk_choice *layer = (const wk_choice *)settings->layers.items + index;
        int channels = layer->meaning == WK_DEPTH_LAYER ? 1 : 3;
        reserved = wk_reserve(budget, &renderer->layer_values[index], pixels * (size_t)channels * sizeof(float));
        film->layers[layer->meaning] = renderer->layer_values[index].data;
        renderer->layers[index] = (wick_layer){layer->name, channels, film->layers[layer->meaning]};
    }
    if (renderer->scene->particles.count > 0 &&
        (renderer->scene->solids.count > 0 || wk_draws_style(renderer->scene, WK_MESH_STYLE))) {
        reserved = reserved && wk_reserve(budget, &renderer->distances, pixels * sizeof(float)) &&
                   wk_reserve(budget, &renderer->edges, pixels * 2 * sizeof(float));
    }
    film->layered = settings->layers.count > 0;
    renderer->light.keeps_motion = film->layers[WK_MOTION_LAYER] != NULL;
    film->distances = renderer->distances.data;
    film->edges = renderer->edges.data;
    film->linear = renderer->linear.data;
    film->display = renderer->display.data;
    film->plate = renderer->plate.data;
    return reserved;
}

static void set_bands(wk_film *film, const wk_look *look)
{
    const wk_value *ramp = &look->colors.ramp;
    film->bands = look->bands;
    for (int band = 0; band < look->bands; band++) {
        const double share = (double)band / wk_max(look->bands - 1, 1);
        const wk_vector color =
            ramp->present
                ? wk_color_of(look, ramp->keys->at + share * (ramp->keys[ramp->key_count - 1].at - ramp->keys->at))
                : wk_times(wk_color_of(look, OUTLINE_K * wk_power(CORE_K / OUTLINE_K, share)),
                           OUTLINE_BRIGHTNESS * wk_power(CORE_BRIGHTNESS / OUTLINE_BRIGHTNESS, share));
        wk_to_floats(color, film->band_colors[band]);
    }
}

wick_status wk_renderer_start(wk_renderer *renderer, const wick_scene *scene, wk_machine *machine, wick_error *error)
{
    const wk_render_settings *settings = &scene->render;
    if (scene->unloaded != NULL) {
        return WK_REJECT(error, scene->unloaded,
                         "names a file, so wick_scene_text needs a loader for a picture to be made");
    }
    renderer->scene = scene;
    renderer->machine = machine;
    wk_film *film = &renderer->film;
    film->width = scene->facts.width;
    film->height = scene->facts.height;
    film->filmic = settings->tone == WK_FILMIC;
    film->transparent = settings->background.transparent;
    film->lit_background = settings->background.environment;
    film->wide_gamut = !scene->space.is_rec709;
    for (int row = 0; row < 3; row++) {
        wk_to_floats(scene->space.from_rec709.rows[row], film->from_rec709[row]);
        wk_to_floats(scene->space.to_rec709.rows[row], film->to_rec709[row]);
    }
    film->step = (float)fmin(USUAL_STEP / settings->quality, LONGEST_STEP);
    film->cache_pixel = (float)fmin(USUAL_CACHE_ROWS * settings->quality / film->height, 1);
    film->fog = (float)settings->fog;
    set_bands(film, &scene->fire.look);
    film->haze_samples = (int)ceil(USUAL_HAZE_SAMPLES * settings->quality);
    film->fading = settings->gather == WK_CYLINDER_GATHER ? (float)settings->photons.k3 : 0;
    if (!wk_transport_start(&renderer->light, scene, machine, &film->world) || !reserve_pixels(renderer)) {
        return too_many_pixels(film, error);
    }
    renderer->picture = (wick_picture){.size = sizeof(wick_picture),
                                       .width = film->width,
                                       .height = film->height,
                                       .transparent = film->transparent,
                                       .linear = renderer->display_only ? NULL : film->linear,
                                       .display = scene->view.apply != NULL ? renderer->viewed.data : film->display,
                                       .layer_count = renderer->display_only ? 0 : settings->layers.count,
                                       .layers = renderer->layers};
    return WICK_OK;
}

void wk_renderer_free(wk_renderer *renderer)
{
    if (renderer->machine == NULL) {
        return;
    }
    WK_RELEASE_ALL(&renderer->machine->budget, &renderer->linear, &renderer->display, &renderer->plate, &renderer->halo,
                   &renderer->distances, &renderer->edges, &renderer->received, &renderer->primitives,
                   &renderer->bin_starts, &renderer->binned, &renderer->points, &renderer->puffs, &renderer->pairs,
                   &renderer->caches, &renderer->shafts, &renderer->linear_sums);
    WK_RELEASE_ALL(&renderer->machine->budget, &renderer->hits[0], &renderer->hits[1], &renderer->surface_ids[0],
                   &renderer->surface_ids[1], &renderer->edge_pixels, &renderer->edge_starts, &renderer->signature,
                   &renderer->burners, &renderer->char_nodes, &renderer->unwarped, &renderer->warped_plate,
                   &renderer->air_nodes, &renderer->air_rays, &renderer->scorching);
    WK_RELEASE_ALL(&renderer->machine->budget, &renderer->viewed, &renderer->slabs, &renderer->solid_light,
                   &renderer->deep_starts, &renderer->deep_samples);
    wk_transport_free(&renderer->light);
    for (int index = 0; index < WK_LAYER_KINDS; index++) {
        WK_RELEASE_ALL(&renderer->machine->budget, &renderer->layer_values[index], &renderer->subframe_sums[index]);
    }
}

wk_camera wk_camera_at(const wk_renderer *renderer, double time)
{
    wk_camera camera = wk_aim_camera(renderer->scene, time, &renderer->subject, renderer->light.origin);
    wk_move_on_lens(&camera, renderer->on_lens);
    return camera;
}

static void set_camera(wk_renderer *renderer, const wk_moment *moment)
{
    const wick_scene *scene = renderer->scene;
    wk_film *film = &renderer->film;
    wick_picture *picture = &renderer->picture;
    wk_camera *camera = &film->world.camera;
    *camera = wk_camera_at(renderer, moment->time);
    film->earlier = wk_camera_at(renderer, moment->time - (double)WK_VELOCITY_DT);
    for (int axis = 0; axis < 3; axis++) {
        film->world.camera_velocity[axis] = (camera->position[axis] - film->earlier.position[axis]) / WK_VELOCITY_DT;
    }
    wk_to_floats(wk_times(wk_from_floats(camera->right), 1 / (double)camera->pixel), picture->right);
    wk_to_floats(wk_times(wk_from_floats(camera->down), -1 / (double)camera->pixel), picture->up);
    memcpy(picture->forward, camera->forward, sizeof camera->forward);
    wk_to_floats(wk_along(renderer->light.origin, wk_from_floats(camera->position), 1), picture->position);
    picture->orthographic = camera->orthographic != 0;
    picture->focus = wk_focus_of(scene, moment, &renderer->subject);
    picture->pixel_size = camera->pixel * (camera->orthographic ? 1 : picture->focus);
    film->gain = (float)wk_power(2, wk_number(&scene->render.exposure, moment));
    picture->gain = (double)film->gain;
    film->bloom = (float)wk_number(&scene->render.bloom, moment);
    wk_to_floats(wk_triple(&scene->render.background.color, moment), film->background);
}

bool wk_pose_scene(wk_renderer *renderer, double time, bool keeps_maps)
{
    const wk_moment moment = wk_scene_moment(renderer->scene, time);
    set_camera(renderer, &moment);
    return wk_pose_world(&renderer->light, time, keeps_maps);
}

wick_status wk_light_frame(wk_renderer *renderer, const wk_gas *gases, int gas_count, const wk_particles *particles,
                           double time, double frame_seconds, wick_error *error)
{
    wk_transport *light = &renderer->light;
    light->scene = renderer->scene;
    light->time = time;
    renderer->on_lens[0] = renderer->on_lens[1] = 0;
    light->shutter = renderer->scene->render.shutter * frame_seconds;
    renderer->film.frame_seconds = (float)frame_seconds;
    light->origin = wk_origin_of_picture(renderer->scene, time, &renderer->subject, particles->instance->origin);
    renderer->fire = renderer->scene->has_fire ? gases->voxels : NULL;
    if (!wk_gather_debris(light, particles) || !wk_pose_scene(renderer, time, false) ||
        !wk_find_charring(renderer, renderer->fire) || !wk_find_scorching(renderer, particles)) {
        return WK_NO_MEMORY(error);
    }
    renderer->smears_flames = wk_can_smear_flames(renderer);
    light->sweeps = light->shutter > 0 && !renderer->smears_flames;
    return wk_transport_light(light, gases, gas_count, particles, error);
}

void wk_fetch_unfinished(const wk_renderer *renderer)
{
    const wk_film *film = &renderer->film;
    const size_t pixels = (size_t)film->width * (size_t)film->height;
    wk_fetch(renderer->machine, film->linear, pixels * sizeof(float[4]));
    wk_fetch(renderer->machine, (float *)film->plate, film->plate != NULL ? pixels * sizeof(float[3]) : 0);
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

static bool trace_sparse_rays(wk_renderer *renderer)
{
    wk_film *film = &renderer->film;
    const wk_medium *medium = &film->world.medium;
    const wk_camera *camera = &film->world.camera;
    film->smoke_rays = NULL;
    if (medium->brick_count == 0 || film->world.media_count > 0 || film->blurred) {
        return true;
    }
    const wk_box box = wk_box_of_medium(medium);
    const double distance =
        camera->orthographic ? 1 : wk_length(wk_minus(wk_middle(&box), wk_from_floats(camera->position)));
    const bool thin = medium->coarse.cells != NULL;
    const double widest =
        thin ? SPARSEST_IN_THIN_SMOKE : SPARSEST_IN_THICK_SMOKE / fmax(renderer->scene->render.quality, 1);
    const double spacing = widest * (double)medium->voxel_size / ((double)camera->pixel * distance);
    if (spacing < (thin ? WK_SPARSE_RAYS : 2)) {
        return true;
    }
    film->ray_shift = spacing < WK_SPARSE_RAYS ? 1 : 2;
    film->ray_counts[0] = ((film->width - 1) >> film->ray_shift) + 1;
    const int rows = film->ray_counts[1] = ((film->height - 1) >> film->ray_shift) + 1;
    const size_t bytes = (size_t)film->ray_counts[0] * (size_t)rows * sizeof(wk_smoke_ray);
    wk_buffer *memory = &renderer->light.photons.segments;
    if (bytes / sizeof(float) >= INT32_MAX || !wk_reserve(&renderer->machine->budget, memory, bytes)) {
        return false;
    }
    film->smoke_rays = memory->data;
    WK_RUN(renderer->machine, trace_sparse_rays, film, (rows + WK_BUCKET_HEIGHT - 1) / WK_BUCKET_HEIGHT);
    WK_RUN(renderer->machine, find_rough_rays, film, thin ? 0 : rows);
    return true;
}

static wick_status trace_subframe(wk_renderer *renderer, int subframe, int count, wick_error *error)
{
    const wk_film *film = &renderer->film;
    if (!wk_open_subframe(renderer, subframe, count) || !wk_need_hits(renderer)) {
        return too_many_pixels(film, error);
    }
    if (!wk_gather_photons(renderer)) {
        return wk_too_many_photons(error);
    }
    if (!trace_sparse_rays(renderer) || !wk_begin_hot_air(renderer)) {
        return too_many_pixels(film, error);
    }
    WK_RUN(renderer->machine, trace_bucket, film, wk_bucket_count(film));
    WK_RUN(renderer->machine, antialias_edges, film, (film->edge_count + WK_EDGES_AT_ONCE - 1) / WK_EDGES_AT_ONCE);
    if (!wk_finish_hot_air(renderer)) {
        return too_many_pixels(film, error);
    }
    if (!wk_close_subframe(renderer, subframe, count)) {
        return WK_FAIL(error, WICK_OUT_OF_MEMORY, "no memory is left for motion blur; lower render.size");
    }
    return subframe + 1 < count ? wk_poll(renderer->machine, error) : WICK_OK;
}

static void paint_sky(wk_renderer *renderer)
{
    const wk_render_settings *settings = &renderer->scene->render;
    const wk_moment moment = wk_scene_moment(renderer->scene, renderer->light.time);
    wk_sky_args args = {&renderer->film, renderer->plate.data, {0}};
    if (settings->background.environment) {
        wk_paint_environment(renderer);
    } else if (has_sky(settings)) {
        wk_to_floats(wk_triple(&settings->horizon, &moment), args.horizon);
        WK_RUN(renderer->machine, paint_sky, &args, renderer->film.height);
    }
}

wick_status wk_draw_frame(wk_renderer *renderer, const wk_particles *particles, wick_error *error)
{
    wk_film *film = &renderer->film;
    if (renderer->makes_deep && !wk_begin_deep(renderer)) {
        return too_many_pixels(film, error);
    }
    paint_sky(renderer);
    const int subframes = wk_plan_subframes(renderer);
    for (int subframe = 0; subframe < subframes; subframe++) {
        WK_TRY(trace_subframe(renderer, subframe, subframes, error));
    }
    WK_RUN(renderer->machine, trace_motion, film, film->layers[WK_MOTION_LAYER] != NULL ? film->height : 0);
    if (!wk_draw_particles(renderer, particles)) {
        return wk_too_many_to_draw(particles, error);
    }
    if (renderer->makes_deep && !wk_make_deep(renderer)) {
        return WK_FAIL(error, WICK_OUT_OF_MEMORY, "no memory is left for a deep picture; lower render.size");
    }
    film->halo.rgb = NULL;
    if (film->bloom > 0) {
        wk_make_halo(renderer->machine, film, renderer->halo.data);
    }
    if (renderer->scene->view.apply != NULL) {
        wk_apply_view(renderer);
    }
    WK_RUN(renderer->machine, tone_map, film, film->height);
    fetch_picture(renderer);
    return WICK_OK;
}
