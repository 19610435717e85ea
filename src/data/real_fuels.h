/* The constants of air that real fuels burn in. */
#ifndef WK_DATA_REAL_FUELS_H
#define WK_DATA_REAL_FUELS_H

#include "base/wide.h"

#define WK_AIR_KG_KELVIN 353.0f     /* density times temperature */
#define WK_HEAT_CAPACITY 1.01f      /* kJ/kg/K, of air and burnt gas when cold */
#define WK_CAPACITY_RISE 3.7e-4f    /* of that, for each kelvin */
#define WK_OXYGEN_WEIGHT 1.105f     /* of a molecule, over air's mean */
#define WK_HEAT_PER_OXYGEN 13100.0f /* kJ/kg, for nearly any fuel (Huggett 1980) */
#define WK_HEAT_PER_FLAME 3650.0f   /* kJ/m^3: a `flame` of 1 burns the oxygen of cold air once in a second */
#define WK_SOOT_EXTINCTION 8.7      /* m^2/g (Mulholland and Croarkin 2000) */

#define WK_MIST_ALBEDO 0.95f

#define WK_LARGEST_LAMINAR 0.06 /* metres of a fire's characteristic diameter */

#define WK_SHEET_WIDTH 0.001 /* metres, of a flame's layer of soot */

/* That layer holds the soot of so many metres of the gas around it, in a fire of that characteristic diameter. */
static inline wk_wide wk_sheet_reach(wk_wide diameter)
{
    return 0.006 + 0.03 * diameter;
}

/* The layer's optical depth, from that of the gas whose soot it holds. A deep one is left to the voxels' own glow. */
#define WK_SHEET_DEPTH(of_gas) (1 / (4 + 2.66f / raised(of_gas, 0.75f)))

#define WK_RADICALS_BLUE 0.03f /* the light of the reaction, per metre and unit of `flame` */

/* A large fire has more folds than its voxels can hold. This share of its sheet lies within them. */
static inline wk_wide wk_folded_share(wk_wide diameter)
{
    return diameter * diameter / (diameter * diameter + 2);
}

static inline wk_wide wk_turbulent_share(wk_wide diameter)
{
    const wk_wide share = diameter / WK_LARGEST_LAMINAR - 1;
    return share < 0 ? 0 : share < 1 ? share : 1;
}

/* From 0 to 1: how bare of soot a turbulent flame's root and neck are. A larger one gives soot more time to form. */
static inline wk_wide wk_sootless_share(wk_wide diameter)
{
    const wk_wide share = 0.035 / (0.005 + diameter * diameter);
    return share < 1 ? share : 1;
}

/* A laminar flame is not much wider than its layer of soot. This share of that is resolved by the voxels. */
static inline wk_wide wk_laminar_share(wk_wide diameter)
{
    const wk_wide square = diameter * diameter;
    return 1 / (1 + square * square / 4e-6);
}

/* The share of the soot's glow that is left in the voxels. */
static inline wk_wide wk_volume_share(wk_wide diameter)
{
    const wk_wide folded = wk_folded_share(diameter);
    return 0.004 + 0.996 * (folded * folded * (2 - folded) + wk_laminar_share(diameter));
}

/* The heat that swells any gas by a cubic metre, in kJ. */
#define WK_HEAT_PER_SWELLING (WK_AIR_KG_KELVIN * WK_HEAT_CAPACITY)

#endif
