/* `wick view`: a scene's text with its unsaved edits, a preview that plays it, and a window on both. */
#ifndef WICK_CLI_VIEW_H
#define WICK_CLI_VIEW_H

#include "player.h"

/* draft.c. Those that return a bool leave the cause of a failure in `error`, and the last good scene as it was. */
typedef struct draft {
    char path[PATH_MAX]; /* where it is saved */
    bool is_preset;      /* and so not saved yet */
    struct stat seen;
    wick_loader loader;
    char *saved, *text; /* without and with the edits */
    strings edits;
    wick_scene *scene;
    bool file_is_bad;
    wick_error error;
} draft;

bool open_draft(draft *own, const options *given, const input *in);
bool has_changed_on_disk(const draft *own);
bool reload_draft(draft *own);
bool edit_draft(draft *own, const wick_key *key, const char *value);
bool undo_edit(draft *own);
bool save_draft(draft *own);
bool read_draft(const draft *own, const char *text, char *const *settings, wick_scene **scene, wick_error *error);
void close_draft(draft *own);

/* fields.c */
typedef enum sight { PICTURE, TEMPERATURE, VELOCITY, TILES, SIGHTS } sight;

typedef struct viewpoint {
    double position[3], look_at[3];
    double height; /* of the picture at `look_at`, in metres */
    bool orthographic;
} viewpoint;

typedef struct image {
    int width, height;
    uint8_t *pixels; /* RGBA */
} image;

void find_axes(const viewpoint *from, double right[3], double up[3], double forward[3]);
/* The volume's grids are `temperature` and `vel`. False if memory ran out. */
bool paint_field(const wick_volume *volume, sight kind, const viewpoint *from, const image *to, char *legend,
                 size_t room);

/* preview.c */
#define CHECKPOINTS 32

typedef struct preview {
    const draft *source;
    input in; /* its scene is the draft's, made coarse and seen from the viewpoint */
    player play;
    wick_state checkpoints[CHECKPOINTS];
    bool carried_on;     /* from before an edit, so that its frames are not the scene's own */
    uint64_t frame_work; /* a hash of the keys that a running effect cannot follow */

    sight kind;
    viewpoint from;
    bool located, steered;
    int width, height; /* of the room for the picture */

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

bool start_preview(preview *own, const options *given, const input *in, const draft *source);
/* After any change to the draft, the viewpoint, the sight or the room. */
void outdate_preview(preview *own);
void steer(preview *own, double turn, double tilt, double zoom, const double pan[2]);
/* Does a short piece of what is due. After a failure it stands still until it is outdated. */
bool work_on_preview(preview *own, bool *drawn);
int frame_of(const preview *own);
void stop_preview(preview *own);

#endif
