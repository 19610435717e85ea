/* The quantities of one run, and the statistics of its fire and its particles from which they come. */
#ifndef WK_TOOLS_MEASURE_H
#define WK_TOOLS_MEASURE_H

#include "tools/playback.h"

enum {
    HEIGHT,
    BASE,
    WIDTH,
    PUFFING,
    PEAK_TEMPERATURE,
    BURN_RATE,
    FUEL_BURNT,
    BURN_TIME,
    HEAT_RELEASE,
    FLAME_HEIGHT,
    FIRE_QUANTITIES
};
enum { COUNT, RISE, DRIFT, DRIFT_Y, SPREAD, DURATION, SYSTEM_QUANTITIES };

typedef struct wk_quantity {
    wick_quantity facts;
    int kind;
    double *series; /* by sample */
} wk_quantity;

typedef struct wk_measurement {
    wick_measurement facts; /* first, since the caller's pointer is to this */
    wick_scene *scene;
    bool has_fire;
    double sample_seconds; /* from one measured frame to the next */
    wk_quantity *quantities;
} wk_measurement;

/* Reads the scene with more settings, which it frees, and lists the quantities. `own` starts zeroed, and is to be freed
 * even after a failure. */
wick_status wk_plan_measurement(wk_measurement *own, const wk_playback *play, wk_settings *more, wick_error *error);
/* With `oversample`, a scene of few particles and no fire is played again with many, for their rise, drift and spread.
 */
wick_status wk_run_measurement(wk_measurement *own, const wk_playback *play, bool oversample, wick_error *error);
void wk_free_measurement(wk_measurement *own);

/* The most flame in each slice of voxels across one axis, and all of it. */
typedef struct wk_profile {
    int first, count;
    float *maxima, *sums; /* in one block */
} wk_profile;

/* Sums over the frames, for one height. */
typedef struct wk_layer_sums {
    double flame, excess, speed;
} wk_layer_sums;

/* centerline.c. It starts zeroed. Its functions give false if memory ran out. */
typedef struct wk_height_profile {
    wk_layer_sums *layers;
    int first, count, frames;
    double moments[3]; /* of all the flame so far: times x and y in voxels, and its sum */
    double voxel_size, air_temperature;
} wk_height_profile;

bool wk_sample_heights(wk_height_profile *profile, const wick_volume *volume);
bool wk_summarize_heights(const wk_height_profile *profile, wk_measurement *to);

/* Both kinds of statistics start zeroed. Functions that return a bool give false if memory ran out. */
typedef struct wk_fire_statistics {
    int frames;
    wk_profile (*profiles)[3]; /* by frame and axis */
    double voxel_size, peak;
} wk_fire_statistics;

bool wk_sample_fire(wk_fire_statistics *own, const wick_volume *volume, int frame, const wk_measurement *to);
bool wk_summarize_fire(const wk_fire_statistics *own, const wk_measurement *to);
void wk_free_fire_statistics(wk_fire_statistics *own);

typedef struct wk_system_statistics {
    struct track *tracks; /* by id, from the first birth after the warm-up */
    uint64_t first_id;
    size_t count, capacity;
    int64_t most_alive;
    double first_seen, last_seen;
    bool seen;
} wk_system_statistics;

bool wk_track_event(wk_system_statistics *own, const wick_event *event, bool counted);
void wk_sample_system(wk_system_statistics *own, const wick_system *system, double time, int frame, wk_quantity *to);
void wk_summarize_system(wk_system_statistics *own, const wick_system *at_the_end, wk_quantity *to);

#endif
