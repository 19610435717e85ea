/* USD and Alembic files. Debian has no library for either, so read_stage.py reads them through their Python modules. */
#ifndef WK_IO_MESH_STAGE_H
#define WK_IO_MESH_STAGE_H

#include "io/mesh/file.h"
#include "wick/io.h"

bool wk_is_stage(const char *path);
wick_status wk_read_stage(wk_mesh_file *file, wick_asset *asset);
wick_status wk_list_stage_files(const char *path, wick_file_visitor *visit, void *context, wick_error *error);

/* model.c: from the file's bytes. */
wick_status wk_parse_ply(wk_mesh_file *file, wick_asset *asset);

#endif
