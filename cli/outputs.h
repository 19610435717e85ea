/* The files that a run writes. */
#ifndef WICK_CLI_OUTPUTS_H
#define WICK_CLI_OUTPUTS_H

#include "overwrites.h"
#include "player.h"

/* What of a frame a format holds, in the order of their making. The first brings the second with it. */
enum { DEEP_PICTURE = 1, PICTURE = 2, VOLUME = 4, PARTICLES = 8, SHOT = 16, EVERY_SHOT = 32 };

struct outputs;
struct output;

typedef struct output_format {
    const char *extension;
    unsigned needs;
    wick_status (*write)(const struct outputs *to, const struct output *file, const char *path, wick_error *error);
    bool needs_linear; /* colours, and not only the display's */
} output_format;

typedef struct output {
    const char *pattern;
    const output_format *format;
    bool numbered;
    wick_video *video;
    const char *volume_files, *point_files; /* of a stage: the patterns of the outputs before it, or NULL */

    wick_error error; /* its first failure */
    bool reported;    /* of that */
    bool stopped;
    int failures, consecutive_failures;
    int last_good_frame; /* the last frame before its first failure */
} output;

typedef struct outputs {
    const input *in;
    output *list;
    int count;
    char default_name[NAME_MAX + 8];
    strings side_patterns; /* of the stages */

    bool all_stopped; /* as of the last make_frame */

    /* The frame that write_frame is to write. */
    int frame;
    const wick_picture *picture;
    const wick_volume *volume;
    const wick_volume_metadata *metadata;
    const wick_particles *particles;
    const wick_deep_picture *deep;
    wick_shot shot, *shots; /* the second for each frame that is picked */
    double seconds;
} outputs;

/* formats.c. NULL if the name has no known extension. */
extern const output_format video_format;
const output_format *format_of(const char *pattern, bool numbered);

/* The number in the name of a frame's file. */
int number_of(const outputs *to, int frame);

/* As in ".png, .exr or .vdb", and then `after`. The text lasts until the next call. */
const char *list_extensions(const char *separator, const char *after);
/* `to` starts zeroed. Checks the names, and touches no file. */
int plan_outputs(const options *given, const input *in, outputs *to);
void note_outputs(file_uses *uses, const outputs *to);

/* Something in the way of one frame is no reason to give up a sequence. */
bool is_writable(const outputs *to, const output *file, wick_error *error);

/* One that cannot be written is stopped, here and later, and the others go on. This fails only for want of ffmpeg. */
int open_outputs(outputs *to);

/* Prints the failures that are new, and returns the exit status for all so far. */
int report_failures(outputs *to, const progress *bar);
void forget_failures(outputs *to);

/* Warns of a sequence's files that are there, but not among this run's frames. */
void warn_of_stale_frames(const outputs *to, const output *file);

void path_of(const outputs *to, const output *file, int frame, char path[PATH_MAX]);
bool takes_frame(const outputs *to, const output *file, int frame);
bool wants_any(const outputs *to, int frame);

/* Makes what they want of the player's frame, and writes it in the background. */
bool make_frame(player *play, outputs *to, int frame);

/* Completes the videos. */
void finish_outputs(outputs *to);

/* Removes the videos that are not complete. */
void close_outputs(outputs *to);

/* stats.c. `frames` holds the effect's after each, from frame 1. Returns the exit status. */
int write_stats(const char *path, const player *play, const wick_stats *frames, double write_seconds, double seconds);

#endif
