/* The files that a run writes. */
#ifndef WICK_CLI_OUTPUTS_H
#define WICK_CLI_OUTPUTS_H

#include "player.h"

typedef enum output_kind { PNG_OUTPUT, EXR_OUTPUT, VDB_OUTPUT, PLY_OUTPUT, CSV_OUTPUT, VIDEO_OUTPUT } output_kind;
typedef enum content { PICTURE, VOLUME, PARTICLES } content;

typedef struct output {
    const char *pattern;
    output_kind kind;
    bool numbered;
    wick_video *video;
} output;

typedef struct outputs {
    const input *in;
    output *list;
    int count;
    char usual_name[NAME_MAX + 8];

    /* The frame that write_frame is to write, and how that went. */
    int frame;
    const wick_picture *picture;
    const wick_volume *volume;
    const wick_volume_metadata *metadata;
    const wick_particles *particles;
    wick_error error;
    int last_written;
    double seconds;
} outputs;

/* `to` starts zeroed. Checks every name before it touches a file. */
int open_outputs(const options *given, const input *in, outputs *to);

void path_of(const outputs *to, const output *file, int frame, char path[PATH_MAX]);
bool wants(const outputs *to, int frame, content what);

bool wants_any(const outputs *to, int frame);

/* Makes what they want of the player's frame, and leaves the writing to its chore. */
bool make_frame(player *play, outputs *to, int frame);

/* Takes the outputs, so that it can be a pool's chore. */
void write_frame(void *context);

/* Completes the films. */
void finish_outputs(outputs *to);

/* Removes the films that are not complete. */
void close_outputs(outputs *to);

#endif
