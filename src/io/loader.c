#include "base/error.h"
#include "io/image/raster.h"
#include "io/readers.h"

#include <stdlib.h>
#include <string.h>

static wick_status load_volume(const char *pattern, wick_asset *asset, wick_error *error)
{
    char path[2 * PATH_MAX];
    wick_volume_survey *survey = &asset->survey;
    int number = asset->wish.number;
    survey->numbered = wick_is_numbered(pattern);
    if (survey->numbered && number < 0) {
        WK_TRY(wk_find_sequence(pattern, &survey->first, &survey->last, error));
        number = survey->last;
    }
    wick_number_path(pattern, number, path, sizeof path);
    return wk_read_vdb(path, asset, error);
}

static wick_status load_image(const char *pattern, wick_asset *asset, wick_error *error)
{
    wick_volume_survey *survey = &asset->survey;
    int number = asset->wish.number;
    survey->numbered = wk_is_sequence(pattern);
    if (!survey->numbered) {
        return wk_read_image(pattern, asset, error);
    }
    if (number < 0) {
        WK_TRY(wk_find_sequence(pattern, &survey->first, &survey->last, error));
        number = survey->last;
    }
    char path[2 * PATH_MAX];
    wick_number_path(pattern, number, path, sizeof path);
    return wk_read_image(path, asset, error);
}

static wick_status load(const void *context, wick_asset *asset, wick_error *error)
{
    wick_error unheard;
    error = error != NULL ? error : &unheard;
    const char *scene_path = context;
    const char *slash = asset->file[0] != '/' ? strrchr(scene_path, '/') : NULL;
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", slash != NULL ? (int)(slash + 1 - scene_path) : 0, scene_path, asset->file);
    if (asset->kind == WICK_VOLUME) {
        return load_volume(path, asset, error);
    }
    if (asset->kind == WICK_FIELD || (asset->kind == WICK_MESH && wk_has_extension(path, ".vdb"))) {
        return wk_read_vdb(path, asset, error);
    }
    return asset->kind == WICK_IMAGE ? load_image(path, asset, error) : wk_read_model(path, asset, error);
}

void wk_free_asset(wick_asset *asset)
{
    free((void *)asset->image.rgba);
    free(WK_HAS_LINEAR(asset) ? (void *)asset->linear_rgba : NULL);
    free((void *)asset->field.values);
    free((void *)asset->mesh.vertices); /* and the normals after them */
    free((void *)asset->mesh.triangles);
    free((void *)asset->camera.poses);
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
