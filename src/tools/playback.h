/* What the tools share: variants of one scene, and effects that play them. */
#ifndef WK_TOOLS_PLAYBACK_H
#define WK_TOOLS_PLAYBACK_H

#include "base/abi.h"
#include "base/error.h"
#include "wick/tools.h"
#include "wick/wick.h"

typedef struct wk_playback {
    wick_scene_text text;
    wick_playback options;
} wk_playback;

/* Copies a caller's options, as WK_READ_SIZED does. NULL gives zeros. */
#define WK_COPY_OPTIONS(type, last, to, from, error) \
    (*(to) = (type){.size = sizeof(type)}, (from) == NULL || WK_READ_SIZED(to, from, last) \
                                               ? WICK_OK \
                                               : WK_FAIL(error, WICK_BAD_INPUT, #type " needs its size"))

wick_status wk_start_playback(wk_playback *play, const wick_scene_text *text, const wick_playback *options,
                              wick_error *error);

/* Starts zeroed. */
typedef struct wk_settings {
    const char **list;
    int count;
    bool failed; /* for want of memory */
} wk_settings;

/* Whatever the host's locale, 2.5 is written so. */
WK_PRINTF(2) void wk_add_setting(wk_settings *settings, const char *format, ...);
void wk_free_settings(wk_settings *settings);

/* The scene with more settings, which this frees. */
wick_status wk_read_variant(const wk_playback *play, wk_settings *more, wick_scene **scene, wick_error *error);

typedef struct wk_frame_range {
    int first, step, count;
} wk_frame_range;

/* The playback's frames, or else all of the scene's. */
wick_status wk_pick_frames(const wk_playback *play, const wick_scene *scene, wk_frame_range *range, wick_error *error);

wick_status wk_create_effect(const wk_playback *play, const wick_scene *scene, bool events, wick_effect **effect,
                             wick_error *error);

/* Tells the caller, who may interrupt. */
wick_status wk_report_frame(const wk_playback *play, int frame, int last, wick_error *error);

/* A key's first number, or NAN if there is no such key. */
double wk_key_number(const wick_scene *scene, const char *path);

/* To that many significant decimal digits. */
double wk_round_to_digits(double value, int digits);

#endif
