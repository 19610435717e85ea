/* Writes an OBJ file again with only its vertices, normals, faces and names, and any paint that is wanted, in one plain
 * spelling for each. Assimp drops a vertex that is indented, has a number such as .5 or has seven numbers, and then
 * every later face is wrong. */
#include "io/mesh/assimp.h"

typedef struct rewrite {
    wk_mesh_file *file;
    int line;
    bool unended; /* the line is the last, and has no end */
    char *out;
} rewrite;

static char *put_decimal(char *out, wk_span word)
{
    *out++ = ' ';
    if (*word.start == '+' || *word.start == '-') {
        *out++ = *word.start++;
    }
    if (*word.start == '.' || *word.start == ',') {
        *out++ = '0';
    }
    for (const char *at = word.start; at < word.end; at++) {
        *out++ = (char)(*at == ',' ? '.' : *at);
    }
    return out;
}

/* Those that are missing are 0. */
static void put_decimals(rewrite *to, wk_span line, int count)
{
    for (int index = 0; index < count; index++) {
        const wk_span word = wk_next_word(&line);
        to->out = wk_is_decimal(word) ? put_decimal(to->out, word) : stpcpy(to->out, " 0");
    }
}

static int count_words(wk_span line)
{
    int count = 0;
    while (wk_span_size(wk_next_word(&line)) > 0) {
        count++;
    }
    return count;
}

/* What follows the three coordinates is a weight or a colour. A normal that is no number is left to the face. */
static wick_status put_vector(rewrite *to, wk_span line, bool is_normal)
{
    char *start = to->out;
    to->out = stpcpy(to->out, is_normal ? "vn" : "v");
    for (int axis = 0; axis < 3; axis++) {
        const wk_span word = wk_next_word(&line);
        if (wk_is_decimal(word)) {
            to->out = put_decimal(to->out, word);
        } else if (is_normal) {
            to->out = stpcpy(start, "vn 0 0 0");
            break;
        } else if (word.start == word.end) {
            return WK_CANNOT_READ(to->file, "line %d is cut off: a vertex needs three numbers", to->line);
        } else {
            return WK_CANNOT_READ(to->file, "line %d: \"%.*s\" is not a number (NaN)", to->line,
                                  (int)(wk_span_size(word) < 40 ? wk_span_size(word) : 40), word.start);
        }
    }
    put_decimals(to, line, !is_normal && to->file->paint->with_colors && count_words(line) >= 3 ? 3 : 0);
    *to->out++ = '\n';
    return WICK_OK;
}

static wk_span next_index(wk_span *corner)
{
    char *slash = memchr(corner->start, '/', wk_span_size(*corner));
    const wk_span index = {corner->start, slash != NULL ? slash : corner->end};
    corner->start = slash != NULL ? slash + 1 : corner->end;
    return index;
}

/* False if it is not one. */
static bool put_index(rewrite *to, const char *before, wk_span index)
{
    if (!wk_is_integer(index)) {
        return false;
    }
    to->out = stpcpy(stpcpy(to->out, before), *index.start == '-' ? "-" : "");
    while (index.start < index.end && *index.start < '1') {
        index.start++;
    }
    to->out = wk_put_span(to->out, index);
    return index.start < index.end && wk_span_size(index) < 10;
}

static wick_status put_face(rewrite *to, wk_span line)
{
    char *start = to->out;
    int count = 0;
    bool open = false;
    *to->out++ = 'f';
    for (wk_span corner = wk_next_word(&line); corner.start < corner.end; corner = wk_next_word(&line)) {
        open = corner.end[-1] == '/';
        count++;
        if (!put_index(to, " ", next_index(&corner))) {
            return WK_CANNOT_READ(to->file, "line %d: corner %d is not a vertex's number; the first is 1", to->line,
                                  count);
        }
        char *bare = to->out;
        const bool mapped = put_index(to, "/", next_index(&corner)) && to->file->paint->with_uvs;
        char *normal = to->out = mapped ? to->out : bare;
        to->out = put_index(to, mapped ? "/" : "//", next_index(&corner)) ? to->out : normal;
    }
    *to->out++ = '\n';
    to->out = count >= 3 ? to->out : start;
    return to->unended && (count < 3 || open) ? WK_CANNOT_READ(to->file, "line %d is cut off", to->line) : WICK_OK;
}

/* Assimp takes a group's whole name, but only the first word of an object's. */
static void put_name(rewrite *to, const char *keyword, wk_span line)
{
    to->out = stpcpy(to->out, keyword);
    wk_span word = wk_next_word(&line);
    to->out = stpcpy(to->out, word.start == word.end ? " default" : "");
    for (; word.start < word.end; word = wk_next_word(&line)) {
        to->out = wk_put_span(stpcpy(to->out, " "), word);
    }
    to->out = stpcpy(to->out, to->out[-1] == '\\' ? " \n" : "\n"); /* a backslash would join the next line */
}

/* With the lines that a backslash joins to it, which become spaces in place. */
static wk_span next_statement(wk_span *rest, int *number)
{
    wk_span line = wk_next_line(rest);
    const bool is_comment = line.start < line.end && *line.start == '#';
    for (++*number; !is_comment && line.end > line.start && line.end[-1] == '\\'; ++*number) {
        memset(line.end - 1, ' ', (size_t)(rest->start - line.end) + 1);
        line.end = wk_next_line(rest).end;
    }
    return line;
}

static wick_status put_statement(rewrite *to, wk_span line)
{
    const wk_span keyword = wk_next_word(&line);
    if (wk_span_is(keyword, "o") || wk_span_is(keyword, "g")) {
        put_name(to, "g", line);
        return WICK_OK;
    }
    if (wk_span_is(keyword, "usemtl") && to->file->paint->material != NULL) {
        put_name(to, "usemtl", line);
    }
    char *comment = memchr(line.start, '#', wk_span_size(line));
    line.end = comment != NULL ? comment : line.end;
    if (wk_span_is(keyword, "vt") && to->file->paint->with_uvs) {
        to->out = stpcpy(to->out, "vt");
        put_decimals(to, line, 2);
        *to->out++ = '\n';
    }
    if (wk_span_is(keyword, "v") || wk_span_is(keyword, "vn")) {
        return put_vector(to, line, wk_span_size(keyword) == 2);
    }
    return wk_span_is(keyword, "f") ? put_face(to, line) : WICK_OK;
}

static wick_status prepare(wk_mesh_file *file)
{
    WK_TRY(wk_decode_text(file));
    char *text;
    WK_ALLOCATE(file, text, 6 * file->size + 32); /* a bare `g` grows most */
    rewrite to = {.file = file, .out = text};
    for (wk_span rest = {file->bytes, file->bytes + file->size}; rest.start < rest.end;) {
        const wk_span line = next_statement(&rest, &to.line);
        to.unended = line.end == rest.end;
        WK_TRY(put_statement(&to, line));
    }
    file->bytes = text;
    file->size = (size_t)(to.out - text);
    return WICK_OK;
}

const wk_mesh_format wk_obj_format = {".obj", wk_read_with_assimp, prepare, .y_up = true, .names_repeat = true};
