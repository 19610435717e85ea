/* An effect that can be taken to any frame, through the frames that it keeps in memory. */
#ifndef WICK_EDITOR_REPLAY_H
#define WICK_EDITOR_REPLAY_H

#include "player.h"

#define MOST_CHECKPOINTS 1024

typedef struct replay {
    input in; /* its `last` is the scene's last frame */
    char path[PATH_MAX];
    player play; /* has the cause of a failure */
    wick_state checkpoints[MOST_CHECKPOINTS];
    int stride; /* frames to a checkpoint; it doubles whenever they outgrow their memory */
    size_t bytes;
    uint64_t structure; /* a hash of the keys that a running effect cannot follow */
    bool edited_midway; /* the effect comes from before an edit, so that its frames are not the scene's own */
    double step_seconds;
    int steps_timed;
} replay;

/* `own` starts zeroed, and is to be stopped even after a failure. */
bool start_replay(replay *own, const options *given, const input *machine);
void stop_replay(replay *own);

bool read_with_settings(replay *own, const char *path, const char *text, const strings *settings, wick_scene **scene);

typedef enum takeover { SAME_SIMULATION, GOES_ON, STARTS_AGAIN } takeover;
/* Takes the scene over. A new look keeps the frames. A change that could have been keyed `may_go_on` from the present
 * one. */
takeover play_scene(replay *own, wick_scene *scene, bool may_go_on);

int frame_of(const replay *own);
/* How many frames it would have to simulate. */
int distance_to(const replay *own, int frame);
/* Restores a frame, or simulates one. */
bool step_toward(replay *own, int frame);
/* The last frame up to which all are kept, or lie between those that are. */
int kept_until(const replay *own);

/* A clock that stands while a device's programs compile. */
double working_seconds(const replay *own);
void note_time(double *mean, int *samples, double seconds);

#endif
