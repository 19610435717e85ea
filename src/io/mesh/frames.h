/* An animated mesh that comes as a whole mesh for each time. */
#ifndef WK_IO_MESH_FRAMES_H
#define WK_IO_MESH_FRAMES_H

#include "io/mesh/file.h"

typedef struct wk_mesh_frame_entry {
    double time;
    wick_mesh mesh; /* with no triangles where there is nothing */
    struct wk_mesh_frame_entry *next;
} wk_mesh_frame_entry;

/* Starts zeroed. Its memory is the file's. */
typedef struct wk_mesh_frames {
    wk_mesh_frame_entry *first, *last;
    int count, most_triangles;
    bool remeshed;   /* whether their counts differ */
    bool flat;       /* whether any has no normals */
    double vertices; /* in all */
} wk_mesh_frames;

/* Copies the mesh's first pose. The times must rise. */
wick_status wk_add_mesh_frame(wk_mesh_file *file, wk_mesh_frames *frames, double time, const wick_mesh *mesh);

/* Frames that are alike become poses to be interpolated. Otherwise each is held until the next. */
wick_status wk_join_mesh_frames(const wk_mesh_file *file, const wk_mesh_frames *frames, wick_asset *asset);

#endif
