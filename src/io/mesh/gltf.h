/* A glTF 2.0 document. Assimp drops its kinds of keys and does not decode its URIs, and tinygltf 2.7 reads a `+` in a
 * URI as a space and refuses a padded buffer, so Wick follows the specification itself, over cJSON. */
#ifndef WK_IO_MESH_GLTF_H
#define WK_IO_MESH_GLTF_H

#include "io/mesh/file.h"

#include <cJSON.h>
#include <stdint.h>

typedef struct wk_bytes {
    const uint8_t *data;
    size_t size;
} wk_bytes;

typedef struct wk_gltf {
    wk_mesh_file *file;
    cJSON *json;    /* the caller's to cJSON_Delete(), even after a failure */
    wk_bytes chunk; /* a .glb's own buffer */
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

/* Of the list or object of that name; NULL if there is none. */
static inline const cJSON *wk_first_in(const cJSON *object, const char *name)
{
    return cJSON_GetArrayItem(wk_member(object, name), 0);
}

/* gltf_document.c */
wick_status wk_parse_gltf(wk_mesh_file *file, wk_gltf *gltf);
wick_status wk_visit_gltf_buffers(const wk_gltf *gltf, void (*visit)(void *context, const char *path), void *context);

#endif
