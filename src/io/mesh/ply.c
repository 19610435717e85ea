/* Writes a PLY file again without comments and empty lines, and checks that it is whole. Assimp loses the properties
 * after a comment, takes an empty line for a vertex, and may hang or abort on a part of a file. */
#include "io/mesh/assimp.h"

#include <stdlib.h>

#define MOST_ROWS 256

/* The sizes of a property's count, if it is a list, and of its values. An element is a row with a count of its own. */
typedef struct ply_row {
    int64_t elements;
    int count_size, size;
    bool indices;
} ply_row;

typedef struct ply {
    wk_mesh_file *file;
    wk_span rest;
    char *out;
    int line;
    bool text, big_endian;
    ply_row rows[MOST_ROWS + 1];
    int row_count;
} ply;

static bool has(wk_span word, const char *part)
{
    return memmem(word.start, wk_span_size(word), part, strlen(part)) != NULL;
}

static int size_of(wk_span type)
{
    if (has(type, "char") || has(type, "int8")) {
        return 1;
    }
    if (has(type, "short") || has(type, "16")) {
        return 2;
    }
    return has(type, "double") || has(type, "64") ? 8 : 4;
}

static wick_status cut_off(const ply *in)
{
    return WK_CANNOT_READ(in->file, "%s", "it is cut off");
}

/* The next that is not empty, from its first word; it is empty at the end of the file. */
static wk_span next_line(ply *in)
{
    wk_span line = {in->rest.end, in->rest.end};
    while (line.start == line.end && in->rest.start < in->rest.end) {
        line = wk_next_line(&in->rest);
        line.start = wk_next_word(&(wk_span){line.start, line.end}).start;
        in->line++;
    }
    return line;
}

static wick_status put_header(ply *in)
{
    in->out = stpcpy(in->out, "ply\n");
    for (wk_span line = next_line(in); line.start < line.end; line = next_line(in)) {
        wk_span words[5];
        wk_span rest = line;
        for (int index = 0; index < 5; index++) {
            words[index] = wk_next_word(&rest);
        }
        if (in->row_count == MOST_ROWS) {
            return WK_CANNOT_READ(in->file, "its elements and properties are over the limit of %d", MOST_ROWS - 1);
        }
        if (wk_span_is(words[0], "end_header")) {
            /* Assimp skips a line feed after the header's end, even if that is the first byte of a vertex. */
            in->out = stpcpy(in->out, "end_header\r\n");
            return WICK_OK;
        }
        if (wk_span_is(words[0], "format")) {
            in->text = wk_span_is(words[1], "ascii");
            in->big_endian = has(words[1], "big");
        } else if (wk_span_is(words[0], "element")) {
            in->rows[in->row_count++] = (ply_row){.elements = strtoll(words[2].start, NULL, 10)};
        } else if (wk_span_is(words[0], "property")) {
            const bool list = wk_span_is(words[1], "list");
            in->rows[in->row_count++] =
                (ply_row){0, list ? size_of(words[2]) : 0, size_of(words[list ? 3 : 1]), has(words[4], "vertex_ind")};
        } else {
            continue;
        }
        in->out = stpcpy(wk_put_span(in->out, line), "\n");
    }
    return cut_off(in);
}

static wick_status skip_binary_property(ply *in, const ply_row *row)
{
    if (wk_span_size(in->rest) < (size_t)row->count_size) {
        return cut_off(in);
    }
    uint64_t count = row->count_size > 0 ? 0 : 1;
    for (int place = 0; place < row->count_size; place++) {
        const uint64_t byte = (uint8_t)*in->rest.start++;
        count = in->big_endian ? count << 8 | byte : count | byte << (8 * place);
    }
    if (count > wk_span_size(in->rest) / (size_t)row->size) {
        return cut_off(in);
    }
    in->rest.start += count * (size_t)row->size;
    return WICK_OK;
}

static wick_status put_text_property(ply *in, const ply_row *row, wk_span *line)
{
    int64_t left = 1;
    for (bool is_count = row->count_size > 0; left > 0; is_count = false) {
        wk_span word = wk_next_word(line);
        if (word.start == word.end) {
            return WK_CANNOT_READ(in->file, "it is cut off, or lacks a number, at line %d", in->line);
        }
        if ((is_count || row->indices) && (!wk_is_integer(word) || *word.start == '-')) {
            return WK_CANNOT_READ(in->file, "line %d: a face needs whole numbers, from 0", in->line);
        }
        left = is_count ? strtoll(word.start, NULL, 10) : left - 1;
        word.start += *word.start == '+' ? 1 : 0;
        in->out = stpcpy(wk_put_span(in->out, word), " ");
    }
    return WICK_OK;
}

static wick_status put_element(ply *in, const ply_row *element)
{
    wk_span line = in->text ? next_line(in) : in->rest;
    for (const ply_row *row = element + 1; row->size > 0; row++) {
        WK_TRY(in->text ? put_text_property(in, row, &line) : skip_binary_property(in, row));
    }
    if (in->text) {
        in->out[-1] = '\n';
    }
    return WICK_OK;
}

static wick_status prepare(wk_mesh_file *file)
{
    WK_TRY(wk_decode_text(file));
    char *bytes;
    WK_ALLOCATE(file, bytes, file->size + 32);
    ply in = {.file = file, .rest = {file->bytes, file->bytes + file->size}, .out = bytes};
    WK_TRY(put_header(&in));
    char *body = in.rest.start;
    for (const ply_row *element = in.rows; element < in.rows + in.row_count; element++) {
        if (element->elements < 0) {
            return WK_CANNOT_READ(file, "%s", "an element's count is below 0");
        }
        for (int64_t index = 0; index < element->elements && element[1].size > 0; index++) {
            WK_TRY(put_element(&in, element));
        }
    }
    in.out = in.text ? in.out : wk_put_span(in.out, (wk_span){body, in.rest.start});
    file->bytes = bytes;
    file->size = (size_t)(in.out - bytes);
    return WICK_OK;
}

const wk_mesh_format wk_ply_format = {".ply", wk_read_with_assimp, prepare, .y_up = false};
