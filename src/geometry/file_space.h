/* What meshes and cameras from files share: their axes, their unit and their poses' times. */
#ifndef WK_GEOMETRY_FILE_SPACE_H
#define WK_GEOMETRY_FILE_SPACE_H

#include "scene/resolve.h"

#define WK_FARTHEST_VERTEX 2e6 /* metres */

/* From a file's space to the scene's. */
typedef struct wk_conversion {
    int axes[3]; /* as in wick_asset */
    double unit;
} wk_conversion;

wk_conversion wk_conversion_of(const wk_item *item, const wk_imported *import, const wick_asset *asset);
wk_vector wk_converted(const float *from, const int axes[3], double scale);
wick_status wk_check_axes(wk_reader *in, const wk_node *node, const wick_asset *asset);
wick_status wk_check_times(wk_reader *in, const wk_node *node, const wick_asset *asset, int count, double rate);

/* camera_import.c: gives the camera what its file has, if it names one. */
wick_status wk_load_camera(wk_reader *in, const wick_loader *loader, wk_camera_settings *camera);

#endif
