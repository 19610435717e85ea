/* A scene as text, for the commands that change it. */
#include "cli.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

char *in_quotes(const char *name)
{
    const size_t room = 4 * strlen(name) + 3;
    char *text = malloc(room);
    size_t used = 1;
    for (const unsigned char *letter = (const unsigned char *)name; text != NULL && *letter != '\0'; letter++) {
        const bool plain = *letter >= ' ' && *letter != '"' && *letter != '\\' && *letter != 127;
        used += (size_t)snprintf(text + used, room - used, plain ? "%c" : "\\x%02x", *letter);
    }
    if (text != NULL) {
        text[0] = text[used] = '"';
        text[used + 1] = '\0';
    }
    return text;
}

char *scene_of_volume(const char *path)
{
    char *name = in_quotes(name_in(path));
    char *text = NULL;
    const bool made = name != NULL && asprintf(&text, "volumes: {volume: {file: %s}}", name) >= 0;
    free(name);
    return made ? text : NULL;
}

bool read_scene_file(const char *path, char **text, wick_error *error)
{
    size_t length = 0;
    return read_scene_bytes(path, text, &length, error) &&
           (strlen(*text) == length || fail(error, "%.700s: this command needs a scene saved as UTF-8 text", path));
}

bool read_scene_text(const char *scene_name, char **text, wick_error *error)
{
    const wick_preset *preset = preset_meant_by(scene_name);
    if (preset == NULL) {
        return read_scene_file(scene_name, text, error);
    }
    *error = (wick_error){WICK_OUT_OF_MEMORY, "out of memory"};
    *text = strdup(preset->text);
    return *text != NULL;
}

bool save_scene(const char *path, const char *text, wick_error *error)
{
    char target[PATH_MAX];
    struct stat before;
    const bool exists = realpath(path, target) != NULL && stat(target, &before) == 0;
    if (exists && access(target, W_OK) != 0) {
        *error = (wick_error){.status = WICK_FAILED};
        snprintf(error->message, sizeof error->message, "cannot write %.700s: %s", path, strerror(errno));
        return false;
    }
    if (wick_write_bytes(exists ? target : path, text, strlen(text), error) != WICK_OK) {
        return false;
    }
    if (exists) {
        chmod(target, before.st_mode & ACCESSPERMS);
    }
    return true;
}

void keep_text(void *copy, const char *text)
{
    *(char **)copy = strdup(text);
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
