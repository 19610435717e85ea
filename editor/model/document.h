/* A scene that is being worked on: its file, its text with all that can be undone, and the last scene that read well.
 * Texts are read on a thread of their own, and an edit that turns out bad is taken back. */
#ifndef WICK_EDITOR_DOCUMENT_H
#define WICK_EDITOR_DOCUMENT_H

#include "cli.h"

/* A step is a setting, PATH=VALUE, or a new name for a path's last part, =PATH=NAME. */
typedef struct revision {
    char *text;
    strings steps; /* from the revision before; none if it came whole */
} revision;

typedef struct document {
    char path[PATH_MAX]; /* where it is saved, and what its files are relative to */
    bool has_file;
    uint64_t stamp; /* of the file as it was last read or written */
    char *saved;    /* its text then, or the one that the document began with */
    bool file_is_bad;

    revision *history;
    int count, at;
    bool has_set_aside; /* unsaved edits that did not fit the file lie in the history alone */
    int merged;         /* the revision that lays them over the file, or 0 */
    bool in_gesture;    /* such as a drag, whose edits of the same keys are one revision */

    wick_scene *scene; /* NULL until the first has been read */
    char *scene_text;
    strings scene_steps;
    int version; /* counts its scenes */
    struct reading *reading;

    wick_error problem; /* to be shown, and cleared by whoever does */
} document;

/* With no text, the file is read. NULL if it cannot be. */
document *open_document(const char *path, const char *text, wick_error *error);
void close_document(document *own);

/* Follows the file and the reading. To be called often; it waits no longer than a frame. */
void follow_document(document *own);
void finish_reading(document *own);

const char *text_of(const document *own);
bool is_modified(const document *own);
/* As one line of YAML, to be freed; or NULL. */
char *yaml_at(const document *own, const char *path);

/* These free the steps. */
bool edit_document(document *own, strings steps);
void replace_text(document *own, const char *text);
/* By -1 or 1. */
bool can_travel(const document *own, int direction);
void travel(document *own, int direction);

typedef enum save_outcome { SAVED, NOT_SAVED, CHANGED_OUTSIDE } save_outcome;
/* A file that has changed since it was shown is left alone, unless it is `forced`. */
save_outcome save_document(document *own, bool forced);
/* The steps keep the names of its files right from there. */
bool save_document_as(document *own, const char *path, strings steps);

#endif
