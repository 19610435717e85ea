/* Plays a document in real time, with voxels and pixels as coarse as that takes. */
#include "view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#define PICTURE_SECONDS 0.024
#define SIMULATION_SHARE 0.45 /* of real time */
#define MOST_COARSENESS 8
#define SAMPLES 4           /* timed before a level or the voxels change */
#define SECONDS_TO_REST 0.4 /* before a still picture is refined */
#define SECONDS_TO_SEEK 0.04
#define MOST_PITCH 1.55 /* radians */

/* From the finest. Where `photons` is 0, the fire lights nothing. */
static const struct level {
    double pixel, quality;
    int photons, bounces;
    bool shadows;
} levels[] = {{1, 1, 100000, 4, true}, {1.5, 0.5, 30000, 2, true}, {2, 0.5, 10000, 1, true}, {3, 0.35, 4000, 0, true},
              {3, 0.25, 0, 0, false},  {4, 0.25, 0, 0, false},     {5, 0.2, 0, 0, false},    {7, 0.2, 0, 0, false}};
enum { LEVELS = sizeof levels / sizeof *levels, FIRST_LEVEL = 3 };

int frame_of(const preview *own)
{
    return own->play.effect != NULL ? wick_effect_stats(own->play.effect)->frame : 0;
}

static void size_picture(const preview *own, double pixel, int *width, int *height)
{
    const wick_scene_facts *facts = wick_scene_describe(own->source->scene);
    const double scale = fmin(fmin((double)own->width / facts->width, (double)own->height / facts->height) / pixel, 1);
    *width = (int)fmax(round(facts->width * scale), 1);
    *height = (int)fmax(round(facts->height * scale), 1);
}

static void add_camera(const preview *own, strings *settings)
{
    const viewpoint *from = &own->from;
    wick_key placed = {.size = sizeof placed};
    wick_scene_key(own->source->scene, "camera.position", &placed, NULL);
    /* An automatic camera costs a run to find, so it is kept. */
    if (own->has_camera &&
        (own->camera_moved || (!placed.present && !wick_scene_describe(own->source->scene)->has_camera_file))) {
        add_string(settings, "camera.position=[%.9g, %.9g, %.9g]", from->position[0], from->position[1],
                   from->position[2]);
        add_string(settings, "camera.look_at=[%.9g, %.9g, %.9g]", from->look_at[0], from->look_at[1], from->look_at[2]);
        if (from->orthographic) {
            add_string(settings, "camera.height=%.9g", from->height);
        }
    }
}

static bool read_coarse(preview *own, wick_scene **scene)
{
    const wick_scene *fine = own->source->scene;
    const struct level *level = &levels[own->refined ? 0 : own->level];
    strings settings = {0};
    int size[2];
    size_picture(own, level->pixel, &size[0], &size[1]);
    add_string(&settings, "render.size=[%d, %d]", size[0], size[1]);
    add_string(&settings, "render.layers=[]");
    add_string(&settings, "export={grids: [temperature, vel], temperature_unit: 1}");
    if (!own->refined) {
        add_string(&settings, "render.quality=%g", fmin(level->quality, number_in(fine, "render.quality")));
        add_string(&settings, "render.photons.count=%.0f",
                   fmin(level->photons, number_in(fine, "render.photons.count")));
        add_string(&settings, "render.photons.bounces=%.0f",
                   fmin(level->bounces, number_in(fine, "render.photons.bounces")));
    }
    if (!level->shadows) {
        add_string(&settings, "render.shadows=false");
    }
    if (level->photons == 0) {
        add_string(&settings, "render.lighting=none");
    }
    if (wick_scene_describe(fine)->has_fire && !own->exact) {
        add_string(&settings, "fire.voxel_size=%.4g", own->coarseness * number_in(fine, "fire.voxel_size"));
    }
    add_camera(own, &settings);
    own->play.error = (wick_error){WICK_OUT_OF_MEMORY, "out of memory"};
    const bool read =
        !settings.failed && read_document(own->source, own->source->text, settings.list, scene, &own->play.error);
    free_list(settings.list);
    return read;
}

static void hash_structure(void *context, const wick_key *key)
{
    uint64_t *hash = context;
    if (key->outdates == WICK_SIMULATION) {
        *hash = XXH3_64bits_withSeed(key->path, strlen(key->path), *hash + (key->present ? 1 : 0));
        *hash = key->may_change ? *hash : XXH3_64bits_withSeed(key->numbers, sizeof key->numbers, *hash);
    }
}

static void drop_checkpoints(preview *own)
{
    for (int index = 0; index < CHECKPOINTS; index++) {
        free((void *)own->checkpoints[index].bytes);
        own->checkpoints[index] = (wick_state){0};
    }
}

/* With no state, or one that the scene cannot take, the new effect stands before frame 1. */
static bool replace_effect(preview *own, const wick_state *state)
{
    wick_effect *effect = NULL;
    bool made = make_effect(&own->play, &own->in, &effect);
    if (made && state != NULL && wick_effect_restore(effect, state, NULL) != WICK_OK) {
        wick_effect_destroy(effect);
        effect = NULL;
        made = make_effect(&own->play, &own->in, &effect);
    }
    wick_effect_destroy(own->play.effect);
    own->play.effect = effect;
    return made;
}

/* A new look takes over the frame. So does a change that could have been keyed, while playing; any other starts again.
 */
static bool rebuild(preview *own)
{
    wick_scene *old = own->in.scene;
    wick_scene *scene = NULL;
    if (!read_coarse(own, &scene)) {
        return false;
    }
    uint64_t structure_hash = 0;
    wick_scene_visit_keys(scene, hash_structure, &structure_hash);
    const bool same =
        old != NULL && wick_scene_digest(old, WICK_OF_SIMULATION) == wick_scene_digest(scene, WICK_OF_SIMULATION);
    const bool goes_on = frame_of(own) > 0 && (same || (own->playing && structure_hash == own->structure_hash));
    wick_state state;
    const bool saved = goes_on && wick_effect_save(own->play.effect, &state, NULL) == WICK_OK;
    if (!same) {
        drop_checkpoints(own);
        own->edited_midway = saved;
        own->wanted_frame = own->playing && !saved ? 1 : own->wanted_frame;
        own->steps_timed = 0;
    }
    own->structure_hash = structure_hash;
    own->in.scene = scene;
    own->in.last = (int)fmax(wick_scene_describe(scene)->frames, 1);
    own->wanted_frame = own->wanted_frame > own->in.last ? own->in.last : own->wanted_frame;
    own->pictures_timed = -1; /* the first makes tables that the others use */
    const bool made = replace_effect(own, saved ? &state : NULL);
    wick_scene_destroy(old);
    return made;
}

static int checkpoint_of(const preview *own, int frame)
{
    return (frame - 1) / ((own->in.last + CHECKPOINTS - 1) / CHECKPOINTS);
}

/* Between them they take at most a quarter of the memory that the effect may. */
static void keep_checkpoint(preview *own)
{
    wick_state *kept = &own->checkpoints[checkpoint_of(own, frame_of(own))];
    wick_state state;
    if (!own->edited_midway && kept->bytes == NULL && wick_effect_save(own->play.effect, &state, NULL) == WICK_OK &&
        state.length <= own->in.max_memory / 4 / CHECKPOINTS) {
        void *copy = malloc(state.length);
        if (copy != NULL) {
            *kept = (wick_state){memcpy(copy, state.bytes, state.length), state.length, state.frame};
        }
    }
}

/* A clock that stands while a device's programs compile, or the preview would stay coarse for that. */
static double working_seconds(const preview *own)
{
    return seconds_now() - (own->play.device != NULL ? wick_device_report(own->play.device)->compile_seconds : 0);
}

static void note_time(double *mean, int *samples, double seconds)
{
    *samples += 1;
    *mean = *samples <= 1 ? seconds : *mean + (seconds - *mean) / fmin(*samples, 2 * SAMPLES);
}

static bool seek(preview *own)
{
    const wick_state *kept = &own->checkpoints[checkpoint_of(own, own->wanted_frame)];
    while (kept > own->checkpoints && (kept->bytes == NULL || kept->frame > own->wanted_frame)) {
        kept--;
    }
    const bool usable = kept->bytes != NULL && kept->frame <= own->wanted_frame;
    if (own->wanted_frame < frame_of(own) || (usable && kept->frame > frame_of(own) + 1)) {
        own->edited_midway = false;
        if (!(usable ? wick_effect_restore(own->play.effect, kept, &own->play.error) == WICK_OK
                     : replace_effect(own, NULL))) {
            return false;
        }
        own->undrawn = true;
    }
    for (const double began = seconds_now();
         frame_of(own) < own->wanted_frame && seconds_now() < began + SECONDS_TO_SEEK;) {
        const double since = working_seconds(own);
        if (wick_effect_advance(own->play.effect, &own->play.error) != WICK_OK) {
            return false;
        }
        if (frame_of(own) > 1) {
            note_time(&own->step_seconds, &own->steps_timed, working_seconds(own) - since);
        }
        keep_checkpoint(own);
        own->undrawn = true;
    }
    return true;
}

static bool size_image(preview *own, int width, int height)
{
    uint8_t *pixels = realloc(own->shown.pixels, 4 * (size_t)width * (size_t)height);
    own->shown = pixels != NULL ? (image){width, height, pixels} : own->shown;
    own->play.error = (wick_error){WICK_OUT_OF_MEMORY, "out of memory"};
    return pixels != NULL;
}

static bool draw_picture(preview *own)
{
    const wick_picture *picture = NULL;
    const double since = working_seconds(own);
    if (wick_effect_render(own->play.effect, &picture, &own->play.error) != WICK_OK ||
        !size_image(own, picture->width, picture->height)) {
        return false;
    }
    memcpy(own->shown.pixels, picture->display, 4 * (size_t)picture->width * (size_t)picture->height);
    note_time(&own->picture_seconds, &own->pictures_timed, working_seconds(own) - since);
    for (int axis = 0; axis < 3 && !own->camera_moved; axis++) {
        own->from.position[axis] = (double)picture->position[axis];
        own->from.look_at[axis] = (double)(picture->position[axis] + picture->focus * picture->forward[axis]);
    }
    own->from.height = (double)picture->pixel_size * picture->height;
    own->from.orthographic = picture->orthographic;
    own->has_camera = true;
    return true;
}

static bool draw(preview *own)
{
    *own->legend = '\0';
    if ((own->kind == PICTURE || !own->has_camera) && !draw_picture(own)) {
        return false;
    }
    const wick_volume *volume = NULL;
    int size[2];
    size_picture(own, 1, &size[0], &size[1]);
    return own->kind == PICTURE ||
           (wick_effect_export(own->play.effect, &volume, &own->play.error) == WICK_OK &&
            size_image(own, size[0], size[1]) &&
            draw_field_view(volume, own->kind, &own->from, &own->shown, own->legend, sizeof own->legend));
}

/* The voxels only ever grow, since each change starts the effect again. A step costs about their -3.5th power. */
static void adapt(preview *own)
{
    const wick_scene_facts *facts = wick_scene_describe(own->in.scene);
    const double excess = own->step_seconds * facts->fps / SIMULATION_SHARE;
    if (facts->has_fire && !own->exact && own->steps_timed >= SAMPLES && excess > 1.2 &&
        own->coarseness < MOST_COARSENESS) {
        own->coarseness = fmin(own->coarseness * fmax(pow(excess, 1 / 3.5), 1.15), MOST_COARSENESS);
        own->outdated = true;
    }
    const double load = own->picture_seconds / PICTURE_SECONDS;
    const int change = load > 1.15 && own->level < LEVELS - 1 ? 1 : load < 0.3 && own->level > 0 ? -1 : 0;
    if (own->kind == PICTURE && !own->refined && change != 0 &&
        own->pictures_timed >= (load > 2     ? 1
                                : change > 0 ? SAMPLES
                                             : 12 * SAMPLES)) {
        own->level += change;
        own->outdated = true;
    }
}

/* A scene of more than 30 frames a second shows only some of them. */
static void keep_time(preview *own)
{
    const double fps = wick_scene_describe(own->in.scene)->fps;
    const double now = seconds_now();
    if (own->playing && frame_of(own) == own->wanted_frame && now >= own->due) {
        const int frames = (int)fmin(1 + (now - own->due) * fps, ceil(fps / 30));
        own->wanted_frame = own->wanted_frame >= own->in.last ? 1 : (int)fmin(own->wanted_frame + frames, own->in.last);
        own->due = fmax(own->due + frames / fps, now - 1 / fps);
    }
}

bool work_on_preview(preview *own, bool *drawn)
{
    const bool resting = !own->playing && own->kind == PICTURE && frame_of(own) == own->wanted_frame && !own->undrawn &&
                         seconds_now() > own->last_change + SECONDS_TO_REST;
    own->outdated |= own->play.effect != NULL && resting != own->refined;
    own->refined = resting;
    bool going = true;
    if (own->outdated) {
        going = rebuild(own);
        own->outdated = false;
        own->undrawn = going;
    } else if (own->play.effect != NULL) {
        keep_time(own);
    }
    going = going && (own->play.effect == NULL || seek(own));
    *drawn = going && own->undrawn && frame_of(own) == own->wanted_frame;
    if (*drawn) {
        going = *drawn = draw(own);
        own->undrawn = false;
        adapt(own);
    }
    if (!going) {
        wick_effect_destroy(own->play.effect);
        own->play.effect = NULL;
    }
    return going;
}

void invalidate_preview(preview *own)
{
    own->outdated = true;
    own->last_change = seconds_now();
}

void orbit(preview *own, double turn, double tilt, double zoom, const double pan[2])
{
    viewpoint *from = &own->from;
    double axes[3][3];
    if (!own->has_camera) {
        return;
    }
    const double distance = find_axes(from, axes);
    const double heading = atan2(axes[2][1], axes[2][0]) + turn;
    const double pitch = fmin(fmax(asin(axes[2][2]) + tilt, -MOST_PITCH), MOST_PITCH);
    const double forward[3] = {cos(pitch) * cos(heading), cos(pitch) * sin(heading), sin(pitch)};

    zoom = fmin(fmax(zoom * distance, 1e-3), 1e5) / distance;
    for (int axis = 0; axis < 3; axis++) {
        from->look_at[axis] += from->height * (pan[0] * axes[0][axis] + pan[1] * axes[1][axis]);
        from->position[axis] = from->look_at[axis] - zoom * distance * forward[axis];
    }
    from->height *= zoom;
    own->camera_moved = true;
    invalidate_preview(own);
}

bool start_preview(preview *own, const options *given, const input *in, const document *source)
{
    *own = (preview){source,
                     *in,
                     {.display_only = true},
                     .playing = true,
                     .coarseness = 2,
                     .level = FIRST_LEVEL,
                     .outdated = true,
                     .wanted_frame = 1};
    bool started = open_player(&own->play, given, &own->in, 1);
    own->play.bar.shown = false;
    started = started && make_effect(&own->play, &own->in, &own->play.effect);
    wick_effect_destroy(own->play.effect);
    own->play.effect = NULL;
    own->in.scene = NULL;
    return started;
}

void stop_preview(preview *own)
{
    stop_player(&own->play);
    drop_checkpoints(own);
    wick_scene_destroy(own->in.scene);
    free(own->shown.pixels);
}
