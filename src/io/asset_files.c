/* Which files the file loader reads for an asset. */
#include "base/error.h"
#include "io/readers.h"

#include <string.h>

typedef struct visitor {
    wick_file_visitor *visit;
    void *context;
} visitor;

static void visit_side_file(void *context, const char *path)
{
    const visitor *own = context;
    own->visit(own->context, path, false);
}

wick_status wick_list_files(const char *scene_path, const wick_asset *asset, wick_file_visitor *visit, void *context,
                            wick_error *error)
{
    const char *slash = asset->file[0] != '/' ? strrchr(scene_path, '/') : NULL;
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", slash != NULL ? (int)(slash + 1 - scene_path) : 0, scene_path, asset->file);
    visit(context, path, wk_is_sequence(path));
    if ((asset->kind != WICK_MESH && asset->kind != WICK_CAMERA) || wk_has_extension(path, ".vdb")) {
        return WICK_OK;
    }
    return wk_model_files(path, visit_side_file, &(visitor){visit, context}, error);
}
