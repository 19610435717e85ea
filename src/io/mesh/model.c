/* Meshes and cameras from OBJ, PLY, STL, glTF, FBX, DAE, USD and Alembic files. */
#include "base/abi.h"
#include "io/mesh/rig.h"
#include "io/mesh/stage.h"
#include "io/readers.h"

#include <string.h>

extern const wk_mesh_format wk_obj_format, wk_ply_format, wk_stl_format, wk_gltf_format, wk_glb_format, wk_fbx_format,
    wk_dae_format;
static const wk_mesh_format *const formats[] = {&wk_obj_format, &wk_ply_format, &wk_stl_format, &wk_gltf_format,
                                                &wk_glb_format, &wk_fbx_format, &wk_dae_format};

/* NULL if Wick does not read that kind. */
static const wk_mesh_format *format_of(const char *path)
{
    for (int index = 0; index < WK_COUNT(formats); index++) {
        if (wk_has_extension(path, formats[index]->extension)) {
            return formats[index];
        }
    }
    return NULL;
}

static wick_status wrong_format(const wk_mesh_file *file, bool camera)
{
    char list[200] = "";
    for (int index = 0; index < WK_COUNT(formats); index++) {
        if (!camera || formats[index]->has_cameras) {
            snprintf(list + strlen(list), sizeof list - strlen(list), ", %s", formats[index]->extension);
        }
    }
    return WK_CANNOT_READ(file, "expected a %s%s, .usd, .usda, .usdc, .usdz or .abc file", list + 2,
                          camera ? "" : ", .vdb");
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

/* The file has its bytes. */
static wick_status parse_model(wk_mesh_file *file, const wk_mesh_format *kind, wick_asset *asset)
{
    file->extension = kind->extension;
    wk_rig rig = {.axes = {1, kind->y_up ? -3 : 2, kind->y_up ? 2 : 3}, .unit = 1};
    WK_TRY(kind->prepare != NULL ? kind->prepare(file) : WICK_OK);
    WK_TRY(kind->read(file, asset->kind, &rig));
    WK_TRY(choose_object(file, &rig, asset->part, kind->names_repeat));
    asset->y_up = rig.axes[2] == 2;
    asset->unit = rig.unit;
    if (WK_HAS_FIELD(asset, axes)) {
        memcpy(asset->axes, rig.axes, sizeof asset->axes);
    }
    if (asset->kind != WICK_MESH) {
        return wk_bake_camera(file, &rig, asset);
    }
    WK_TRY(wk_bake_mesh(file, &rig, asset));
    const wick_status status = wk_bake_paint(file, &rig, asset);
    if (status != WICK_OK) {
        wk_free_asset(asset);
    }
    return status;
}

wick_status wk_parse_ply(wk_mesh_file *file, wick_asset *asset)
{
    return parse_model(file, &wk_ply_format, asset);
}

static wick_status read_model(wk_mesh_file *file, wick_asset *asset)
{
    const wk_mesh_format *kind = format_of(file->path);
    if (wk_is_stage(file->path)) {
        return wk_read_stage(file, asset);
    }
    if (kind == NULL || (asset->kind == WICK_CAMERA && !kind->has_cameras)) {
        return wrong_format(file, asset->kind == WICK_CAMERA);
    }
    WK_TRY(wk_read_bytes(file, file->path, &file->bytes, &file->size));
    return parse_model(file, kind, asset);
}

wick_status wk_read_model(const char *path, wick_asset *asset, wick_error *error)
{
    wk_mesh_file file = {
        .path = path, .error = error, .paint = WK_HAS_FIELD(asset, paint) ? &asset->paint : &(wick_paint){0}};
    const wick_status status = read_model(&file, asset);
    wk_close_mesh_file(&file);
    return status;
}

wick_status wk_model_files(const char *path, wick_file_visitor *visit, void *context, wick_error *error)
{
    const wk_mesh_format *kind = format_of(path);
    if (wk_is_stage(path)) {
        return wk_list_stage_files(path, visit, context, error);
    }
    if (kind == NULL || kind->list_files == NULL) {
        return WICK_OK;
    }
    wk_mesh_file file = {.path = path, .error = error};
    wick_status status = wk_read_bytes(&file, path, &file.bytes, &file.size);
    status = status == WICK_OK ? kind->list_files(&file, visit, context) : status;
    wk_close_mesh_file(&file);
    return status;
}
