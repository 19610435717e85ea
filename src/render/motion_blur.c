/* Motion blur of all but the particles. The shutter is open for the same time as theirs, centred on the frame's.
 *
 * That time is cut into equal subframes, whose pictures are averaged. Solids stand still in each, so there is one for
 * each pixel that they cross. Within one, a medium and the camera move evenly, and each ray picks its own instant. */
#include "geometry/affine.h"
#include "render/renderer.h"

#define PROBE_TIMES 17
#define UNSEEN 0.01          /* pixels */
#define STRAIGHT_ENOUGH 0.1  /* pixels that a path may stray from a straight line within a subframe */
#define USUAL_TIME_SAMPLES 6 /* these at `quality: 1` */
#define MOST_TIME_SAMPLES 96
#define MOST_SUBFRAMES 128
#define FILM_SUBFRAMES 3  /* the most, for the shutter that a film has by default */
#define UNBLURRED_SMOKE 3 /* voxels that the wind may take it while the flames alone are blurred */
#define MOST_BENDS 15
#define LAMP_SUBFRAMES 7 /* for the shadows of a lamp that moves */

/* From pixels to the right and down, and metres ahead. A perspective camera's pixels are those one metre ahead. */
static wk_frame frame_of_camera(const wk_camera *camera)
{
    wk_frame frame = {wk_from_floats(camera->position),
                      {wk_from_floats(camera->right), wk_from_floats(camera->down), wk_from_floats(camera->forward)}};
    wk_vector *shifted = camera->orthographic ? &frame.origin : &frame.axes[2];
    for (int side = 0; side < 2; side++) {
        *shifted = wk_along(*shifted, frame.axes[side], -(double)camera->shift[side]);
    }
    return frame;
}

static wk_frame camera_at(const wk_renderer *renderer, double time)
{
    const wk_camera camera = wk_camera_at(renderer, time);
    return frame_of_camera(&camera);
}

/* Takes the gas as a whole from where it is at the frame's time to where it is so much later. */
static wk_frame drift_of(const wk_renderer *renderer, const wk_gas *gas, double seconds)
{
    wk_frame blown = wk_world_frame();
    blown.origin = wk_times(wk_from_floats(gas->voxels->step.wind), seconds);
    if (gas->body == NULL) {
        return blown;
    }
    wk_frame moved = wk_body_displacement(gas->body, renderer->light.time, renderer->light.time + seconds);
    moved.origin = wk_minus(wk_point_in(&moved, renderer->light.origin), renderer->light.origin);
    return wk_frame_in(&moved, &blown);
}

/* Follows some points of each thing across the picture. */
typedef struct motion_probe {
    const wk_renderer *renderer;
    wk_frame to_camera[PROBE_TIMES];
    wk_frame to_world[PROBE_TIMES]; /* of the thing in hand */
    double travel, bend;            /* pixels: the longest path, and the greatest second difference along any */
} motion_probe;

static double probe_seconds(const wk_renderer *renderer, int index)
{
    return renderer->light.shutter * ((double)index / (PROBE_TIMES - 1) - 0.5);
}

/* Pixels on a sphere about a perspective camera, which has no trouble with what is beside or behind it. */
static wk_vector seen_at(const motion_probe *probe, int index, wk_vector point)
{
    const wk_camera *camera = &probe->renderer->film.world.camera;
    wk_vector seen = wk_point_in(&probe->to_camera[index], wk_point_in(&probe->to_world[index], point));
    seen.v[2] = camera->orthographic ? 0 : seen.v[2] / (double)camera->pixel;
    const double slant = fmax(wk_length(seen) * (double)camera->pixel, (double)WK_NEAREST_DEPTH);
    return camera->orthographic ? seen : wk_times(seen, 1 / slant);
}

static void follow(motion_probe *probe, wk_vector point)
{
    wk_vector last = seen_at(probe, 0, point);
    wk_vector last_step = {{0}};
    for (int index = 1; index < PROBE_TIMES; index++) {
        const wk_vector seen = seen_at(probe, index, point);
        const wk_vector step = wk_minus(seen, last);
        probe->travel = fmax(probe->travel, wk_length(step) * (PROBE_TIMES - 1));
        probe->bend = fmax(probe->bend, index > 1 ? wk_length(wk_minus(step, last_step)) : 0);
        last = seen;
        last_step = step;
    }
}

static double pixels_in_a_metre(const wk_camera *camera, wk_vector point)
{
    const double distance = wk_length(wk_minus(point, wk_from_floats(camera->position)));
    return 1 / ((double)camera->pixel * (camera->orthographic ? 1 : fmax(distance, (double)WK_NEAREST_DEPTH)));
}

/* From the cube of side 2 about the origin. */
static wk_frame frame_of_shape(const wk_shape *shape)
{
    wk_frame frame = {.origin = wk_from_floats(shape->centre)};
    for (int axis = 0; axis < 3; axis++) {
        frame.axes[axis] = wk_times(wk_from_floats(shape->axes[axis]), (double)shape->half_size[axis]);
    }
    return frame;
}

/* The corners of a large solid say little of what is in view. So these are where nine rays meet its box or plane. */
static void follow_in_view(motion_probe *probe, const wk_shape *shape)
{
    const wk_camera *camera = &probe->renderer->film.world.camera;
    const wk_frame eye = frame_of_camera(camera);
    const wk_frame to_shape = wk_inverse_transform(&probe->to_world[PROBE_TIMES / 2]);
    for (int ray = 0; ray < 9; ray++) {
        const int row = ray / 3;
        const wk_vector pixel = {{0.5 * camera->width * (ray % 3 - 1), 0.5 * camera->height * (row - 1), 0}};
        const wk_vector aside = wk_turned_by(&eye, pixel);
        const wk_vector from = wk_point_in(&to_shape, wk_along(eye.origin, aside, camera->orthographic ? 1 : 0));
        const wk_vector direction = wk_turned_by(&to_shape, wk_along(eye.axes[2], aside, camera->orthographic ? 0 : 1));
        double near = 0;
        double far = HUGE_VAL;
        for (int axis = shape->type == WK_PLANE ? 2 : 0; axis < 3; axis++) {
            const double pace = fabs(direction.v[axis]) > 1e-30 ? direction.v[axis] : 1e-30;
            near = fmax(near, -from.v[axis] / pace - 1 / fabs(pace));
            far = fmin(far, -from.v[axis] / pace + 1 / fabs(pace));
        }
        if (near > 0 && near <= far && near < 1e6) {
            follow(probe, wk_along(from, direction, near));
        }
    }
}

static void follow_solid(motion_probe *probe, const wk_body *body, const wk_shape *now)
{
    const wk_renderer *renderer = probe->renderer;
    const bool changes = wk_body_changes(body);
    const wk_box cube = {{{-1, -1, -1}}, {{1, 1, 1}}};
    for (int index = 0; index < PROBE_TIMES; index++) {
        const wk_moment moment =
            wk_scene_moment(renderer->scene, renderer->light.time + probe_seconds(renderer, index));
        const wk_shape shape = changes ? wk_pose(body, &moment, renderer->light.origin) : *now;
        probe->to_world[index] = frame_of_shape(&shape);
    }
    for (int corner = 0; corner < 8 && now->type != WK_PLANE; corner++) {
        follow(probe, wk_corner_of(&cube, corner));
    }
    follow_in_view(probe, now);
    if (now->type == WK_MESH) {
        const double bending =
            (double)now->mesh.speed * wk_largest(wk_from_floats(now->scale)) * renderer->light.shutter;
        const wk_box box = wk_box_of(now);
        probe->travel = fmax(probe->travel, bending * pixels_in_a_metre(&renderer->film.world.camera, wk_middle(&box)));
    }
}

static bool lamps_move(const wk_renderer *renderer)
{
    const wk_moment from = wk_scene_moment(renderer->scene, renderer->light.time - renderer->light.shutter / 2);
    const wk_moment to = wk_scene_moment(renderer->scene, renderer->light.time + renderer->light.shutter / 2);
    bool moves = false;
    for (int index = 0; index < renderer->scene->lights.count; index++) {
        const wk_light *light = (const wk_light *)renderer->scene->lights.items + index;
        moves |= wk_length(wk_minus(wk_triple(&light->position, &to), wk_triple(&light->position, &from))) > 0 ||
                 wk_length(wk_minus(wk_triple(&light->direction, &to), wk_triple(&light->direction, &from))) > 0;
    }
    return moves;
}

/* How many subframes they need. */
static double follow_solids(motion_probe *probe)
{
    const wk_renderer *renderer = probe->renderer;
    const wk_solid *solids = renderer->scene->solids.items;
    probe->travel = 0;
    for (int index = 0; index < renderer->scene->solids.count; index++) {
        follow_solid(probe, &solids[index].body, &renderer->film.world.surfaces[index].shape);
    }
    for (int index = 0; index < renderer->light.debris_count; index++) {
        const wick_particle *piece = &((const wk_piece *)renderer->light.debris.data)[index].particle;
        probe->travel =
            fmax(probe->travel, wk_length(wk_from_floats(piece->velocity)) * renderer->light.shutter *
                                    pixels_in_a_metre(&renderer->film.world.camera, wk_from_floats(piece->position)));
    }
    const double for_lamps = renderer->scene->solids.count > 0 && lamps_move(renderer) ? LAMP_SUBFRAMES : 1;
    return fmax(probe->travel > 0.5 ? fmax(probe->travel * renderer->scene->render.quality, 3) : 1, for_lamps);
}

/* How many instants it needs: one for each voxel or pixel that it crosses, whichever is larger; 0 if it is still. */
static double follow_medium(motion_probe *probe, const wk_medium *medium, double *subframes)
{
    const wk_renderer *renderer = probe->renderer;
    const wk_box box = wk_box_of_medium(medium);
    probe->travel = probe->bend = 0;
    for (int index = 0; index < PROBE_TIMES; index++) {
        probe->to_world[index] =
            drift_of(renderer, &renderer->light.gases[medium->gas], probe_seconds(renderer, index));
    }
    for (int corner = 0; corner < 8; corner++) {
        follow(probe, wk_corner_of(&box, corner));
    }
    const double voxel = (double)medium->voxel_size * pixels_in_a_metre(&renderer->film.world.camera, wk_middle(&box));
    const double bends = (PROBE_TIMES - 1) * sqrt(probe->bend / (8 * STRAIGHT_ENOUGH * fmax(voxel, 1)));
    /* The cylinder's gather shows the photons, which are as still as a solid. */
    *subframes = fmax(*subframes, renderer->film.world.cylinder ? probe->travel : fmin(bends, MOST_BENDS));
    const double sweep = medium->sweep.cells != NULL ? wk_length(wk_from_floats(medium->sweep.reach)) * voxel : 0;
    return probe->travel + sweep > UNSEEN ? (probe->travel + 2 * sweep) / fmax(voxel, 1) : 0;
}

bool wk_can_smear_flames(const wk_renderer *renderer)
{
    const wick_scene *scene = renderer->scene;
    const double shutter = renderer->light.shutter;
    if (shutter == 0 || !wk_has_real_flames(scene) || scene->volumes.count > 0 || scene->render.quality > 1 ||
        renderer->film.world.cylinder) {
        return false;
    }
    const wk_frame opening = camera_at(renderer, renderer->light.time - shutter / 2);
    const wk_frame closing = camera_at(renderer, renderer->light.time + shutter / 2);
    const wk_moment moment = wk_scene_moment(scene, renderer->light.time);
    double change = wk_length(wk_minus(closing.origin, opening.origin));
    for (int axis = 0; axis < 3; axis++) {
        change += wk_length(wk_minus(closing.axes[axis], opening.axes[axis]));
    }
    return change == 0 &&
           wk_length(wk_triple(&scene->fire.wind, &moment)) * shutter < UNBLURRED_SMOKE * scene->fire.voxel_size;
}

int wk_plan_subframes(wk_renderer *renderer)
{
    const double quality = renderer->scene->render.quality;
    wk_film *film = &renderer->film;
    const int lens_samples = wk_count_lens_samples(renderer);
    film->blurred = false;
    if (renderer->light.shutter == 0 || film->world.surface_count + renderer->light.medium_count == 0) {
        return lens_samples;
    }
    motion_probe probe = {.renderer = renderer};
    for (int index = 0; index < PROBE_TIMES; index++) {
        const wk_frame camera = camera_at(renderer, renderer->light.time + probe_seconds(renderer, index));
        probe.to_camera[index] = wk_inverse_transform(&camera);
    }
    double subframes = follow_solids(&probe);
    double time_samples = 0;
    for (int index = 0; index < renderer->light.medium_count && !renderer->smears_flames; index++) {
        time_samples = fmax(time_samples, follow_medium(&probe, wk_medium_at(&renderer->light, index), &subframes));
    }
    const bool asked = wk_given(&renderer->scene->render.item, "shutter");
    time_samples = asked ? time_samples : fmin(time_samples, USUAL_TIME_SAMPLES);
    const int count =
        wk_max((int)ceil(fmin(subframes, (asked ? MOST_SUBFRAMES : FILM_SUBFRAMES) * quality)) | 1, lens_samples);
    film->blurred = time_samples > 0;
    film->time_samples = (int)ceil(wk_clamp(time_samples, USUAL_TIME_SAMPLES, MOST_TIME_SAMPLES) * quality / count);
    return count;
}

/* A ray of the subframe's camera is taken to where it is so long after the frame's time, and back with the gas. */
static void set_warp(const wk_renderer *renderer, const wk_gas *gas, double seconds, float warp[4][3])
{
    const wk_frame standing = frame_of_camera(&renderer->film.world.camera);
    const wk_frame to_camera = wk_inverse_transform(&standing);
    const wk_frame moving = camera_at(renderer, renderer->light.time + seconds);
    const wk_frame drift = drift_of(renderer, gas, seconds);
    const wk_frame back = wk_inverse_transform(&drift);
    const wk_frame seen = wk_frame_in(&moving, &to_camera);
    const wk_frame both = wk_frame_in(&back, &seen);
    for (int axis = 0; axis < 3; axis++) {
        wk_to_floats(wk_minus(both.axes[axis], wk_world_frame().axes[axis]), warp[axis]);
    }
    wk_to_floats(wk_minus(wk_point_in(&both, standing.origin), standing.origin), warp[3]);
}

/* The middle one comes last, and leaves the world and the solids' distances as they are at the frame's time. */
bool wk_open_subframe(wk_renderer *renderer, int subframe, int count)
{
    wk_film *film = &renderer->film;
    const int offset = (subframe + count / 2 + 1) % count - count / 2;
    wk_sample_lens(offset, count, renderer->on_lens);
    if (count > 1 && !wk_pose_scene(renderer, renderer->light.time + renderer->light.shutter * offset / count, true)) {
        return false;
    }
    for (int end = 0; end < 2 && film->blurred; end++) {
        const double share = (offset + end - 0.5) / count;
        film->world.subframe[end] = (float)share;
        for (int index = 0; index < renderer->light.medium_count; index++) {
            wk_medium *medium = wk_medium_at(&renderer->light, index);
            set_warp(renderer, &renderer->light.gases[medium->gas], share * renderer->light.shutter,
                     medium->warps[end]);
        }
        memcpy(film->world.medium.warps, wk_medium_at(&renderer->light, 0)->warps, sizeof film->world.medium.warps);
    }
    return true;
}

bool wk_close_subframe(wk_renderer *renderer, int subframe, int count)
{
    const wk_film *film = &renderer->film;
    for (int layer = -1; layer <= WK_DEPTH_LAYER && count > 1; layer++) {
        wk_buffer *sums = layer < 0 ? &renderer->linear_sums : &renderer->subframe_sums[layer];
        wk_accumulate_args args = {.values = layer < 0 ? film->linear : film->layers[layer],
                                   .count = subframe == count - 1 ? count : 0,
                                   .is_depth = layer == WK_DEPTH_LAYER};
        args.row = film->width * (layer < 0 ? 4 : args.is_depth ? 1 : 3);
        const size_t bytes = (size_t)args.row * (size_t)film->height * sizeof(float);
        if (args.values == NULL) {
            continue;
        }
        if (!wk_reserve(&renderer->machine->budget, sums, bytes)) {
            return false;
        }
        args.sums = subframe == 0 ? wk_zero(renderer->machine, sums->data, bytes) : sums->data;
        WK_RUN(renderer->machine, add_subframe, &args, film->height);
    }
    return true;
}
