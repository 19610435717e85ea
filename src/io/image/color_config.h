#ifndef WK_IO_IMAGE_COLOR_CONFIG_H
#define WK_IO_IMAGE_COLOR_CONFIG_H

#include "wick/assets.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In the module. Answers an asset of the kind WICK_COLOR_CONFIG. */
typedef wick_status wk_config_reader(const char *path, wick_asset *asset, wick_error *error);
__attribute__((visibility("default"))) wk_config_reader wk_read_color_config;

/* aces.c, in the module too. The first is given a space's red, green and blue in ACES2065-1, and the second gives four
 * rows of four. */
void wk_chromaticities_from_aces(const float primaries[9], float chromaticities[8]);
void wk_matrix_to_aces(const float chromaticities[8], double matrix[16]);

#ifdef __cplusplus
}
#endif

#endif
