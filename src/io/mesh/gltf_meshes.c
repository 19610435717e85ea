/* glTF's primitives, with their morph targets and skins. */
#include "base/maths.h"
#include "io/mesh/draco.h"
#include "io/mesh/gltf.h"

#include <assimp/cimport.h>
#include <string.h>

enum { TRIANGLES = 4, TRIANGLE_STRIP, TRIANGLE_FAN }; /* the lower modes are points and lines */

/* What it holds takes the place of the primitive's accessors. */
static wick_status copy_from_draco(const wk_gltf *gltf, const cJSON *primitive, const cJSON *compression,
                                   const struct wk_draco *mesh, size_t vertex_count, size_t triangle_count)
{
    wk_gltf_item *item = NULL;
    int32_t *indices;
    WK_TRY(wk_find_gltf_item(gltf, WK_ACCESSORS, wk_member(primitive, "indices"), &item));
    WK_ALLOCATE(gltf->file, indices, 3 * triangle_count);
    wk_draco_triangles(mesh, indices);
    item->decoded = (wk_accessor){3 * (int)triangle_count, 1, .indices = indices};
    for (const cJSON *id = wk_first_in(compression, "attributes"); id != NULL; id = id->next) {
        const int width = wk_draco_attribute(mesh, (uint32_t)id->valueint, NULL);
        const cJSON *index = wk_member(wk_member(primitive, "attributes"), id->string);
        float *values;
        WK_TRY(wk_find_gltf_item(gltf, WK_ACCESSORS, index, &item));
        WK_ALLOCATE(gltf->file, values, vertex_count * (size_t)width);
        wk_draco_attribute(mesh, (uint32_t)id->valueint, values);
        item->decoded = (wk_accessor){(int)vertex_count, width, .values = values};
    }
    return WICK_OK;
}

static wick_status decompress(const wk_gltf *gltf, const cJSON *primitive)
{
    const cJSON *compression = wk_member(wk_member(primitive, "extensions"), "KHR_draco_mesh_compression");
    if (compression == NULL) {
        return WICK_OK;
    }
    wk_bytes bytes = {0};
    size_t vertex_count = 0;
    size_t triangle_count = 0;
    WK_TRY(wk_read_buffer_view(gltf, wk_member(compression, "bufferView"), &bytes));
    struct wk_draco *mesh = wk_open_draco(bytes.data, bytes.size, &vertex_count, &triangle_count);
    const wick_status status =
        mesh != NULL && vertex_count <= WICK_MOST_POSED_VERTICES && triangle_count <= WICK_MOST_TRIANGLES
            ? copy_from_draco(gltf, primitive, compression, mesh, vertex_count, triangle_count)
            : WK_CANNOT_READ(gltf->file, "a Draco mesh is damaged, or over the limit of %d triangles",
                             WICK_MOST_TRIANGLES);
    wk_close_draco(mesh);
    return status;
}

/* NULL where there is none of that name. */
static wick_status read_attribute(const wk_gltf *gltf, const cJSON *attributes, const char *name, int width, int count,
                                  float **out)
{
    wk_accessor found = {.count = count};
    if (wk_member(attributes, name) != NULL) {
        WK_TRY(wk_read_floats(gltf, wk_member(attributes, name), width, &found));
    }
    *out = found.values;
    return found.count == count
               ? WICK_OK
               : WK_CANNOT_READ(gltf->file, "a mesh of %d vertices has %d of %s", count, found.count, name);
}

/* Which of the primitive's indices is that corner of that triangle. */
static int place_of_corner(int mode, int triangle, int corner)
{
    if (mode == TRIANGLE_STRIP) {
        return triangle + (triangle % 2 == 1 && corner < 2 ? 1 - corner : corner);
    }
    if (mode == TRIANGLE_FAN) {
        return corner > 0 ? triangle + corner : 0;
    }
    return 3 * triangle + corner;
}

static wick_status read_triangles(const wk_gltf *gltf, const cJSON *json, int mode, wk_primitive *out)
{
    wk_accessor order = {.count = out->vertex_count};
    if (wk_member(json, "indices") != NULL) {
        WK_TRY(wk_read_indices(gltf, wk_member(json, "indices"), &order));
    }
    out->triangle_count = mode == TRIANGLES ? order.count / 3 : wk_max(order.count - 2, 0);
    WK_ALLOCATE(gltf->file, out->triangles, 3 * out->triangle_count);
    for (int index = 0; index < 3 * out->triangle_count; index++) {
        const int place = place_of_corner(mode, index / 3, index % 3);
        out->triangles[index] = order.indices != NULL ? order.indices[place] : place;
        if (out->triangles[index] < 0 || out->triangles[index] >= out->vertex_count) {
            return WK_CANNOT_READ(gltf->file, "a triangle names vertex %d of %d", out->triangles[index],
                                  out->vertex_count);
        }
    }
    return WICK_OK;
}

static wick_status read_targets(const wk_gltf *gltf, const cJSON *json, wk_primitive *out)
{
    WK_ALLOCATE(gltf->file, out->targets, cJSON_GetArraySize(wk_member(json, "targets")));
    for (const cJSON *target = wk_first_in(json, "targets"); target != NULL; target = target->next) {
        wk_morph_target *own = &out->targets[out->target_count++];
        WK_TRY(read_attribute(gltf, target, "POSITION", 3, out->vertex_count, &own->vertices));
        WK_TRY(read_attribute(gltf, target, "NORMAL", 3, out->vertex_count, &own->normals));
    }
    return WICK_OK;
}

static const char *set_name(const char *kind, int set, char name[32])
{
    snprintf(name, 32, "%s_%d", kind, set);
    return name;
}

/* Each set gives a vertex four more bones. `bone_count` is left at how many a skin needs. */
static wick_status read_influences(const wk_gltf *gltf, const cJSON *attributes, wk_primitive *out)
{
    char name[32];
    int sets = 0;
    while (wk_member(attributes, set_name("JOINTS", sets, name)) != NULL) {
        sets++;
    }
    WK_ALLOCATE(gltf->file, out->influences, 4 * (size_t)sets * (size_t)out->vertex_count);
    for (int set = 0; set < sets; set++) {
        float *bones = NULL;
        float *weights = NULL;
        WK_TRY(read_attribute(gltf, attributes, set_name("JOINTS", set, name), 4, out->vertex_count, &bones));
        WK_TRY(read_attribute(gltf, attributes, set_name("WEIGHTS", set, name), 4, out->vertex_count, &weights));
        for (int index = 0; index < 4 * out->vertex_count && bones != NULL && weights != NULL; index++) {
            if (weights[index] != 0) {
                const int bone = (int)wk_clamp((double)bones[index], 0, INT32_MAX - 1);
                out->influences[out->influence_count++] = (wk_influence){index / 4, bone, weights[index]};
                out->bone_count = wk_max(out->bone_count, bone + 1);
            }
        }
    }
    return WICK_OK;
}

static wick_status read_paint(const wk_gltf *gltf, const cJSON *json, wk_primitive *out)
{
    const wick_paint *paint = gltf->file->paint;
    const cJSON *attributes = wk_member(json, "attributes");
    const int material = (int)wk_clamp(wk_number_member(json, "material", -1), -1, INT32_MAX);
    const char *name = wk_text_member(cJSON_GetArrayItem(wk_member(gltf->json, "materials"), material), "name", NULL);
    if (paint->material != NULL && name != NULL) {
        char *copy;
        WK_ALLOCATE(gltf->file, copy, strlen(name) + 1);
        out->material = memcpy(copy, name, strlen(name) + 1);
    }
    if (paint->with_colors && wk_member(attributes, "COLOR_0") != NULL) {
        wk_gltf_item *colors = NULL;
        WK_TRY(wk_find_gltf_item(gltf, WK_ACCESSORS, wk_member(attributes, "COLOR_0"), &colors));
        out->color_width = strcmp(wk_text_member(colors->json, "type", ""), "VEC3") == 0 ? 3 : 4;
        WK_TRY(read_attribute(gltf, attributes, "COLOR_0", out->color_width, out->vertex_count, &out->colors));
    }
    WK_TRY(paint->with_uvs ? read_attribute(gltf, attributes, "TEXCOORD_0", 2, out->vertex_count, &out->uvs) : WICK_OK);
    return paint->weight != NULL
               ? read_attribute(gltf, attributes, paint->weight, 1, out->vertex_count, &out->attribute)
               : WICK_OK;
}

static wick_status read_primitive(const wk_gltf *gltf, const cJSON *json, int mode, wk_primitive *out)
{
    const cJSON *attributes = wk_member(json, "attributes");
    wk_accessor positions = {0};
    WK_TRY(decompress(gltf, json));
    WK_TRY(wk_read_floats(gltf, wk_member(attributes, "POSITION"), 3, &positions));
    out->vertex_count = positions.count;
    out->vertices = positions.values;
    WK_TRY(read_attribute(gltf, attributes, "NORMAL", 3, out->vertex_count, &out->normals));
    WK_TRY(read_triangles(gltf, json, mode, out));
    WK_TRY(read_targets(gltf, json, out));
    WK_TRY(read_paint(gltf, json, out));
    return read_influences(gltf, attributes, out);
}

static wick_status read_primitives(const wk_gltf *gltf, wk_gltf_item *mesh)
{
    WK_ALLOCATE(gltf->file, mesh->primitives, cJSON_GetArraySize(wk_member(mesh->json, "primitives")));
    for (const cJSON *json = wk_first_in(mesh->json, "primitives"); json != NULL; json = json->next) {
        const double mode = wk_number_member(json, "mode", TRIANGLES);
        if (mode >= TRIANGLES && mode <= TRIANGLE_FAN && wk_member(wk_member(json, "attributes"), "POSITION") != NULL) {
            WK_TRY(read_primitive(gltf, json, (int)mode, &mesh->primitives[mesh->count++]));
        }
    }
    return WICK_OK;
}

static wick_status read_bones(const wk_gltf *gltf, wk_gltf_item *skin)
{
    const int count = cJSON_GetArraySize(wk_member(skin->json, "joints"));
    wk_accessor matrices = {.count = count};
    if (wk_member(skin->json, "inverseBindMatrices") != NULL) {
        WK_TRY(wk_read_floats(gltf, wk_member(skin->json, "inverseBindMatrices"), 16, &matrices));
    }
    if (matrices.count < count) {
        return WK_CANNOT_READ(gltf->file, "a skin of %d joints has %d inverseBindMatrices", count, matrices.count);
    }
    WK_ALLOCATE(gltf->file, skin->bones, count);
    for (const cJSON *index = wk_first_in(skin->json, "joints"); index != NULL; index = index->next) {
        wk_gltf_item *node = NULL;
        WK_TRY(wk_find_gltf_item(gltf, WK_NODES, index, &node));
        wk_bone *bone = &skin->bones[skin->count];
        bone->joint = node->joint;
        aiIdentityMatrix4(&bone->inverse_bind);
        if (matrices.values != NULL) {
            memcpy(&bone->inverse_bind, matrices.values + 16 * (ptrdiff_t)skin->count, sizeof bone->inverse_bind);
            aiTransposeMatrix4(&bone->inverse_bind);
        }
        skin->count++;
    }
    return WICK_OK;
}

/* A node's own take the place of its mesh's. */
static wick_status read_weights(const wk_gltf *gltf, const cJSON *node, const cJSON *mesh, wk_joint *joint)
{
    const cJSON *given = wk_first_in(wk_member(node, "weights") != NULL ? node : mesh, "weights");
    float *values;
    WK_ALLOCATE(gltf->file, values, joint->weight_count);
    WK_ALLOCATE(gltf->file, joint->weights, joint->weight_count);
    for (int index = 0; index < joint->weight_count; index++) {
        joint->weights[index] = wk_constant_curve(&values[index], 1);
        if (given != NULL) {
            values[index] = (float)given->valuedouble;
            given = given->next;
        }
    }
    return WICK_OK;
}

wick_status wk_read_gltf_mesh(const wk_gltf *gltf, const cJSON *node, wk_joint *joint)
{
    wk_gltf_item *mesh = NULL;
    wk_gltf_item *skin = NULL;
    WK_TRY(wk_find_gltf_item(gltf, WK_MESHES, wk_member(node, "mesh"), &mesh));
    WK_TRY(mesh->primitives == NULL ? read_primitives(gltf, mesh) : WICK_OK);
    if (wk_member(node, "skin") != NULL) {
        WK_TRY(wk_find_gltf_item(gltf, WK_SKINS, wk_member(node, "skin"), &skin));
        WK_TRY(skin->bones == NULL ? read_bones(gltf, skin) : WICK_OK);
    }
    WK_ALLOCATE(gltf->file, joint->primitives, mesh->count);
    joint->primitive_count = mesh->count;
    for (int index = 0; index < mesh->count; index++) {
        wk_primitive *own = &joint->primitives[index];
        *own = mesh->primitives[index];
        if (skin != NULL && own->bone_count > skin->count) {
            return WK_CANNOT_READ(gltf->file, "a vertex names joint %d of a skin of %d", own->bone_count - 1,
                                  skin->count);
        }
        own->bones = skin != NULL ? skin->bones : NULL;
        own->bone_count = skin != NULL && own->bone_count > 0 ? skin->count : 0;
        joint->weight_count = wk_max(joint->weight_count, own->target_count);
    }
    return joint->weight_count > 0 ? read_weights(gltf, node, mesh->json, joint) : WICK_OK;
}
