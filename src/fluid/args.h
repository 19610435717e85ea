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
WK_RECORD(wk_emitter,
    RECORDS(wk_shape, poses, pose_count), /* along the path that it sweeps */
    PLAIN(int pose_count;
          float fuel[WK_MOST_FUELS];
          float soot, heat;
          bool blows;
          float velocity[3]; /* relative to the wind */
          float noise_depth;
          struct wk_noise noise; /* about the centre of the last pose */));

WK_RECORD(wk_gas_force,
    EMBEDDED(wk_placed_force, placed),
    PLAIN(float strength;    /* or a vortex's magnitude */
          float velocity[3]; /* of a flow */
          float share;       /* of the way to a vortex's or flow's velocity that the gas goes in the step */));

/* The tiles that one pose of a source needs: those of a box that lie within `reach` voxels of it. */
WK_RECORD(wk_tile_request,
    RECORD(wk_shape, shape), /* NULL for all of them */
    PLAIN(wk_tile_box tiles;
          double reach;));

typedef GLOBAL struct wk_tile_summary {
    wk_tile_box tiles;
    wk_gas_extent gas;
    bool occupied; /* whether there is any */
} wk_tile_summary;

/* The part of a step that kernels read from global memory. */
WK_RECORD(wk_step_tables,
    PLAIN(float floor_cells[WK_VOXELS]; /* what WK_CELL reads as below the floor */
          struct wk_noise turbulence;));

WK_ARGUMENTS(wk_step,
    RECORD(wk_grid, grid),
    RECORD(wk_step_tables, tables),
    RECORDS(wk_emitter, emitters, emitter_count),
    RECORDS(wk_obstacle, obstacles, obstacle_count), /* their motion is relative to the wind */
    RECORDS(wk_gas_force, forces, force_count),
    /* A pose's number is its emitter's index times WK_MOST_POSES, plus its own. */
    EMBEDDED(wk_spatial_hash, poses_by_place, obstacles_by_place),
    BUFFER(const wk_feed *, feeds),
    BUFFER(GLOBAL double *, sums), /* two for each tile, from the kernels that sum */
    BUFFER(wk_tile_summary *, summary),
    PLAIN(int emitter_count, obstacle_count, force_count, feed_count;
          struct wk_layout layout;
          double time, per_voxel;
          double margin; /* voxels of air around the gas */
          float dt, voxel_size;
          int32_t low[3], high[3]; /* the bounds in voxels, without the high end */
          bool floor, cubic, has_vents;

          struct wk_fuel_law fuels[WK_MOST_FUELS];
          float oxygen, air_k, range_k, cooling, cutoff;
          float gas_kept, soot_kept; /* the share that fading leaves after the step */
          float lightness, buoyancy, vorticity, turbulence, expansion;
          float wind[3];
          float pressure_kept; /* scales the last step's pressure into this step's first guess */));

/* One explicit step of diffusion, from a run of channels into another. */
WK_ARGUMENTS(wk_diffusion_args,
    RECORD(wk_step, step),
    PLAIN(int from, to, count;
          float ratio;  /* diffusivity * dt / voxel_size^2 */
          bool no_slip; /* solids take part, with the value that they hold */));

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

WK_ARGUMENTS(wk_multigrid_args,
    RECORD(wk_grid, level),
    RECORD(wk_grid, other),           /* the next coarser level, or for `coarsen` the next finer */
    RECORDS(wk_grid, coarsest, depth), /* for `solve_coarsest` */
    BUFFER(GLOBAL double *, sums),    /* two for each tile, or NULL */
    BUFFER(wk_cg_sums *, progress),
    PLAIN(int depth;
          int from, to; /* channels */
          float damping;));

WK_ARGUMENTS(wk_flood_fill_args,
    RECORD(wk_grid, grid),
    BUFFER(GLOBAL int32_t *, lists), /* room for three of all the tiles */
    PLAIN(int parity; /* of the tiles that `flood_tiles` works on, like a chessboard's colour */));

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
WK_ARGUMENTS(wk_pyrolysis_args,
    RECORD(wk_step, step),
    RECORD(wk_emitter, source), /* with one pose */
    BUFFER(wk_vent *, vents),
    BUFFER(GLOBAL double *, left),
    PLAIN(int count;
          int items; /* a power of two */
          wk_pyrolysis_law laws[WK_MOST_FUELS];));

#endif
