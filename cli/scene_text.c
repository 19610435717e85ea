/* A scene as text, for the commands that change it. */
#include "cli.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* One byte past the limit is enough for the scene's reader to refuse it. */
bool read_scene_bytes(const char *path, char **text, size_t *length, wick_error *error)
{
    *error = (wick_error){WICK_OUT_OF_MEMORY, "out of memory"};
    *text = calloc(WICK_MOST_SCENE_BYTES + 2, 1);
    if (*text == NULL) {
        return false;
    }
    FILE *file = fopen(path, "rbe");
    *length = file != NULL ? fread(*text, 1, WICK_MOST_SCENE_BYTES + 1, file) : 0;
    const int failure = file == NULL || ferror(file) != 0 ? errno : 0;
    if (file != NULL) {
        fclose(file);
    }
    char *fitted = realloc(*text, *length + 1);
    *text = fitted != NULL ? fitted : *text;
    return failure == 0 || fail(error, "cannot read %.700s: %s", path, strerror(failure));
}

bool read_scene_text(const char *scene_name, char **text, wick_error *error)
{
    const wick_preset *preset = preset_meant_by(scene_name);
    size_t length = 0;
    if (preset != NULL) {
        *error = (wick_error){WICK_OUT_OF_MEMORY, "out of memory"};
        *text = strdup(preset->text);
        return *text != NULL;
    }
    return read_scene_bytes(scene_name, text, &length, error) &&
           (strlen(*text) == length || fail(error, "%s: this command needs a scene saved as UTF-8 text", scene_name));
}

bool save_scene(const char *path, const char *text, wick_error *error)
{
    char target[PATH_MAX];
    struct stat before;
    const bool exists = realpath(path, target) != NULL && stat(target, &before) == 0;
    if (wick_write_bytes(exists ? target : path, text, strlen(text), error) != WICK_OK) {
        return false;
    }
    if (exists) {
        chmod(target, before.st_mode & ACCESSPERMS);
    }
    return true;
}

static void keep_text(void *context, const char *text)
{
    *(char **)context = strdup(text);
}

bool edit_text(const char *name, const char *text, char *const *settings, char **edited, wick_error *error)
{
    const wick_scene_text source = {sizeof source,      name, text, strlen(text), (const char *const *)settings,
                                    count_of(settings), NULL, NULL};
    *error = (wick_error){WICK_OUT_OF_MEMORY, "out of memory"};
    return wick_edit_text(&source, keep_text, edited, error) == WICK_OK && *edited != NULL;
}

double number_in(const wick_scene *scene, const char *path)
{
    wick_key key = {.size = sizeof key};
    return wick_scene_key(scene, path, &key, NULL) == WICK_OK ? key.numbers[0] : (double)NAN;
}
