/* What the fire's passes are given. Each pass works on the tile that is `item` in the grid's order. */
#ifndef WK_CPU_FIRE_JOBS_H
#define WK_CPU_FIRE_JOBS_H

#include "grid/gas.h"
#include "kernels/burn.h"
#include "kernels/noise.h"
#include "shape/force.h"
#include "shape/pose.h"

/* A source during one step. */
typedef struct wk_emitter {
    const wk_shape *poses; /* along the path that it sweeps */
    int pose_count;
    float fuel[WK_MOST_FUELS];
    float soot, heat;
    bool blows;
    float velocity[3]; /* relative to the wind */
    float noise_depth;
    wk_noise noise; /* about the centre of the last pose */
} wk_emitter;

typedef struct wk_gas_force {
    wk_placed_force placed;
    float strength;    /* or a vortex's magnitude */
    float velocity[3]; /* of a flow */
    float share;       /* of the way to a vortex's or flow's velocity that the gas goes in the step */
} wk_gas_force;

typedef struct wk_step {
    const wk_grid *grid;
    wk_layout layout;
    float dt, voxel_size;
    int32_t low[3], high[3]; /* the bounds in voxels, without the high end */
    bool floor, cubic;
    float floor_cells[WK_VOXELS]; /* what WK_CELL reads as below the floor */

    const wk_emitter *emitters;
    const wk_obstacle *obstacles; /* their motion is relative to the wind */
    const wk_gas_force *forces;
    int emitter_count, obstacle_count, force_count;

    wk_fuel_law fuels[WK_MOST_FUELS];
    float oxygen, air_k, range_k, cooling, cutoff;
    float gas_kept, soot_kept; /* the share that fading leaves after the step */
    float lightness, buoyancy, vorticity, turbulence, expansion;
    wk_noise turbulence_noise;
    float wind[3];

    float pressure_kept; /* scales the last step's pressure into this step's first guess */
    bool cold_start;     /* the first guess is 0 instead */
    double *sums;        /* two for each tile, from the passes that sum */
} wk_step;

/* One explicit step of diffusion, from a run of channels into another. */
typedef struct wk_spread {
    const wk_step *step;
    int from, to, count;
    float ratio;  /* diffusivity * dt / voxel_size^2 */
    bool no_slip; /* solids take part, with the value that they hold */
} wk_spread;

/* Two Jacobi sweeps with these dampings are the Chebyshev polynomial that best removes what a coarser level cannot
 * see: the eigenvalues from 1/3 to 2. */
#define WK_OUTER_DAMPING 0.5695f
#define WK_INNER_DAMPING 1.7319f

typedef struct wk_sweep {
    const wk_grid *level;
    const wk_grid *other; /* the next coarser level, or for `coarsen` the next finer */
    int from, to;         /* channels */
    float factor;         /* a damping, or the step or the memory of conjugate gradients */
    double *sums;         /* two for each tile, or NULL */
} wk_sweep;

#endif
