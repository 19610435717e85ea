/* What the fire's kernels are given. Each kernel works on the tile that is `item` in the grid's order. */
#ifndef WK_FLUID_ARGS_H
#define WK_FLUID_ARGS_H

#include "fluid/combustion/reaction.h"
#include "fluid/sources/feed.h"
#include "fluid/sources/spatial_hash.h"
#include "geometry/forces/placement.h"
#include "geometry/noise.h"
#include "geometry/pose.h"
#include "grid/channels.h"

/* Enough to halve the widest fire down to one tile, and that tile twice more. */
#define WK_MOST_LEVELS 24

#define WK_MOST_POSES 32768 /* of one source in a step */

/* A source during one step. */
typedef GLOBAL struct wk_emitter {
    const wk_shape *poses; /* along the path that it sweeps */
    int pose_count;
    float fuel[WK_MOST_FUELS];
    float soot, heat;
    bool blows;
    float velocity[3]; /* relative to the wind */
    float noise_depth;
    struct wk_noise noise; /* about the centre of the last pose */
} wk_emitter;

typedef GLOBAL struct wk_gas_force {
    struct wk_placed_force placed;
    float strength;    /* or a vortex's magnitude */
    float velocity[3]; /* of a flow */
    float share;       /* of the way to a vortex's or flow's velocity that the gas goes in the step */
} wk_gas_force;

/* The tiles that one pose of a source needs: those of a box that lie within `reach` voxels of it. */
typedef GLOBAL struct wk_tile_request {
    const wk_shape *shape; /* NULL for all of them */
    wk_tile_box tiles;
    double reach;
} wk_tile_request;

typedef GLOBAL struct wk_tile_summary {
    wk_tile_box tiles;
    wk_gas_extent gas;
    bool occupied; /* whether there is any */
} wk_tile_summary;

typedef GLOBAL struct wk_step {
    const wk_grid *grid;
    struct wk_layout layout;
    double time, per_voxel;
    double margin; /* voxels of air around the gas */
    float dt, voxel_size;
    int32_t low[3], high[3]; /* the bounds in voxels, without the high end */
    bool floor, cubic, has_vents;
    float floor_cells[WK_VOXELS]; /* what WK_CELL reads as below the floor */

    const wk_emitter *emitters;
    const wk_obstacle *obstacles; /* their motion is relative to the wind */
    const wk_gas_force *forces;
    const wk_feed *feeds;
    int emitter_count, obstacle_count, force_count, feed_count;
    wk_spatial_hash poses_by_place; /* numbered by their emitter's index times WK_MOST_POSES, plus their own */
    wk_spatial_hash obstacles_by_place;

    struct wk_fuel_law fuels[WK_MOST_FUELS];
    float oxygen, air_k, range_k, cooling, cutoff;
    float gas_kept, soot_kept; /* the share that fading leaves after the step */
    float lightness, buoyancy, vorticity, turbulence, expansion;
    struct wk_noise turbulence_noise;
    float wind[3];

    float pressure_kept; /* scales the last step's pressure into this step's first guess */
    GLOBAL double *sums; /* two for each tile, from the kernels that sum */
    wk_tile_summary *summary;
} wk_step;

/* One explicit step of diffusion, from a run of channels into another. */
typedef GLOBAL struct wk_diffusion_args {
    const wk_step *step;
    int from, to, count;
    float ratio;  /* diffusivity * dt / voxel_size^2 */
    bool no_slip; /* solids take part, with the value that they hold */
} wk_diffusion_args;

/* Two Jacobi sweeps with these dampings are the Chebyshev polynomial that best removes what a coarser level cannot
 * see: the eigenvalues from 1/3 to 2. */
#define WK_OUTER_DAMPING 0.5695f
#define WK_INNER_DAMPING 1.7319f

/* The sums of conjugate gradients. The first two are of squares: of the right-hand side, and of the residual. */
typedef GLOBAL struct wk_cg_sums {
    double before, left;
    double alignment, last_alignment, curvature;
    bool has_solids;
} wk_cg_sums;

/* What `total` adds up. */
enum { WK_OF_ASSEMBLY, WK_OF_ALIGNMENT, WK_OF_CURVATURE, WK_OF_RESIDUAL };

/* False at the start, and when only rounding is left. */
static inline bool wk_can_descend(const wk_cg_sums *progress)
{
    return progress->alignment > 0 && progress->curvature > 0;
}

/* How much of the last direction of search the next one keeps. */
static inline float wk_search_memory(const wk_cg_sums *progress)
{
    return progress->last_alignment > 0 ? (float)(progress->alignment / progress->last_alignment) : 0;
}

typedef GLOBAL struct wk_multigrid_args {
    const wk_grid *level;
    const wk_grid *other; /* the next coarser level, or for `coarsen` the next finer */
    int depth;            /* for `solve_coarsest`: how many levels there are from `level` on */
    int from, to;         /* channels */
    float damping;
    GLOBAL double *sums; /* two for each tile, or NULL */
    wk_cg_sums *progress;
} wk_multigrid_args;

typedef GLOBAL struct wk_flood_fill_args {
    const wk_grid *grid;
    GLOBAL int32_t *lists; /* room for three of all the tiles */
    int parity;            /* of the tiles that `flood_tiles` works on, like a chessboard's colour */
} wk_flood_fill_args;

/* One fuel, solid, that leaves through one voxel. */
typedef GLOBAL struct wk_vent {
    float place[3];    /* in its source's space, before `scale` */
    float worth, left; /* the voxels that it stands for, and the amount in all of them */
    uint16_t source;
    uint8_t fuel;
    bool glows; /* whether it was hot enough in the last step */
} wk_vent;

typedef struct wk_pyrolysis_law {
    float pyrolysis, ember; /* above the air's temperature */
    float released;         /* by a voxel's worth in this step */
} wk_pyrolysis_law;

/* The vents of one source. */
typedef GLOBAL struct wk_pyrolysis_args {
    const wk_step *step;
    wk_vent *vents;
    int count;
    int items; /* a power of two */
    wk_pyrolysis_law laws[WK_MOST_FUELS];
    struct wk_shape shape;
    float noise_depth;
    struct wk_noise noise;
    GLOBAL double *left;
} wk_pyrolysis_args;

#endif
