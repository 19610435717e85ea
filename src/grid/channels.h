/* What the tiles of a fire and of its pressure solver hold. */
#ifndef WK_GRID_CHANNELS_H
#define WK_GRID_CHANNELS_H

#include "grid/tiles.h"

/* Advection reads this many carried channels of a voxel from one place. */
#define WK_BUNDLE 8

/* Fine tiles hold only the last few of the channels below 0; see wk_lay_out. */
enum {
    /* Relative to the wind, and at the cell's centre. From the solve until advection it is at the low faces, and while
     * fine tiles are advected it is that along each trace. */
    WK_VELOCITY = -13,
    WK_PRESSURE = WK_VELOCITY + 3, /* times dt, over the air's density and the voxel size */

    WK_SEARCH,

    /* Every level of the solver has these. A cell owns its three low faces. */
    WK_CORRECTION, /* what a V-cycle gives */
    WK_HALFWAY,    /* the correction between two sweeps */
    WK_COUPLING,   /* x, y and z: a face's weight; on the fire's own level, negated if it leads to open air */
    WK_DIAGONAL = WK_COUPLING + 3, /* the sum of the weights of all six faces; 0 where nothing is solved for */
    WK_RESIDUAL,                   /* on coarse levels, the right-hand side */
    WK_LEAK = WK_CORRECTION,       /* while a coarse level is made: the part of the diagonal that leads to open air */

    /* Before the solve, its eight channels serve other kernels. After it they hold the first bundle. */
    WK_FIRST_BUNDLE = WK_SEARCH,
    WK_NEW_FACES = WK_SEARCH,     /* x, y and z of the velocity */
    WK_VISCOSITY = WK_CORRECTION, /* these three per second, over the voxel's area */
    WK_MIXING_RATE,
    WK_DIFFUSIVITY,
    WK_SPARE,                   /* up to WK_CELL */
    WK_STRAIN = WK_MIXING_RATE, /* before that is known */
    WK_IMPULSE = WK_COUPLING,   /* x, y and z of what particles give to a cubic metre, and the work that they do */
    WK_CELL = WK_RESIDUAL,      /* WK_CELL_GAS and so on */

    WK_SWELLING,                /* the volume that a voxel's gas gains in the step */
    WK_LIGHTNESS = WK_SWELLING, /* a real flow's, after advection; see combustion/real_gas.h */
    WK_WATER = WK_SWELLING,     /* before the gas burns: the kg/m^3 that drops offer to boil */
    WK_FLAME,

    /* The scalars. Heat is kelvin above the air. With real fuels, soot is in g/m^3, fuel is in kg/m^3, and gas is the
     * share of fresh air's oxygen that is missing from the voxel. */
    WK_SOOT,
    WK_HEAT,
    WK_GAS,
    WK_FUEL
};

_Static_assert(WK_FLAME == 0, "the channels below 0 are those that fine tiles may lack");

/* Which of two resolutions a grid has. See fluid/refinement/prolongation.h. */
enum { WK_ONLY_LEVEL, WK_COARSE_LEVEL, WK_FINE_LEVEL };

/* The soot that has a colour of its own, with what its fuel will yet give; and that times its red, green and blue. */
#define WK_DYE_CHANNELS 4

/* The channels whose number depends on the scene. */
typedef SHARED struct wk_layout {
    bool is_real;
    int fuels;
    int young_soot; /* with real fuels, the part of the soot that may yet burn; else 0 */
    int dye;        /* the first of WK_DYE_CHANNELS, or 0 if no smoke has a colour of its own */
    int carried_end;
    int tint;         /* the first of three, or 0 if no fuel has a tint */
    int kept_end;     /* the channels from here on hold nothing between steps */
    int bundles;      /* how many the velocity and the scalars fill; on fine tiles, the scalars alone */
    int more_bundles; /* where all but the first of those are packed */
    int packed_width; /* of a fine tile's bundles, in 16-bit numbers; they end at channel 0 */
    int first, end;
} wk_layout;

static inline int wk_scalar_count(const wk_layout *layout)
{
    return layout->carried_end - WK_SOOT;
}

#if !WK_ON_DEVICE
typedef struct wk_layout_needs {
    int fuels, level;
    bool is_real, tinted, dyed, diffuses;
    bool refined; /* finer tiles lie over it */
} wk_layout_needs;

static inline wk_layout wk_lay_out(wk_layout_needs needs)
{
    const bool is_real = needs.is_real;
    const bool tinted = needs.tinted;
    const int level = needs.level;
    const int dye = WK_FUEL + needs.fuels + (is_real ? 1 : 0);
    const int end = dye + (needs.dyed ? WK_DYE_CHANNELS : 0);
    wk_layout layout = {is_real,
                        needs.fuels,
                        is_real ? dye - 1 : 0,
                        needs.dyed ? dye : 0,
                        end,
                        .tint = tinted ? end : 0,
                        .first = WK_VELOCITY};
    const int scalars = wk_scalar_count(&layout);
    layout.end = layout.kept_end = end + (tinted ? 3 : 0);
    layout.bundles = (scalars + (level == WK_FINE_LEVEL ? 0 : 3) + WK_BUNDLE - 1) / WK_BUNDLE;
    if (level == WK_FINE_LEVEL) {
        layout.packed_width = scalars > WK_BUNDLE / 2 ? WK_BUNDLE : WK_BUNDLE / 2;
        layout.first = wk_min(is_real          ? WK_MIXING_RATE
                              : needs.diffuses ? WK_SPARE
                                               : WK_CELL,
                              -layout.bundles * layout.packed_width / 2);
        return layout;
    }
    layout.more_bundles = layout.kept_end + (needs.refined && is_real ? 1 : 0);
    layout.end = layout.more_bundles + (layout.bundles - 1) * WK_BUNDLE;
    return layout;
}
#endif

/* What advection carries on all but fine tiles: the velocity, and then the scalars. */
static inline int wk_carried_channel(int index)
{
    return index < 3 ? WK_VELOCITY + index : WK_SOOT + index - 3;
}

/* The channels that outlive a step follow one another in this order, from the first that a grid has. */
static inline int wk_first_kept(const wk_grid *grid)
{
    return grid->first_channel == WK_VELOCITY ? WK_VELOCITY : WK_FLAME;
}

static inline int wk_next_kept(int channel)
{
    return channel == WK_PRESSURE ? WK_FLAME : channel + 1;
}

/* A bit for each voxel of a tile, in the voxels' order. */
typedef struct wk_mask {
    uint64_t planes[WK_SIDE];
} wk_mask;

static inline bool wk_mask_has(GLOBAL const wk_mask *mask, int voxel)
{
    return (mask->planes[voxel >> 6] >> (voxel & 63) & 1) != 0;
}

typedef GLOBAL struct wk_tile_info {
    /* On every level */
    int32_t parent;      /* slot in the next coarser level */
    int32_t octant;      /* the voxel of the parent at which this tile's eighth starts */
    int32_t children[8]; /* slots in the next finer level */
    bool plain;          /* all its couplings are 1, or lead to a cell that is not solved for */

    /* On the fire's own */
    bool has_solid;
    bool fed;                     /* by a particle, in this step */
    bool filled;                  /* a fine tile has had its first values from the flow's */
    bool occupied;                /* some voxel is not still air */
    uint8_t idle;                 /* steps since the tile was last needed */
    int8_t low[3], high[3];       /* the box of the voxels over the cutoff after advection, ends included */
    float slowest[3], fastest[3]; /* their least and greatest velocity along each axis */
    float flame;                  /* with real fuels, its sum in the last step */
    float most_diffusivity;       /* with real fuels, in this step */
    wk_mask solid;
    union {
        struct {
            wk_mask sealed;  /* solved cells that no flood has reached yet */
            wk_mask flooded; /* those that one has; at first, the cells beside open air */
        };
        float units[4 * WK_BUNDLE]; /* a fine tile's: what a 1 stands for at each place in its bundles */
    };
    bool queued, listed;
} wk_tile_info;

_Static_assert(sizeof(wk_tile_info) <= WK_TILE_INFO_BYTES, "a tile's notes must fit");

static inline wk_tile_info *wk_tile_info_of(const wk_tile *tile)
{
    return wk_tile_header(tile);
}

/* Gas under the cutoff lasts only while other gas needs its tile. */
static inline bool wk_needs_tiles(const wk_tile_info *info)
{
    return info->occupied && info->low[0] <= info->high[0];
}

/* `child` has a bit for each axis along which it is the upper one. */
static inline void wk_adopt(wk_tile_info *info, int parent, int child)
{
    info->parent = parent;
    info->octant = wk_voxel(child & 1, child >> 1 & 1, child >> 2) * (WK_SIDE / 2);
}

/* Where some gas is, in voxels with the ends included, and its least and greatest velocity along each axis. */
typedef struct wk_gas_extent {
    int32_t low[3], high[3];
    float slowest[3], fastest[3];
} wk_gas_extent;

#endif
