/* glTF's typed views of its buffers: interleaved, normalised and sparse. */
#include "io/mesh/gltf.h"

#include <math.h>
#include <string.h>

/* OpenGL's numbers for the types of components. */
enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

typedef struct elements {
    const uint8_t *first;
    size_t stride, component_size;
    int type;
    bool normalised;
} elements;

static size_t size_of(double type)
{
    if (type == BYTE || type == UNSIGNED_BYTE) {
        return 1;
    }
    if (type == SHORT || type == UNSIGNED_SHORT) {
        return 2;
    }
    return type == UNSIGNED_INT || type == FLOAT ? 4 : 0;
}

static int width_of(const cJSON *accessor)
{
    const char *type = wk_text_member(accessor, "type", "");
    if (strcmp(type, "SCALAR") == 0) {
        return 1;
    }
    if (strncmp(type, "VEC", 3) == 0) {
        return type[3] - '0';
    }
    return strcmp(type, "MAT4") == 0 ? 16 : 0;
}

static double component_at(const elements *all, size_t index, size_t part)
{
    const uint8_t *at = all->first + index * all->stride + part * all->component_size;
    if (all->type == FLOAT) {
        float value;
        memcpy(&value, at, sizeof value);
        return (double)value;
    }
    uint32_t bits = 0;
    memcpy(&bits, at, all->component_size);
    const double range = (double)((uint64_t)1 << 8 * all->component_size);
    const bool has_sign = all->type == BYTE || all->type == SHORT;
    const double value = has_sign && bits >= range / 2 ? bits - range : bits;
    return all->normalised ? fmax(value / ((has_sign ? range / 2 : range) - 1), -1) : value;
}

/* `place` names their buffer view, and `kind` their type. */
static wick_status find_elements(const wk_gltf *gltf, const cJSON *place, const cJSON *kind, size_t count, size_t width,
                                 elements *out)
{
    const cJSON *index = wk_member(place, "bufferView");
    wk_bytes bytes = {0};
    WK_TRY(wk_read_buffer_view(gltf, index, &bytes));
    const double type = wk_number_member(kind, "componentType", 0);
    const double size = (double)(size_of(type) * width);
    const double given = wk_number_member(gltf->lists[WK_BUFFER_VIEWS][index->valueint].json, "byteStride", 0);
    const double stride = given > 0 ? fmin(given, (double)bytes.size) : size;
    const double offset = wk_number_member(place, "byteOffset", 0);
    if (size == 0 || offset < 0 || offset + stride * ((double)count - 1) + size > (double)bytes.size) {
        return WK_CANNOT_READ(gltf->file, "an accessor of bufferViews[%d] %s", index->valueint,
                              size == 0 ? "has an unknown componentType" : "reaches past its end");
    }
    *out = (elements){bytes.data + (size_t)offset, (size_t)stride, size_of(type), (int)type,
                      cJSON_IsTrue(wk_member(kind, "normalized")) != 0};
    return WICK_OK;
}

static void copy_element(const elements *from, size_t index, const wk_accessor *to, size_t place)
{
    for (size_t part = 0; part < (size_t)to->width; part++) {
        const double value = component_at(from, index, part);
        if (to->values != NULL) {
            to->values[place * (size_t)to->width + part] = (float)value;
        } else {
            to->indices[place] = value >= 0 && value <= INT32_MAX ? (int32_t)value : -1;
        }
    }
}

static wick_status substitute_sparse(const wk_gltf *gltf, const cJSON *accessor, const wk_accessor *out)
{
    const cJSON *sparse = wk_member(accessor, "sparse");
    const size_t count = (size_t)fmax(fmin(wk_number_member(sparse, "count", 0), (double)out->count), 0);
    if (count == 0) {
        return WICK_OK;
    }
    elements places;
    elements values;
    WK_TRY(find_elements(gltf, wk_member(sparse, "indices"), wk_member(sparse, "indices"), count, 1, &places));
    WK_TRY(find_elements(gltf, wk_member(sparse, "values"), accessor, count, (size_t)out->width, &values));
    for (size_t index = 0; index < count; index++) {
        const double place = component_at(&places, index, 0);
        if (!(place >= 0 && place < (double)out->count)) {
            return WK_CANNOT_READ(gltf->file, "a sparse accessor names element %.0f of %d", place, out->count);
        }
        copy_element(&values, index, out, (size_t)place);
    }
    return WICK_OK;
}

static wick_status decode(const wk_gltf *gltf, wk_gltf_item *item, int width, bool as_indices)
{
    const double count = wk_number_member(item->json, "count", 0);
    if (count < 1 || count > WICK_MOST_POSED_VERTICES) {
        return WK_CANNOT_READ(gltf->file, "an accessor has %.0f elements; expected from 1 to the limit of %d", count,
                              WICK_MOST_POSED_VERTICES);
    }
    wk_accessor *out = &item->decoded;
    *out = (wk_accessor){.count = (int)count, .width = width};
    elements dense = {0};
    if (wk_member(item->json, "bufferView") != NULL) {
        WK_TRY(find_elements(gltf, item->json, item->json, (size_t)count, (size_t)width, &dense));
    }
    if (as_indices) {
        WK_ALLOCATE(gltf->file, out->indices, out->count);
    } else {
        WK_ALLOCATE(gltf->file, out->values, (size_t)count * (size_t)width);
    }
    for (size_t index = 0; index < (size_t)count && dense.first != NULL; index++) {
        copy_element(&dense, index, out, index);
    }
    return substitute_sparse(gltf, item->json, out);
}

static wick_status read_accessor(const wk_gltf *gltf, const cJSON *index, int width, bool as_indices, wk_accessor *out)
{
    wk_gltf_item *item = NULL;
    WK_TRY(wk_find_gltf_item(gltf, WK_ACCESSORS, index, &item));
    const bool known = item->decoded.count > 0;
    if ((known ? item->decoded.width : width_of(item->json)) != width ||
        (known && (item->decoded.indices != NULL) != as_indices)) {
        return WK_CANNOT_READ(gltf->file, "accessors[%d] is of the wrong type; expected %d components", index->valueint,
                              width);
    }
    WK_TRY(known ? WICK_OK : decode(gltf, item, width, as_indices));
    *out = item->decoded;
    return WICK_OK;
}

wick_status wk_read_floats(const wk_gltf *gltf, const cJSON *index, int width, wk_accessor *out)
{
    return read_accessor(gltf, index, width, false, out);
}

wick_status wk_read_indices(const wk_gltf *gltf, const cJSON *index, wk_accessor *out)
{
    return read_accessor(gltf, index, 1, true, out);
}
