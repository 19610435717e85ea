#include "io/mesh/file.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define LARGEST_FILE ((off_t)1 << 30)

typedef union wk_block_header {
    union wk_block_header *next;
    max_align_t alignment;
} wk_block_header;

void *wk_allocate_block(wk_mesh_file *file, size_t count, size_t size)
{
    wk_block_header *block = count < SIZE_MAX / 2 / size ? calloc(1, sizeof *block + count * size) : NULL;
    if (block == NULL) {
        return NULL;
    }
    block->next = file->blocks;
    file->blocks = block;
    return block + 1;
}

static wick_status refuse(const wk_mesh_file *file, const char *path, const char *cause)
{
    return path == file->path ? WK_CANNOT_READ(file, "%s", cause)
                              : WK_CANNOT_READ(file, "it needs %.300s: %s", path, cause);
}

wick_status wk_read_bytes(wk_mesh_file *file, const char *path, char **bytes, size_t *size)
{
    struct stat facts;
    if (stat(path, &facts) != 0) {
        return refuse(file, path, strerror(errno));
    }
    if (!S_ISREG(facts.st_mode) || facts.st_size == 0) {
        return refuse(file, path, S_ISREG(facts.st_mode) ? "it is empty" : "it is not a plain file");
    }
    if (facts.st_size > LARGEST_FILE) {
        return refuse(file, path, "it is over the limit of 1 GiB");
    }
    WK_ALLOCATE(file, *bytes, facts.st_size + 1);
    FILE *stream = fopen(path, "rb");
    if (stream == NULL) {
        return refuse(file, path, strerror(errno));
    }
    *size = fread(*bytes, 1, (size_t)facts.st_size, stream);
    fclose(stream);
    return *size == (size_t)facts.st_size ? WICK_OK : refuse(file, path, "it could not be read to its end");
}

void wk_close_mesh_file(wk_mesh_file *file)
{
    while (file->blocks != NULL) {
        wk_block_header *block = file->blocks;
        file->blocks = block->next;
        free(block);
    }
}
