/* What the kernels that make a gas's 3D texture are given. */
#ifndef WK_RENDER_BATCHES_ARGS_H
#define WK_RENDER_BATCHES_ARGS_H

#include "grid/channels.h"

#define WK_GLOW_COLORS 256
#define WK_HOTTEST_GLOW 16384.0f /* kelvin */
#define WK_FARTHEST_DEPTH 8.0f   /* from a flame's sheet, in its layer's widths */

/* A box of voxels has a dense array for each. Lengths are in voxels. */
enum { WK_EXTINCTION_PLANE, WK_EMISSION_PLANES, WK_ALBEDO_PLANES = WK_EMISSION_PLANES + 3, WK_PLANES = 7 };

/* Sums over a gas's emission: of its colours, and of their sum times a place and its square. */
typedef struct wk_emission_moments {
    float light[3], place[3], square;
} wk_emission_moments;

typedef struct wk_gas_look {
    float per_soot, edge, rim, emissivity, gas_glow, per_tint;
    float gain; /* the exposure's, which the brightness and the tint have already */
    float air_k, brightness, contrast, albedo[3];
    const float (*colors)[WK_GLOW_COLORS + 1]; /* by the square root of the temperature */
} wk_gas_look;

/* One tile. The channels that it lacks are NULL. */
WK_ARGUMENTS(wk_spread_args,
    HOST(const wk_gas_look *look;
         const float *soot, *heat, *tint[3], *dye[WK_DYE_CHANNELS];
         const struct wk_grid *grid;
         const wk_tile *sheet; /* the tile, if it may hold a flame's */
         float *planes;
         uint16_t *sheet_texels;
         wk_emission_moments *moments;),
    PLAIN(int corner[3], sides[3];
          bool floor;));

/* The whole box, in one item. */
WK_ARGUMENTS(wk_texel_light_args,
    HOST(const wk_gas_look *look;
         const float *planes;
         float *work; /* three layers, each with a border of WK_SIDE */
         uint16_t *texels;
         float *escaping;), /* the share of the emission that gets out */
    PLAIN(int sides[3];
          bool dyed;
          float ambient[3];
          float lamps[3], slant[2], path; /* their light toward the eye, and a step toward the brightest from a layer to the next */
          float fire[3], fire_place[3], fire_spread;));

static inline ptrdiff_t wk_bordered_layer(const int sides[3])
{
    return (ptrdiff_t)(sides[0] + 2 * WK_SIDE) * (sides[1] + 2 * WK_SIDE);
}

#endif
