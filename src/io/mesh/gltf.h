/* A glTF 2.0 document. Assimp drops its kinds of keys and does not decode its URIs, and tinygltf 2.7 reads a `+` in a
 * URI as a space and refuses a padded buffer, so Wick follows the specification itself, over cJSON. */
#ifndef WK_IO_MESH_GLTF_H
#define WK_IO_MESH_GLTF_H

#include "io/mesh/rig.h"

#include <cJSON.h>
#include <stdint.h>

typedef struct wk_bytes {
    const uint8_t *data;
    size_t size;
} wk_bytes;

/* An accessor's elements, as floats or, for indices, as integers. */
typedef struct wk_accessor {
    int count, width;
    float *values;
    int32_t *indices; /* -1 for one that is out of range */
} wk_accessor;

/* The lists whose items name one another by their places. */
typedef enum wk_gltf_list {
    WK_BUFFERS,
    WK_BUFFER_VIEWS,
    WK_ACCESSORS,
    WK_MESHES,
    WK_SKINS,
    WK_CAMERAS,
    WK_NODES,
    WK_SCENES,
    WK_GLTF_LISTS
} wk_gltf_list;

/* An item of such a list, with what has been made of it, so that it is made once. */
typedef struct wk_gltf_item {
    const cJSON *json;
    wk_bytes bytes;           /* of a buffer */
    wk_accessor decoded;      /* of an accessor */
    wk_primitive *primitives; /* of a mesh */
    wk_bone *bones;           /* of a skin */
    int count;                /* of either */
    int joint;                /* of a node; 0 until it has one */
    bool is_child;
} wk_gltf_item;

typedef struct wk_gltf {
    wk_mesh_file *file;
    cJSON *json;    /* the caller's to cJSON_Delete(), even after a failure */
    wk_bytes chunk; /* a .glb's own buffer */
    wk_gltf_item *lists[WK_GLTF_LISTS];
    int counts[WK_GLTF_LISTS];
} wk_gltf;

static inline const cJSON *wk_member(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static inline const char *wk_text_member(const cJSON *object, const char *name, const char *fallback)
{
    const char *text = cJSON_GetStringValue(wk_member(object, name));
    return text != NULL ? text : fallback;
}

static inline double wk_number_member(const cJSON *object, const char *name, double fallback)
{
    const cJSON *member = wk_member(object, name);
    return cJSON_IsNumber(member) != 0 ? member->valuedouble : fallback;
}

/* Of the list or object of that name; NULL if there is none. */
static inline const cJSON *wk_first_in(const cJSON *object, const char *name)
{
    return cJSON_GetArrayItem(wk_member(object, name), 0);
}

/* gltf_document.c */
wick_status wk_parse_gltf(wk_mesh_file *file, wk_gltf *gltf);
wick_status wk_list_gltf_files(wk_mesh_file *file, wick_file_visitor *visit, void *context);
wick_status wk_find_gltf_item(const wk_gltf *gltf, wk_gltf_list list, const cJSON *index, wk_gltf_item **item);
wick_status wk_read_buffer_view(const wk_gltf *gltf, const cJSON *index, wk_bytes *bytes);

/* gltf_accessors.c. An accessor that is not of that width is an error. */
wick_status wk_read_floats(const wk_gltf *gltf, const cJSON *index, int width, wk_accessor *out);
wick_status wk_read_indices(const wk_gltf *gltf, const cJSON *index, wk_accessor *out);

/* gltf_meshes.c: gives a node's joint its primitives, skin and morph weights, once every node has a joint. */
wick_status wk_read_gltf_mesh(const wk_gltf *gltf, const cJSON *node, wk_joint *joint);

/* gltf_animations.c */
wick_status wk_read_gltf_animations(const wk_gltf *gltf, wk_rig *rig);

#endif
