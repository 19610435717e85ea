/* A burning gas on sparse tiles. */
#ifndef WK_FIRE_FIRE_H
#define WK_FIRE_FIRE_H

#include "cpu/fire_jobs.h"
#include "cpu/machine.h"
#include "shape/feed.h"

/* Enough to halve the widest fire down to one tile, and that tile twice more. */
#define WK_MOST_LEVELS 24

/* One fuel, solid, that leaves through one voxel. */
typedef struct wk_vent {
    float place[3];    /* in its source's space, before `scale` */
    float worth, left; /* the voxels that it stands for, and the amount in all of them */
    uint8_t source, fuel;
    bool glows; /* whether it was hot enough in the last step */
} wk_vent;

typedef struct wk_fire {
    const wk_take *take;
    wk_machine *machine;
    double voxel_size;

    /* All that outlives a step: the tiles with their notes, the length of the step that left their pressure, and the
     * solid fuel. */
    wk_grid grid;
    double last_dt;
    wk_buffer vents;
    int vent_count;
    bool stocked[WK_MOST_THINGS]; /* for each source */

    wk_step step;
    wk_grid levels[WK_MOST_LEVELS]; /* each half as fine as the one before, starting from `grid` */
    int level_count;
    wk_buffer emitters, poses, obstacles, forces, sums, flood;

    /* For the next call of wk_fire_advance */
    const wk_feed *feeds;
    int64_t feed_count;

    /* Of the last call of wk_fire_advance */
    int substeps, iterations;
    double solid_fuel;   /* what is left, in cubic metres of gas fuel */
    double error_before; /* the norm of the error in the divergence before the last solve, in m/s */
    double divergence;   /* the share of it that was left */
} wk_fire;

/* `voxel_size` may differ from the scene's, for a quick coarse run. The fire must not move afterwards. */
wick_status wk_fire_start(wk_fire *fire, const wk_take *take, double voxel_size, wk_machine *machine,
                          wick_error *error);
void wk_fire_free(wk_fire *fire);

/* Simulates a frame's worth of time, or less, in as many steps as it needs. */
wick_status wk_fire_advance(wk_fire *fire, double from, double to, wick_error *error);

/* Whether there is gas, or a source that has yet to stop. */
bool wk_fire_lives(const wk_fire *fire, double time);

/* Widens the box to hold the gas. */
void wk_include_gas(const wk_fire *fire, wk_box *box);

/* Says that the fire is too large for the memory, and how to shrink it. */
wick_status wk_fire_too_large(const wk_fire *fire, wick_error *error);

#endif
