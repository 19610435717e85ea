/* The media, solids and lamps of one frame, as the kernels see them. */
#ifndef WK_LIGHT_WORLD_H
#define WK_LIGHT_WORLD_H

#include "geometry/noise.h"
#include "geometry/pose.h"
#include "geometry/projection.h"
#include "grid/air.h"
#include "grid/parents.h"
#include "light/photons/maps.h"
#include "light/sheet/args.h"

/* A brick holds a tile's voxels and those around them, so that any point reads all that it needs from one brick. It
 * serves the points from the centre of the voxel before the tile, its node 0, to that of the tile's last, node 8.
 * Nodes -1 and 9 are there for the spline. */
#define WK_BRICK_SIDE 11
#define WK_BRICK_NODES 1331
#define WK_BRICK_PITCH 1344

static inline int wk_brick_node(int x, int y, int z)
{
    return x + 1 + WK_BRICK_SIDE * (y + 1 + WK_BRICK_SIDE * (z + 1));
}

static inline int wk_nearest_index(int index, int count)
{
    return wk_min(wk_max(index, 0), count - 1);
}

/* The glow table is spaced evenly in the square root of the temperature. */
#define WK_GLOW_ENTRIES 4096
#define WK_GLOW_SPACING 24.0f

enum {
    WK_KELVIN,
    WK_EXTINCTION,
    WK_INCOMING,
    WK_TINT = WK_INCOMING + 3, /* or with a sheet, its light */
    WK_BRICK_RICHNESS = WK_TINT + 3,
    WK_SWEEP,
    WK_ALBEDO = WK_SWEEP + 3, /* if the gas is dyed */
    WK_BRICK_CHANNELS = WK_ALBEDO + 3
};

/* What the spline may read from within a cell. */
enum { WK_NEAR_SMOKE = 1, WK_NEAR_GLOW = 2, WK_NEAR_SHEET = 4, WK_NEAR_LEAN = 8 };
enum { WK_NEAR_FOLDS = 16 }; /* or the sheet's folds may bring into it */

#define WK_THICK_DEPTH 6.0f

typedef GLOBAL struct wk_brick {
    int32_t slot;  /* of its tile */
    int32_t entry; /* in the medium's pages */
    bool smoky, glows;
    bool tinted;              /* else those nodes hold nothing */
    uint8_t sheet_octants;    /* a bit for each that holds some of the sheet */
    float mixed, mixing_area; /* the volume and the area of the layer about the sheet where fuel and air have mixed */
} wk_brick;

#define WK_SWEEP_SIDE 4 /* voxels; so many across move as one */

enum { WK_SWEPT_MASS = 3, WK_SWEPT_DENSITY, WK_SWEPT_CHANNELS };

/* For each slice of the time that the shutter is open, a dense grid of the gas that is then about each node: how many
 * voxels it goes in all that time, along each axis and times its mass; that mass; and times it too, how much
 * denser the gas is than at the frame's time. */
WK_ARGUMENTS(wk_sweep_grid,
    BUFFER(GLOBAL float *, cells), /* [channel][slice][z][y][x]; NULL if the gas only moves as a whole */
    PLAIN(int counts[3], slices;
          float low[3], side; /* in the medium's voxels */
          float reach[3];     /* how far past the medium's box the gas may get */
          float per_speed;    /* from m/s to those voxels */));

/* The extinction, per cell's length, of thin smoke or of the particles that cast shadows. The outermost cells are 0. */
WK_ARGUMENTS(wk_opacity_grid,
    BUFFER(GLOBAL float *, cells), /* NULL if there are none */
    PLAIN(int counts[3];
          float origin[3], cell_size; /* metres */));

/* A dense grid by which rays leap over empty space, after Es and Isler's anisotropic chessboard distance (2007). Where
 * there is anything, an entry is 256 times its brick. Else bit n of byte k tells whether the cube of 2^k entries that
 * has this one in its corner and lies toward octant n is empty. */
#define WK_LEAP_SIDE 4 /* voxels */
#define WK_LEAP_LEVELS 4
#define WK_EVERY_OCTANT 255

WK_ARGUMENTS(wk_leap_grid,
    BUFFER(GLOBAL int32_t *, entries), /* NULL if the bricks are too scattered for it */
    PLAIN(int counts[3];));

/* See media/billows.h. The table repeats, and its last nodes are its first again. */
#define WK_BILLOW_PERIOD 48
#define WK_BILLOW_SIDE (WK_BILLOW_PERIOD + 1)
#define WK_PHASE_PERIODS 4 /* of the table, across which the phase repeats */
#define WK_DRIFT_SIDE 3    /* nodes across a brick */
#define WK_DRIFT_NODES 27

WK_ARGUMENTS(wk_billows,
    BUFFER(GLOBAL float *, table), /* NULL if the gas has none */
    BUFFER(GLOBAL float *, drifts), /* [axis][brick][node]: how far the gas goes in a cycle, in the table's nodes */
    PLAIN(float to_table[3][3], offset[3]; /* from the medium's voxels */
          float cycle; /* seconds */
          int cycles;  /* a power of two, after which they repeat */
          float phase; /* cycles, less a multiple of those */
          float strength;));

/* See sheet/folds.h. */
#define WK_FOLD_STAGES 4
#define WK_FOLD_SIDE 3 /* nodes across a brick */
#define WK_FOLD_NODES 27

typedef GLOBAL struct wk_shear_wave {
    float wave[3], phase; /* turns, the first per voxel */
    float shift[3];       /* voxels, at a crest */
} wk_shear_wave;

WK_ARGUMENTS(wk_folds,
    BUFFER(GLOBAL float *, strengths), /* [brick][node]; NULL if the sheet has none */
    BUFFER(const wk_shear_wave *, waves), /* three for each stage */
    PLAIN(float strength; /* where the layer is thickest */
          float parts;    /* of a step, for each unit of its stretching and of the strength */
          float smooth;   /* voxels across the thickest layer that has none */
          float reach;    /* voxels that they seldom move the sheet farther than, at a strength of 1 */));

/* One frame's fire or volume, laid out for rays. Its own space counts in voxels, with a brick's nodes on whole numbers.
 */
WK_ARGUMENTS(wk_medium,
    RECORD(wk_grid, grid),
    EMBEDDED(wk_air, flow), /* has its velocity, in voxels 2^refinement times as wide */
    EMBEDDED(wk_billows, billows),
    EMBEDDED(wk_folds, folds),
    BUFFER(wk_brick *, bricks),                                /* brick 0 is empty */
    BUFFER_ARRAY(GLOBAL float *, channels, WK_BRICK_CHANNELS), /* extinction and tint are per voxel; kelvin is weighted */
    BUFFER(GLOBAL uint8_t *, nearby),                          /* for the cell above each node */
    BUFFER(GLOBAL int32_t *, blocks, pages), /* a dense grid of 8^3 bricks each: the start of its page; page 0 is empty */
    BUFFER(GLOBAL float (*)[WK_GLOW_ENTRIES + 1], glow), /* for each channel */
    EMBEDDED(wk_leap_grid, leaps),
    EMBEDDED(wk_sweep_grid, sweep),
    EMBEDDED(wk_opacity_grid, coarse), /* if its smoke is thin: a cell for each brick, which shadow rays read instead */
    PLAIN(int tint; /* the grid's channel, or 0 */
          int dye;  /* the same */
          int refinement;
          bool has_sheet;
          float sheet_width; /* voxels */
          bool floor;
          bool thick; /* whether some row of a brick has a quarter of WK_THICK_DEPTH */
          float air_k, extinction_per_soot;
          int brick_count;
          int block_counts[3];
          int first_tile[3];

          float origin[3], voxel_size; /* metres */
          float offset[3];             /* of the grid's voxel 0, 0, 0, to its corner */
          float low[3], high[3];       /* the box that rays are cut to */

          float glow_from_k; /* nothing cooler glows */
          float gas_glow;    /* per voxel's length */
          float edge, rim;   /* the edge is an extinction */
          float albedo[3], anisotropy; /* the first is the look's, which dye takes the place of */
          float palest;                /* at least the albedo anywhere, in any colour */
          float emissivity;            /* of the extinction */
          float shadow_albedo[3]; /* the albedo, if a formula must stand in for the lamps' scattered photons; else 0 */

          /* For the motion layer. Against the camera, the gas goes WK_SWEEP voxels in a second: this times its velocity,
           * plus the rest. A volume is also carried by its body, which has that motion about `origin`. */
          float sweep_per_speed; /* 0 if nothing needs it */
          float sweep_of_air[3];
          wk_motion motion;

          /* For blur. At the subframe's start and end, a camera ray sees what another sees of the gas as it is laid out.
           * A warp gives the difference: by a matrix's three columns, and for the camera's own position. */
          float warps[2][4][3];
          int gas; /* which of the renderer's it is */));

static inline bool wk_scatters(const wk_medium *medium)
{
    return medium->palest > 0;
}

#define wk_sweep_cells(grid) ((ptrdiff_t)(grid)->counts[0] * (grid)->counts[1] * (grid)->counts[2])

/* A place counts tiles from the medium's first. */
static inline void wk_brick_coordinates(const wk_medium *medium, int brick, int at[3])
{
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = wk_tile_at(medium->grid, medium->bricks[brick].slot)->at[axis] - medium->first_tile[axis];
    }
}

static inline GLOBAL int32_t *wk_page_start_at(const wk_medium *medium, const int at[3])
{
    return &medium->blocks[(at[0] >> 3) +
                           medium->block_counts[0] * ((at[1] >> 3) + medium->block_counts[1] * (at[2] >> 3))];
}

static inline int wk_page_entry_at(const wk_medium *medium, const int at[3])
{
    return *wk_page_start_at(medium, at) + wk_voxel(at[0] & 7, at[1] & 7, at[2] & 7);
}

/* How a near lamp's intensity depends on the direction. */
enum { WK_ISOTROPIC, WK_SPOT_CONE, WK_LAMBERTIAN };

typedef GLOBAL struct wk_lamp {
    bool is_sun;
    int beam;
    float place[3]; /* the direction to the sun, or the point's position */
    float radius;
    float axis[3];
    float rim, per_blend; /* of a spot: the cosine at its rim, and one over the cosine's rise to full light */
    float solid_angle;    /* of a part of an environment, over the number of environments; else 0 */
    float intensity[3];
    int map;            /* which shadow map it has, from 1; 0 for none */
    int first_photon;   /* it emits those up to the next lamp's */
    float photon_share; /* of its power that each carries */
} wk_lamp;

/* A shadow map has two hemispheres for each level, and all that twice: for direct light, and for scattered light. */
#define WK_MAP_SIDE 40
#define WK_MAP_LEVELS 5
#define WK_MAP_RUN 80 /* texels in an item of work */
enum { WK_HEMISPHERE_TEXELS = WK_MAP_SIDE * WK_MAP_SIDE, WK_MAP_TEXELS = 2 * WK_MAP_LEVELS * WK_HEMISPHERE_TEXELS };

WK_RECORD(wk_surface,
    EMBEDDED(wk_shape, shape),
    PLAIN(int role;
          float color[3];
          float reach; /* of a ball that holds it */
          float mottle;
          float displacement;  /* metres */
          float slide[3]; /* from a plane's position to its centre, along its own axes; the mottle stays behind */
          struct wk_noise noise;
          wk_motion motion;));

/* A box in the BVH over the solids. Its first child follows it, and `skip` is the node after all its descendants. */
typedef GLOBAL struct wk_bvh_node {
    float middle[3], half[3];
    float radius; /* of the ball about the box */
    float reach;  /* the largest of its solids' */
    int32_t skip;
    int32_t solid; /* -1 unless it is a leaf */
} wk_bvh_node;

/* See solids/shafts.h. */
#define WK_SHAFT_SIDE 16 /* cells */
#define WK_SHAFT_CELLS 4096
#define WK_SHAFT_BITS 31
#define WK_MOST_SHAFT_SOLIDS (8 * WK_SHAFT_BITS)

/* What the solids in one tile of the screen see. It starts zeroed. */
typedef GLOBAL struct wk_shafts {
    float middle[3], radius;       /* of a ball about their points */
    int32_t cells[WK_SHAFT_CELLS]; /* 1 once it is known, plus 2 << (n % WK_SHAFT_BITS) for each solid n in the way */
} wk_shafts;

typedef SHARED struct wk_shaft_grid {
    float low[3], cell_size;
} wk_shaft_grid;

/* All that light meets in one frame. */
WK_ARGUMENTS(wk_world,
    /* The only medium; or if there are several, a copy of the current one, which is being filled or lit. */
    EMBEDDED(wk_medium, medium),
    RECORDS(wk_medium, media, media_count),
    COPIED(wk_lamp, lamps, lamp_count),
    RECORDS(wk_surface, surfaces, surface_count),
    BUFFER(const wk_bvh_node *, bvh), /* NULL if there are few solids */
    BUFFER(GLOBAL float *, shadow_maps),
    EMBEDDED(wk_opacity_grid, opacity),
    EMBEDDED_ARRAY(wk_clusters, clusters, WK_EMITTER_KINDS),
    EMBEDDED(wk_fluence, fluence),
    PLAIN(int media_count; /* 0 unless there are several */
          int current; /* -1 for none */
          int lamp_count, surface_count, bvh_count;
          int sharp_count; /* of the lamps. The rest are parts of wide lights, and are sampled more sparsely */
          bool scatters_photons;
          struct wk_shaft_grid shaft_grid;
          struct wk_camera camera;
          float camera_velocity[3];
          float ambient[3];
          bool shadows; /* of solids, from lamps */
          float haze;
          bool cylinder;                   /* whether the picture comes from Min's gather */
          float shadow_step;               /* voxels */
          int lamp_stride, ambient_stride; /* light is computed at every so many nodes */
          float subframe[2];               /* its start and end, from -0.5 as the shutter opens to 0.5 */));

WK_ARGUMENTS(wk_brick_index_args,
    RECORD(wk_world, world),
    BUFFER(GLOBAL int64_t *, offsets), /* how many bricks come before each tile */
    BUFFER(GLOBAL int64_t *, results)); /* the lowest and the highest tile along each axis, and how many there are */

WK_ARGUMENTS(wk_leap_args,
    RECORD(wk_world, world),
    BUFFER(GLOBAL int32_t *, from, to),
    PLAIN(int level;));

WK_ARGUMENTS(wk_shadow_map_args, RECORD(wk_world, world), PLAIN(int lamp, pairs;)); /* of opposite points in its ball */

#endif
