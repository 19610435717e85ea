#include "targets.h"

#include <stdlib.h>
#include <string.h>

#define MOST_SETTINGS 8
#define MOST_MEMORY ((size_t)24 << 20)

static const char small_scene[] =
    "fire:\n"
    "  voxel_size: 0.1 # a comment\n"
    "  substeps: 1\n"
    "  margin: 2\n"
    "  fuels: {a: {tint: [0, 1, 0]}}\n"
    "  sources:\n"
    "    a: &log {shape: {type: sphere, radius: 0.1}, position: [0.4, 0.4, 0.3]}\n"
    "    b: {<<: *log, solid_fuel: 3}\n"
    "particles:\n"
    "  a: {rate: 50, life: 0.1, speed: 1, follow_fire: 1, bounce: {}, feeds_fire: {soot: 1}}\n"
    "  b: {parent: {system: a, at: trail}, rate: 30, draw: {style: ribbon}}\n"
    "solids: {a: {shape: {type: plane}}}\n"
    "camera: {position: [0, -3, 1], look_at: [0, 0, 0]}\n"
    "render: {size: [8, 8], photons: {count: 50}}\n";

static void insist(bool holds)
{
    if (!holds) {
        abort();
    }
}

static bool accepted(wick_status status, const wick_error *error)
{
    insist(status == WICK_OK || (status == error->status && *error->message != '\0'));
    return status == WICK_OK;
}

static void check_key(void *context, const wick_key *key)
{
    (void)context;
    insist(*key->path != '\0' && key->count <= 4);
}

static bool reads(const wick_scene_text *text)
{
    wick_error error = {0};
    wick_scene *scene = NULL;
    const bool read = accepted(wick_scene_read(text, &scene, &error), &error);
    if (read) {
        wick_scene_visit_keys(scene, check_key, NULL);
        insist(wick_scene_digest(scene, WICK_OF_SCENE) != 0 && wick_scene_describe(scene)->fps > 0);
    }
    wick_scene_destroy(scene);
    return read;
}

bool fuzz_scene(const uint8_t *bytes, size_t size)
{
    return reads(&(wick_scene_text){.size = sizeof(wick_scene_text), .text = (const char *)bytes, .length = size});
}

static void note_reading(void *readable, const char *text)
{
    *(bool *)readable = fuzz_scene((const uint8_t *)text, strlen(text));
}

bool fuzz_settings(const uint8_t *bytes, size_t size)
{
    const char *settings[MOST_SETTINGS];
    char *lines = strndup((const char *)bytes, size);
    char *rest = lines;
    wick_scene_text text = {sizeof text, "a.yaml", small_scene, strlen(small_scene), settings, 0, NULL, NULL};
    while (rest != NULL && *rest != '\0' && text.setting_count < MOST_SETTINGS) {
        settings[text.setting_count++] = strsep(&rest, "\n");
    }
    wick_error error = {0};
    bool edited_reads = false;
    const bool read = reads(&text);
    const bool edited = accepted(wick_edit_text(&text, note_reading, &edited_reads, &error), &error);
    free(lines);
    return read && edited && edited_reads;
}

/* Making these for each input would take longer than playing it. */
static wick_effect *small_effect(void)
{
    static wick_scene *scene;
    static wick_pool *pool;
    const wick_scene_text text = {.size = sizeof text, .text = small_scene, .length = strlen(small_scene)};
    insist(scene != NULL ||
           (wick_scene_read(&text, &scene, NULL) == WICK_OK && wick_pool_create(1, &pool, NULL) == WICK_OK));
    const wick_effect_options options = {.size = sizeof options, .pool = pool, .max_memory = MOST_MEMORY};
    wick_effect *effect = NULL;
    insist(wick_effect_create(scene, &options, &effect, NULL) == WICK_OK);
    return effect;
}

bool fuzz_frame(const uint8_t *bytes, size_t size)
{
    wick_error error = {0};
    wick_effect *effect = small_effect();
    const wick_picture *picture = NULL;
    const wick_volume *volume = NULL;
    const wick_particles *particles = NULL;
    const bool played = accepted(wick_effect_restore(effect, &(wick_state){bytes, size, 1}, &error), &error) &&
                        accepted(wick_effect_export(effect, &volume, &error), &error) &&
                        accepted(wick_effect_particles(effect, &particles, &error), &error) &&
                        accepted(wick_effect_render(effect, &picture, &error), &error) &&
                        accepted(wick_effect_advance(effect, &error), &error);
    wick_effect_destroy(effect);
    return played;
}

wick_state sound_frame(void)
{
    wick_effect *effect = small_effect();
    wick_state state = {0};
    for (int frame = 0; frame < 2; frame++) {
        insist(wick_effect_advance(effect, NULL) == WICK_OK);
    }
    insist(wick_effect_save(effect, &state, NULL) == WICK_OK);
    void *copy = malloc(state.length);
    insist(copy != NULL);
    state.bytes = memcpy(copy, state.bytes, state.length);
    wick_effect_destroy(effect);
    return state;
}
