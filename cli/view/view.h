/* `wick view`: a scene's text with its unsaved edits, a preview that plays it, and a window on both. */
#ifndef WICK_CLI_VIEW_H
#define WICK_CLI_VIEW_H

#include "player.h"

/* document.c. Those that return a bool leave the cause of a failure in `error`, and the last good scene as it was. */
typedef struct document {
    char path[PATH_MAX]; /* where it is saved */
    bool is_preset;      /* and so not saved yet */
    uint64_t stamp;      /* of the file as it was last read or written */
    wick_loader loader;
    char *saved, *text; /* without and with the edits */
    strings edits;
    wick_scene *scene;
    bool file_is_bad;
    wick_error error;
} document;

bool open_document(document *own, const options *given, const input *in);
bool has_changed_on_disk(const document *own);
bool reload_document(document *own);
bool edit_document(document *own, const wick_key *key, const char *value);
bool undo_edit(document *own);
bool save_document(document *own);
bool read_document(const document *own, const char *text, char *const *settings, wick_scene **scene, wick_error *error);
void close_document(document *own);

/* fields.c */
typedef enum view_mode { PICTURE, TEMPERATURE, VELOCITY, TILES, VIEW_MODES } view_mode;

typedef struct viewpoint {
    double position[3], look_at[3];
    double height; /* of the picture at `look_at`, in metres */
    bool orthographic;
} viewpoint;

typedef struct image {
    int width, height;
    uint8_t *pixels; /* RGBA */
} image;

/* Right, up and forward. Returns the distance to `look_at`. */
double find_axes(const viewpoint *from, double axes[3][3]);
/* The volume's grids are `temperature` and `vel`. False if memory ran out. */
bool draw_field_view(const wick_volume *volume, view_mode kind, const viewpoint *from, const image *to, char *legend,
                     size_t room);

/* preview.c */
#define CHECKPOINTS 32

typedef struct preview {
    const document *source;
    input in; /* its scene is the document's, made coarse and seen from the viewpoint */
    player play;
    wick_state checkpoints[CHECKPOINTS];
    bool edited_midway;      /* from before an edit, so that its frames are not the scene's own */
    uint64_t structure_hash; /* a hash of the keys that a running effect cannot follow */

    view_mode kind;
    viewpoint from;
    bool has_camera, camera_moved;
    int width, height; /* of the viewport */

    bool playing, exact; /* the second asks for the scene's own voxels */
    double coarseness;
    int level;
    bool refined; /* whether the effect is set for the finest picture */
    bool outdated, undrawn;
    int wanted_frame;
    double step_seconds, picture_seconds, due, last_change;
    int steps_timed, pictures_timed;

    image shown;
    char legend[128];
} preview;

bool start_preview(preview *own, const options *given, const input *in, const document *source);
/* After any change to the document, the viewpoint, the mode or the viewport. */
void invalidate_preview(preview *own);
void orbit(preview *own, double turn, double tilt, double zoom, const double pan[2]);
/* Does a short piece of what is due. After a failure it stands still until it is outdated. */
bool work_on_preview(preview *own, bool *drawn);
int frame_of(const preview *own);
void stop_preview(preview *own);

#endif
