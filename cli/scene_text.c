/* A scene as text, for the commands that change it. */
#include "cli.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

int read_subject(const char *subject, char **text)
{
    const wick_preset *preset = preset_meant_by(subject);
    if (preset != NULL) {
        *text = strdup(preset->text);
        return *text != NULL ? EXIT_DONE : out_of_memory();
    }
    FILE *file = fopen(subject, "rbe");
    if (file == NULL) {
        return complain(EXIT_BAD_INPUT, "cannot read %s: %s", subject, strerror(errno));
    }
    *text = calloc(WICK_MOST_SCENE_BYTES + 2, 1);
    const size_t length = *text != NULL ? fread(*text, 1, WICK_MOST_SCENE_BYTES + 1, file) : 0;
    const int failure = ferror(file) != 0 ? errno : 0;
    fclose(file);
    if (*text == NULL) {
        return out_of_memory();
    }
    if (failure != 0) {
        return complain(EXIT_BAD_INPUT, "cannot read %s: %s", subject, strerror(failure));
    }
    return strlen(*text) == length
               ? EXIT_DONE
               : complain(EXIT_BAD_INPUT, "%s: only a scene saved as UTF-8 text can be changed", subject);
}

static void keep_text(void *context, const char *text)
{
    *(char **)context = strdup(text);
}

int edit_text(const char *name, const char *text, char *const *settings, char **edited)
{
    const wick_scene_text source = {sizeof source,      name, text, strlen(text), (const char *const *)settings,
                                    count_of(settings), NULL, NULL};
    wick_error error;
    if (wick_edit_text(&source, keep_text, edited, &error) != WICK_OK) {
        return complain_of(&error);
    }
    return *edited != NULL ? EXIT_DONE : out_of_memory();
}

double number_in(const wick_scene *scene, const char *path)
{
    wick_key key = {.size = sizeof key};
    return wick_scene_key(scene, path, &key, NULL) == WICK_OK ? key.numbers[0] : (double)NAN;
}
