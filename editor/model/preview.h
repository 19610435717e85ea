/* Plays a document on two threads. The draft keeps to real time, with voxels and pixels as coarse as that takes. The
 * other has the lowest priority, and refines a paused frame: first its pixels, and then its voxels. */
#ifndef WICK_EDITOR_PREVIEW_H
#define WICK_EDITOR_PREVIEW_H

#include "model/document.h"
#include "model/slices.h"

typedef struct view_settings {
    view_mode mode;
    slice plane;
    viewpoint from;
    bool has_viewpoint; /* in place of the scene's camera */
    bool exact;         /* the draft has the scene's own voxels */
    int width, height;  /* that the picture may fill */
} view_settings;

typedef enum fineness { DRAFT, SHARP, FINAL } fineness;

typedef struct picture_facts {
    int frame;
    wick_shot shot;
    int version;
    fineness stage;
    view_mode mode;
    double voxel_size; /* 0 with no fire */
    double range[2];   /* of a slice's colours */
    int64_t particles;
} picture_facts;

typedef struct preview_state {
    bool playing;
    int frame;          /* that is wanted */
    int kept_until;     /* frames up to this one need no simulating */
    bool busy;          /* with a draft */
    int refined_frames; /* how far the scene's own voxels have got, or -1 */
    wick_error problem; /* is given once */
} preview_state;

typedef struct preview preview;

/* NULL after a failure. */
preview *start_preview(const options *given, const input *machine, wick_error *error);
void stop_preview(preview *own);

/* After any change to either. `anew` says that it is another document. Gives the version that its pictures will have.
 */
int show_scene(preview *own, const document *source, const view_settings *view, bool anew);
void set_playhead(preview *own, int frame, bool playing);
preview_state state_of(preview *own);
/* False if there is no new one. The pixels are then the caller's. */
bool take_picture(preview *own, image *picture, picture_facts *facts);

#endif
