/* The records of an FBX file that Assimp has already accepted, in either form, as one flat list. */
#ifndef WK_IO_MESH_FBX_RECORDS_H
#define WK_IO_MESH_FBX_RECORDS_H

#include "io/mesh/assimp.h"

#define WK_FBX_VALUES 5 /* that are kept of a record */

typedef struct wk_fbx_value {
    wk_span text;
    int64_t integer;
    double number;
} wk_fbx_value;

/* Only those of the names that a lens needs are listed. A record's children follow it. */
typedef struct wk_fbx_record {
    wk_span name;
    wk_fbx_value values[WK_FBX_VALUES];
    wk_span array; /* as the file has it */
    struct wk_fbx_record *next;
} wk_fbx_record;

wick_status wk_list_fbx_records(wk_mesh_file *file, wk_fbx_record **first);
wick_status wk_decode_fbx_array(wk_mesh_file *file, const wk_fbx_record *record, double **numbers, int *count);

#endif
