#ifndef WK_GEOMETRY_MESH_FRAME_H
#define WK_GEOMETRY_MESH_FRAME_H

#include "geometry/instance.h"
#include "geometry/mesh.h"

/* A frame that moves and turns with an animated mesh as a whole, in the space of the mesh's body. */
wk_frame wk_mesh_frame(const wk_mesh *mesh, const wk_posed_mesh *posed, wk_vector scale);

#endif
