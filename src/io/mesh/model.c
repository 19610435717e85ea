/* Meshes and cameras from OBJ, PLY, STL, glTF, FBX and DAE files. */
#include "io/mesh/assimp.h"
#include "io/mesh/gltf.h"
#include "io/readers.h"

#include <string.h>

typedef struct format {
    const char *extension;
    wick_status (*prepare)(wk_mesh_file *file); /* for Assimp; NULL for glTF */
    bool y_up;                                  /* unless the file says otherwise; as Blender writes it */
    bool has_cameras;
    bool names_repeat; /* for the parts of one object */
} format;

/* NULL if Wick does not read that kind. */
static const format *format_of(const char *path)
{
    static const format known[] = {
        {".gltf", .y_up = true, .has_cameras = true},
        {".glb", .y_up = true, .has_cameras = true},
        {".fbx", wk_prepare_fbx, .has_cameras = true},
        {".dae", wk_prepare_dae, .has_cameras = true},
        {".obj", wk_prepare_obj, .y_up = true, .names_repeat = true},
        {".ply", wk_prepare_ply, .y_up = false},
        {".stl", wk_prepare_stl, .y_up = false},
    };
    for (int index = 0; index < WK_COUNT(known); index++) {
        if (wk_has_extension(path, known[index].extension)) {
            return &known[index];
        }
    }
    return NULL;
}

static wick_status no_such_object(const wk_mesh_file *file, const wk_rig *rig, const char *name)
{
    char names[400] = "";
    for (const wk_joint *joint = rig->joints; joint < rig->joints + rig->count; joint++) {
        const size_t used = strlen(names);
        if (strchr(joint->name, '$') == NULL) { /* Assimp's own have one */
            snprintf(names + used, sizeof names - used, "%s%.40s", used > 0 ? ", " : "", joint->name);
        }
    }
    return WK_CANNOT_READ(file, "no object is named \"%.60s\"; it holds %s", name, names);
}

/* The first of that name, or `all` of them, with the descendants. */
static wick_status choose_object(const wk_mesh_file *file, wk_rig *rig, const char *name, bool all)
{
    bool found = false;
    for (wk_joint *joint = rig->joints; joint < rig->joints + rig->count; joint++) {
        const bool fits = name != NULL ? strcmp(joint->name, name) == 0 : joint == rig->joints;
        joint->chosen = (fits && (!found || all)) || (joint->parent >= 0 && rig->joints[joint->parent].chosen);
        found |= fits;
    }
    return found || name == NULL ? WICK_OK : no_such_object(file, rig, name);
}

static wick_status read_model(wk_mesh_file *file, wick_asset *asset)
{
    const format *kind = format_of(file->path);
    if (asset->kind == WICK_CAMERA && (kind == NULL || !kind->has_cameras)) {
        return WK_CANNOT_READ(file, "%s", "expected a .gltf, .glb, .fbx or .dae file");
    }
    if (kind == NULL) {
        return WK_CANNOT_READ(file, "%s", "expected a .obj, .ply, .stl, .gltf, .glb, .fbx, .dae or .vdb file");
    }
    wk_rig rig = {.axes = {1, kind->y_up ? -3 : 2, kind->y_up ? 2 : 3}, .unit = 1};
    WK_TRY(wk_read_bytes(file, file->path, &file->bytes, &file->size));
    WK_TRY(kind->prepare != NULL ? kind->prepare(file) : WICK_OK);
    WK_TRY(kind->prepare == NULL ? wk_read_gltf(file, asset->kind, &rig)
                                 : wk_read_with_assimp(file, kind->extension, asset->kind, &rig));
    WK_TRY(choose_object(file, &rig, asset->part, kind->names_repeat));
    asset->y_up = rig.axes[2] == 2;
    asset->unit = rig.unit;
    if (WK_HAS_FIELD(asset, axes)) {
        memcpy(asset->axes, rig.axes, sizeof asset->axes);
    }
    return asset->kind == WICK_MESH ? wk_bake_mesh(file, &rig, asset) : wk_bake_camera(file, &rig, asset);
}

wick_status wk_read_model(const char *path, wick_asset *asset, wick_error *error)
{
    wk_mesh_file file = {.path = path, .error = error};
    const wick_status status = read_model(&file, asset);
    wk_close_mesh_file(&file);
    return status;
}

wick_status wk_model_files(const char *path, void (*visit)(void *context, const char *path), void *context,
                           wick_error *error)
{
    const format *kind = format_of(path);
    if (kind == NULL || kind->prepare != NULL) {
        return WICK_OK;
    }
    wk_mesh_file file = {.path = path, .error = error};
    wk_gltf gltf = {0};
    wick_status status = wk_read_bytes(&file, path, &file.bytes, &file.size);
    status = status == WICK_OK ? wk_parse_gltf(&file, &gltf) : status;
    status = status == WICK_OK ? wk_visit_gltf_buffers(&gltf, visit, context) : status;
    cJSON_Delete(gltf.json);
    wk_close_mesh_file(&file);
    return status;
}
