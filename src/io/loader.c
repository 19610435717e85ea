/* The file loader: which reader an asset goes to, and which files that reads. */
#include "base/abi.h"
#include "base/error.h"
#include "io/image/color_config.h"
#include "io/mesh/file.h"
#include "io/module.h"
#include "io/readers.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static wick_status read_numbered(const char *pattern, int number, bool may_be_empty, wick_asset *asset,
                                 wick_error *error)
{
    char path[2 * PATH_MAX];
    wick_number_path(pattern, number, path, sizeof path);
    return wk_read_vdb(path, may_be_empty, asset, error);
}

/* Any file may lack the grids that are wanted, so long as one has them. */
static wick_status survey_sequence(const char *pattern, wick_asset *asset, wick_error *error)
{
    wk_sequence range;
    WK_TRY(wk_find_sequence(pattern, &range, error));
    asset->survey.first = range.first;
    asset->survey.last = range.last;
    if (WK_HAS_FIELD(asset, details)) {
        asset->details.step = range.step;
    }
    wick_status status = WICK_BAD_INPUT;
    for (int number = range.last; number >= range.first && status != WICK_OK; number -= range.step) {
        asset->volume = (wick_volume){0};
        status = read_numbered(pattern, number, false, asset, number == range.last ? error : NULL);
    }
    return status;
}

static wick_status load_volume(const char *pattern, wick_asset *asset, wick_error *error)
{
    asset->survey.numbered = wk_is_sequence(pattern);
    if (!asset->survey.numbered) {
        return wk_read_vdb(pattern, false, asset, error);
    }
    return asset->wish.number < 0 ? survey_sequence(pattern, asset, error)
                                  : read_numbered(pattern, asset->wish.number, true, asset, error);
}

static wick_status load_image(const char *pattern, wick_asset *asset, wick_error *error)
{
    wick_volume_survey *survey = &asset->survey;
    int number = asset->wish.number;
    survey->numbered = wk_is_sequence(pattern);
    if (!survey->numbered) {
        return wk_read_image(pattern, asset, error);
    }
    char path[2 * PATH_MAX];
    wick_number_path(pattern, number, path, sizeof path);
    if (number < 0 || access(path, F_OK) != 0) {
        /* Between regular steps, a picture is held. */
        wk_sequence range;
        WK_TRY(wk_find_sequence(pattern, &range, error));
        survey->first = range.first;
        survey->last = range.last;
        number = number < 0 ? range.last : number - (number - range.first) % range.step;
        wick_number_path(pattern, number, path, sizeof path);
    }
    return wk_read_image(path, asset, error);
}

static wick_status load_scene(const char *path, wick_asset *asset, wick_error *error)
{
    wk_mesh_file file = {.path = path, .error = error};
    wick_status status = wk_read_bytes(&file, path, &file.bytes, &file.size);
    char *text = status == WICK_OK ? malloc(file.size + 1) : NULL;
    if (text != NULL) {
        asset->text = memcpy(text, file.bytes, file.size + 1);
        asset->text_length = file.size;
    }
    wk_close_mesh_file(&file);
    return status == WICK_OK && text == NULL ? WK_NO_MEMORY(error) : status;
}

static wick_status load_color_config(const char *path, wick_asset *asset, wick_error *error)
{
    if (path[0] == '\0') {
        return asset->chromaticities[0] != 0
                   ? WK_FAIL(error, WICK_BAD_INPUT, "needs an OpenColorIO config; set $OCIO or render.ocio")
                   : WK_FAIL(error, WICK_BAD_INPUT,
                             "\"%.100s\" is none of Rec.709, ACEScg, ACES2065-1, Rec.2020 and P3-D65, and no "
                             "OpenColorIO config is there to name more; set $OCIO or render.ocio",
                             asset->view.color_space);
    }
    wk_config_reader *reader = NULL;
    wick_error cause;
    struct stat facts;
    if (strstr(path, "://") == NULL && (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))) {
        return WK_FAIL(error, WICK_BAD_INPUT, "the config %.400s%s is not a file", path,
                       asset->file[0] == '\0' ? " of $OCIO" : "");
    }
    WK_TRY(wk_find_in_module("wk_read_color_config", (void **)&reader, error));
    return reader(path, asset, &cause) == WICK_OK
               ? WICK_OK
               : WK_FAIL(error, cause.status, "the config %.300s: %.600s", path, cause.message);
}

static void path_of_asset(const char *scene_path, const wick_asset *asset, char path[2 * PATH_MAX])
{
    if (asset->kind == WICK_COLOR_CONFIG && (asset->file[0] == '\0' || strstr(asset->file, "://") != NULL)) {
        const char *named = asset->file[0] != '\0' ? asset->file : getenv("OCIO");
        snprintf(path, (size_t)2 * PATH_MAX, "%s", named != NULL ? named : "");
        return;
    }
    const int folder = !wk_is_absolute(asset->file) ? (int)(wk_file_name(scene_path) - scene_path) : 0;
    snprintf(path, (size_t)2 * PATH_MAX, "%.*s%s", folder, scene_path, asset->file);
}

static wick_status load(const void *context, wick_asset *asset, wick_error *error)
{
    char path[2 * PATH_MAX];
    path_of_asset(context, asset, path);
    if (asset->kind == WICK_SCENE) {
        return load_scene(path, asset, error);
    }
    if (asset->kind == WICK_COLOR_CONFIG) {
        return load_color_config(path, asset, error);
    }
    if (asset->kind == WICK_MESH && WK_HAS_FIELD(asset, fps) && wk_is_sequence(path)) {
        return wk_read_mesh_sequence(path, asset, error);
    }
    if (asset->kind == WICK_VOLUME) {
        return load_volume(path, asset, error);
    }
    if (asset->kind == WICK_FIELD || (asset->kind == WICK_MESH && wk_has_extension(path, ".vdb"))) {
        return wk_read_vdb(path, false, asset, error);
    }
    return asset->kind == WICK_IMAGE ? load_image(path, asset, error) : wk_read_model(path, asset, error);
}

void wk_free_asset(wick_asset *asset)
{
    free((void *)asset->image.rgba);
    free(WK_HAS_FIELD(asset, linear_rgba) ? (void *)asset->linear_rgba : NULL);
    if (WK_HAS_FIELD(asset, text_length)) {
        free((void *)asset->paint.weights); /* and the rest of the paint after them */
        free((void *)asset->text);
    }
    free((void *)asset->field.values);
    free((void *)asset->mesh.vertices); /* and the normals after them */
    free((void *)asset->mesh.triangles);
    free((void *)asset->camera.poses); /* and the lenses after them */
    for (int index = 0; index < asset->volume.grid_count; index++) {
        free((void *)asset->volume.grids[index].values);
    }
    free((void *)asset->volume.grids);
    free((void *)asset->volume.corners);
}

static void unload(const void *context, wick_asset *asset)
{
    (void)context;
    wk_free_asset(asset);
}

wick_loader wick_file_loader(const char *scene_path)
{
    return (wick_loader){load, unload, scene_path};
}

wick_status wick_list_files(const char *scene_path, const wick_asset *asset, wick_file_visitor *visit, void *context,
                            wick_error *error)
{
    char path[2 * PATH_MAX];
    path_of_asset(scene_path, asset, path);
    visit(context, path, wk_is_sequence(path));
    return (asset->kind == WICK_MESH && !wk_is_sequence(path)) || asset->kind == WICK_CAMERA
               ? wk_model_files(path, visit, context, error)
               : WICK_OK;
}
