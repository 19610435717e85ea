/* A glTF file's JSON, and the buffers that its URIs name. */
#include "io/mesh/gltf.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define GLB_HEADER 12 /* bytes */
#define CHUNK_HEADER 8

static size_t word_at(const char *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static wick_status find_chunks(const wk_mesh_file *file, wk_bytes *json, wk_bytes *binary)
{
    const size_t end = file->size >= GLB_HEADER ? word_at(file->bytes + 8) : SIZE_MAX;
    if (end > file->size) {
        return WK_CANNOT_READ(file, "%s", "it is cut off");
    }
    if (word_at(file->bytes + 4) != 2) {
        return WK_CANNOT_READ(file, "it is glTF %zu; export it as glTF 2.0", word_at(file->bytes + 4));
    }
    for (size_t at = GLB_HEADER; at + CHUNK_HEADER <= end; at += CHUNK_HEADER + word_at(file->bytes + at)) {
        const wk_bytes chunk = {(const uint8_t *)file->bytes + at + CHUNK_HEADER, word_at(file->bytes + at)};
        if (chunk.size > end - at - CHUNK_HEADER) {
            return WK_CANNOT_READ(file, "%s", "it is cut off");
        }
        if (memcmp(file->bytes + at + 4, "JSON", 4) == 0) {
            *json = chunk;
        } else if (memcmp(file->bytes + at + 4, "BIN", 4) == 0) {
            *binary = chunk;
        }
    }
    return WICK_OK;
}

wick_status wk_parse_gltf(wk_mesh_file *file, wk_gltf *gltf)
{
    *gltf = (wk_gltf){.file = file};
    wk_bytes json = {(const uint8_t *)file->bytes, file->size};
    if (strncmp(file->bytes, "glTF", 4) == 0) {
        WK_TRY(find_chunks(file, &json, &gltf->chunk));
    }
    const char *end = (const char *)json.data;
    gltf->json = cJSON_ParseWithLengthOpts(end, json.size, &end, false);
    if (gltf->json == NULL) {
        return WK_CANNOT_READ(file, "it is cut off, or is not JSON at byte %td", end - file->bytes);
    }
    const char *version = wk_text_member(wk_member(gltf->json, "asset"), "version", "of no version");
    return version[0] == '2' ? WICK_OK : WK_CANNOT_READ(file, "it is glTF %.20s; export it as glTF 2.0", version);
}

static bool is_data_uri(const char *uri)
{
    return strncasecmp(uri, "data:", 5) == 0;
}

/* Undoes RFC 3986's percent-encoding, and returns the length. */
static size_t percent_decode(const char *text, char *out)
{
    size_t length = 0;
    for (; *text != 0; text++) {
        if (text[0] == '%' && isxdigit((uint8_t)text[1]) != 0 && isxdigit((uint8_t)text[2]) != 0) {
            out[length++] = (char)strtol((const char[]){text[1], text[2], 0}, NULL, 16);
            text += 2;
        } else {
            out[length++] = *text;
        }
    }
    return length;
}

static wick_status path_of_uri(wk_mesh_file *file, const char *uri, char **path)
{
    uri += strncasecmp(uri, "file:///", 8) == 0 ? strlen("file://") : 0;
    if (strstr(uri, "://") != NULL) {
        return WK_CANNOT_READ(file, "its buffer %.200s is not a local file; download it, and name the copy", uri);
    }
    const char *slash = uri[0] != '/' ? strrchr(file->path, '/') : NULL;
    const size_t folder = slash != NULL ? (size_t)(slash + 1 - file->path) : 0;
    WK_TAKE(file, *path, folder + strlen(uri) + 1);
    memcpy(*path, file->path, folder);
    percent_decode(uri, *path + folder);
    return WICK_OK;
}

wick_status wk_visit_gltf_buffers(const wk_gltf *gltf, void (*visit)(void *context, const char *path), void *context)
{
    for (const cJSON *buffer = wk_first_in(gltf->json, "buffers"); buffer != NULL; buffer = buffer->next) {
        const char *uri = wk_text_member(buffer, "uri", NULL);
        if (uri != NULL && !is_data_uri(uri)) {
            char *path = NULL;
            WK_TRY(path_of_uri(gltf->file, uri, &path));
            visit(context, path);
        }
    }
    return WICK_OK;
}
