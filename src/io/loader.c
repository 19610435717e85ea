#include "base/error.h"
#include "io/readers.h"

#include <stdlib.h>
#include <string.h>

static wick_status load(const void *context, wick_asset *asset, wick_error *error)
{
    const char *scene_path = context;
    const char *slash = asset->file[0] != '/' ? strrchr(scene_path, '/') : NULL;
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", slash != NULL ? (int)(slash + 1 - scene_path) : 0, scene_path, asset->file);
    if (asset->kind == WICK_MESH || asset->kind == WICK_CAMERA) {
        return wk_read_model(path, asset, error);
    }
    return asset->kind == WICK_IMAGE ? wk_read_image(path, &asset->image, error) : wk_read_field(path, asset, error);
}

static void unload(const void *context, wick_asset *asset)
{
    (void)context;
    free((void *)asset->image.rgba);
    free((void *)asset->field.values);
    free((void *)asset->mesh.vertices); /* and the normals after them */
    free((void *)asset->mesh.triangles);
    free((void *)asset->camera.poses);
}

wick_loader wick_file_loader(const char *scene_path)
{
    return (wick_loader){load, unload, scene_path};
}
