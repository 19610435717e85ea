/* OBJ, PLY, STL, FBX and DAE files go through Assimp. It misreads many ordinary ones without a word, so each format
 * first puts the file's bytes into a form that it reads rightly. */
#ifndef WK_IO_MESH_ASSIMP_H
#define WK_IO_MESH_ASSIMP_H

#include "io/mesh/rig.h"

#include <assimp/scene.h>
#include <string.h>

/* A part of a file. */
typedef struct wk_span {
    char *start, *end;
} wk_span;

static inline size_t wk_span_size(wk_span span)
{
    return (size_t)(span.end - span.start);
}

static inline bool wk_span_is(wk_span span, const char *text)
{
    return wk_span_size(span) == strlen(text) && memcmp(span.start, text, strlen(text)) == 0;
}

/* Returns the end of the copy. */
static inline char *wk_put_span(char *out, wk_span span)
{
    return (char *)memcpy(out, span.start, wk_span_size(span)) + wk_span_size(span);
}

/* text.c. Each takes its part off the front of `rest`; a line may end in any system's way. */
wk_span wk_next_line(wk_span *rest);
wk_span wk_next_word(wk_span *rest);
bool wk_is_integer(wk_span word);
bool wk_is_decimal(wk_span word); /* with a point or a comma */

/* To UTF-8 with no byte order mark. */
wick_status wk_decode_text(wk_mesh_file *file);

wick_status wk_read_with_assimp(wk_mesh_file *file, wick_asset_kind kind, wk_rig *rig);

/* fbx.c: what Assimp leaves out. */
typedef struct wk_shape_weight {
    wk_span name;
    float weight;
} wk_shape_weight;

wick_status wk_list_fbx_shape_weights(wk_mesh_file *file, wk_shape_weight **weights, int *count);
bool wk_is_binary_fbx(const wk_mesh_file *file);
bool wk_has_orthographic_fbx_camera(const wk_mesh_file *file);

/* polygons.c */
bool wk_has_concave_polygon(const struct aiMesh *mesh); /* of more than four corners */
wick_status wk_triangulate(wk_mesh_file *file, const struct aiMesh *mesh, wk_primitive *out);

typedef struct wk_import {
    wk_mesh_file *file;
    const struct aiScene *scene;
    const struct aiNode **nodes; /* of each joint */
    wk_rig *rig;
    bool fbx, dae, by_blender;
} wk_import;

/* The first of that name, or NULL. */
wk_joint *wk_joint_named(const wk_rig *rig, const char *name);

double wk_metadata_number(const struct aiScene *scene, const char *key, double fallback);

/* fbx_lenses.c: gives the cameras their film, its offset, and the keys of those and of the focal length. */
wick_status wk_read_fbx_lenses(const wk_import *in);

/* assimp_animations.c. The first is the time, in seconds, of the first take's tick 0. */
double wk_start_of_takes(const wk_import *in);
wick_status wk_convert_animations(const wk_import *in);

#endif
