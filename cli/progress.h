/* A bar with the time left, drawn only on a terminal. */
#ifndef WICK_CLI_PROGRESS_H
#define WICK_CLI_PROGRESS_H

#include <stdbool.h>

typedef struct progress {
    bool shown;
    int frames, done;
    double frame_began, seconds_per_frame, drawn;
} progress;

progress start_progress(int frames, bool quiet);
void draw_progress(progress *bar);
void note_frames_done(progress *bar, int done);
void clear_progress(const progress *bar);

#endif
