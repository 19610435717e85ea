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
          float fuel[WK_MOST_FUELS]; /* a real one's is all that the step adds, as kg/m^3 in one voxel */
          float soot, heat;
          float fuel_excess; /* a real fuel's temperature above the air's */
          bool blows, lit;
          float velocity[3]; /* relative to the wind */
          float outward;     /* m/s along its normal, besides */
          float inherit;     /* of `motion` about its middle pose's centre, and of a mesh's own, besides */
          wk_motion motion;
          float divergence;  /* per second */
          bool dyed;
          float color[3];
          float smoke; /* that its real fuel will give, in the same measure */
          float noise_depth;
          float spray_radius; /* of a burst, or 0 */
          float tank[3], tank_radius; /* where that comes from */
          float kick; /* m/s that it adds to the gas in the step, along `jets` */
          struct wk_noise jets;
          struct wk_noise noise; /* about the centre of the last pose */));

static inline bool wk_swells(const wk_emitter *emitter)
{
    return emitter->outward != 0 || emitter->divergence != 0;
}

WK_RECORD(wk_gas_force,
    EMBEDDED(wk_placed_force, placed),
    PLAIN(float strength;    /* or a vortex's magnitude */
          float velocity[3]; /* of a flow */
          float share;       /* of the way to a vortex's, flow's or curve's velocity that the gas goes in the step */
          float per_block;   /* from metres to a disturbance's blocks */
          uint32_t pulse;    /* the seed of those */));

/* The tiles that one pose of a source needs: those of a box that lie within `reach` voxels of it. */
WK_RECORD(wk_tile_request,
    RECORD(wk_shape, shape), /* NULL for all of them */
    PLAIN(wk_tile_box tiles;
          float reach;));

typedef GLOBAL struct wk_tile_summary {
    wk_tile_box tiles;
    wk_gas_extent gas;
    bool occupied; /* whether there is any */
    float flame;
} wk_tile_summary;

/* Of one scalar in a block of voxels. See advection/moments.h. */
typedef GLOBAL struct wk_block_moments {
    float amount, weight;
    float centroid[3]; /* in voxels from the centre of the tile's first */
} wk_block_moments;

/* In fixed point, so that the order of their terms does not matter. */
#define WK_BALANCE_UNIT 0x1p34f
typedef GLOBAL struct wk_node_balance {
    int64_t missing, weight;
} wk_node_balance;

/* In WK_FLAME, until real fuels burn: a source keeps a flame there. */
#define WK_PILOT (-1.0f)

#define WK_COOLEST_FLAME 700.0f /* kelvin above the air; cooler gas barely glows */
#define WK_MOST_SWELLING 0.5f   /* of a voxel by the fuel that it is given, in a step */

enum { WK_NEAREST_VOXEL, WK_LINEAR_SPLINE, WK_CUBIC_SPLINE, WK_SPLINES };
#define WK_WINDOW_MARGIN 2

/* Along an axis, each fine voxel reads four of a window's coarse ones. */
typedef struct wk_taps {
    int32_t first[WK_SIDE];
    float weights[4][WK_SIDE];
} wk_taps;

#define WK_EDDY_MODES 6
#define WK_PHASES 1024 /* in a turn */

/* A shear wave, which has no divergence. */
typedef GLOBAL struct wk_eddy_mode {
    int32_t wave[3], phase; /* the first per voxel */
    float amplitude[3];
} wk_eddy_mode;

/* The part of a step that kernels read from global memory. */
WK_RECORD(wk_step_tables,
    PLAIN(float floor_cells[WK_VOXELS]; /* what WK_CELL reads as below the floor */
          struct wk_noise turbulence, backscatter;
          wk_taps prolongation[WK_SPLINES];
          struct wk_eddy_mode eddies[WK_EDDY_MODES];));

WK_ARGUMENTS(wk_step,
    RECORD(wk_grid, grid),
    RECORD(wk_grid, other), /* that of the other resolution, or NULL */
    RECORD(wk_step_tables, tables),
    RECORDS(wk_emitter, emitters, emitter_count),
    RECORDS(wk_obstacle, obstacles, obstacle_count), /* their motion is relative to the wind */
    RECORDS(wk_gas_force, forces, force_count),
    /* A pose's number is its emitter's index times WK_MOST_POSES, plus its own. */
    EMBEDDED(wk_spatial_hash, poses_by_place, obstacles_by_place),
    BUFFER(const wk_feed *, feeds),
    BUFFER(GLOBAL float *, sums), /* two for each tile, from the kernels that sum */
    BUFFER(GLOBAL uint32_t *, fuel_parts), /* among which each emitter shares out its real fuel */
    BUFFER(wk_tile_summary *, summary),
    BUFFER(wk_block_moments *, moments), /* for each block, before advection and of its traces' ends; fine tiles hold their own */
    BUFFER(wk_node_balance *, balances), /* for each scalar, of each slot */
    PLAIN(int emitter_count, obstacle_count, force_count, feed_count, tiles_per_balance;
          int level;
          int refinement; /* so many halvings lead from the flow's voxels to the fine ones */
          struct wk_layout layout;
          double time, per_voxel;
          float margin; /* voxels of air around the gas */
          float dt, voxel_size;
          float reaction_dt; /* the paper's reactions are those of a step so long, in proportion */
          int32_t low[3], high[3]; /* the bounds in voxels, without the high end */
          bool floor, cubic, has_vents, has_drops;
          bool is_passive; /* fine tiles that give the flow nothing back */
          float steam;     /* soot for each kg of water that boils */

          struct wk_fuel_law fuels[WK_MOST_FUELS];
          float oxygen, air_k, range_k, cooling;
          float cutoff, least_kept;   /* under the first gas needs no tiles, and under the second it is still air */
          float per_soot, per_fuel, per_gas; /* what these count for against them */
          float coolest_needed; /* the least heat that needs tiles by itself */
          int32_t plume_low[3], plume_high[3]; /* in tiles, ends included; see sources/plume.c */
          float thin_soot_lost; /* beyond them, in the step */
          float per_flame_lightness; /* one over that of the hottest gas that the fuels can make */
          float falling_rate;   /* the slowest that real fuels mix, per second */
          int flame_reach;      /* voxels that a flame runs through unlit fuel in the step; -1 if there is none */
          float soot_formed;    /* the share of what can, in the step */
          float backscatter;    /* m/s^2, in gas with no weight */
          float finer_strain;   /* of the fine voxels' eddies, over the flow's */
          float most_lightness;
          float lifted_lightness; /* as `lightness`, for buoyancy */
          float gas_kept, soot_kept; /* the share that fading leaves after the step */
          float lift; /* the `buoyancy`, unless that has a mask */
          float lightness, buoyancy, vorticity, turbulence, expansion;
          float wind[3];
          float pressure_kept; /* scales the last step's pressure into this step's first guess */));

/* One force that needs a kernel of its own; or with `kind`, one of the fire's own keys under the force's mask. */
WK_ARGUMENTS(wk_directed_args,
    RECORD(wk_step, step),
    RECORD(wk_gas_force, force),
    PLAIN(int kind;)); /* WK_MASKED_TURBULENCE and so on, or WK_MASKED_KINDS for none */

WK_ARGUMENTS(wk_clear_args, RECORD(wk_grid, grid), PLAIN(int first, count;)); /* channels */

/* One of the flow's channels, between its voxels, at those of a fine tile. */
WK_ARGUMENTS(wk_prolong_args,
    RECORD(wk_step, step),
    BUFFER(GLOBAL float *, out),
    PLAIN(int32_t at[3];
          int channel;));

#define WK_STABLE_RATIO (1.0f / 7.0f) /* explicit diffusion stays smooth below a sixth */

/* One explicit step of diffusion, from a run of channels into another. */
WK_ARGUMENTS(wk_diffusion_args,
    RECORD(wk_step, step),
    PLAIN(int from, to, count;
          float ratio;  /* diffusivity * dt / voxel_size^2 */
          int varying;  /* a channel that adds to that, times `seconds`; or 0 */
          float seconds;
          float done;   /* the part of the sum that earlier steps have taken; what is past WK_STABLE_RATIO is left to later ones */
          bool no_slip; /* solids take part, with the value that they hold */));

/* Two Jacobi sweeps with these dampings are the Chebyshev polynomial that best removes what a coarser level cannot
 * see: the eigenvalues from 1/3 to 2. */
#define WK_OUTER_DAMPING 0.5695f
#define WK_INNER_DAMPING 1.7319f

/* The sums of conjugate gradients. The first two are of squares: of the right-hand side, and of the residual. */
typedef GLOBAL struct wk_cg_sums {
    float before, left;
    float alignment, last_alignment, curvature;
    bool has_solids;
    bool solved; /* so a V-cycle that has been launched does nothing */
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
    return progress->last_alignment > 0 ? progress->alignment / progress->last_alignment : 0;
}

WK_ARGUMENTS(wk_multigrid_args,
    RECORD(wk_grid, level),
    RECORD(wk_grid, other),           /* the next coarser level, or for `coarsen` the next finer */
    RECORDS(wk_grid, coarsest, depth), /* for `solve_coarsest` */
    BUFFER(GLOBAL float *, sums),    /* two for each tile, or NULL */
    BUFFER(wk_cg_sums *, progress),
    PLAIN(int depth;
          int from, to; /* channels */
          float damping;
          float enough; /* of the first sum of squares, to be left */
          bool surplus; /* for the statistics: this V-cycle stands for the one that will do nothing */));

WK_ARGUMENTS(wk_flood_fill_args,
    RECORD(wk_grid, grid),
    BUFFER(GLOBAL int32_t *, lists), /* room for three of all the tiles */
    PLAIN(int parity; /* of the tiles that `flood_tiles` works on, like a chessboard's colour */
          float swelling_per_residual; /* so that sealed gas leaks what it cannot swell by; or 0 */));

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
    float released;         /* by a voxel's worth in this step; a real fuel's by a voxel's face */
} wk_pyrolysis_law;

/* The vents of one source. */
WK_ARGUMENTS(wk_pyrolysis_args,
    RECORD(wk_step, step),
    RECORD(wk_emitter, source), /* with one pose */
    BUFFER(wk_vent *, vents),
    BUFFER(GLOBAL float *, left),
    PLAIN(int count;
          int items; /* a power of two */
          wk_pyrolysis_law laws[WK_MOST_FUELS];));

#endif
