/* The files that a scene may name. What they read is the caller's to free(), and after a failure there is none. */
#ifndef WK_IO_READERS_H
#define WK_IO_READERS_H

#include "base/abi.h"
#include "io/atomic_file.h"

#ifdef __cplusplus
extern "C" {
#endif

wick_status wk_read_image(const char *path, wick_asset *asset, wick_error *error);
wick_status wk_read_model(const char *path, wick_asset *asset, wick_error *error); /* a mesh or a camera */
wick_status wk_read_mesh_sequence(const char *pattern, wick_asset *asset, wick_error *error);
/* Visits each other file that reading the model reads: a glTF file's buffers, or a stage's layers. They need not exist.
 */
wick_status wk_model_files(const char *path, wick_file_visitor *visit, void *context, wick_error *error);
/* A field, a mesh, or a volume, which alone may be empty. It is defined among C++ symbols, which are visible. */
#ifndef _WIN32
__attribute__((visibility("hidden")))
#endif
wick_status
wk_read_vdb(const char *path, bool may_be_empty, wick_asset *asset, wick_error *error);
void wk_free_asset(wick_asset *asset);

typedef struct wk_sequence {
    int first, last, step;
} wk_sequence;

/* The numbers of the files that fit a pattern. A gap in their regular steps is an error. */
wick_status wk_find_sequence(const char *pattern, wk_sequence *found, wick_error *error);

/* Whether the name has a field for a number, and no file has that very name. */
bool wk_is_sequence(const char *path);

#ifdef __cplusplus
}
#endif

#endif
