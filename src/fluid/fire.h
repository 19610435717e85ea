/* A burning gas on sparse tiles. */
#ifndef WK_FLUID_FIRE_H
#define WK_FLUID_FIRE_H

#include "compute/machine.h"
#include "fluid/args.h"
#include "fluid/kernel_list.h"
#include "fluid/sources/feed.h"
#include "scene/scene.h"

typedef struct wk_fire {
    const wk_instance *instance;
    wk_machine *machine;
    double voxel_size;

    /* All that outlives a step: the tiles with their info, the length of the step that left their pressure, and the
     * solid fuel. */
    wk_grid grid; /* the host's; with a device, a copy of `far` that is made when it is asked for */
    wk_grid far;
    bool fetched, too_wide;
    bool has_floor; /* the step knows of it only while the instance's origin lies on it */
    wk_tile_summary summary;
    double last_dt;
    wk_buffer vents;
    int vent_count;
    wk_buffer stocked; /* a bool for each source */

    wk_step_tables tables;
    wk_step step;                   /* its grid is the one that the kernels use */
    wk_grid levels[WK_MOST_LEVELS]; /* each half as fine as the one before, starting from `grid` */
    int level_count;
    wk_buffer emitters, poses, obstacles, forces, requests, sums, progress, flood, tally, counters, packets;
    wk_buffer hashed_poses, hashed_obstacles;

    /* Of the last call of wk_fire_advance */
    int substeps, iterations;
    double solid_fuel;   /* what is left, in cubic metres of gas fuel */
    double error_before; /* the norm of the error in the divergence before the last solve, in m/s */
    double divergence;   /* the share of it that was left */
} wk_fire;

static inline bool wk_floor_is_near(const wk_fire *fire)
{
    return fire->has_floor && fire->instance->origin.v[2] == 0;
}

/* `voxel_size` may differ from the scene's, for a quick coarse run. The fire must not move afterwards. */
wick_status wk_fire_start(wk_fire *fire, const wk_instance *instance, double voxel_size, wk_machine *machine,
                          wick_error *error);
void wk_fire_free(wk_fire *fire);

/* Brings `grid` and the vents up to date. */
wick_status wk_need_host_fire(wk_fire *fire, wick_error *error);

/* Both return false for want of memory. The first makes those the fire's after the host has changed them, and the
 * second starts the grids of a fire that is only to be drawn. */
bool wk_send_fire(wk_fire *fire);
bool wk_start_grids(wk_fire *fire, int channels);

/* Moves the gas by whole tiles, after the instance's origin has moved the other way. */
wick_status wk_shift_fire(wk_fire *fire, wk_vector shift, wick_error *error);

/* Simulates a frame's worth of time, or less, in as many steps as it needs, with the feeds that `step` has. */
wick_status wk_fire_advance(wk_fire *fire, double from, double to, wick_error *error);

/* Whether there is gas, or a source that has yet to stop. */
bool wk_fire_lives(const wk_fire *fire, double time);

/* Widens a box, in the world, to hold the gas. */
void wk_include_gas(const wk_fire *fire, wk_box *box);

/* Says that the fire is too large for the memory, and how to shrink it. */
wick_status wk_fire_too_large(const wk_fire *fire, wick_error *error);

#endif
