/* A scene's meshes and its camera, as it is read. */
#ifndef WK_GEOMETRY_IMPORT_H
#define WK_GEOMETRY_IMPORT_H

#include "scene/resolve.h"

/* Before the defaults, which depend on them. */
wick_status wk_load_geometry(wk_reader *in, const wick_loader *loader, wick_scene *scene);

/* Once the particles are counted: the evenly spread points inside each mesh that bears them so. */
wick_status wk_spread_inner_points(wk_reader *in, wick_scene *scene);

#endif
