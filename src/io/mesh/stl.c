/* Assimp wants a binary STL file of exactly its size, and a text one in lower case from its first byte. It takes a part
 * of a text for the whole. */
#include "io/mesh/assimp.h"

#include <strings.h>

#define HEADER 84 /* bytes, with the count of triangles */
#define TRIANGLE 50

static wick_status prepare(wk_mesh_file *file)
{
    uint32_t count = 0;
    if (file->size >= HEADER) {
        memcpy(&count, file->bytes + HEADER - sizeof count, sizeof count);
    }
    /* In a text, those four bytes make a count that no file within the limit could hold. */
    const uint64_t binary_size = HEADER + TRIANGLE * (uint64_t)count;
    if (count > 0 && binary_size <= file->size && count <= WICK_MOST_TRIANGLES) {
        file->size = (size_t)binary_size;
        return WICK_OK;
    }
    if (binary_size == file->size) {
        return WK_CANNOT_READ(file, "it holds %u triangles; expected from 1 to the limit of %d", count,
                              WICK_MOST_TRIANGLES);
    }
    WK_TRY(wk_decode_text(file));
    wk_span rest = {file->bytes, file->bytes + file->size};
    file->bytes = wk_next_word(&(wk_span){rest.start, rest.end}).start;
    file->size = (size_t)(rest.end - file->bytes);
    bool ended = false;
    while (rest.start < rest.end) {
        wk_span line = wk_next_line(&rest);
        wk_span part = wk_next_word(&line);
        ended = strncasecmp(part.start, "endsolid", 8) == 0 || (ended && strncasecmp(part.start, "solid", 5) != 0);
        part.end = strncasecmp(part.start, "solid", 5) == 0 ? part.end : line.end; /* a name keeps its case */
        for (char *at = part.start; at < part.end; at++) {
            *at = (char)(*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at);
        }
    }
    return ended ? WICK_OK : WK_CANNOT_READ(file, "%s", "it is cut off");
}

const wk_mesh_format wk_stl_format = {".stl", wk_read_with_assimp, prepare, .y_up = false};
