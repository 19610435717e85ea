/* A burning gas on sparse tiles. */
#ifndef WK_FIRE_FIRE_H
#define WK_FIRE_FIRE_H

#include "cpu/fire_jobs.h"
#include "cpu/machine.h"

/* Enough to halve the widest fire down to one tile, and that tile twice more. */
#define WK_MOST_LEVELS 24

typedef struct wk_fire {
    const wick_scene *scene;
    wk_machine *machine;
    double voxel_size;

    /* All that outlives a step: the tiles with their notes, and the length of the step that left their pressure. */
    wk_grid grid;
    double last_dt;

    wk_step step;
    wk_grid levels[WK_MOST_LEVELS]; /* each half as fine as the one before, starting from `grid` */
    int level_count;
    wk_buffer emitters, poses, obstacles, sums, flood;

    /* Of the last call of wk_fire_advance */
    int substeps, iterations;
    double error_before; /* the norm of the error in the divergence before the last solve, in m/s */
    double divergence;   /* the share of it that was left */
} wk_fire;

/* `voxel_size` may differ from the scene's, for a quick coarse run. The fire must not move afterwards. */
wick_status wk_fire_start(wk_fire *fire, const wick_scene *scene, double voxel_size, wk_machine *machine,
                          wick_error *error);
void wk_fire_free(wk_fire *fire);

/* Simulates up to a frame from the one before it; up to frame 1, from the start of the warm-up. */
wick_status wk_fire_advance(wk_fire *fire, int frame, wick_error *error);

/* Says that the fire is too large for the memory, and how to shrink it. */
wick_status wk_fire_too_large(const wk_fire *fire, wick_error *error);

#endif
