/* An effect that can be taken to any later frame, through the cache if there is one. */
#ifndef WICK_CLI_PLAYER_H
#define WICK_CLI_PLAYER_H

#include "cli.h"
#include "progress.h"

typedef struct player {
    const input *in;
    wick_playback playback; /* for a tool that makes its own effects; its context is the player */
    wick_pool *pool;
    wick_device *device; /* or NULL */
    wick_effect *effect;
    const char *cache_folder; /* or NULL */
    wick_cache *cache;
    progress bar;
    listener watcher;
    bool quiet;
    bool display_only;          /* may be set before the start, as may the next three */
    bool opens_cache_later;     /* for another scene */
    bool ignores_cache_failure; /* after a failure to write that, which stays in `write_error` */
    bool only_replays;          /* what the cache holds */
    wick_error error;

    wick_state unwritten; /* the frame that the next background write puts in the cache */

    /* What the current one writes, and how that went. */
    wick_state writing;
    void (*write_outputs)(void *outputs);
    void *outputs;
    wick_error write_error;
    double cache_seconds;
} player;

/* Ctrl-C and its like then only set this, and end the effect's step. */
void catch_signals(void);
bool is_interrupted(void);

/* `own` starts zeroed, and is to be stopped even after a failure. Those that return false leave the cause in `error`.
 */
bool open_player(player *own, const options *given, const input *in, int frames); /* with no effect */
bool open_cache(player *own, const wick_scene *scene);
bool start_player(player *own, const options *given, const input *in, int frames);
bool make_effect(player *own, const input *in, wick_effect **effect);
bool seek_frame(player *own, int frame);

/* Waits for the background write, and starts one that writes any new frame to the cache and then calls `more`, unless
 * that is NULL. */
bool write_in_background(player *own, void (*more)(void *context), void *context);
bool finish_writing(player *own);
int report_run_error(const wick_error *error);
/* The exit status for a cache that it has outlasted, if any. */
int report_cache_failure(const player *own);
void stop_player(player *own);

#endif
