/* glTF's tree of nodes, as a rig. */
#include "io/mesh/gltf.h"

#include "base/maths.h"

#include <assimp/cimport.h>
#include <string.h>

#define MOST_JOINTS 4000000 /* nodes and instances */

static const char *const path_names[WK_PATHS] = {"translation", "rotation", "scale"};
static const char *const instance_names[WK_PATHS] = {"TRANSLATION", "ROTATION", "SCALE"};
static const int path_widths[WK_PATHS] = {3, 4, 3};
static const float identity[WK_PATHS][4] = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};

static wick_status check_extensions(const wk_gltf *gltf)
{
    /* Those that Wick reads, and then the beginnings of those that concern only what it leaves out. */
    static const char *const known[] = {"KHR_draco_mesh_compression",
                                        "KHR_mesh_quantization",
                                        "KHR_animation_pointer",
                                        "EXT_mesh_gpu_instancing",
                                        "KHR_materials_",
                                        "KHR_texture_",
                                        "EXT_texture_",
                                        "MSFT_texture_",
                                        "KHR_lights_",
                                        "EXT_lights_",
                                        "KHR_technique",
                                        "KHR_xmp"};
    for (const cJSON *item = wk_first_in(gltf->json, "extensionsRequired"); item != NULL; item = item->next) {
        const char *name = item->valuestring;
        bool found = name == NULL;
        for (int index = 0; index < WK_COUNT(known) && name != NULL; index++) {
            found |= strncmp(name, known[index], strlen(known[index])) == 0;
        }
        if (!found) {
            return WK_CANNOT_READ(gltf->file, "it requires the extension %.60s; export it without that", name);
        }
    }
    return WICK_OK;
}

/* Leaves `out` as it is if there is no such member. */
static wick_status read_numbers(const wk_gltf *gltf, const cJSON *node, const char *name, int count, float *out)
{
    int found = 0;
    for (const cJSON *item = wk_first_in(node, name); cJSON_IsNumber(item) != 0 && found < count; item = item->next) {
        out[found++] = (float)item->valuedouble;
    }
    return wk_member(node, name) == NULL || found == count
               ? WICK_OK
               : WK_CANNOT_READ(gltf->file, "a node's %s has %d numbers; expected %d", name, found, count);
}

static wick_status read_transform(const wk_gltf *gltf, const cJSON *node, wk_joint *joint)
{
    float(*values)[4];
    WK_ALLOCATE(gltf->file, values, WK_PATHS);
    memcpy(values, identity, sizeof identity);
    for (int path = 0; path < WK_PATHS; path++) {
        WK_TRY(read_numbers(gltf, node, path_names[path], path_widths[path], values[path]));
        joint->paths[path] = wk_constant_curve(values[path], path_widths[path]);
    }
    if (wk_member(node, "matrix") == NULL) {
        joint->rest = wk_matrix_of_paths(joint->paths, (wk_pose_time){0});
        return WICK_OK;
    }
    float columns[16] = {0};
    WK_TRY(read_numbers(gltf, node, "matrix", 16, columns));
    memcpy(&joint->rest, columns, sizeof columns);
    aiTransposeMatrix4(&joint->rest);
    /* The specification forbids animating such a node, but exporters do. */
    return wk_decompose_rest(gltf->file, joint);
}

static wick_status read_camera(const wk_gltf *gltf, const cJSON *node, wk_joint_camera *camera)
{
    wk_gltf_item *item = NULL;
    WK_TRY(wk_find_gltf_item(gltf, WK_CAMERAS, wk_member(node, "camera"), &item));
    const bool flat = strcmp(wk_text_member(item->json, "type", ""), "orthographic") == 0;
    const cJSON *view = wk_member(item->json, flat ? "orthographic" : "perspective");
    *camera = (wk_joint_camera){true,
                                (int)(item - gltf->lists[WK_CAMERAS]),
                                {.fov = (float)(wk_number_member(view, "yfov", 0) * 180 / WK_PI),
                                 .height = (float)fabs(2 * wk_number_member(view, "ymag", 0))},
                                .local_pose = {.forward = {0, 0, -1}, .up = {0, 1, 0}}};
    return WICK_OK;
}

static wick_status add_joint(const wk_gltf *gltf, const cJSON *index, int parent, wk_rig *rig, wk_gltf_item **node)
{
    WK_TRY(wk_find_gltf_item(gltf, WK_NODES, index, node));
    if ((*node)->joint > 0) {
        return WK_CANNOT_READ(gltf->file, "nodes[%.0f] has two parents, or is its own ancestor", index->valuedouble);
    }
    (*node)->joint = rig->count;
    wk_joint *joint = &rig->joints[rig->count++];
    const char *given = wk_text_member((*node)->json, "name", "");
    const size_t room = strlen(given) + sizeof "nodes[2147483647]";
    WK_ALLOCATE(gltf->file, joint->name, room);
    if (given[0] != 0) {
        snprintf(joint->name, room, "%s", given);
    } else {
        snprintf(joint->name, room, "nodes[%.0f]", index->valuedouble);
    }
    joint->parent = parent;
    return read_transform(gltf, (*node)->json, joint);
}

/* Depth first, from a list of nodes' indices. `waiting` has each joint's next child, since a tree may be too deep to
 * recurse through. */
static wick_status add_trees(const wk_gltf *gltf, const cJSON *roots, int top, wk_rig *rig, const cJSON **waiting)
{
    for (int parent = top; parent != top || roots != NULL;) {
        const cJSON **next = parent == top ? &roots : &waiting[parent];
        if (*next == NULL) {
            parent = rig->joints[parent].parent;
            continue;
        }
        wk_gltf_item *node = NULL;
        WK_TRY(add_joint(gltf, *next, parent, rig, &node));
        *next = (*next)->next;
        parent = node->joint;
        waiting[parent] = wk_first_in(node->json, "children");
    }
    return WICK_OK;
}

/* The default scene goes under the first joint, or all nodes if there is no scene. The others may be bones. */
static wick_status add_nodes(const wk_gltf *gltf, wk_rig *rig)
{
    wk_gltf_item *nodes = gltf->lists[WK_NODES];
    const int count = gltf->counts[WK_NODES];
    for (int index = 0; index < count; index++) {
        for (const cJSON *item = wk_first_in(nodes[index].json, "children"); item != NULL; item = item->next) {
            wk_gltf_item *child = NULL;
            WK_TRY(wk_find_gltf_item(gltf, WK_NODES, item, &child));
            child->is_child = true;
        }
    }
    const cJSON **waiting = wk_allocate_block(gltf->file, (size_t)count + 1, sizeof(const cJSON *));
    if (waiting == NULL) {
        return WK_NO_MEMORY(gltf->file->error);
    }
    const bool has_scenes = gltf->counts[WK_SCENES] > 0;
    if (has_scenes) {
        const cJSON index = {.type = cJSON_Number, .valuedouble = wk_number_member(gltf->json, "scene", 0)};
        wk_gltf_item *scene = NULL;
        WK_TRY(wk_find_gltf_item(gltf, WK_SCENES, &index, &scene));
        WK_TRY(add_trees(gltf, wk_first_in(scene->json, "nodes"), 0, rig, waiting));
    }
    for (int index = 0; index < count; index++) {
        const cJSON root = {.type = cJSON_Number, .valuedouble = index};
        if (nodes[index].joint == 0 && !nodes[index].is_child) {
            WK_TRY(add_trees(gltf, &root, has_scenes ? -1 : 0, rig, waiting));
        }
    }
    return rig->count == count + 1 ? WICK_OK : WK_CANNOT_READ(gltf->file, "%s", "a node is its own ancestor");
}

/* Those of EXT_mesh_gpu_instancing; 0 without it. */
static wick_status read_instances(const wk_gltf *gltf, const cJSON *node, wk_accessor paths[WK_PATHS], int *count)
{
    const cJSON *attributes =
        wk_member(wk_member(wk_member(node, "extensions"), "EXT_mesh_gpu_instancing"), "attributes");
    *count = 0;
    for (int path = 0; path < WK_PATHS; path++) {
        paths[path] = (wk_accessor){0};
        if (wk_member(attributes, instance_names[path]) != NULL) {
            WK_TRY(wk_read_floats(gltf, wk_member(attributes, instance_names[path]), path_widths[path], &paths[path]));
            *count = *count > 0 ? wk_min(*count, paths[path].count) : paths[path].count;
        }
    }
    return WICK_OK;
}

/* Each becomes a child of the node's joint, and takes over its mesh. */
static wick_status add_instances(const wk_gltf *gltf, const wk_gltf_item *node, wk_rig *rig)
{
    wk_accessor given[WK_PATHS];
    int count = 0;
    WK_TRY(read_instances(gltf, node->json, given, &count));
    for (ptrdiff_t index = 0; index < count; index++) {
        wk_joint *instance = &rig->joints[rig->count++];
        *instance = rig->joints[node->joint];
        instance->parent = node->joint;
        instance->animated = false;
        for (int path = 0; path < WK_PATHS; path++) {
            const float *value =
                given[path].count > 0 ? given[path].values + index * path_widths[path] : identity[path];
            instance->paths[path] = wk_constant_curve(value, path_widths[path]);
        }
        instance->rest = wk_matrix_of_paths(instance->paths, (wk_pose_time){0});
    }
    if (count > 0) {
        rig->joints[node->joint].primitive_count = 0;
    }
    return WICK_OK;
}

static wick_status make_root(const wk_gltf *gltf, wk_rig *rig)
{
    double total = 1;
    for (int index = 0; index < gltf->counts[WK_NODES] && total <= MOST_JOINTS; index++) {
        wk_accessor given[WK_PATHS];
        int instances = 0;
        WK_TRY(read_instances(gltf, gltf->lists[WK_NODES][index].json, given, &instances));
        total += 1 + instances;
    }
    if (total > MOST_JOINTS) {
        return WK_CANNOT_READ(gltf->file, "its nodes and instances are over the limit of %d", MOST_JOINTS);
    }
    rig->count = 1;
    rig->starts_at_zero = true;
    WK_ALLOCATE(gltf->file, rig->joints, total);
    rig->joints[0] = (wk_joint){.name = "ROOT", .parent = -1};
    aiIdentityMatrix4(&rig->joints[0].rest);
    return WICK_OK;
}

static wick_status make_rig(const wk_gltf *gltf, wick_asset_kind kind, wk_rig *rig)
{
    WK_TRY(check_extensions(gltf));
    WK_TRY(make_root(gltf, rig));
    WK_TRY(add_nodes(gltf, rig));
    for (int index = 0; index < gltf->counts[WK_NODES]; index++) {
        const wk_gltf_item *node = &gltf->lists[WK_NODES][index];
        if (kind == WICK_CAMERA && wk_member(node->json, "camera") != NULL) {
            WK_TRY(read_camera(gltf, node->json, &rig->joints[node->joint].camera));
        } else if (kind == WICK_MESH && wk_member(node->json, "mesh") != NULL) {
            WK_TRY(wk_read_gltf_mesh(gltf, node->json, &rig->joints[node->joint]));
            WK_TRY(add_instances(gltf, node, rig));
        }
    }
    return wk_read_gltf_animations(gltf, rig);
}

static wick_status read_gltf(wk_mesh_file *file, wick_asset_kind kind, wk_rig *rig)
{
    wk_gltf gltf;
    wick_status status = wk_parse_gltf(file, &gltf);
    status = status == WICK_OK ? make_rig(&gltf, kind, rig) : status;
    cJSON_Delete(gltf.json);
    return status;
}

const wk_mesh_format wk_gltf_format = {".gltf", read_gltf, .list_files = wk_list_gltf_files, .y_up = true,
                                       .has_cameras = true};
const wk_mesh_format wk_glb_format = {".glb", read_gltf, .list_files = wk_list_gltf_files, .y_up = true,
                                      .has_cameras = true};
