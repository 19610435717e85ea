/* A mesh file while it is being read, and the memory that lasts as long. */
#ifndef WK_IO_MESH_FILE_H
#define WK_IO_MESH_FILE_H

#include "base/error.h"
#include "wick/assets.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct wk_mesh_file {
    const char *path;
    const char *extension; /* in lower case */
    wick_error *error;
    const wick_paint *paint; /* what is wanted of that; all 0 if nothing */
    char *bytes;             /* with a 0 after them */
    size_t size;
    union wk_block_header *blocks;
} wk_mesh_file;

#define WK_CANNOT_READ(file, format, ...) \
    WK_FAIL((file)->error, WICK_BAD_INPUT, "cannot read %.300s: " format, (file)->path, __VA_ARGS__)

/* Points `array` at that many zeroed items, or returns from the caller for want of memory. */
#define WK_ALLOCATE(file, array, count) \
    do { \
        (array) = wk_allocate_block(file, (size_t)(count), sizeof *(array)); \
        if ((array) == NULL) { \
            return WK_NO_MEMORY((file)->error); \
        } \
    } while (0)

void *wk_allocate_block(wk_mesh_file *file, size_t count, size_t size);

/* Reads the file itself, or one that it names. */
wick_status wk_read_bytes(wk_mesh_file *file, const char *path, char **bytes, size_t *size);

/* Frees every block. */
void wk_close_mesh_file(wk_mesh_file *file);

#endif
