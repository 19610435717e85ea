#ifndef WK_LIGHT_SHEET_SHEET_H
#define WK_LIGHT_SHEET_SHEET_H

#include "light/media/gas.h"

/* Fills the sheet's channels, if the gas has one: in the tiles that the kernels use, or for an export in the host's. An
 * export's tint holds all the light, and leaves the gas no glow of its own. */
void wk_shape_sheet(wk_gas *gas, double time, wk_gas_use use);

/* From 1 on: how much larger the voxels are than those for which the sheet's constants hold. */
double wk_coarseness_of(const wk_gas *gas);

#endif
