/* A real flame's light comes from a layer of soot, far thinner than a voxel, on the rich side of the surface where fuel
 * and oxygen balance (Burke and Schumann 1928). A smooth field locates that surface between the voxels. */
#ifndef WK_LIGHT_SHEET_ARGS_H
#define WK_LIGHT_SHEET_ARGS_H

#include "fluid/args.h"

/* Between the fire's steps, its solver's channels hold these. */
enum {
    WK_RICHNESS = WK_MIXING_RATE,       /* 0 in fresh air, and WK_BALANCED on the sheet */
    WK_SHEET_LIGHT,                     /* three: the radiance of the nearest part of the sheet, seen face on */
    WK_SHEET_AREA = WK_SHEET_LIGHT + 3, /* within the voxel, in its faces */
    WK_SEEN_HEAT                        /* the voxel's, raised by the flames within it */
};

/* The share of a voxel's oxygen that its fuel must need. Eddies within it make it partly rich before its mean is. */
#define WK_BALANCED 0.6f

/* How much richer the gas is a voxel behind the sheet, where its light ends. Where the richness levels out, the flame
 * is ending and its soot is a haze; where that is steep, the flame is strained and its layer is thin. */
#define WK_LEVEL_SLOPE 0.04f
#define WK_STEEPEST 0.25f
#define WK_MIDDLE_OF_LAYER 0.25f /* voxels behind it */

WK_INLINE real wk_richness_of_layer(real steepness)
{
    const real square = steepness * steepness + WK_LEVEL_SLOPE * WK_LEVEL_SLOPE;
    return square_root(square * (WK_STEEPEST * WK_STEEPEST) / (square + WK_STEEPEST * WK_STEEPEST));
}

#define WK_MOST_SHEET_KNOTS 24

/* An item is a tile. */
WK_ARGUMENTS(wk_sheet_args,
    RECORD(wk_grid, grid),
    RECORD(wk_step, refinement), /* leads to the velocity */
    PLAIN(struct wk_layout layout;
          bool floor;
          float needs[WK_MOST_FUELS]; /* of a kg/m^3 of each fuel, over the oxygen in fresh air */
          float air_k, wind[3];
          float voxel_size;

          float brightness, contrast;
          float colors[WK_MOST_SHEET_KNOTS][3];
          int knots;
          float radicals[3]; /* the blue of CH and C2 */
          float coolest_knot, per_knot; /* kelvin, and one over their spacing */
          bool ramped; /* the colours go by the gas's temperature, which spans more than the sheet's; and there is no blue */
          float depth_per_soot; /* the sheet's optical depth, for the soot in the voxels around it */

          float unresolved_k;   /* what voxels that are too large for the fire take from its temperature */
          float peak_gain;      /* times the heat, which makes a laminar flame's peak that of the usual voxels */
          float thin;           /* the share of the soot that lies in a layer thinner than the flame */
          float folded;         /* the share of the sheet that is folded up within the voxels */
          float per_flame;      /* one over the `flame` at which a voxel is full of that */
          float absorption, gas_glow;     /* per metre, the first for a unit of soot; times the voxels' share of the glow */
          bool exports;         /* then WK_SHEET_LIGHT ends as all the voxel's light, per metre */

          float unresolved;  /* the share of the ribs and tears that the flow is too coarse to make itself */
          float sootless;    /* from 0 to 1: how bare of soot the root and the neck are */
          float wrinkles;    /* voxels */
          float streak;      /* voxels along the flow, over which the same eddies smooth the sheet */
          bool smooths;      /* a game leaves out a streak that is shorter than a voxel */
          float per_cell;    /* from voxels to the lattice of the wrinkles */
          float risen[2];    /* cells by which that has moved up; the second for a loop's start, at its end */
          float mix[2];      /* their weights, whose squares add up to 1 */
          float updraught;   /* m/s; slower gas is wrinkled as if it rose */
          uint32_t seed;
          int layer_count;),
    COPIED(wk_noise_layer, patches, layer_count));

#endif
