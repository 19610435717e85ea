/* A scene that is being worked on: its file, and the edits that are not saved yet. */
#include "view.h"

#include <stdlib.h>
#include <string.h>

bool read_document(const document *own, const char *text, char *const *settings, wick_scene **scene, wick_error *error)
{
    const wick_scene_text source = {sizeof source,      own->path,    text, strlen(text), (const char *const *)settings,
                                    count_of(settings), &own->loader, NULL};
    return wick_scene_read(&source, scene, error) == WICK_OK;
}

/* Takes the edits over if they make a good scene of the text, and else frees them. */
static bool adopt_edits(document *own, const char *saved, strings edits)
{
    char *text = NULL;
    wick_scene *scene = NULL;
    own->error = (wick_error){WICK_OUT_OF_MEMORY, "out of memory"};
    const bool good = !edits.failed && edit_text(own->path, saved, edits.list, &text, &own->error) &&
                      read_document(own, text, NULL, &scene, &own->error);
    free_list(good ? own->edits.list : edits.list);
    free(good ? own->text : text);
    if (good) {
        wick_scene_destroy(own->scene);
        own->edits = edits;
        own->text = text;
        own->scene = scene;
    }
    return good;
}

/* The same, with a new text of the file. */
static bool adopt(document *own, char *saved, strings edits)
{
    if (!adopt_edits(own, saved, edits)) {
        free(saved);
        return false;
    }
    free(own->saved);
    own->saved = saved;
    return true;
}

bool open_document(document *own, const options *given, const input *in)
{
    char *saved = NULL;
    strings edits = {0};
    own->is_preset = in->is_preset;
    snprintf(own->path, sizeof own->path, in->is_preset ? "%s.yaml" : "%s", given->scene_name);
    own->loader = wick_file_loader(own->path);
    own->stamp = file_stamp(own->path, WITH_INODE);
    if (!read_scene_text(given->scene_name, &saved, &own->error)) {
        free(saved);
        return false;
    }
    add_strings(&edits, given->settings);
    return adopt(own, saved, edits);
}

/* Some editors remove a file before they write it, so one that is missing has not changed. */
bool has_changed_on_disk(const document *own)
{
    const uint64_t now = own->is_preset ? 0 : file_stamp(own->path, WITH_INODE);
    return now != 0 && now != own->stamp;
}

static bool differs(const wick_scene *const scenes[2], const char *setting)
{
    char path[WICK_LONGEST_PATH];
    wick_key keys[2] = {{.size = sizeof *keys}, {.size = sizeof *keys}};
    snprintf(path, sizeof path, "%.*s", (int)strcspn(setting, "="), setting);
    const bool had = wick_scene_key(scenes[0], path, &keys[0], NULL) == WICK_OK;
    const bool has = wick_scene_key(scenes[1], path, &keys[1], NULL) == WICK_OK;
    bool different = had != has || (has && (keys[0].given != keys[1].given || keys[0].keyed != keys[1].keyed));
    for (int index = 0; has && keys[1].given && index < keys[1].count; index++) {
        different |= keys[0].numbers[index] != keys[1].numbers[index];
    }
    return different;
}

/* Where the file and an edit have changed the same key, the file wins. */
bool reload_document(document *own)
{
    char *saved = NULL;
    wick_scene *scenes[2] = {NULL, NULL};
    strings edits = {0};
    own->stamp = file_stamp(own->path, WITH_INODE);
    bool good = read_scene_text(own->path, &saved, &own->error);
    if (good && own->edits.list != NULL) {
        good = read_document(own, saved, NULL, &scenes[1], &own->error);
        const bool comparable = good && read_document(own, own->saved, NULL, &scenes[0], NULL);
        for (char **edit = own->edits.list; good && *edit != NULL; edit++) {
            if (!comparable || !differs((const wick_scene *const *)scenes, *edit)) {
                add_string(&edits, "%s", *edit);
            }
        }
    }
    wick_scene_destroy(scenes[0]);
    wick_scene_destroy(scenes[1]);
    if (!good) {
        free(saved);
    }
    own->file_is_bad = !good || !adopt(own, saved, edits);
    return !own->file_is_bad;
}

static strings first_edits(const document *own, int count)
{
    strings edits = {0};
    for (int index = 0; index < count; index++) {
        add_string(&edits, "%s", own->edits.list[index]);
    }
    return edits;
}

/* Edits of one key in a row count as one. */
bool edit_document(document *own, const wick_key *key, const char *value)
{
    const char *path = *value == '{' || *value == '\0' ? key->path : key->target;
    const size_t length = strlen(path);
    const int count = count_of(own->edits.list);
    const char *last = count > 0 ? own->edits.list[count - 1] : "";
    strings edits = first_edits(own, strncmp(last, path, length) == 0 && last[length] == '=' ? count - 1 : count);
    wick_key sun = {.size = sizeof sun};
    if (strncmp(path, "lights.", strlen("lights.")) == 0 &&
        wick_scene_key(own->scene, "lights.sun.type", &sun, NULL) == WICK_OK && !sun.given) {
        /* Naming any light removes the default one. */
        add_string(&edits, "lights.sun={type: sun, intensity: %g}", number_in(own->scene, "lights.sun.intensity"));
    }
    add_string(&edits, "%s=%s", path, value);
    return adopt_edits(own, own->saved, edits);
}

bool undo_edit(document *own)
{
    return adopt_edits(own, own->saved, first_edits(own, count_of(own->edits.list) - 1));
}

bool save_document(document *own)
{
    struct stat existing;
    if (own->is_preset && lstat(own->path, &existing) == 0) {
        return fail(&own->error, "%s exists already; move it away, and save again", own->path);
    }
    if ((own->file_is_bad || has_changed_on_disk(own)) && !reload_document(own)) {
        return false;
    }
    char *saved = strdup(own->text);
    own->error = (wick_error){WICK_OUT_OF_MEMORY, "out of memory"};
    if (saved == NULL || !save_scene(own->path, saved, &own->error)) {
        free(saved);
        return false;
    }
    own->is_preset = false;
    own->stamp = file_stamp(own->path, WITH_INODE);
    return adopt(own, saved, (strings){0});
}

void close_document(document *own)
{
    wick_scene_destroy(own->scene);
    free_list(own->edits.list);
    free(own->saved);
    free(own->text);
}
