/* A glTF file's JSON, and the buffers that its URIs name. */
#include "io/atomic_file.h"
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

static const char *const list_names[WK_GLTF_LISTS] = {"buffers", "bufferViews", "accessors", "meshes",
                                                      "skins",   "cameras",     "nodes",     "scenes"};

static wick_status index_lists(wk_gltf *gltf)
{
    for (int list = 0; list < WK_GLTF_LISTS; list++) {
        WK_ALLOCATE(gltf->file, gltf->lists[list], cJSON_GetArraySize(wk_member(gltf->json, list_names[list])));
        for (const cJSON *item = wk_first_in(gltf->json, list_names[list]); item != NULL; item = item->next) {
            gltf->lists[list][gltf->counts[list]++].json = item;
        }
    }
    return WICK_OK;
}

wick_status wk_find_gltf_item(const wk_gltf *gltf, wk_gltf_list list, const cJSON *index, wk_gltf_item **item)
{
    const double place = cJSON_IsNumber(index) != 0 ? index->valuedouble : -1;
    if (place < 0 || place >= gltf->counts[list]) {
        return WK_CANNOT_READ(gltf->file, "it needs %s[%g], and has %d of them", list_names[list], place,
                              gltf->counts[list]);
    }
    *item = &gltf->lists[list][(int)place];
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
    return version[0] == '2' ? index_lists(gltf)
                             : WK_CANNOT_READ(file, "it is glTF %.20s; export it as glTF 2.0", version);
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
    const size_t folder = !wk_is_absolute(uri) ? (size_t)(wk_file_name(file->path) - file->path) : 0;
    WK_ALLOCATE(file, *path, folder + strlen(uri) + 1);
    memcpy(*path, file->path, folder);
    percent_decode(uri, *path + folder);
    return WICK_OK;
}

wick_status wk_list_gltf_files(wk_mesh_file *file, wick_file_visitor *visit, void *context)
{
    wk_gltf gltf;
    wick_status status = wk_parse_gltf(file, &gltf);
    for (int index = 0; index < gltf.counts[WK_BUFFERS] && status == WICK_OK; index++) {
        const char *uri = wk_text_member(gltf.lists[WK_BUFFERS][index].json, "uri", NULL);
        char *path = NULL;
        status = uri != NULL && !is_data_uri(uri) ? path_of_uri(file, uri, &path) : WICK_OK;
        if (path != NULL) {
            visit(context, path, false);
        }
    }
    cJSON_Delete(gltf.json);
    return status;
}

/* RFC 4648, in place. What is not of its alphabet, such as padding, is skipped. Returns the length. */
static size_t base64_decode(uint8_t *text, size_t length)
{
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t places[256] = {0}; /* from 1 */
    for (uint8_t place = 0; place < 64; place++) {
        places[(uint8_t)alphabet[place]] = place + 1;
    }
    size_t written = 0;
    uint32_t bits = 0;
    for (size_t index = 0, held = 0; index < length; index++) {
        if (places[text[index]] > 0) {
            bits = bits << 6 | (places[text[index]] - 1U);
            held += 6;
        }
        if (held >= 8) {
            held -= 8;
            text[written++] = (uint8_t)(bits >> held);
        }
    }
    return written;
}

/* RFC 2397. */
static wick_status decode_data_uri(wk_mesh_file *file, const char *uri, wk_bytes *out)
{
    const char *comma = strchr(uri, ',');
    if (comma == NULL) {
        return WK_CANNOT_READ(file, "its URI %.60s has no data", uri);
    }
    uint8_t *data;
    WK_ALLOCATE(file, data, strlen(comma));
    const size_t length = percent_decode(comma + 1, (char *)data);
    const bool base64 = comma - uri >= 7 && strncasecmp(comma - 7, ";base64", 7) == 0;
    *out = (wk_bytes){data, base64 ? base64_decode(data, length) : length};
    return WICK_OK;
}

static wick_status load_buffer(const wk_gltf *gltf, wk_gltf_item *buffer)
{
    const char *uri = wk_text_member(buffer->json, "uri", NULL);
    if (uri == NULL) {
        buffer->bytes = gltf->chunk;
    } else if (is_data_uri(uri)) {
        WK_TRY(decode_data_uri(gltf->file, uri, &buffer->bytes));
    } else {
        char *path = NULL;
        char *bytes = NULL;
        WK_TRY(path_of_uri(gltf->file, uri, &path));
        WK_TRY(wk_read_bytes(gltf->file, path, &bytes, &buffer->bytes.size));
        buffer->bytes.data = (const uint8_t *)bytes;
    }
    const double wanted = wk_number_member(buffer->json, "byteLength", 0);
    if (buffer->bytes.data == NULL || wanted > (double)buffer->bytes.size) {
        return WK_CANNOT_READ(gltf->file, "its buffer %.100s is cut off: it has %zu of %.0f bytes",
                              uri != NULL && !is_data_uri(uri) ? uri : "within", buffer->bytes.size, wanted);
    }
    return WICK_OK;
}

wick_status wk_read_buffer_view(const wk_gltf *gltf, const cJSON *index, wk_bytes *bytes)
{
    wk_gltf_item *view = NULL;
    wk_gltf_item *buffer = NULL;
    WK_TRY(wk_find_gltf_item(gltf, WK_BUFFER_VIEWS, index, &view));
    WK_TRY(wk_find_gltf_item(gltf, WK_BUFFERS, wk_member(view->json, "buffer"), &buffer));
    if (buffer->bytes.data == NULL) {
        WK_TRY(load_buffer(gltf, buffer));
    }
    const double offset = wk_number_member(view->json, "byteOffset", 0);
    const double length = wk_number_member(view->json, "byteLength", 0);
    if (offset < 0 || length < 0 || offset + length > (double)buffer->bytes.size) {
        return WK_CANNOT_READ(gltf->file, "bufferViews[%d] reaches past the end of its buffer", index->valueint);
    }
    *bytes = (wk_bytes){buffer->bytes.data + (size_t)offset, (size_t)length};
    return WICK_OK;
}
