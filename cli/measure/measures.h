/* What an effect measures: the survey of one run, and the two instruments that it uses. */
#ifndef WICK_CLI_MEASURES_H
#define WICK_CLI_MEASURES_H

#include "player.h"

typedef struct quantity {
    const char *name, *unit;
    bool over_time; /* whether it has a value at each frame */
} quantity;

enum { HEIGHT, BASE, WIDTH, PUFFING, PEAK_TEMPERATURE, BURN_RATE, FUEL_BURNT, BURN_TIME, FIRE_MEASURES };
enum { COUNT, RISE, DRIFT, DRIFT_Y, SPREAD, DURATION, SYSTEM_MEASURES };

/* Its values are NAN where there is nothing to measure. */
typedef struct measure {
    char path[WICK_LONGEST_PATH];
    const char *system; /* NULL for the fire's */
    int kind;
    const quantity *of;
    double value;
    double *series; /* by frame */
} measure;

/* The fire's measures, if there is one, and then each system's. */
typedef struct survey {
    input in;
    bool has_fire;
    int frames;
    double frame_seconds; /* simulated */
    int count;
    measure *measures;
    double *series;
} survey;

/* Reads the scene and lists its measures. `own` starts zeroed, and is to be freed even after a failure. */
int plan_survey(const options *given, const char *const *settings, survey *own);
/* Plays it on a player's pool and device. With `crowded`, a scene of few particles and no fire is played again with
 * many, for their rise, drift and spread. */
int take_survey(const options *given, const char *const *settings, bool crowded, player *play, survey *own);
double time_of(const survey *own, int frame);
void free_survey(survey *own);

/* plot.c: a survey's series, as SVG. */
void print_plot(const void *context, FILE *file);

/* The most flame in each layer of voxels across one axis. */
typedef struct profile {
    int first, count;
    float *most;
} profile;

/* fire_gauge.c and particle_gauge.c. Those that return a bool give false if memory ran out. */
typedef struct fire_gauge {
    int frames;
    profile (*profiles)[3]; /* by frame and axis */
    double voxel_size, peak;
} fire_gauge;

bool gauge_fire(fire_gauge *own, const wick_volume *volume, int frame, const survey *to);
bool conclude_fire(const fire_gauge *own, const survey *to);
void free_fire_gauge(fire_gauge *own);

typedef struct particle_gauge {
    struct journey *journeys; /* by id, from the first birth after the warm-up */
    uint64_t first_id;
    size_t count, room;
    int64_t most_alive;
    double first_seen, last_seen;
    bool seen;
} particle_gauge;

bool gauge_event(particle_gauge *own, const wick_event *event, bool counted);
void gauge_system(particle_gauge *own, const wick_system *system, double time, int frame, measure *to);
void conclude_system(particle_gauge *own, const wick_system *at_the_end, measure *to);

#endif
