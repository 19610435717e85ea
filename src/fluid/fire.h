/* A burning gas on sparse tiles. */
#ifndef WK_FLUID_FIRE_H
#define WK_FLUID_FIRE_H

#include "compute/machine.h"
#include "fluid/args.h"
#include "fluid/kernel_list.h"
#include "fluid/sources/feed.h"
#include "scene/scene.h"

/* Steps divide so many seconds, or with real fuels may be a multiple. */
#define WK_BEAT (1.0 / 24)
#define WK_NEAR_ENOUGH 0.05 /* the share by which a step may change to fit a frame */

/* The fire at the start of the step within which the last frame ended. See effect/fire_step.c. */
typedef struct wk_checkpoint {
    bool open;
    double time;
    double released; /* kJ since then */
    wk_buffer bytes;
    size_t length;    /* 0 until the bytes have been made */
    bool in_snapshot; /* as it is on a device, unless it was restored */
} wk_checkpoint;

/* A copy of all that outlives a step, which stays on a device. */
typedef struct wk_snapshot {
    wk_buffer packets, vents, stocked;
    int tile_count, vent_count;
    wk_tile_box tiles;
    double last_dt;
    float wind[3], oxygen;
    bool has_floor;
} wk_snapshot;

typedef struct wk_fire {
    const wk_instance *instance;
    wk_machine *machine;
    double voxel_size;
    struct wk_fire *flow;    /* with two resolutions, the coarse one; else NULL */
    struct wk_fire *coarser; /* the next of its resolutions, which it owns. With `upres`, that is the fire without it */
    wk_grid outline;         /* see refinement/whole.h */

    /* All that outlives a step: the tiles with their info, the length of the step that left their pressure, and the
     * solid fuel. */
    wk_grid grid; /* the host's; with a device, a copy of `far` that is made when it is asked for */
    wk_grid far;
    bool fetched, joined, too_wide; /* the first two: whether `grid` and `outline` are up to date */
    bool only_marks;                /* retiling adds no tiles for now */
    bool has_floor;                 /* the step knows of it only while the instance's origin lies on it */
    wk_tile_summary summary;
    double last_dt;
    wk_buffer vents;
    int vent_count;
    wk_buffer stocked; /* a bool for each source */

    wk_buffer wetness; /* the flow's: a float for each source, of the kg of water that have reached it */

    wk_checkpoint checkpoint;
    wk_snapshot snapshot;

    wk_step_tables tables;
    wk_step step;                   /* its grid is the one that the kernels use */
    wk_grid levels[WK_MOST_LEVELS]; /* each half as fine as the one before, starting from `grid` */
    int level_count;
    double reaction_seconds;     /* of the whole step of which this may be a part */
    double diffusion, viscosity; /* the scene's in this step, over the voxel's area */
    int directed_forces;         /* those that follow the step's own in `forces`, and need launches of their own */
    wk_buffer emitters, poses, obstacles, forces, requests, sums, progress, flood, tally, counters, packets;
    wk_buffer hashed_poses, hashed_obstacles, fuel_parts, moments, balances;

    /* Of the last call of wk_fire_advance. But for the solid fuel, they are the flow's. */
    int substeps, iterations;
    double released;     /* kJ */
    double solid_fuel;   /* what is left: cubic metres of the paper's fuels, or kg */
    double error_before; /* the norm of the error in the divergence before the last solve, in m/s */
    double divergence;   /* the share of it that was left */
} wk_fire;

/* The resolution that has the velocity, and all the gas. */
#define wk_flow_of(fire) ((fire)->flow != NULL ? (fire)->flow : (fire))

/* The finest that shapes the flow, and so sets the steps. */
#define wk_leader_of(fire) ((fire)->step.is_passive ? (fire)->coarser : (fire))

/* All of a step that prolongation reads. */
static inline wk_step wk_refinement_of(const wk_fire *fire, bool on_host)
{
    const wk_fire *flow = wk_flow_of(fire);
    return (wk_step){.other = on_host ? &flow->grid : flow->step.grid,
                     .tables = &fire->tables,
                     .refinement = fire->step.refinement,
                     .floor = fire->step.floor};
}

static inline bool wk_floor_is_near(const wk_fire *fire)
{
    return fire->has_floor && fire->instance->origin.v[2] == 0;
}

/* `voxel_size` may differ from the scene's, for a quick coarse run at one resolution. The fire must not move
 * afterwards. */
wick_status wk_fire_start(wk_fire *fire, const wk_instance *instance, double voxel_size, wk_machine *machine,
                          wick_error *error);
void wk_fire_free(wk_fire *fire);

/* Makes it as it was when it started, and keeps its memory. False for want of memory. */
bool wk_restart_fire(wk_fire *fire);

/* Brings `grid` and the vents up to date. */
wick_status wk_need_host_fire(wk_fire *fire, wick_error *error);

/* Both return false for want of memory. The first makes those the fire's after the host has changed them, and the
 * second starts the grids of a fire that is only to be drawn. */
bool wk_send_fire(wk_fire *fire);
bool wk_start_grids(wk_fire *fire, int first_channel, int end_channel);

/* tiling/transfer_device.c: of one resolution, and false for want of memory. The last makes `earlier` the fire as it
 * was, on the host and only to be read. The caller frees its grid. */
bool wk_take_snapshot(wk_fire *fire);
bool wk_restore_snapshot(wk_fire *fire);
bool wk_fetch_snapshot(const wk_fire *fire, wk_fire *earlier);

/* Moves the gas by whole tiles, after the instance's origin has moved the other way. */
wick_status wk_shift_fire(wk_fire *fire, wk_vector shift, wick_error *error);

/* Simulates in as many steps as it needs, with the feeds that `step` has. If that is one, it is the first part of a
 * step that lasts `rest` seconds more. It breaks off at `until`, in whichever step that falls. */
wick_status wk_fire_advance(wk_fire *fire, double from, double to, double rest, double until, wick_error *error);

/* sources/dousing.c: adds the water of some feeds on the host to the sources that they reach. */
void wk_wet_sources(wk_fire *fire, const wk_feed *feeds, int count, double time);

/* The share of a source that water has not put out. */
double wk_undoused_share(const wk_fire *fire, const wk_source *source);

/* synchronize.c: moves a fire toward another of the same scene, by these shares of the way. */
wick_status wk_nudge_fire(wk_fire *fire, wk_fire *target, double of_flow, double of_scalars, wick_error *error);

/* time_step.c: the length of step that the flow asks for; 0 if the scene gives its own, or has no buoyancy. */
double wk_natural_step(const wk_fire *fire, double time);

/* Whether there is gas, or a source that has yet to stop. */
bool wk_fire_lives(const wk_fire *fire, double time);

/* Widens a box, in the world, to hold the gas and the voxel around it, into which it is interpolated. */
void wk_include_gas(const wk_fire *fire, wk_box *box);

/* Says that the fire is too large for the memory, and how to shrink it. */
wick_status wk_fire_too_large(const wk_fire *fire, wick_error *error);

#endif
