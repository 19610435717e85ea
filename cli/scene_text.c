/* A scene as text, for the commands that change it. */
#include "cli.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool read_subject(const char *subject, char **text, wick_error *error)
{
    const wick_preset *preset = preset_meant_by(subject);
    *error = (wick_error){WICK_OUT_OF_MEMORY, "out of memory"};
    *text = preset != NULL ? strdup(preset->text) : calloc(WICK_MOST_SCENE_BYTES + 2, 1);
    if (preset != NULL || *text == NULL) {
        return *text != NULL;
    }
    FILE *file = fopen(subject, "rbe");
    const size_t length = file != NULL ? fread(*text, 1, WICK_MOST_SCENE_BYTES + 1, file) : 0;
    const int failure = file == NULL || ferror(file) != 0 ? errno : 0;
    if (file != NULL) {
        fclose(file);
    }
    if (failure != 0) {
        return fail(error, "cannot read %s: %s", subject, strerror(failure));
    }
    return strlen(*text) == length || fail(error, "%s: this command needs a scene saved as UTF-8 text", subject);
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

bool is_unchanged(const struct stat *before, const struct stat *now)
{
    return before->st_ino == now->st_ino && before->st_size == now->st_size &&
           before->st_mtim.tv_sec == now->st_mtim.tv_sec && before->st_mtim.tv_nsec == now->st_mtim.tv_nsec;
}

double number_in(const wick_scene *scene, const char *path)
{
    wick_key key = {.size = sizeof key};
    return wick_scene_key(scene, path, &key, NULL) == WICK_OK ? key.numbers[0] : (double)NAN;
}
