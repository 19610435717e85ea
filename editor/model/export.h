/* `wick run` or `wick flipbook` on a document's text, on a thread of its own. */
#ifndef WICK_EDITOR_EXPORT_H
#define WICK_EDITOR_EXPORT_H

#include "model/document.h"
#include "model/sheet_player.h"

typedef enum export_kind { FLIPBOOK, FILM, VOLUMES, EXPORT_KINDS } export_kind;

/* Ends with NULL; the first is none. */
extern const char *const engine_names[];
extern const char *const map_names[];

typedef struct export_settings {
    export_kind kind;
    char files[EXPORT_KINDS][PATH_MAX];
    bool quick; /* as with --preview */
    int grid[2], cell, engine;
    unsigned maps; /* a bit for each name */
    bool loop, scene_camera;
} export_settings;

typedef struct export_state {
    int done, frames, pass; /* a flipbook plays its scene several times */
    bool ended, succeeded;
    const char *message;    /* once it has ended: what went wrong, or a warning, or NULL */
    sheet_player *flipbook; /* the same; NULL unless one was written */
} export_state;

typedef struct export_job export_job;

/* NULL if it cannot start. */
export_job *start_export(const options *given, const document *source, const export_settings *settings);
export_state state_of_export(export_job *own);
void cancel_export(export_job *own);
/* Cancels it, and waits. */
void end_export(export_job *own);

/* Whether it would replace a file. */
bool replaces_files(const export_settings *settings);

#endif
