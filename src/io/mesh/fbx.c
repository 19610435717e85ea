/* What Assimp would lose of an FBX file. The binary and the text form both spell out the names of their objects and
 * properties, so these can be found, and changed in place, without parsing the rest. */
#include "io/mesh/assimp.h"

#include <locale.h>
#include <stdlib.h>

#define LONGEST_NAME 1024
#define TYPE_REACH 32 /* bytes from an object's name, within which its type follows */

bool wk_is_binary_fbx(const wk_mesh_file *file)
{
    return strncmp(file->bytes, "Kaydara FBX Binary", 18) == 0;
}

static char *find(wk_span within, const char *bytes, size_t size)
{
    return memmem(within.start, wk_span_size(within), bytes, size);
}

#define FIND(within, literal) find(within, literal, sizeof(literal) - 1)

static wk_span whole(const wk_mesh_file *file)
{
    return (wk_span){file->bytes, file->bytes + file->size};
}

/* A binary string follows an S and its length. NULL if what ends at `end` is none. */
static char *start_of_string(const wk_mesh_file *file, char *end)
{
    for (uint32_t length = 0; length < LONGEST_NAME && end - file->bytes > length + 5; length++) {
        char *start = end - length;
        if (start[-5] == 'S' && memcmp(start - 4, &length, sizeof length) == 0) {
            return start;
        }
    }
    return NULL;
}

/* The name of the next object of a class: "Class::name" in a text, and else the name, a 0, a 1 and the class. */
static bool next_object(const wk_mesh_file *file, const char *class_name, wk_span *rest, wk_span *name)
{
    const bool binary = wk_is_binary_fbx(file);
    char mark[32] = "";
    const size_t size = binary ? 1 + (size_t)snprintf(mark + 1, sizeof mark - 1, "\x01%s", class_name)
                               : (size_t)snprintf(mark, sizeof mark, "\"%s::", class_name);
    for (char *at = find(*rest, mark, size); at != NULL; at = find(*rest, mark, size)) {
        rest->start = at + size;
        *name = binary ? (wk_span){start_of_string(file, rest->start), at} : (wk_span){rest->start, FIND(*rest, "\"")};
        if (name->start != NULL && name->end != NULL && name->start < name->end) {
            return true;
        }
    }
    return false;
}

static bool is_of_type(wk_span name, const char *end, const char *type)
{
    const ptrdiff_t reach = TYPE_REACH + (ptrdiff_t)strlen(type);
    return memmem(name.end, (size_t)(end - name.end < reach ? end - name.end : reach), type, strlen(type)) != NULL;
}

typedef struct model {
    wk_span name;
    bool is_mesh;
} model;

static int compare_names(wk_span a, wk_span b)
{
    if (wk_span_size(a) != wk_span_size(b)) {
        return wk_span_size(a) < wk_span_size(b) ? -1 : 1;
    }
    return memcmp(a.start, b.start, wk_span_size(a));
}

/* Among those of one name, the first mesh comes first. */
static int compare_models(const void *a, const void *b)
{
    const model *one = a;
    const model *other = b;
    const int order = compare_names(one->name, other->name);
    if (order != 0 || one->is_mesh != other->is_mesh) {
        return order != 0 ? order : other->is_mesh - one->is_mesh;
    }
    return one->name.start < other->name.start ? -1 : 1;
}

/* Assimp finds bones and keys by their objects' names, which two rigs may share. */
static wick_status make_names_unique(wk_mesh_file *file)
{
    size_t count = 0;
    wk_span name;
    for (wk_span rest = whole(file); next_object(file, "Model", &rest, &name);) {
        count++;
    }
    model *models;
    WK_ALLOCATE(file, models, count);
    model *next = models;
    for (wk_span rest = whole(file); next_object(file, "Model", &rest, &name);) {
        *next++ = (model){name, is_of_type(name, rest.end, "Mesh")};
    }
    qsort(models, count, sizeof *models, compare_models);
    for (size_t index = count; index > 1; index--) {
        name = models[index - 1].name;
        if (compare_names(name, models[index - 2].name) == 0) {
            *name.start++ = '$';
            for (size_t serial = index; name.start < name.end; serial /= 26) {
                *name.start++ = (char)('a' + serial % 26);
            }
        }
    }
    return WICK_OK;
}

static wick_status prepare(wk_mesh_file *file)
{
    WK_TRY(wk_decode_text(file));
    /* Assimp would move each take's start to the time 0, and not say by how much. */
    wk_span rest = whole(file);
    while ((rest.start = FIND(rest, "LocalStart")) != NULL) {
        *rest.start = '_';
    }
    return make_names_unique(file);
}

/* The first that follows; 0 if there is none. */
static double deform_percent(const wk_mesh_file *file, wk_span rest, locale_t c_locale)
{
    double percent = 0;
    const char *at = wk_is_binary_fbx(file) ? FIND(rest, "DeformPercentD") : FIND(rest, "DeformPercent:");
    const size_t skip = strlen("DeformPercent:");
    if (at != NULL && !wk_is_binary_fbx(file)) {
        percent = strtod_l(at + skip, NULL, c_locale);
    } else if (at != NULL && (size_t)(rest.end - at) >= skip + sizeof percent) {
        memcpy(&percent, at + skip, sizeof percent);
    }
    return percent;
}

wick_status wk_list_fbx_shape_weights(wk_mesh_file *file, wk_shape_weight **weights, int *count)
{
    size_t room = 0;
    wk_span name;
    for (wk_span rest = whole(file); next_object(file, "SubDeformer", &rest, &name);) {
        room++;
    }
    WK_ALLOCATE(file, *weights, room);
    locale_t c_locale = newlocale(LC_NUMERIC_MASK, "C", NULL);
    if (c_locale == NULL) {
        return WK_NO_MEMORY(file->error);
    }
    *count = 0;
    for (wk_span rest = whole(file); next_object(file, "SubDeformer", &rest, &name);) {
        if (is_of_type(name, rest.end, "BlendShapeChannel")) {
            (*weights)[(*count)++] = (wk_shape_weight){name, (float)(deform_percent(file, rest, c_locale) / 100)};
        }
    }
    freelocale(c_locale);
    return WICK_OK;
}

bool wk_has_orthographic_fbx_camera(const wk_mesh_file *file)
{
    return FIND(whole(file), "CameraProjectionTypeS\4\0\0\0enumS\0\0\0\0S\0\0\0\0I\1") != NULL ||
           FIND(whole(file), "\"CameraProjectionType\", \"enum\", \"\", \"\",1") != NULL;
}

const wk_mesh_format wk_fbx_format = {".fbx", wk_read_with_assimp, prepare, .has_cameras = true};
