/* What Assimp would misread in a PLY, STL or OBJ file. It takes a part of one for the whole, may hang or abort on a
 * part of a PLY file, and skips an OBJ line that starts with a space or a byte order mark. */
#include "io/readers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MOST_PROPERTIES 256
#define TAIL 512 /* bytes */

/* The sizes of a property's count, if it is a list, and of its values. An element is a row with a count of its own. */
typedef struct ply_row {
    int64_t elements;
    int count_size, size;
} ply_row;

typedef struct ply {
    FILE *file;
    bool text, big_endian;
    ply_row rows[MOST_PROPERTIES + 1];
    int row_count;
} ply;

static int size_of(const char *type)
{
    if (strstr(type, "char") != NULL || strstr(type, "int8") != NULL) {
        return 1;
    }
    if (strstr(type, "short") != NULL || strstr(type, "16") != NULL) {
        return 2;
    }
    return strstr(type, "double") != NULL || strstr(type, "64") != NULL ? 8 : 4;
}

static bool read_header(ply *in)
{
    char line[1024];
    while (fgets(line, sizeof line, in->file) != NULL && in->row_count < MOST_PROPERTIES) {
        char words[4][32] = {""};
        sscanf(line, "%31s %31s %31s %31s", words[0], words[1], words[2], words[3]);
        if (strcmp(words[0], "format") == 0) {
            in->text = strcmp(words[1], "ascii") == 0;
            in->big_endian = strstr(words[1], "big") != NULL;
        } else if (strcmp(words[0], "element") == 0) {
            in->rows[in->row_count++] = (ply_row){.elements = strtoll(words[2], NULL, 10)};
        } else if (strcmp(words[0], "property") == 0) {
            const bool list = strcmp(words[1], "list") == 0;
            in->rows[in->row_count++] = (ply_row){0, list ? size_of(words[2]) : 0, size_of(words[list ? 3 : 1])};
        } else if (strcmp(words[0], "end_header") == 0) {
            return true;
        }
    }
    return false;
}

/* Its whole part; below 0 at the end of the file, and never for the values that are only skipped. */
static int64_t read_number(const ply *in, int size)
{
    int64_t number = 0;
    int next = getc_unlocked(in->file);
    while (in->text && next != EOF && next <= ' ') {
        next = getc_unlocked(in->file);
    }
    for (int place = 0; next != EOF; place++) {
        if (in->text) {
            number = place < 9 && next >= '0' && next <= '9' ? 10 * number + next - '0' : number;
        } else if (place < 4) {
            number = in->big_endian ? number << 8 | next : number | (int64_t)next << (8 * place);
        }
        if (in->text ? (next = getc_unlocked(in->file)) <= ' ' : place + 1 == size) {
            return number;
        }
        next = in->text ? next : getc_unlocked(in->file);
    }
    return -1;
}

static bool read_property(const ply *in, const ply_row *row)
{
    int64_t left = row->count_size > 0 ? read_number(in, row->count_size) : 1;
    while (left > 0 && read_number(in, row->size) >= 0) {
        left--;
    }
    return left == 0;
}

static bool ply_is_whole(FILE *file)
{
    ply in = {.file = file};
    bool whole = read_header(&in);
    for (const ply_row *element = in.rows; element < in.rows + in.row_count; element++) {
        whole = whole && element->elements >= 0;
        for (int64_t index = 0; index < element->elements && whole && element[1].size > 0; index++) {
            for (const ply_row *row = element + 1; row->size > 0 && whole; row++) {
                whole = read_property(&in, row);
            }
        }
    }
    return whole;
}

/* Assimp checks the size of a binary STL file itself. An OBJ file does not mark its end, so only a cut through a face's
 * line can show. */
static bool ending_is_whole(FILE *file, bool stl)
{
    char tail[TAIL + 1] = "";
    if (fseek(file, -TAIL, SEEK_END) != 0) {
        rewind(file);
    }
    const size_t length = fread(tail, 1, TAIL, file);
    if (stl) {
        return strlen(tail) < length || strcasestr(tail, "endsolid") != NULL;
    }
    const char *last = strrchr(tail, '\n') != NULL ? strrchr(tail, '\n') + 1 : tail;
    char third[2];
    return last[0] != 'f' || (sscanf(last, "f %*s %*s %1s", third) == 1 && tail[length - 1] != '/');
}

static bool has_byte_order_mark(FILE *file)
{
    char start[3] = "";
    const bool marked =
        fread(start, 1, 3, file) == 3 && (memcmp(start, "\xef\xbb\xbf", 3) == 0 || memcmp(start, "\xff\xfe", 2) == 0 ||
                                          memcmp(start, "\xfe\xff", 2) == 0);
    rewind(file);
    return marked;
}

static bool has_indented_data(FILE *file)
{
    bool indented = false;
    for (int last = '\n', next = getc_unlocked(file); next != EOF; last = next, next = getc_unlocked(file)) {
        if (indented && (next == 'v' || next == 'f')) {
            return true;
        }
        indented = (next == ' ' || next == '\t') && (indented || last == '\n');
    }
    return false;
}

static const char *flaw_of(FILE *file, const char *extension)
{
    const bool obj = strcmp(extension, ".obj") == 0;
    const bool is_ply = strcmp(extension, ".ply") == 0;
    if (!obj && !is_ply && strcmp(extension, ".stl") != 0) {
        return NULL;
    }
    if (has_byte_order_mark(file)) {
        return "it starts with a byte order mark; save it as ASCII, or as UTF-8 without one";
    }
    if (obj && has_indented_data(file)) {
        return "some of its lines are indented; remove the spaces before `v` and `f`";
    }
    return (is_ply ? ply_is_whole(file) : ending_is_whole(file, !obj)) ? NULL : "it is cut off";
}

const char *wk_flaw_of_model(const char *path, const char *extension)
{
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        return NULL;
    }
    const char *flaw = flaw_of(file, extension);
    fclose(file);
    return flaw;
}
