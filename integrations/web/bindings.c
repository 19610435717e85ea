/* libwick in plain numbers, so that wick.js need not know how its structs are laid out. A call that fails leaves its
 * message for web_error(). */
#include <string.h>
#include <wick/wick.h>

#define EXPORT(type, name, ...) \
    __attribute__((used, visibility("default"))) type name(__VA_ARGS__); \
    type name(__VA_ARGS__)

#define MOST_SETTINGS 256

/* wick.js has these. Each hands it one part of a call's result. */
void on_text(const char *text);
void on_array(const void *values, int count);
void on_key(const char *path, const char *target, const char *help, const char *unit, int kind, bool given, bool keyed,
            bool may_change, double low, double high, const double *numbers, int count);
void on_batch(int blend, int first_index, int index_count, const float *to_voxels, int id, const int *sides, int levels,
              const uint16_t *texels);

static wick_error error;

EXPORT(const char *, web_error, void)
{
    return error.message;
}

EXPORT(const char *, web_shader, const char *name)
{
    return wick_shader(name);
}

EXPORT(void, web_presets, void)
{
    for (int index = 0; wick_preset_at(index) != NULL; index++) {
        on_text(wick_preset_at(index)->name);
        on_text(wick_preset_at(index)->text);
    }
}

/* Each of the settings is a line. */
static wick_scene_text text_of(const char *yaml, int length, char *settings)
{
    static const char *lines[MOST_SETTINGS];
    wick_scene_text text = {sizeof text, .text = yaml, .length = (size_t)length, .settings = lines};
    for (char *line = strtok(settings, "\n"); line != NULL && text.setting_count < MOST_SETTINGS;
         line = strtok(NULL, "\n")) {
        lines[text.setting_count++] = line;
    }
    return text;
}

static void pass_text(__attribute__((unused)) void *context, const char *text)
{
    on_text(text);
}

EXPORT(bool, web_edit, const char *yaml, int length, char *settings)
{
    const wick_scene_text text = text_of(yaml, length, settings);
    return wick_edit_text(&text, pass_text, NULL, &error) == WICK_OK;
}

EXPORT(wick_scene *, web_read, const char *yaml, int length, char *settings, double milliseconds, double step)
{
    const wick_scene_text text = text_of(yaml, length, settings);
    wick_scene *scene = NULL;
    wick_scene_read_live(&text, &(wick_fire_budget){sizeof(wick_fire_budget), milliseconds, step, NULL}, &scene,
                         &error);
    return scene;
}

EXPORT(void, web_describe, const wick_scene *scene)
{
    const wick_scene_facts *facts = wick_scene_describe(scene);
    on_array((double[]){facts->fps, facts->frames, facts->has_fire, facts->ends, facts->width, facts->height}, 6);
}

static void pass_key(__attribute__((unused)) void *context, const wick_key *key)
{
    if (key->present) {
        on_key(key->path, key->target, key->help, key->unit != NULL ? key->unit : "", (int)key->kind, key->given,
               key->keyed, key->may_change, key->low, key->high, key->numbers, key->count);
    }
}

EXPORT(void, web_keys, const wick_scene *scene)
{
    wick_scene_visit_keys(scene, pass_key, NULL);
}

EXPORT(wick_effect *, web_play, const wick_scene *scene, uint32_t seed, uint32_t axes, size_t max_memory)
{
    wick_effect *effect = NULL;
    const wick_effect_options options = {sizeof options, .max_memory = max_memory, .seed = seed, .axes = axes};
    wick_effect_create(scene, &options, &effect, &error);
    return effect;
}

EXPORT(bool, web_step, wick_effect *effect, double seconds)
{
    return wick_effect_step(effect, seconds, &error) == WICK_OK;
}

EXPORT(bool, web_advance, wick_effect *effect)
{
    return wick_effect_advance(effect, &error) == WICK_OK;
}

EXPORT(bool, web_restart, wick_effect *effect, uint32_t seed)
{
    return wick_effect_restart(effect, seed, &error) == WICK_OK;
}

EXPORT(bool, web_set, wick_effect *effect, const char *key, const double *numbers, int count)
{
    return wick_effect_set(effect, key, numbers, count, &error) == WICK_OK;
}

EXPORT(bool, web_move, wick_effect *effect, const wick_pose *pose, bool jumps)
{
    return (jumps ? wick_effect_place : wick_effect_move)(effect, pose, &error) == WICK_OK;
}

EXPORT(void, web_stats, const wick_effect *effect)
{
    const wick_stats *stats = wick_effect_stats(effect);
    on_array((double[]){(double)stats->particles, (double)stats->voxels, wick_effect_finished(effect)}, 3);
}

EXPORT(bool, web_shot, wick_effect *effect)
{
    wick_shot shot = {.size = sizeof shot};
    const bool found = wick_effect_shot(effect, 1, &shot, &error) == WICK_OK;
    on_array(shot.position, 3);
    on_array(shot.forward, 3);
    on_array((double[]){shot.focus, shot.span[1] * (shot.orthographic ? 1 : shot.focus)}, 2);
    return found;
}

EXPORT(bool, web_render, wick_effect *effect)
{
    const wick_picture *picture = NULL;
    if (wick_effect_render(effect, &picture, &error) != WICK_OK) {
        return false;
    }
    on_array(picture->display, 4 * picture->width * picture->height);
    on_array(picture->linear, 4 * picture->width * picture->height);
    return true;
}

EXPORT(wick_batcher *, web_batcher, const wick_scene *scene, bool solids)
{
    wick_batcher *batcher = NULL;
    wick_batcher_create(scene, &(wick_batcher_options){sizeof(wick_batcher_options), .solids = solids}, &batcher,
                        &error);
    return batcher;
}

/* The camera is its position, forward and up, its fov, and its pixels. */
EXPORT(bool, web_fill, wick_batcher *batcher, wick_effect *const *effects, int count, const float *camera)
{
    wick_view view = {sizeof view, .fov = camera[9], .pixels = {(int)camera[10], (int)camera[11]}};
    const wick_drawing *drawing = NULL;
    memcpy(view.position, camera, sizeof view.position);
    memcpy(view.forward, camera + 3, sizeof view.forward);
    memcpy(view.up, camera + 6, sizeof view.up);
    if (wick_batcher_fill(batcher, effects, count, &view, &drawing, &error) != WICK_OK) {
        return false;
    }
    on_array(drawing->vertices, drawing->vertex_count * (int)(sizeof(wick_vertex) / sizeof(float)));
    on_array(drawing->indices, drawing->index_count);
    for (const wick_batch *batch = drawing->batches; batch < drawing->batches + drawing->batch_count; batch++) {
        const wick_texture *texture = &batch->texture;
        on_batch((int)batch->blend, batch->first_index, batch->index_count, batch->to_voxels, texture->id,
                 texture->sides, texture->levels, texture->texels);
    }
    return true;
}

EXPORT(void, web_stop, wick_effect *effect)
{
    wick_effect_stop(effect);
}

/* Any may be NULL. */
EXPORT(void, web_destroy, wick_scene *scene, wick_effect *effect, wick_batcher *batcher)
{
    wick_batcher_destroy(batcher);
    wick_effect_destroy(effect);
    wick_scene_destroy(scene);
}
